"""The part of `diff` that workers do: keys and a fingerprint for each video, and the changes within a pair."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Any

import msgspec
from msgspec.structs import replace

from ...findings.codes import CODES
from ...findings.notes import Notes
from ...findings.redact import show
from ...formats import reader_for, table_of, writer_for
from ...formats.base import Batch, Origin
from ...model import Video
from ...model.fields import fields_of, stated
from ...normalize.video import settle
from ...options import Options
from ...registry import TABLES
from ...tables.load import own_table
from ...tables.plain import video_from
from ..convert.task import label_of, short_title
from ..regardless import STAND_INS, render_regardless
from ..run import BatchTask, Run

_UNORDERED = frozenset({"tags", "credits", "categories", "external_ids", "prices", "renditions", "content_ratings"})
_encode = msgspec.json.Encoder().encode


def _through(table: str, video: Video, options: Options) -> Video:
    """The video as it is after being written to a format and read back."""
    notes, name = Notes(options), TABLES[table].format
    writer: Any = writer_for(name)
    body, reasons = render_regardless(writer, video, notes)
    if table == "sitemap":
        has_page = all(field != "page_url" for _, field, _ in reasons)
        body = writer.render_page(video.page_url if has_page else STAND_INS["page_url"], None, notes) + body + b"</url>"
    head, foot = writer.envelope(video, notes)
    read = next(reader_for(name).read(Batch(Origin(None, name), head + body + foot), notes))
    assert isinstance(read, Video)
    # What a format rejects, it does not ignore: a missing title or a bar is still compared.
    restored = {field: getattr(video, field) for _, field, _ in reasons if field}
    if read.description == STAND_INS["title"]:
        restored["description"] = None
    return replace(settle(read, notes), channel=None, **restored)


class KeyTask(BatchTask):
    """Makes a row of diff.py's tables from each video."""

    def __init__(self, run: Run, options: Options, tables: Sequence[str]) -> None:
        super().__init__(run, options)
        self.tables = set(tables)
        self.narrowest = min(tables, key=list(TABLES).index)
        declined = {name for table in tables if table != self.narrowest for name in own_table(table).declined}
        self.blanks = {name: getattr(Video(), name) for name in declined if name in fields_of(Video)}

    def handle(self, batch: Batch, notes: Notes) -> list[tuple[Any, ...]]:
        rows = []
        table = table_of(batch.origin)
        for record in self.intake.records(batch, notes):
            if isinstance(record, Video):
                rows.append(self._row(replace(record, page=None, channel=None), table, notes))
            notes.flush(label_of(record) if isinstance(record, Video) else None)
        notes.report.videos.clear()
        return rows

    def new_notes(self) -> Notes:
        return _OnlyFailures(self.options, None, self.keeps_events)

    def _row(self, video: Video, table: str, notes: Notes) -> tuple[Any, ...]:
        state = fingerprint = _encode(video)
        if len(self.tables) > 1 and table in self.tables:
            # Videos that the narrower format spells alike are alike. Only the others get a close look.
            body, reasons = render_regardless(
                writer_for(TABLES[self.narrowest].format), replace(video, **self.blanks), notes
            )
            fingerprint = f"{video.page_url} {reasons}".encode() + body
        named = f"{video.page_url} {short_title(video.title)}"
        is_identified = video.title and (video.content_url or video.player_url)
        exact = f"{named} {video.content_url} {video.player_url}".encode() if is_identified else state
        keys = (video.id, video.content_url, video.player_url, named if video.page_url and video.title else None)
        return (_digest(exact), _digest(fingerprint), *keys, label_of(video), state, table, notes.input, notes.line)


class _OnlyFailures(Notes):
    """A difference is only as good as the reading behind it. Lesser findings are for `validate`."""

    __slots__ = ()

    def record_pending(self, video: str | None) -> None:
        self.pending[:] = [note for note in self.pending if note[0][0] in _FAILURES]
        super().record_pending(video)


_FAILURES = {code for code, entry in CODES.items() if entry.kind in ("rejected", "invalid")} | {"next-page-unread"}


def _digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=16).digest()


class CompareTask(BatchTask):
    """Reports the changes in pairs of videos whose fingerprints differ."""

    def __init__(self, run: Run) -> None:
        super().__init__(run, replace(run.options, rewrite=()))

    def handle(self, batch: Batch, notes: Notes) -> None:
        for old_state, old_table, new_state, new_table, name, line in batch.records:
            notes.start(name)
            notes.line = line
            old, new = (video_from(msgspec.json.decode(state), notes) for state in (old_state, new_state))
            notes.pending.clear()
            label = label_of(new)
            for table in (old_table, new_table) if old_table != new_table and _changes(old, new) else ():
                if table != "csv":
                    old, new = _through(table, old, self.options), _through(table, new, self.options)
            changes = _changes(old, new)
            for field, (before, after) in changes.items():
                what = "was added" if before is None else "was removed" if after is None else "changed"
                notes.add(
                    "field-changed", field, what, f"{show(before, 90) or '(none)'} → {show(after, 90) or '(none)'}"
                )
            notes.report.videos["changed" if changes else "same"] += 1
            if self.counts_fields:
                fates = {field: "lost" if after is None else "changed" for field, (_, after) in changes.items()}
                notes.report.fields.update((dict.fromkeys(stated(old), "kept") | fates).items())
            notes.flush(label)


def _changes(old: Video, new: Video) -> dict[str, tuple[Any, Any]]:
    before, after = stated(old), stated(new)
    pairs = {name: (before.get(name), after.get(name)) for name in before | after}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1] and not _is_reordered(name, *pair)}


def _is_reordered(name: str, before: Any, after: Any) -> bool:
    if None in (before, after) or not (name in _UNORDERED or name.startswith(("allowed_", "denied_"))):
        return False
    return sorted(map(_encode, before)) == sorted(map(_encode, after))
