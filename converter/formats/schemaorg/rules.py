"""What Google demands of a VideoObject."""

from functools import cached_property

from ...findings.codes import Code
from ...findings.faults import Fault
from ...findings.notes import Note
from ...findings.reasons import Reason
from ..base import Origin, Record
from ..rules import FEATURES, Rules, Totals, as_fault, is_about_url
from .graph import term
from .reader import NodeSource

# Of a VideoObject, Google reads only these.
_GOOGLE_PROPERTIES = frozenset(
    "name description thumbnailUrl uploadDate contentUrl embedUrl duration expires hasPart interactionStatistic "
    "publication regionsAllowed ineligibleRegion potentialAction".split()
)


class MarkupRules(Rules):
    @cached_property
    def _required(self) -> dict[str, list[str]]:
        return {group[0]: self.required_paths(group[0]) for group in self.writer.table.required}

    def inspect(self, record: Record, origin: Origin, totals: Totals) -> None:
        if not isinstance(source := record.source, NodeSource):
            return
        # Google asks for these very properties, whatever else could stand in for them.
        for node in source.nodes:
            given = {term(key) for key, value in node.items() if value}
            for field, names in self._required.items():
                if given.isdisjoint(names):
                    record.notes.add(Fault.MISSING_PROPERTY, field, " or ".join(names))
        for note in record.notes if source.position else ():
            note.line = note.line or (source.position and source.position.line_of(note))

    def missing(self, field: str) -> Note | None:
        return None

    def value_fault(self, note: Note, advice: str | None) -> Note | None:
        if note.reason is Reason.RELATIVE_URL:
            why = "a relative URL, since the page's address is unknown; pass --base-url"
            return as_fault(note, Fault.NOT_CHECKED, why)
        # JSON-LD resolves relative URLs and allows any letter in them.
        if note.code is not Code.VALUE_INVALID and note.reason is not Reason.PART_MISSING and is_about_url(note):
            return None
        return super().value_fault(note, advice)

    def is_optional(self, note: Note) -> bool:
        step = (note.path or "").partition("/")[0]
        return bool(step) and step not in _GOOGLE_PROPERTIES

    def invalid_value(self, note: Note) -> Fault:
        if note.field == "duration":
            return Fault.INVALID_DURATION
        return Fault.INVALID_FEATURE if note.field in FEATURES else Fault.INVALID_PROPERTY_VALUE
