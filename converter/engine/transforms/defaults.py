"""The transform that fills gaps: --default."""

from collections.abc import Hashable, Mapping

from ...errors import UsageError
from ...findings.codes import Code
from ...findings.notes import Context, Notes
from ...formats.base import Record
from ...model.fields import fields_of, unknown_field
from ...model.video import Video
from ...tables.draft import Draft
from ...tables.plain import put
from .base import Transform


class Defaults(Transform):
    def __init__(self, given: Mapping[str, object], context: Context) -> None:
        draft, notes = Draft(), Notes(context)
        self.values = draft.values
        for name, raw in given.items():
            if name not in fields_of(Video):
                raise UsageError(f"--default: {unknown_field(name, fields_of(Video))}")
            put(draft, name, raw, notes)
            why = next((note.detail for note in notes if note.code is Code.VALUE_INVALID), None)
            if why or name not in self.values:
                raise UsageError(f"--default {name}: {why or 'the value is empty'}")

    def change(self, video: Video, record: Record, used: set[Hashable]) -> None:
        notes = record.notes
        for name, value in self.values.items():
            current = getattr(video, name)
            # An empty allow list is a statement, not a gap.
            if current is None or (current == () and fields_of(Video)[name].many):
                notes.add(Code.FIELD_INFERRED, name, "set by --default")
                setattr(video, name, value)
