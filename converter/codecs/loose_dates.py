"""Dates as people and programs really write them. Nothing is filled in, and nothing ambiguous is guessed."""

import re
from datetime import UTC, date, datetime, timedelta, timezone

from ..findings.codes import Code
from ..findings.notes import Notes
from ..findings.reasons import Reason
from .codec import FieldRef, Unreadable
from .dates import MONTHS, RFC822_ZONES, with_plain_offset

# Abbreviations in common use for one offset. IST (India, Ireland, Israel) is left out for that reason.
_ZONE_HOURS: dict[str, float] = {
    **RFC822_ZONES,
    "UTC": 0,
    "WET": 0,
    "WEST": 1,
    "BST": 1,
    "CET": 1,
    "MEZ": 1,
    "CEST": 2,
    "MESZ": 2,
    "EET": 2,
    "EEST": 3,
    "SAST": 2,
    "MSK": 3,
    "HKT": 8,
    "SGT": 8,
    "AWST": 8,
    "JST": 9,
    "KST": 9,
    "ACST": 9.5,
    "ACDT": 10.5,
    "AEST": 10,
    "AEDT": 11,
    "NZST": 12,
    "NZDT": 13,
    "HST": -10,
    "AKST": -9,
    "AKDT": -8,
    "BRT": -3,
}
_CLOCK = re.compile(
    r"(?<![\d:+])(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?|(?= ?[ap]\.?m))"
    r" ?(?:(?P<half>[ap])\.?m\b\.?)?",
    re.ASCII | re.IGNORECASE,
)
_ZONE = re.compile(r"([A-Z]{1,5})? ?(?:([+-])(\d\d?):?([0-5]\d)?)?(?: [A-Z]{3,5})?(?: ?\(.*\))?( \d{4})?", re.ASCII)
_NUMERIC = re.compile(r"(\d{1,4})([-/.]) ?(\d\d?)\2 ?(\d{1,4})", re.ASCII)
_DAY_MONTH_YEAR = re.compile(r"(?:[A-Za-z]{3,9},? )?(\d\d?)[ -]([A-Za-z]{3})[ -](\d{4})", re.ASCII)
_MONTH_DAY_YEAR = re.compile(r"(?:[A-Za-z]{3,9},? )?([A-Za-z]{3,9})\.? (\d\d?),? (\d{4})", re.ASCII)
_MONTH_NUMBERS = {name.lower(): number for number, name in enumerate(MONTHS, 1)}
_LONGEST = 100


def read_loose_date(text: str, ref: FieldRef, notes: Notes) -> date | None:
    if len(text) > _LONGEST:
        return None
    try:
        moment = _read(" ".join(text.split()), ref, notes)
    except Unreadable:
        raise
    except (ValueError, OverflowError):
        return None
    return moment


def _read(text: str, ref: FieldRef, notes: Notes) -> date:
    if re.fullmatch(r"\d{10}|\d{13}", text, re.ASCII):
        return datetime.fromtimestamp(int(text) / 1000 ** (len(text) == 13), UTC)
    if re.fullmatch(r"[34]\d{4}(?:[.,]\d+)?", text):
        # Spreadsheets count their days from 1900 or from 1904.
        raise Unreadable(
            "it looks like a spreadsheet's day number; format the column as dates and save it again", Reason.DATE
        )
    if re.fullmatch(r"\d{8}(?:T\d{6}(?:Z|[+-]\d{4})?)?", text, re.ASCII):
        return with_plain_offset(datetime.fromisoformat(text)) if "T" in text else date.fromisoformat(text)
    if found := re.fullmatch(r"(\d{4}-\d\d-\d\d)(?:Z|[+-]\d\d:\d\d(?<!-1[3-9]:\d\d)(?<!-2\d:\d\d))", text):
        notes.add(Code.VALUE_APPROXIMATED, ref.field, "a date without a time has no use for a zone", text, ref.path)
        return date.fromisoformat(found[1])
    clock = _CLOCK.search(text)
    if not clock:
        return _read_day(text, notes)
    zone = _ZONE.fullmatch(text[clock.end() :].strip().upper())
    if not zone:
        raise ValueError(text)
    # ctime and Twitter put the year last.
    day_text = re.sub(r"(?i)(?:(?<=\d)(?:T|GMT|UTC)| at|)[ ,-]*$", "", text[: clock.start()], count=1) + (zone[5] or "")
    day = _read_day(day_text, notes)
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] in "pP") if hour <= 12 else hour
    moment = datetime(day.year, day.month, day.day) + timedelta(days=hour == 24)
    moment = moment.replace(
        hour=0 if hour == 24 else hour,
        minute=int(clock["minute"] or 0),
        second=int(clock["second"] or 0),
        microsecond=int((clock["fraction"] or "")[:6].ljust(6, "0")),
    )
    if zone[2]:
        offset = timedelta(hours=int(zone[3]), minutes=int(zone[4] or 0))
        return with_plain_offset(moment.replace(tzinfo=timezone(-offset if zone[2] == "-" else offset)))
    if zone[1] in _ZONE_HOURS:
        return moment.replace(tzinfo=timezone(timedelta(hours=_ZONE_HOURS[zone[1]])))
    if zone[1]:
        reason = "its zone's name is unknown or ambiguous, so it counts as having none"
        notes.add(Code.VALUE_APPROXIMATED, ref.field, reason, text, ref.path)
    return moment


def _read_day(text: str, notes: Notes) -> date:
    if found := _NUMERIC.fullmatch(text):
        return _read_numeric_day(found[1], int(found[3]), found[4], notes)
    # The two commonest spellings skip dateutil, which takes 60 µs and has to be asked twice.
    if (found := _DAY_MONTH_YEAR.fullmatch(text)) and found[2].lower() in _MONTH_NUMBERS:
        return date(int(found[3]), _MONTH_NUMBERS[found[2].lower()], int(found[1]))
    if (found := _MONTH_DAY_YEAR.fullmatch(text)) and found[1][:3].lower() in _MONTH_NUMBERS:
        return date(int(found[3]), _MONTH_NUMBERS[found[1][:3].lower()], int(found[2]))
    if found := re.fullmatch(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]", text):
        return date(*map(int, found.groups()))
    if re.fullmatch(r"\d{4}(?:-\d\d)?", text):
        raise Unreadable("it names no day")
    if not re.search("[A-Za-z]{3}", text) or re.search(r"\d[-/.]\d+[-/.]\d|[A-Z]{3,}$", text):
        raise ValueError(text)
    from dateutil.parser import parse

    # dateutil fills what is missing from its default, so two defaults show whether it had to.
    first, second = (parse(text, default=datetime(year, month, month), ignoretz=True) for year, month in _DEFAULTS)
    if first != second:
        raise Unreadable("it lacks a day, a month or a year")
    return first.date()


_DEFAULTS = ((2000, 1), (2004, 3))


def _read_numeric_day(first: str, middle: int, last: str, notes: Notes) -> date:
    if len(first) == 4:
        return date(int(first), middle, int(last))
    order = notes.context.date_order
    if len(last) == 2 and order:
        year = datetime.strptime(last, "%y").year
    elif len(last) == 4:
        year = int(last)
    else:
        raise Unreadable(
            "with a two-digit year, the order of its parts is ambiguous; pass --date-order dmy or mdy",
            Reason.AMBIGUOUS_DATE,
        )
    lead = int(first)
    if lead <= 12 and middle <= 12 and lead != middle and not order:
        raise Unreadable("day and month could be either way round; pass --date-order dmy or mdy", Reason.AMBIGUOUS_DATE)
    day_first = lead > 12 or (middle <= 12 and order == "dmy")
    return date(year, middle, lead) if day_first else date(year, lead, middle)
