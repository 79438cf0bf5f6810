"""The transform that sets fields from another source: --join."""

import os
from collections.abc import Hashable
from contextlib import closing
from itertools import islice
from typing import cast

from msgspec import Struct

from ...codecs.codec import FieldRef, read_or_note
from ...codecs.urls import read_url
from ...errors import UsageError
from ...findings.codes import Code
from ...findings.note import Note
from ...findings.notes import Notes
from ...findings.redact import show
from ...findings.tally import Tally
from ...formats import Formats
from ...formats.base import Filtered, Origin, Record
from ...formats.spreadsheet import Csv
from ...formats.spreadsheet.header import OLD_PAGE
from ...model.fields import fields_of, stated
from ...model.restrictions import RESTRICTIONS, SUBJECTS
from ...model.video import Named, Video
from ...normalize.platforms import platforms_of
from ...normalize.restrictions import mark_unreadable
from ...normalize.video import normalize
from ...options import FilePath, Options
from ...sources.inputs import Inputs
from ...tables.draft import Draft
from ..reading import read_batch
from .base import Transform, assign, read_value

# Best first. Each but old_page_url is a field.
_KEYS = ("id", "content_url", "player_url", "old_page_url", "page_url")


class JoinRow(Struct, gc=False):
    input: str | None
    line: int | None
    keys: list[str | None]
    values: dict[str, object]
    # Values that could not be read by themselves, such as a relative URL, are tried again for each video.
    raw: dict[str, object]
    columns: dict[str, str]
    # What an editor types overrules the source. What another system says never lifts a restriction.
    is_typed: bool


class Join(Transform):
    """A row matches on the first of _KEYS that both it and the video have."""

    def __init__(self, path: FilePath, options: Options, formats: Formats, tally: Tally, templates: str) -> None:
        """`templates` is the text of all templates, whose columns count as read."""
        self.name, self.templates = show(os.fspath(path), 1000), templates
        self.context = formats.context(options)
        self.rows: list[JoinRow] = []
        self.columns: set[str] = set()
        # For each key, its values -> the numbers of their rows
        self._by_key: list[dict[str, list[int]]] = [{} for _ in _KEYS]
        self._duplicates: set[int] = set()
        self._load(path, {**options, "from_format": None, "crawl": False, "exclude": ()}, formats, tally)
        if not any(
            sum(map(bool, row.keys)) and (row.columns or row.raw or len(row.values) + bool(row.keys[3]) > 1)
            for row in self.rows
        ):
            raise UsageError(
                f"--join {self.name}: it needs a column named {', '.join(_KEYS[:-1])} or page_url, and one more"
            )

    def _load(self, path: FilePath, options: Options, formats: Formats, tally: Tally) -> None:
        with closing(Inputs(options, formats)) as inputs:
            for batch in inputs.batches(path):
                format = formats.of(batch.origin)
                for records in read_batch(batch, formats, options):
                    for record in format.reader.complete(records) if batch.data else records:
                        if fault := next((note for note in record.notes if note.code.kind == "rejected"), None):
                            where = f"at line {record.line}, " * bool(record.line)
                            raise UsageError(f"--join {self.name}: {where}{fault.detail}")
                        notes = self._add(record, batch.origin, format.table_name == Csv.table_name)
                        tally.add(notes, batch.origin.name, record.line, is_source=False)

    def _add(self, record: Record, origin: Origin, is_typed: bool) -> list[Note]:
        # The source of a video that its platform keeps private is that video, as blocked.
        video = record.source if isinstance(record.item, Filtered) else record.item
        if not isinstance(video, Video):
            return [note for note in record.notes if note.code.severity != "info"]
        notes = Notes(record.notes.context)
        columns = (
            {label.strip(): cell.strip() for label, cell in record.source.items()}
            if isinstance(record.source, dict)
            else {}
        )
        old_page = columns.pop(OLD_PAGE, "")
        used_cells = [old_page, *(cell for label, cell in columns.items() if f"{{{label}}}" in self.templates)]
        raw = {}
        for note in record.notes if is_typed else ():
            if (
                note.code is Code.VALUE_INVALID
                and note.field in fields_of(Video)
                and getattr(video, note.field) in (None, ())
            ):
                raw[note.field] = note.value
            elif note.code is not Code.NODE_UNMAPPED or str(note.value).strip() not in used_cells:
                notes.found.append(note)
        if not is_typed:
            mark_unreadable(video, record.notes)
            normalize(video, Notes(self.context))
            # A platform's page is not the publisher's.
            if video.page_url and platforms_of(self.context).identify(video.page_url):
                video.page_url = None
        old_url = read_or_note(read_url, old_page, FieldRef("page_url", "old_page_url"), notes)
        values = {name: value for name, value in stated(video).items() if is_typed or name not in ("channel", "page")}
        row = JoinRow(origin.name, record.line, self._keys_of(video, old_url), values, raw, columns, is_typed)
        self._enter(row, notes)
        return notes.found

    def _keys_of(self, video: Video, old_page: str | None) -> list[str | None]:
        # A platform's video has many player URLs.
        match = platforms_of(self.context).identify(video.player_url) if video.player_url else None
        return [
            video.id,
            video.content_url,
            str(match.key) if match and match.key else video.player_url,
            old_page,
            video.page_url,
        ]

    def _enter(self, row: JoinRow, notes: Notes) -> None:
        self.columns.update(row.columns)
        first = next((index for index, key in enumerate(row.keys) if key), None)
        if first is None:
            notes.add(Code.JOIN_ROW_UNUSED, None, "it has no id and no URL to be matched by", row.values)
            return
        for number in self._by_key[first].get(row.keys[first] or "", ())[-1:]:
            if not any(self.rows[number].keys[:first]):
                self._duplicates.add(number)
                why = f"it is a duplicate, and the later row with its {_KEYS[first]} wins"
                notes.add(Code.JOIN_ROW_UNUSED, None, why, row.keys[first], line=self.rows[number].line)
        for index, key in enumerate(row.keys):
            if key:
                self._by_key[index].setdefault(key, []).append(len(self.rows))
        self.rows.append(row)

    def _match(self, video: Video) -> tuple[int, int] | None:
        """The number of the row, and that of the key. A key that several rows share matches none of them."""
        keys = self._keys_of(video, video.page_url)
        for index, key in enumerate(keys):
            numbers = (
                number
                for number in reversed(self._by_key[index].get(key or "", ())[-20:])
                if number not in self._duplicates
                and not any(map(all, zip(keys[:index], self.rows[number].keys, strict=False)))
            )
            if len(found := list(islice(numbers, 2))) == 1:
                return found[0], index
        return None

    def change(self, video: Video, record: Record, used: set[Hashable]) -> None:
        notes = record.notes
        if not (match := self._match(video)):
            notes.add(Code.JOIN_UNMATCHED, value=video.id or video.content_url or video.player_url)
            return
        row = self.rows[match[0]]
        used.add((Join, match[0]))
        record.joined = row.columns
        # The video's own player may have a start time, or a host without cookies.
        values = {name: value for name, value in row.values.items() if name != _KEYS[match[1]]}
        own = Notes(notes.context)
        for name, raw in row.raw.items():
            values |= read_value(name, raw, own)
        notes.found += own.found
        if not row.is_typed:
            values = _without_lifting(values, video, notes)
        unreadable = cast("tuple[Named, ...]", values.pop("unreadable", ()))
        assign(video, values, "--join", notes)
        video.unreadable += unreadable
        mark_unreadable(video, own)

    def report_unused(self, used: set[Hashable], tally: Tally) -> None:
        for number, row in enumerate(self.rows):
            if (Join, number) not in used and number not in self._duplicates:
                index, key = next((index, key) for index, key in enumerate(row.keys) if key)
                note = Note(Code.JOIN_ROW_UNUSED, None, f"no video has its {_KEYS[index]}", key)
                tally.add([note], row.input, row.line, is_source=False)


def _without_lifting(values: dict[str, object], video: Video, notes: Notes) -> dict[str, object]:
    draft = Draft({name: value for name, value in stated(video).items() if name in RESTRICTIONS})
    for name in sorted(RESTRICTIONS.intersection(values)):
        if (subject := name.partition("_")[2]) in SUBJECTS:
            draft.restrict(subject, name.startswith("allowed_"), cast("tuple[str, ...]", values[name]), notes)
        else:
            draft.state(name, values[name], notes)
    return values | draft.values
