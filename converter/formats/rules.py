"""What `validate` makes of a record: the faults that its findings stand for when the file must stay as it is."""

from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace

from .. import limits
from ..findings.codes import Code
from ..findings.faults import Fault
from ..findings.note import Note
from ..findings.notes import Notes
from ..findings.reasons import Reason
from ..model.video import Video
from ..tables.check import field_chain, leaf_of
from .base import Origin, Record
from .writer import Writer

FEATURES = ("chapters", "broadcasts", "seek_template")
_BY_REASON = {
    Reason.EMPTY_INPUT: Fault.EMPTY_SITEMAP,
    Reason.UNKNOWN_FORMAT: Fault.UNSUPPORTED_FORMAT,
    Reason.BAD_COMPRESSION: Fault.COMPRESSION_ERROR,
    Reason.BAD_SYNTAX: Fault.PARSING_ERROR,
    Reason.LEADING_SPACE: Fault.LEADING_WHITESPACE,
    Reason.CHILD_MISSING: Fault.NOT_CHECKED,
    Reason.LISTS_ITSELF: Fault.NESTED_INDEX,
    Reason.URL_LENGTH: Fault.INVALID_URL,
    Reason.NO_ZONE: Fault.DATE_WITHOUT_ZONE,
}
_PLAYER_AS_WELL = "Give the media file, or an embed URL as the player"
# Where the reader's own words do not say what to do.
_WITH_ADVICE = {
    Reason.IS_FILE: (Fault.LOCATION_IS_PAGE, "is the media file, not a web page. Give the page that plays the video"),
    Reason.IS_PAGE: (Fault.LOCATION_IS_PAGE, "is a web page. Give the video's own file or player"),
    Reason.IS_WATCH_URL: (Fault.LOCATION_LOOKS_LIKE_PAGE, f"is a platform's page or script. {_PLAYER_AS_WELL}"),
    Reason.IS_PLAYER: (Fault.LOCATION_LOOKS_LIKE_PAGE, f"is a web page or a Flash player. {_PLAYER_AS_WELL}"),
    Reason.PLAYER_IS_FILE: (Fault.DOUBTFUL_VALUE, "it is a media file, not a player. Give it as the file"),
    Reason.TWO_DIGIT_YEAR: (Fault.DOUBTFUL_VALUE, "the year has two digits, and RSS prefers four. Write all four"),
}
_URL_REASONS = (Reason.URL, Reason.SPACE_IN_URL)


class Totals(Struct):
    """What the rules about a whole file need to know of it."""

    size: int = 0
    entries: int = 0
    news: int = 0
    hosts: set[str] = set()
    has_errors: bool = False
    # Videos that the reader could not see, because of a fault.
    unread: int = 0
    # Whether Google can read none of the file's videos.
    is_unreadable: bool = False
    # Of a batch: each guid with its line. Of a file: the hashes of those seen.
    guids: list[tuple[str, int]] = []
    seen_guids: set[int] = set()

    def add(self, other: "Totals") -> list[Note]:
        """Returns the faults that only the two together show."""
        self.size += other.size
        self.entries += other.entries
        self.news += other.news
        self.hosts |= other.hosts if len(self.hosts) < 2 else set()
        self.has_errors |= other.has_errors
        self.is_unreadable |= other.is_unreadable
        repeats = []
        for guid, line in other.guids:
            if hash(guid) in self.seen_guids:
                repeats.append(Note(Fault.REPEATED_GUID, "id", None, guid, line=line))
            # A longer feed has its error already, and memory stays flat.
            elif len(self.seen_guids) < limits.SITEMAP_URLS:
                self.seen_guids.add(hash(guid))
        return repeats


def as_fault(note: Note, fault: Fault, detail: str | None = None) -> Note:
    return replace(note, code=fault, detail=detail or note.detail)


class Rules:
    """Those of any format. A subclass adds what only its format's source can show."""

    # Whether a file is submitted to Google, so that its size and the place of its URLs are limited.
    is_submitted = False

    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self._paths: dict[str, list[str]] = {}

    def inspect(self, record: Record, origin: Origin, totals: Totals) -> None:
        """Add the faults of the record's source."""

    def check_video(self, video: Video, notes: Notes) -> None:
        """Add what writing the video would find."""
        # A value that is there but wrong has its fault already.
        unread = {note.field for note in notes if note.code in (Code.VALUE_INVALID, Code.LOCATION_CORRECTED)}
        if "player_url" in unread:
            unread.add("content_url")
        written = Notes(notes.context)
        self.writer.render(self.writer.fit(video, written), written)
        notes.found += [note for note in written if note.code is not Code.FIELD_MISSING or note.field not in unread]
        reasons = self.writer.check(video) + self.writer.check_dates(video, notes.context)
        notes.found += [note for note in reasons if note.field not in unread]

    def spoils_file(self, note: Note, fault: Note, record: Record, origin: Origin) -> bool:
        """Whether the fault that a note stands for keeps Google from all of the file's videos."""
        if fault.code is Fault.INCORRECT_NAMESPACE:
            return self.is_submitted and record.item is None and note.code is Code.NAMESPACE_RESPELLED
        return fault.code is Fault.COMPRESSION_ERROR or (self.is_submitted and fault.code is Fault.PARSING_ERROR)

    def check_file(self, origin: Origin, totals: Totals, notes: Notes) -> None:
        if not self.is_submitted:
            return
        if totals.size > limits.SITEMAP_BYTES:
            notes.add(Fault.FILE_TOO_LARGE, value=f"{totals.size} bytes")
        if totals.entries > limits.SITEMAP_URLS:
            notes.add(self.too_many, None, f"{limits.SITEMAP_URLS:,} URLs", totals.entries)
        if not totals.entries and not totals.has_errors:
            notes.add(Fault.EMPTY_SITEMAP)

    too_many = Fault.TOO_MANY_URLS

    def fault_for(self, note: Note) -> Note | None:
        code = note.code
        if isinstance(code, Fault):
            return note
        if note.reason in _BY_REASON:
            return as_fault(note, _BY_REASON[note.reason])
        if note.reason in _WITH_ADVICE:
            return as_fault(note, *_WITH_ADVICE[note.reason])
        match code:
            # Cases are tried in turn, and most notes are these.
            case Code.NODE_UNMAPPED | Code.FIELD_DROPPED | Code.TEXT_SHORTENED | Code.MARKUP_REMOVED:
                return self.own_fault(note)
            case (
                Code.INPUT_UNREADABLE
                | Code.PAGE_UNFETCHED
                | Code.FILE_SKIPPED
                | Code.SHEET_SKIPPED
                | Code.PAGE_WITHOUT_VIDEO
                | Code.INPUT_REPEATED
                | Code.NEXT_PAGE_UNREAD
                | Code.ENCODING_ASSUMED
                | Code.ITEM_WITHOUT_VIDEO
                | Code.PAGE_GONE
                | Code.INPUT_EXCLUDED
                | Code.VIDEO_PRIVATE
            ):
                return note
            case Code.SYNTAX_REPAIRED | Code.RECORD_UNREADABLE | Code.SCRIPT_UNREADABLE | Code.INPUT_UNFINISHED:
                return as_fault(note, Fault.PARSING_ERROR)
            case Code.VALUE_INVALID if note.reason is Reason.RELATIVE_URL:
                return self.value_fault(note, "expected an absolute URL")
            case Code.VALUE_INVALID | Code.VALUE_UNFIT:
                return self.value_fault(note, note.detail)
            case Code.VALUE_RESPELLED if note.reason is Reason.SPACE_IN_URL:
                return self.value_fault(note, "the URL has a space. Write %20 in its place")
            case Code.VALUE_RESPELLED:
                return self.value_fault(note, f"expected {note.detail}")
            case Code.URL_RESOLVED:
                return self.value_fault(note, "expected an absolute URL")
            case Code.TIME_WITHOUT_ZONE:
                return self.value_fault(note, "the time has no zone. Add one, such as +01:00 or Z")
            case Code.VIDEO_INCOMPLETE | Code.FIELD_MISSING:
                return self.missing(note.field or "")
            case Code.FIELD_INFERRED if note.field == "player_url":
                return self.missing("content_url")
            case Code.FIELD_INFERRED if note.reason is Reason.FROM_PLATFORM:
                return self.missing("thumbnail_url")
            case Code.FIELD_INFERRED | Code.FIELD_INCOMPLETE if note.reason is Reason.CLIP_END:
                return as_fault(note, Fault.MISSING_RECOMMENDED, "A Clip's endOffset")
            case Code.NAMESPACE_RESPELLED:
                why = f"The namespace must be exactly {note.detail}"
                return self.own_fault(note) or as_fault(note, Fault.INCORRECT_NAMESPACE, why)
            case Code.NAME_RESPELLED:
                return as_fault(note, Fault.MISSPELLED_NAME)
            case Code.LOCATION_CORRECTED:
                return as_fault(
                    note, Fault.INVALID_URL, "it is a stream, a torrent or a sample. Give the whole video's file"
                )
            case Code.VALUE_SUSPICIOUS | Code.PROFILE_ADVICE:
                return as_fault(note, Fault.DOUBTFUL_VALUE)
            case Code.PROFILE_BROKEN:
                return as_fault(note, self.invalid_value(note))
            case Code.URL_EXPIRES:
                return as_fault(note, Fault.SIGNED_URL)
            case Code.PLAYER_UNMARKED:
                return as_fault(note, Fault.VIDEO_WITHOUT_MARKUP)
            case Code.VIDEO_BARRED:
                return as_fault(note, Fault.VIDEO_UNAVAILABLE)
            case Code.LIST_SHORTENED:
                return as_fault(note, Fault.REPEATED_TAG, f"{note.path} may occur only {note.detail} times")
            case Code.FIELD_INCOMPLETE:
                return as_fault(note, Fault.INVALID_FEATURE if note.field in FEATURES else Fault.DOUBTFUL_VALUE)
            case Code.VALUE_REPAIRED:
                return as_fault(
                    note, Fault.DOUBTFUL_VALUE, "it has control characters, or is escaped twice. Fix the text"
                )
            case Code.VALUE_NORMALIZED if note.field == "denied_countries":
                return as_fault(note, Fault.DOUBTFUL_VALUE, "give the allowed countries or the denied, not both")
            case Code.LIMIT_SHADOWED:
                return as_fault(note, Fault.DOUBTFUL_VALUE, "it is given with different values. Keep one")
            case Code.FIELD_INFERRED | Code.VALUE_EMPTY | Code.VALUE_APPROXIMATED | Code.LIMIT_DROPPED:
                return self.own_fault(note)
            case (
                # No fault of the file's.
                Code.VALUE_NORMALIZED
                | Code.MARKUP_REPEATED
                | Code.VALUE_SHADOWED
                | Code.MEDIA_UNUSED
                | Code.ENTRY_RECRAWLED
                | Code.OPEN_GRAPH_ONLY
                # The rules look for these themselves.
                | Code.DESCRIPTION_INFERRED
                | Code.PAGE_NOINDEX
                | Code.PAGE_UNUSABLE
                # Only `convert` and `diff` find these.
                | Code.PUBDATE_OMITTED
                | Code.VIDEO_MERGED
                | Code.MERGE_CONFLICT
                | Code.INDEX_URL_INFERRED
                | Code.JOIN_ROW_UNUSED
                | Code.REWRITE_UNUSED
                | Code.DEPRECATED_DROPPED
                | Code.OUTPUT_KEPT
                | Code.VIDEO_ADDED
                | Code.VIDEO_REMOVED
                | Code.VIDEO_UNSUPPORTED
                | Code.PAGE_OUTDATED
                | Code.VIDEO_EMBARGOED
                | Code.VIDEO_WITHDRAWN
                | Code.NOTICE_UNMATCHED
                | Code.NOTICE_OF_OTHER_CHANNEL
                | Code.VIDEO_BESIDE_EARLIER
                | Code.ENTRY_KEPT
                | Code.REJECTS_KEPT
                | Code.EXPIRY_PASSED
                | Code.TEMPLATE_UNUSED
                | Code.JOIN_UNMATCHED
                | Code.PAGE_SHARED
                | Code.PAGE_OUT_OF_SCOPE
                | Code.PAGE_NOT_FOUND
                | Code.MARKUP_DIFFERS
                | Code.EMBED_FOUND
                | Code.FIELD_CHANGED
            ):
                return None
            case _:
                assert_never(code)

    def own_fault(self, note: Note) -> Note | None:
        """For the findings that are a fault in some formats only."""
        return None

    def required_paths(self, field: str) -> list[str]:
        if field not in self._paths:
            table = self.writer.table
            names = next((group for group in table.required if field in group), [field])
            self._paths[field] = [table.main_row(name).path for name in names]
        return self._paths[field]

    def missing(self, field: str) -> Note | None:
        fault = {"thumbnail_url": Fault.MISSING_THUMBNAIL, "title": Fault.MISSING_TITLE}.get(field, Fault.MISSING_TAG)
        return Note(fault, field, " or ".join(self.required_paths(field)))

    def value_fault(self, note: Note, advice: str | None) -> Note | None:
        is_attribute = "@" in (note.path or "")
        if note.reason is Reason.PART_MISSING or (is_attribute and not note.value and note.code is Code.VALUE_INVALID):
            return as_fault(note, Fault.MISSING_ATTRIBUTE if is_attribute else Fault.MISSING_TAG, note.path)
        if self.is_optional(note):
            return as_fault(note, Fault.DOUBTFUL_VALUE, advice)
        if is_about_url(note):
            return as_fault(note, Fault.INVALID_URL, advice)
        if _codec_of(note) == "date" or note.reason in (Reason.DATE, Reason.AMBIGUOUS_DATE):
            return as_fault(note, Fault.INVALID_DATE, advice)
        return as_fault(note, self.invalid_value(note), advice)

    def is_optional(self, note: Note) -> bool:
        """Whether Google does not read the value, so that a flaw in it does not cost the video its place."""
        return False

    def invalid_value(self, note: Note) -> Fault:
        return Fault.INVALID_ATTRIBUTE_VALUE if "@" in (note.path or "") else Fault.INVALID_TAG_VALUE


def _codec_of(note: Note) -> str:
    return leaf_of(field_chain(note.field)[-1]).codec if note.field else ""


def is_about_url(note: Note) -> bool:
    return _codec_of(note) in ("url", "uri") and (note.code is not Code.VALUE_RESPELLED or note.reason in _URL_REASONS)
