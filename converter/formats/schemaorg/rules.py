"""What Google demands of a VideoObject."""

from functools import cached_property

from ...findings.codes import Code
from ...findings.faults import Fault
from ...findings.note import Note
from ...findings.notes import Notes
from ...findings.reasons import Reason
from ...model.video import Video
from ..base import Origin, Record
from ..rules import FEATURES, Rules, Totals, as_fault, is_about_url
from .graph import term
from .reader import NodeSource

# Of a VideoObject, Google reads only these.
_GOOGLE_PROPERTIES = frozenset(
    "name description thumbnailUrl uploadDate contentUrl embedUrl duration expires hasPart interactionStatistic "
    "publication regionsAllowed ineligibleRegion potentialAction".split()
)
_RECOMMENDED = ("content_url", "description")
_PAGE_REASONS = (Reason.IS_WATCH_URL, Reason.IS_PLAYER, Reason.IS_PAGE)


class MarkupRules(Rules):
    @cached_property
    def _asked(self) -> dict[str, list[str]]:
        fields = (*(group[0] for group in self.writer.table.required), *_RECOMMENDED)
        return {field: self.required_paths(field) for field in fields}

    def inspect(self, record: Record, origin: Origin, totals: Totals) -> None:
        if not isinstance(source := record.source, NodeSource):
            return
        # Google asks for these very properties, whatever else could stand in for them.
        for node in source.nodes:
            given = {term(key) for key, value in node.items() if value}
            for field, names in self._asked.items():
                if given.isdisjoint(names):
                    fault = Fault.MISSING_RECOMMENDED if field in _RECOMMENDED else Fault.MISSING_PROPERTY
                    record.notes.add(fault, field, " or ".join(names))
        if isinstance(record.item, Video) and record.item.player_url:
            _excuse_page_as_file(record.notes, any(term(key) == "embedUrl" for node in source.nodes for key in node))
        for note in record.notes if source.position else ():
            note.line = note.line or (source.position and source.position.line_of(note))

    def spoils_file(self, note: Note, fault: Note, record: Record, origin: Origin) -> bool:
        """Each line of JSON Lines, and each script of a page, is parsed alone."""
        if origin.format == "jsonl":
            return False
        if fault.code is Fault.INCORRECT_NAMESPACE:
            return origin.format == "jsonld"
        # A page's damaged script counts as an invalid video of its own.
        is_fatal = origin.format == "jsonld" or note.code is Code.SYNTAX_REPAIRED
        return is_fatal and fault.code in (Fault.PARSING_ERROR, Fault.COMPRESSION_ERROR)

    def missing(self, field: str) -> Note | None:
        return None

    def value_fault(self, note: Note, advice: str | None) -> Note | None:
        if note.reason is Reason.RELATIVE_URL:
            why = "the URL is relative, and the page's address is unknown. Pass --base-url"
            return as_fault(note, Fault.NOT_CHECKED, why)
        # JSON-LD resolves relative URLs and allows any letter in them.
        if note.code is not Code.VALUE_INVALID and note.reason is not Reason.PART_MISSING and is_about_url(note):
            return None
        return super().value_fault(note, advice)

    def own_fault(self, note: Note) -> Note | None:
        return as_fault(note, Fault.DOUBTFUL_VALUE) if note.reason is Reason.PARTIAL_DATE else None

    def is_optional(self, note: Note) -> bool:
        step = (note.path or "").partition("/")[0]
        return bool(step) and step not in _GOOGLE_PROPERTIES

    def invalid_value(self, note: Note) -> Fault:
        if note.field == "duration":
            return Fault.INVALID_DURATION
        return Fault.INVALID_FEATURE if note.field in FEATURES else Fault.INVALID_PROPERTY_VALUE


def _excuse_page_as_file(notes: Notes, has_embed_url: bool) -> None:
    """Google needs no contentUrl, so a wrong one costs nothing beside a good embedUrl."""
    wrong = (Code.LOCATION_CORRECTED, Code.VALUE_INVALID)
    if has_embed_url and not any(note.field == "player_url" and note.code in wrong for note in notes):
        for note in notes:
            if note.field == "content_url" and note.reason in _PAGE_REASONS:
                note.code, note.reason = Fault.DOUBTFUL_VALUE, None
                note.detail = "it is a web page, not the media file. Remove it, since embedUrl is enough"
