"""The part of `diff` that workers do: keys and a fingerprint for each video, and the changes within a pair."""

from collections.abc import Sequence
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from ...engine.held import Gathered
from ...engine.stages import Stages
from ...findings.codes import Code
from ...findings.notes import Context, Notes
from ...findings.redact import show
from ...findings.tally import Tally
from ...formats import Formats
from ...formats.base import Batch, Origin
from ...formats.format import Format
from ...model.fields import fields_of, stated
from ...model.video import Video
from ...normalize.video import normalize
from ...options import Options
from ...output.matching import Identity, identity_of
from ...tables.plain import video_of
from ..run import BatchTask, Run

_UNORDERED = frozenset({"tags", "credits", "categories", "external_ids", "prices", "renditions", "content_ratings"})
_encode = msgspec.json.Encoder().encode


class Known(NamedTuple):
    """What `diff` keeps of a video."""

    # Videos with the same fingerprint are alike. Only the others get a close look.
    fingerprint: bytes
    state: bytes
    format: str
    label: str | None
    url: str | None
    input: str | None
    line: int | None


def _through(format: Format, video: Video, context: Context) -> Video:
    """The video as it is after being written to a format and read back."""
    notes, writer = Notes(context), format.writer()
    records = format.reader.read(Batch(Origin(None, format.name), writer.document(video, notes)), context)
    read = next((record.item for record in records if isinstance(record.item, Video)), video)
    # What a format rejects, it does not ignore: a bar is still compared.
    restored = {note.field: getattr(video, note.field) for note in writer.check(video) if note.field}
    return replace(normalize(read, notes), channel=None, **restored)


class KeyTask(BatchTask[list[tuple[Identity, Known]]]):
    def __init__(self, run: Run, options: Options, formats: Formats, sides: Sequence[Format]) -> None:
        super().__init__(run, options)
        self.stages = Stages(self.options, formats, run.tally)
        self.tables = {format.table_name for format in sides}
        self.narrowest = max(sides, key=lambda format: len(format.table.declined.keys() & fields_of(Video).keys()))
        declined = {name for format in sides if format is not self.narrowest for name in format.table.declined}
        self.blanks = {name: getattr(Video(), name) for name in declined if name in fields_of(Video)}

    def handle(self, batch: Batch, tally: Tally, gathered: Gathered) -> list[tuple[Identity, Known]]:
        rows = []
        origin, format = batch.origin, self.stages.formats.of(batch.origin)
        for record in chain.from_iterable(self.stages.records(batch, gathered)):
            if isinstance(record.item, Video):
                video = replace(record.item, page=None, channel=None)
                state = _encode(video)
                fingerprint = (
                    self._spelled(video, record.notes)
                    if len(self.tables) > 1 and format.table_name in self.tables
                    else state
                )
                url = video.content_url or video.player_url
                digest = blake2b(fingerprint, digest_size=16).digest()
                rows.append(
                    (identity_of(video), Known(digest, state, format.name, record.label, url, origin.name, record.line))
                )
            # A difference is only as good as the reading behind it. Lesser findings are for `validate`.
            tally.add([note for note in record.notes if note.code in _FAILURES], origin.name, record.line, record.label)
        return rows

    def _spelled(self, video: Video, notes: Notes) -> bytes:
        writer, unheard = self.narrowest.writer(), Notes(notes.context)
        video = replace(video, **self.blanks)
        reasons = [(note.code.value, note.field) for note in writer.check(video)]
        return f"{video.page_url} {reasons}".encode() + writer.render(writer.fit(video, unheard), unheard)


_FAILURES = {code for code in Code if code.kind in ("rejected", "invalid")} | {Code.NEXT_PAGE_UNREAD}


class CompareTask(BatchTask[None]):
    """Reports the changes in pairs of videos whose fingerprints differ. A batch's data is those pairs."""

    def __init__(self, run: Run, formats: Formats) -> None:
        super().__init__(run)
        self.formats = formats

    def handle(self, batch: Batch, tally: Tally, gathered: Gathered) -> None:
        context = self.formats.context(self.options)
        for pair in msgspec.msgpack.decode(batch.data, type=list[tuple[Known, Known]]):
            old, new = (video_of(known.state) for known in pair)
            formats = [self.formats.by_name[known.format] for known in pair]
            if formats[0].table_name != formats[1].table_name and _changes(old, new):
                for format in formats:
                    old, new = _through(format, old, context), _through(format, new, context)
            changes, notes = _changes(old, new), Notes()
            for field, (before, after) in changes.items():
                what = "was added" if before is None else "was removed" if after is None else "changed"
                notes.add(
                    Code.FIELD_CHANGED, field, what, f"{show(before, 90) or '(none)'} → {show(after, 90) or '(none)'}"
                )
            tally.videos["changed" if changes else "same"] += 1
            if self.counts_fields:
                fates = {field: "lost" if after is None else "changed" for field, (_, after) in changes.items()}
                tally.report.fields.update((dict.fromkeys(stated(old), "kept") | fates).items())
            tally.add(notes, pair[1].input, pair[1].line, pair[1].label)


def _changes(old: Video, new: Video) -> dict[str, tuple[object, object]]:
    before, after = stated(old), stated(new)
    pairs = {name: (before.get(name), after.get(name)) for name in before | after}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1] and not _is_reordered(name, *pair)}


def _is_reordered(name: str, before: object, after: object) -> bool:
    is_unordered = name in _UNORDERED or name.startswith(("allowed_", "denied_"))
    if not (is_unordered and isinstance(before, tuple) and isinstance(after, tuple)):
        return False
    return sorted(map(_encode, before)) == sorted(map(_encode, after))
