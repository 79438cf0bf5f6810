"""The transform that sets fields from another source: --join.

A row is a statement of an input that comes after all others. It adds no video, and only changes those that it is about.
"""

import os
import sys
from collections.abc import Hashable, Iterator
from enum import Enum, auto
from typing import cast

import msgspec
from msgspec.structs import astuple, replace

from ..catalog.identity import agree, identify, statements_of
from ..catalog.keys import has_media, is_bare, keys_of
from ..catalog.merge import LIMIT_FIELDS, Claim, Values, limits_for, merge
from ..catalog.rows import Keys
from ..errors import UsageError
from ..findings.codes import Code
from ..findings.note import Note
from ..findings.notes import Notes
from ..findings.redact import show
from ..findings.tally import Tally
from ..formats import Formats
from ..formats.base import Batch, Origin, Record
from ..formats.spreadsheet.header import RAW_TEXT
from ..model.fields import COMPANIONS, stated
from ..model.restrictions import LISTS, RESTRICTIONS, SUBJECTS
from ..model.video import Video
from ..normalize.platforms import platforms_of
from ..normalize.restrictions import mark_unreadable, unreadable_in
from ..options import FilePath, Options
from ..tables.draft import Draft
from ..urls import page_key
from .join_rows import JoinRow, join_rows
from .transforms.base import Transform, assign, read_value
from .transforms.rewrite import Rewrite

_ORIGIN = Origin(None, number=sys.maxsize)
# The name of each key in Keys, and in messages.
_KEYS = {"id": "id", "file": "content_url", "player": "player_url", "page": "page_url"}
_KEY_FIELDS = frozenset(_KEYS.values())
# A key that more rows than this share tells none of them.
_MOST_ROWS_OF_A_KEY = 100


class _Reach(Enum):
    """How much of a row is about an entry."""

    ENTRY = auto()
    VIDEO = auto()
    # The row names another entry of the same video.
    LIMITS = auto()


class Join(Transform):
    def __init__(
        self, path: FilePath, options: Options, formats: Formats, tally: Tally, templates: str, rewrite: Rewrite | None
    ) -> None:
        """URLs are compared as `rewrite` leaves them, so a row may have the old ones or the new."""
        self._formats, self._rewrite, self._context = formats, rewrite, formats.context(options)
        self.rows: list[JoinRow] = []
        self.columns: set[str] = set()
        # The rows that have the same keys are one group. Each key leads to the numbers of the groups that have it.
        self._groups: list[tuple[Keys, list[int]]] = []
        self._by_key: dict[tuple[str, str], list[int]] = {}
        # For a group with a key of several videos, what it reaches of each.
        self._reaches: dict[int, dict[Hashable, _Reach]] = {}
        self._why_unused: dict[int, str] = {}
        self._retyped: list[Video] = []
        numbers: dict[Hashable, int] = {}
        for row, video, record in join_rows(path, options, formats, tally, templates):
            if row.is_reject and RAW_TEXT in row.columns:
                self._retyped.append(video)
            else:
                self._add(row, self._keys_of(replace(video, page_url=row.old_page or video.page_url), record), numbers)
        if self.rows and not any(row.is_reject or _has_key_and_more(row) for row in self.rows):
            names = "id, content_url, player_url, old_page_url or page_url"
            raise UsageError(f"--join {show(os.fspath(path), 1000)}: it needs a column named {names}, and one more")
        self._is_for_some = all(row.is_reject for row in self.rows)

    def _add(self, row: JoinRow, keys: Keys, numbers: dict[Hashable, int]) -> None:
        # The user has said that the file's ids are those of the source.
        keys.scope, keys.is_from_page = None, False
        identity = (keys.id, keys.file, keys.player, keys.page, None if keys.id or has_media(keys) else keys.title)
        number = numbers.setdefault(identity, len(self._groups))
        if number == len(self._groups):
            self._groups.append((keys, []))
            for key in _index_keys(keys, row.is_reject):
                self._by_key.setdefault(key, []).append(number)
        self._groups[number][1].append(len(self.rows))
        self.rows.append(row)
        self.columns.update(row.columns)

    def _keys_of(self, video: Video, record: Record, origin: Origin = _ORIGIN) -> Keys:
        if self._rewrite:
            video = self._rewrite.with_keys_moved(video)
        format = self._formats.of(origin)
        scope = format.scope_of_ids(video.channel)
        return keys_of(video, record, origin, scope, platforms_of(self._context), page_key)

    def _groups_sharing(self, keys: Keys) -> list[int]:
        found: set[int] = set()
        for key in _index_keys(keys, is_bare(keys)):
            numbers = self._by_key.get(key)
            if numbers and len(numbers) <= _MOST_ROWS_OF_A_KEY:
                found.update(numbers)
        return sorted(found)

    def candidates(self, records: list[Record], origin: Origin) -> list[tuple[int, Keys]]:
        """Each video with each group of rows that has one of its keys."""
        found = []
        for record in records:
            if isinstance(record.item, Video):
                keys = record.keys = self._keys_of(record.item, record, origin)
                found += [(number, keys) for number in self._groups_sharing(keys)]
        return found

    def decide(self, videos_of_group: dict[int, list[Keys]]) -> None:
        """Take in all candidates of a run."""
        for number, videos in videos_of_group.items():
            self._why_unused[number] = "its other keys contradict the video that has its {}"
            if len(videos) > 1:
                self._reaches[number] = self._reach_of(number, videos)
                self._why_unused[number] = "several videos have its {}, and its other keys do not tell which is meant"

    def _reach_of(self, number: int, videos: list[Keys]) -> dict[Hashable, _Reach]:
        keys, row = self._groups[number][0], self.rows[self._groups[number][1][0]]
        videos = [each for each in videos if not _contradicts(row, keys, each)]
        if keys.page and not (keys.id or has_media(keys) or row.is_reject):
            # It is about a page, and so about each video there.
            return {astuple(each): _Reach.VIDEO for each in videos}
        reaches: dict[Hashable, _Reach] = {}
        for video in identify([*videos, keys]):
            if any(each is keys for each in statements_of(video)):
                entry = next((entry for entry in video.entries if any(each is keys for each in entry)), [])
                # A statement without a page must stay as it is for the video's other entries.
                general = video.general if len(video.entries) == 1 else []
                named = {id(each) for each in (*entry, *general) if each is not keys} if len(entry) > 1 else set()
                for each in statements_of(video):
                    if each is not keys:
                        others = _Reach.LIMITS if named else _Reach.VIDEO
                        reaches[astuple(each)] = _Reach.ENTRY if id(each) in named else others
        on_page = [each for each in videos if each.page == keys.page] if keys.page else []
        if not reaches and on_page and _agree([keys, *on_page]) and len(identify(on_page)) == 1:
            # A row may retitle the one video of its page while it gives it a file.
            reaches = {astuple(each): _Reach.VIDEO for each in on_page}
        return reaches

    def change(self, video: Video, record: Record, used: set[Hashable]) -> None:
        keys = cast(Keys, record.keys)
        reaches = self._reaching(keys) if keys else {}
        if not reaches:
            if not self._is_for_some:
                record.notes.add(Code.JOIN_UNMATCHED, value=video.id or video.content_url or video.player_url)
            return
        used.update((Join, number) for number in reaches)
        rows = sorted((index, number) for number in reaches for index in self._groups[number][1])
        own, of_others = [], []
        for index, number in rows:
            row = self.rows[index]
            if row.privacy:
                record.is_private = True
                record.notes.found.append(row.privacy)
            if reaches[number] is not _Reach.LIMITS:
                own.append(Claim(0, self._values_of(row, self._groups[number][0], keys, record.notes), {}))
                record.joined = {**(record.joined or {}), **row.columns}
            elif not row.is_reject:
                of_others.append(Claim(0, row.values, {}))
        self._assign(video, own, of_others, self.rows[rows[0][0]], record)

    def _reaching(self, keys: Keys) -> dict[int, _Reach]:
        """The groups of rows that are about the entry."""
        reaches = {}
        for number in self._groups_sharing(keys):
            known = self._reaches.get(number)
            if reach := (self._reach_of(number, [keys]) if known is None else known).get(astuple(keys)):
                reaches[number] = reach
        if len(reaches) < 2:
            return reaches
        found = {number: self._groups[number][0] for number in reaches}
        if not _agree(list(found.values())):
            # They are rows of different videos, so only one that has the entry's own file or id can be meant.
            own = {("file", keys.file), ("id", keys.id)}
            reaches = {
                number: reach
                for number, reach in reaches.items()
                if not (found[number].id or has_media(found[number])) or own.intersection(_index_keys(found[number]))
            }
        if keys.page and any(found[number].page == keys.page and found[number].file for number in reaches):
            for number in reaches:
                if found[number].page not in (None, keys.page) and found[number].file:
                    reaches[number] = _Reach.LIMITS
        return reaches

    def _values_of(self, row: JoinRow, row_keys: Keys, keys: Keys, notes: Notes) -> Values:
        values = row.values.copy()
        # The video's own player may have a start time, or a host without cookies.
        if row_keys.player == keys.player and not (row.is_typed and (row_keys.id or row_keys.file)):
            values.pop("player_url", None)
        # Without a page, a row's file only tells which video is meant. A later input may have replaced it.
        if keys.file and not row_keys.page:
            values.pop("content_url", None)
        is_key = row_keys.page == keys.page and not (row.old_page or row_keys.id or has_media(row_keys))
        if is_key or (keys.is_from_page and not row.is_typed and "page_url" in values and row_keys.page != keys.page):
            values.pop("page_url", None)
        own = Notes(notes.context)
        for name, raw in row.raw.items():
            values |= read_value(name, raw, own)
        notes.found += own.found
        if unreadable := unreadable_in(own):
            values["unreadable"] = (*values.get("unreadable", ()), *unreadable)
        return values

    def _assign(self, video: Video, own: list[Claim], of_others: list[Claim], row: JoinRow, record: Record) -> None:
        notes, merged = record.notes, merge(own)
        for name, value in merged.overruled:
            notes.add(Code.MERGE_CONFLICT, name, None, value)
        values = merged.values
        if row.is_reject:
            # It holds both lists as they were, so one that is empty now has been emptied.
            values = {other: None for name in values.keys() & LISTS for other in COMPANIONS[name]} | values
        if of_others:
            values = limits_for(stated(video) | dict.fromkeys(record.lifted) | values, of_others) | values
        if not row.is_typed:
            values = _without_lifting(values, video, notes)
        if row.is_reject and own:
            # It holds a whole entry, and so counts over every statement on that entry, not only over this one.
            record.typed_fields = (*(values.keys() - {"page_url"}), "unreadable")
            before = dict.fromkeys(record.lifted) | stated(video)
            limits = {name: before[name] for name in before.keys() & LIMIT_FIELDS & set(record.typed_fields)}
            record.limits_before_join = msgspec.json.encode(limits)
        unreadable = values.pop("unreadable", ())
        assign(video, values, "--join", notes)
        record.lifted += tuple(name for name, value in values.items() if value is None and name in LISTS)
        record.defaults = tuple(name for name in record.defaults if name not in values)
        video.unreadable += unreadable
        mark_unreadable(video, ())

    def take_retyped(self) -> Iterator[Batch]:
        """The damaged records of a rejects file that an editor has typed out. No source has a video for them."""
        videos, self._retyped = self._retyped, []
        if videos:
            yield Batch(_ORIGIN, videos=videos)

    def report_unused(self, used: set[Hashable], tally: Tally) -> None:
        for number, (keys, rows) in enumerate(self._groups):
            if (Join, number) in used:
                continue
            name = next((name for name in _KEYS if getattr(keys, name)), None)
            for row in (self.rows[index] for index in rows):
                if name is None:
                    note = Note(Code.JOIN_ROW_UNUSED, None, "it has no id and no URL to be matched by", row.values)
                else:
                    field = "old_page_url" if name == "page" and row.old_page else _KEYS[name]
                    why = self._why_unused.get(number, "no video has its {}").format(field)
                    note = Note(Code.JOIN_ROW_UNUSED, None, why, row.values.get(field, row.old_page))
                tally.add([note], row.input, row.line, is_source=False)


def _index_keys(keys: Keys, with_title: bool = False) -> list[tuple[str, str]]:
    names = (*_KEYS, "title") if with_title else _KEYS
    return [(name, value) for name in names if (value := getattr(keys, name))]


def _has_key_and_more(row: JoinRow) -> bool:
    count = len(row.values) + (row.old_page is not None)
    has_key = bool(row.old_page) or not _KEY_FIELDS.isdisjoint(row.values)
    return has_key and bool(count > 1 or row.columns or row.raw or row.privacy)


def _agree(statements: list[Keys]) -> bool:
    return all(agree([[keys] for keys in statements], name) for name in ("id", "file", "player"))


def _contradicts(row: JoinRow, row_keys: Keys, keys: Keys) -> bool:
    """A page may be the one to move to, and another system has ids of its own. The rest is for `identify`."""
    if row.old_page and keys.page and row_keys.page != keys.page:
        return True
    return row.is_typed and not agree([[row_keys], [keys]], "id")


def _without_lifting(values: Values, video: Video, notes: Notes) -> Values:
    draft = Draft({name: value for name, value in stated(video).items() if name in RESTRICTIONS})
    for name in sorted(RESTRICTIONS.intersection(values)):
        if (subject := name.partition("_")[2]) not in SUBJECTS:
            draft.state(name, values[name], notes)
        elif values[name] is not None:
            draft.restrict(subject, name.startswith("allowed_"), values[name], notes)
    return values | draft.values
