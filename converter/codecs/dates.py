"""Dates in each format's standard spelling. A date keeps its precision and its offset, or the lack of one."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache

from msgspec import to_builtins

from ..findings.codes import Code
from ..findings.notes import Context, Notes
from ..findings.reasons import Reason
from .codec import Codec, FieldRef, Read, Unfit, spelled

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTH_NUMBERS = {name: f"{number:02}" for number, name in enumerate(MONTHS, 1)}
_DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
RFC822_ZONES = {"GMT": 0, "UT": 0, "Z": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5}
RFC822_ZONES |= {"MST": -7, "MDT": -6, "PST": -8, "PDT": -7}

_DAY = r"\d{4}-\d\d-\d\d"
# XML Schema allows offsets of up to 14 hours.
_OFFSET = r"[+-](?:(?:0\d|1[0-3]):?[0-5]\d|14:?00)"
_SECONDS = r":\d\d(?:\.\d+)?"


def iso_text(moment: date) -> str:
    """What `isoformat` gives for an offset of whole minutes, in a tenth of the time."""
    return str(to_builtins(moment)).replace("Z", "+00:00")


def _read_iso(text: str) -> date:
    return date.fromisoformat(text) if len(text) == 10 else datetime.fromisoformat(text)


def _read_rfc822(text: str) -> datetime:
    # Four times as fast as email.utils, which matters at one date a video.
    day, month, year, clock, zone = text.split(" ")[-5:]
    offset = f"{RFC822_ZONES[zone]:+03}" if zone in RFC822_ZONES else zone
    return datetime.fromisoformat(f"{year}-{_MONTH_NUMBERS[month]}-{day:0>2}T{clock}{offset}")


def _lenient(text: str, ref: FieldRef, notes: Notes) -> date | None:
    from .loose_dates import read_loose_date

    return read_loose_date(text, ref, notes)


def _iso_reader(clock_end: str, offset: str, expects: str) -> Read[date]:
    return spelled(rf"{_DAY}(?:T\d\d:\d\d{clock_end}(?:Z|{offset})?)?", expects, _read_iso, _lenient, Reason.DATE)


def in_zone(moment: date, zone: tzinfo) -> datetime:
    """A date or a time without a zone, placed in the zone that the user named."""
    naive = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    return with_plain_offset(naive.replace(tzinfo=zone))


def instant_of(moment: date, zone: tzinfo | None = None) -> datetime:
    """For comparing only: a date is its first moment, and a time without a zone is in `zone` or else in UTC."""
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    return moment if moment.tzinfo else moment.replace(tzinfo=zone or UTC)


def is_ahead(moment: date, context: Context) -> bool:
    return context.now is not None and instant_of(moment, context.timezone) > context.now


def has_passed(moment: date, context: Context) -> bool:
    """A day has passed only once it is over."""
    length = timedelta(days=not isinstance(moment, datetime))
    return context.now is not None and instant_of(moment, context.timezone) <= context.now - length


@lru_cache
def zone_named(name: str) -> tzinfo:
    """An IANA zone or a fixed offset. Raises ValueError for any other name."""
    from zoneinfo import ZoneInfo

    try:
        if name[:1] in "+-Z" and not name[1:2].isalpha() and (offset := time.fromisoformat("00:00" + name).tzinfo):
            return offset
        return UTC if name.upper() == "UTC" else ZoneInfo(name)
    except (KeyError, OSError) as error:
        raise ValueError(name) from error


def with_plain_offset(moment: datetime) -> datetime:
    """The same instant with a fixed offset that every format can spell."""
    offset = moment.utcoffset()
    if offset is not None and (offset.seconds % 60 or abs(offset) > timedelta(hours=14)):
        moment = moment.astimezone(UTC)
    return datetime.fromisoformat(moment.isoformat())


def has_zone(moment: date) -> bool:
    return isinstance(moment, datetime) and moment.tzinfo is not None


def _completed(moment: date, ref: FieldRef, notes: Notes) -> date:
    if notes.context.timezone and not has_zone(moment):
        notes.add(Code.FIELD_INFERRED, ref.field, "completed with --timezone", moment, ref.path)
        return in_zone(moment, notes.context.timezone)
    return moment


def write_w3c(moment: date, ref: FieldRef, notes: Notes) -> str:
    """A date, or a time with its zone."""
    if isinstance(moment, datetime) and moment.tzinfo is None:
        if notes.context.timezone:
            return iso_text(_completed(moment, ref, notes))
        notes.add(Code.TIME_WITHOUT_ZONE, ref.field, None, moment, ref.path)
        return moment.date().isoformat()
    return iso_text(moment)


def _write_schema(moment: date, ref: FieldRef, notes: Notes) -> str:
    moment = _completed(moment, ref, notes)
    if not has_zone(moment):
        wish = "Google wants a time and a zone; --timezone supplies them"
        notes.add(Code.FIELD_INCOMPLETE, ref.field, wish, moment, ref.path, Reason.NO_ZONE)
    return iso_text(moment)


def _write_rfc822(moment: date, ref: FieldRef, notes: Notes) -> str:
    full = _completed(moment, ref, notes)
    if not (isinstance(full, datetime) and full.tzinfo):
        raise Unfit("an RSS date needs a time and a zone, which --timezone supplies")
    iso = iso_text(full)
    if full.microsecond:
        notes.add(Code.VALUE_APPROXIMATED, ref.field, "an RSS date has whole seconds", moment, ref.path)
    day, month = _DAYS[full.weekday()], MONTHS[full.month - 1]
    return f"{day}, {iso[8:10]} {month} {iso[:4]} {iso[11:19]} {iso[-6:-3]}{iso[-2:]}"


_COLON_OFFSET = _OFFSET.replace(":?", ":")
_EXAMPLE = "an ISO 8601 date such as 2024-03-31 or 2024-03-31T08:00:00+08:00"
read_date = _iso_reader(f"(?:{_SECONDS})?", _OFFSET, _EXAMPLE)
_RFC822 = (
    rf"(?:(?:{'|'.join(_DAYS)}), )?\d\d? (?:{'|'.join(MONTHS)}) \d{{4}} \d\d:\d\d(?::\d\d)? "
    rf"(?:{'|'.join(RFC822_ZONES)}|{_OFFSET.replace(':?', '')})"
)

CODECS = {
    "date": Codec(read_date, lambda moment, ref, notes: iso_text(moment)),
    "schema_date": Codec(read_date, _write_schema),
    "w3c_date": Codec(_iso_reader(f"(?:{_SECONDS})?", _COLON_OFFSET, _EXAMPLE), write_w3c),
    "xsd_date": Codec(_iso_reader(_SECONDS, _COLON_OFFSET, _EXAMPLE), write_w3c),
    "rfc822": Codec(
        spelled(
            _RFC822, "an RFC 822 date such as Sun, 31 Mar 2024 08:00:00 +0800", _read_rfc822, _lenient, Reason.DATE
        ),
        _write_rfc822,
    ),
}
