"""The second part of `diff` that workers do: the changes within a pair of videos."""

from itertools import takewhile
from operator import eq

import msgspec
from msgspec.structs import replace

from ...engine.held import Gathered
from ...findings.codes import Code
from ...findings.notes import Note, Notes
from ...findings.redact import show
from ...findings.tally import CHANGE_CHARACTERS, Tally
from ...formats.base import Batch, Origin
from ...formats.format import Format
from ...model.fields import stated
from ...model.video import Video
from ...normalize.video import normalize
from ...tables.plain import video_of
from ..run import BatchTask, Run
from .keys import CommonForm, Known
from .sides import Side

Changes = dict[str, tuple[object, object]]

_UNORDERED = frozenset({"tags", "credits", "categories", "external_ids", "prices", "renditions", "content_ratings"})
# A longer list or text is shown from where it differs.
_WHOLE_LIST = 12
_WHOLE_TEXT = 200
_CONTEXT = 40
_encode = msgspec.json.Encoder().encode


class CompareTask(BatchTask[None]):
    """Reports the changes in pairs of videos whose fingerprints differ. A batch's data is those pairs."""

    def __init__(self, run: Run, sides: list[Side]) -> None:
        super().__init__(run)
        self.sides = [side.for_workers() for side in sides]
        self.common = CommonForm(*self.sides)

    def handle(self, batch: Batch, tally: Tally, gathered: Gathered) -> None:
        for pair in msgspec.msgpack.decode(batch.data, type=list[tuple[Known, Known]]):
            old, new = (video_of(known.state) for known in pair)
            formats = [(side, side.formats.by_name[known.format]) for side, known in zip(self.sides, pair, strict=True)]
            changes = _changes(old, new) and (
                self._plain_changes(old, new, formats) or _changes_across(old, new, formats)
            )
            tally.videos["changed" if changes else "same"] += 1
            if self.counts_fields:
                fates = {field: "lost" if after is None else "changed" for field, (_, after) in changes.items()}
                tally.report.fields.update((dict.fromkeys(stated(old), "kept") | fates).items())
            notes = [_note_of(field, *values) for field, values in changes.items()]
            tally.add(notes, pair[1].input, pair[1].line, pair[1].label)

    def _plain_changes(self, old: Video, new: Video, formats: list[tuple[Side, Format]]) -> Changes | None:
        """Those in fields that both formats write as they are, if there are no others. It spares reading back."""
        one, other = self.sides
        if one.form == other.form or any(side.form_of(format) != side.form for side, format in formats):
            return None
        altered = {name for side, format in formats for video in (old, new) for name in _altered(side, format, video)}
        changes = {name: values for name, values in _changes(old, new).items() if name not in altered}
        if any(None in values for name, values in changes.items() if name != "page_url"):
            return None  # A reader may fill such a gap.
        changed, context = (
            replace(old, **{name: getattr(new, name) for name in changes}),
            one.formats.context(one.options),
        )
        return changes if self.common.spelled(changed, context) == self.common.spelled(new, context) else None


def _changes_across(old: Video, new: Video, formats: list[tuple[Side, Format]]) -> Changes:
    """Without those that come only from being written in the sides' formats."""
    if len({side.form_of(format) for side, format in formats}) == 1:
        changes = _changes(old, new)
        # A writer completes what it can, such as a guid or the end of a Clip.
        for (side, format), source, result in zip(formats, (new, old), (old, new), strict=True):
            if not _altered(side, format, source).isdisjoint(changes):
                unexplained = _changes(_through(side, format, source), result)
                changes = {name: values for name, values in changes.items() if name in unexplained}
        return changes
    # A feed's side alone would regain values from its vendors' tags.
    old, new = replace(old, extensions=()), replace(new, extensions=())
    differing = _changes(old, new)
    for side, format in formats:
        old, new = _through(side, format, old), _through(side, format, new)
    # What a writer derives from a changed field, such as a guid, is no further change.
    return {name: values for name, values in _changes(old, new).items() if name in differing}


def _altered(side: Side, format: Format, video: Video) -> set[str]:
    """The fields that writing the video touches. This is far quicker than reading it back."""
    notes, writer = Notes(side.formats.context(side.options)), side.writer_of(format)
    writer.render(writer.fit(video, notes), notes)
    return {(note.field or "").partition(".")[0] for note in notes}


def _through(side: Side, format: Format, video: Video) -> Video:
    """The video as it is after being written to a format and read back."""
    context, holder = side.formats.context(side.options), side.holder_of(format)
    notes, writer = Notes(context), side.writer_of(format)
    if writer.holds_raw_text:
        return video
    records = list(holder.reader.read(Batch(Origin(None, holder.name), writer.document(video, notes)), context))
    records = records if holder.is_page else holder.reader.complete(records)
    read = next((record.item for record in records if isinstance(record.item, Video)), video)
    # What a format rejects, it does not ignore: a restriction is still compared.
    restored = {note.field: getattr(video, note.field) for note in writer.check(video) if note.field}
    return replace(normalize(read, notes), channel=None, **restored)


def _changes(old: Video, new: Video) -> Changes:
    before, after = stated(old), stated(new)
    pairs = {name: (before.get(name), after.get(name)) for name in before | after}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1] and not _is_reordered(name, *pair)}


def _is_reordered(name: str, before: object, after: object) -> bool:
    is_unordered = name in _UNORDERED or name.startswith(("allowed_", "denied_"))
    if not (is_unordered and isinstance(before, tuple) and isinstance(after, tuple)):
        return False
    return sorted(map(_encode, before)) == sorted(map(_encode, after))


def _note_of(field: str, before: object, after: object) -> Note:
    what = "was added" if before is None else "was removed" if after is None else "changed"
    values = (show(value, CHANGE_CHARACTERS) or "(none)" for value in _differing_parts(before, after))
    return Note(Code.FIELD_CHANGED, field, what, " → ".join(values))


def _differing_parts(before: object, after: object) -> tuple[object, object]:
    if isinstance(before, tuple) and isinstance(after, tuple) and max(len(before), len(after)) > _WHOLE_LIST:
        if common := set(before) & set(after) if set(before) != set(after) else set():
            before, after = (("…", *(each for each in side if each not in common)) for side in (before, after))
    elif isinstance(before, str) and isinstance(after, str) and " " in before:
        same = sum(takewhile(bool, map(eq, before, after)))
        if same > _WHOLE_TEXT:
            before, after = (f"…{side[same - _CONTEXT :]}" for side in (before, after))
    return before, after
