"""Dates in each format's standard spelling. A date keeps its precision and its offset, or the lack of one."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from typing import Final

from msgspec import to_builtins

from ..findings.codes import Code
from ..findings.note import Context
from ..findings.notes import Notes
from ..findings.reasons import Reason
from .codec import Codec, FieldRef, Read, Unfit, standard_first

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTH_NUMBERS: Final = {name: f"{number:02}" for number, name in enumerate(MONTHS, 1)}
_DAYS: Final = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
RFC822_ZONES = {"GMT": 0, "UT": 0, "Z": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5}
RFC822_ZONES |= {"MST": -7, "MDT": -6, "PST": -8, "PDT": -7}

_DAY = r"\d{4}-\d\d-\d\d"
# XML Schema allows offsets of up to 14 hours.
_OFFSET = r"[+-](?:(?:0\d|1[0-3]):?[0-5]\d|14:?00)"
_SECONDS = r":\d\d(?:\.\d+)?"


def iso_text(moment: date) -> str:
    """What `isoformat` gives for an offset of whole minutes, in a tenth of the time."""
    return str(to_builtins(moment)).replace("Z", "+00:00")


def _read_iso(text: str, ref: FieldRef, notes: Notes) -> date:
    return date.fromisoformat(text) if len(text) == 10 else datetime.fromisoformat(text)


def _read_rfc822(text: str, ref: FieldRef, notes: Notes) -> datetime:
    # Four times as fast as email.utils, which matters at one date a video.
    day, month, year, clock, zone = text.split(" ")[-5:]
    offset = f"{RFC822_ZONES[zone]:+03}" if zone in RFC822_ZONES else zone
    full_year = year if len(year) == 4 else year_from_two_digits(year)
    moment = datetime.fromisoformat(f"{full_year}-{_MONTH_NUMBERS[month]}-{day.zfill(2)}T{clock}{offset}")
    if len(year) == 2:
        why = "its year has two digits, where RSS prefers four"
        notes.add(Code.VALUE_NORMALIZED, ref.field, why, text, ref.path, Reason.TWO_DIGIT_YEAR)
    if text[3] == "," and not text.startswith(weekday := _DAYS[moment.weekday()]):
        expects = f"a date with the right weekday, which is {weekday}"
        notes.add(Code.VALUE_RESPELLED, ref.field, expects, text, ref.path, Reason.WRONG_WEEKDAY)
    return moment


def _read_unix_time(text: str, ref: FieldRef, notes: Notes) -> datetime:
    return datetime.fromtimestamp(int(text), UTC)


def year_from_two_digits(digits: str) -> int:
    """As RFC 2822 reads it."""
    return int(digits) + (2000 if int(digits) < 50 else 1900)


def _reader(form: str, expects: str, exact: Read[date], has_periods: bool = False) -> Read[date]:
    """`has_periods`: whether the standard allows a year or a month alone."""

    def read_loose(text: str, ref: FieldRef, notes: Notes) -> date | None:
        from .loose_dates import read_loose_date

        return read_loose_date(text, ref, notes, expects, has_periods)

    return standard_first(form, exact, read_loose)


def _iso_reader(clock_end: str, offset: str, has_periods: bool) -> Read[date]:
    expects = "an ISO 8601 date such as 2024-03-31 or 2024-03-31T08:00:00+08:00"
    return _reader(rf"{_DAY}(?:T\d\d:\d\d{clock_end}(?:Z|{offset})?)?", expects, _read_iso, has_periods)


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
    if context.now is None or moment.year > context.now.year + 1:
        return False
    return instant_of(moment, context.timezone) <= context.now - timedelta(days=not isinstance(moment, datetime))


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
        wish = "it has no time zone, which Google recommends. Pass --timezone"
        notes.add(Code.FIELD_INCOMPLETE, ref.field, wish, moment, ref.path, Reason.NO_ZONE)
    return iso_text(moment)


def _write_rfc822(moment: date, ref: FieldRef, notes: Notes) -> str:
    full = _completed(moment, ref, notes)
    if not (isinstance(full, datetime) and full.tzinfo):
        raise Unfit("an RSS date needs a time and a zone. Pass --timezone")
    iso = iso_text(full)
    if full.microsecond:
        notes.add(Code.VALUE_APPROXIMATED, ref.field, "an RSS date has whole seconds", moment, ref.path)
    day, month = _DAYS[full.weekday()], MONTHS[full.month - 1]
    return f"{day}, {iso[8:10]} {month} {iso[:4]} {iso[11:19]} {iso[-6:-3]}{iso[-2:]}"


def _write_unix_time(moment: date, ref: FieldRef, notes: Notes) -> str:
    full = _completed(moment, ref, notes)
    if not (isinstance(full, datetime) and full.tzinfo):
        raise Unfit("Unix time needs a time and a zone. Pass --timezone")
    return str(int(full.timestamp()))


_COLON_OFFSET = _OFFSET.replace(":?", ":")
read_date = _iso_reader(f"(?:{_SECONDS})?", _OFFSET, has_periods=True)
_RFC822 = (
    rf"(?:(?:{'|'.join(_DAYS)}), )?\d\d? (?:{'|'.join(MONTHS)}) \d\d(?:\d\d)? \d\d:\d\d(?::\d\d)? "
    rf"(?:{'|'.join(RFC822_ZONES)}|{_OFFSET.replace(':?', '')})"
)

CODECS = {
    "date": Codec(read_date, lambda moment, ref, notes: iso_text(moment)),
    "schema_date": Codec(read_date, _write_schema),
    "w3c_date": Codec(_iso_reader(f"(?:{_SECONDS})?", _COLON_OFFSET, has_periods=True), write_w3c),
    "xsd_date": Codec(_iso_reader(_SECONDS, _COLON_OFFSET, has_periods=False), write_w3c),
    "unix_time": Codec(_reader(r"[1-9]\d{0,10}", "seconds since 1970", _read_unix_time), _write_unix_time),
    "rfc822": Codec(
        _reader(_RFC822, "an RFC 822 date such as Sun, 31 Mar 2024 08:00:00 +0800", _read_rfc822), _write_rfc822
    ),
}
