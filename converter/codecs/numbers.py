"""Counts, measures, prices and durations."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal

from ..findings.codes import Code
from ..findings.notes import Notes
from .codec import Codec, FieldRef, Read, T, Unfit, Unreadable, Write, compiled, half_width

# Eighteen digits fit the integers of every XML Schema processor.
_DIGITS = r"\d{1,18}"
_DECIMAL = rf"{_DIGITS}(?:\.\d{{1,24}})?"
_THOUSANDS = r"[1-9]\d{0,2}(?P<mark>[,. '\u00a0\u202f])\d{3}(?:(?P=mark)\d{3}){0,4}"
_UNITS = re.compile(r"(\d+(?:\.\d+)?) ?([dhms])")
# Such as "1h 2m" and "3 minutes 20 seconds".
_IN_WORDS = "".join(
    rf"(?:t?(?:\d{{1,9}}(?:\.\d{{1,24}})? ?)?{unit} ?)?"
    for unit in ("d(?:ays?)?", "h(?:ours?|rs?)?", "m(?:inutes?|ins?)?", "s(?:econds?|ecs?)?")
)
_SECONDS_IN = {"d": 86400, "h": 3600, "m": 60, "s": 1}


def _plain_number(text: str) -> float:
    """Return an int where the number is whole, so that it is written without a fraction."""
    return int(text) if text.isdigit() else _whole_if_possible(float(text))


def _whole_if_possible(number: float | Decimal) -> float:
    rounded = float(number)
    return int(rounded) if rounded.is_integer() else rounded


def write_number(number: int | float | Decimal, ref: FieldRef | None = None, notes: Notes | None = None) -> str:
    """Return the number without an exponent."""
    text = str(number)
    return format(Decimal(text), "f") if "e" in text or "E" in text else text


def _without_exponent(text: str) -> str:
    is_scientific = re.fullmatch(r"\d{1,9}(?:\.\d{1,24})?[eE][-+]?\d\d?", text, re.ASCII)
    return format(Decimal(text), "f") if is_scientific else text


def _as_decimal(text: str) -> str | None:
    """Respell a number as people type it, with a point and no grouping. Return None if it is no number."""
    text = text.removeprefix("+")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise Unreadable("its comma could mark thousands or a fraction. Remove it, or write a point")
    if found := re.fullmatch(rf"({_THOUSANDS})(?:(?!(?P=mark))[.,](\d{{1,24}}))?", text, re.ASCII):
        whole = found[1].replace(found["mark"], "")
        return f"{whole}.{found[3]}" if found[3] else whole
    text = re.sub(r"^\.(?=\d)", "0.", _without_exponent(text.replace(",", "."))).removesuffix(".")
    return text if re.fullmatch(_DECIMAL, text, re.ASCII) else None


def _lenient_count(text: str) -> int | None:
    if re.fullmatch(_THOUSANDS, text, re.ASCII):
        return int(re.sub(r"\D", "", text))
    found = re.fullmatch(rf"(?i)\+?({_DIGITS})(?:[.,]0+)?(?: ?px)?", _without_exponent(text), re.ASCII)
    return int(found[1]) if found else None


def _lenient_number(text: str) -> float | None:
    decimal = _as_decimal(text)
    return _plain_number(decimal) if decimal else None


def _lenient_amount(text: str) -> Decimal | None:
    decimal = _as_decimal(text)
    return Decimal(decimal) if decimal else None


def _reader(form: str, expects: str, exact: Callable[[str], T], lenient: Callable[[str], T | None]) -> Read[T]:
    """Return a reader that gives the standard `form` to `exact`. Other spellings go to `lenient`, and are noted."""

    def read(raw: str, ref: FieldRef, notes: Notes) -> T | None:
        if found := compiled(form).fullmatch(raw.strip(" \t\r\n")):
            return exact(found[0])
        if not (text := raw.strip()):
            return None
        value = lenient(half_width(text))
        if value is None:
            raise Unreadable(f"expected {expects}")
        notes.add(Code.VALUE_RESPELLED, ref.field, expects, text, ref.path)
        return value

    return read


def _read_clock(text: str) -> float:
    total = Decimal(0)
    for part in text.split(":"):
        total = total * 60 + Decimal(part)
    return _whole_if_possible(total)


def _read_units(text: str) -> float:
    return _whole_if_possible(sum(Decimal(number) * _SECONDS_IN[unit] for number, unit in _UNITS.findall(text.lower())))


def _lenient_duration(text: str) -> float | None:
    if re.fullmatch(r"(?i)P(?:\d+Y)?0*[1-9]\d*M(?:\d+D)?(?:T.*)?", text):
        raise Unreadable("M before T means months in ISO 8601. For ten minutes, write PT10M")
    if re.fullmatch(r"\d{1,6}(?::[0-5]?\d){1,2}(?:[.,]\d{1,9})?", text, re.ASCII):
        return _read_clock(text.replace(",", "."))
    # Templates leave letters without numbers (PTH3M7S) and lose the P (T1M02S).
    rest = re.sub(r"^p(?:0+y)?(?:0+m(?=.*[dt]))?", "", text.lower()).replace(",", ".")
    if re.fullmatch(_IN_WORDS, rest, re.ASCII) and re.search(r"\d", rest):
        return _read_units(rest)
    return _lenient_number(text)


def _write_whole_seconds(seconds: float, ref: FieldRef, notes: Notes) -> str:
    if isinstance(seconds, int):
        return str(seconds)
    notes.add(Code.VALUE_APPROXIMATED, ref.field, "the format takes whole seconds", seconds, ref.path)
    return str(int(seconds + 0.5))


def _clock_parts(seconds: float) -> tuple[int, int, int, str]:
    """Return the hours, the minutes, the whole seconds, and the fraction with its point."""
    whole, point, fraction = write_number(seconds).partition(".")
    minutes, second = divmod(int(whole), 60)
    return minutes // 60, minutes % 60, second, point + fraction


def _write_iso_duration(seconds: float, ref: FieldRef, notes: Notes) -> str:
    hour, minute, second, fraction = _clock_parts(seconds)
    text = f"{hour}H" if hour else ""
    if minute:
        text += f"{minute}M"
    if second or fraction or not text:
        text += f"{second}{fraction}S"
    return f"PT{text}"


def _write_clock(seconds: float, ref: FieldRef, notes: Notes) -> str:
    return "{}:{:02}:{:02}{}".format(*_clock_parts(seconds))


def within(low: float, high: float, write: Write) -> Write:
    """Return a writer that refuses the numbers outside a range."""

    def write_within(number: float, ref: FieldRef, notes: Notes) -> str | None:
        if not low <= number <= high:
            raise Unfit(f"the format takes only {low} to {high}")
        return write(number, ref, notes)

    return write_within


def scaled(codec: Codec, scale: int | float) -> Codec:
    """Return a codec for a format whose unit is `scale` times the model's."""

    def read(raw: str, ref: FieldRef, notes: Notes) -> object:
        value = codec.read(raw, ref, notes)
        if not isinstance(value, int | float):
            return value
        return _whole_if_possible(round(value * scale, 3))

    def write(value: float, ref: FieldRef, notes: Notes) -> str | None:
        return codec.write and codec.write(round(value / scale, 3), ref, notes)

    return Codec(read, write)


def _measure(unit: str, factors: Mapping[str, int | Decimal], whole: bool) -> Codec:
    """Return a codec for a quantity that schema.org keeps as text, where only a unit gives the number a meaning."""

    def read(raw: str, ref: FieldRef, notes: Notes) -> float | None:
        if not raw.strip():
            return None
        found = re.fullmatch(rf"\s*({_DECIMAL}) ?([A-Za-z/]*)\s*", raw, re.ASCII)
        if not found or found[2].lower() not in factors:
            raise Unreadable(f"expected a number with a unit, such as 720 {unit}")
        number = Decimal(found[1]) * factors[found[2].lower()]
        if number >= 10**18:
            raise Unreadable("the number is too large")
        return round(number) if whole else _whole_if_possible(number)

    return Codec(read, lambda number, ref, notes: f"{write_number(number)} {unit}")


def _read_degrees(raw: str, ref: FieldRef, notes: Notes) -> float | None:
    if not (text := raw.strip()):
        return None
    if not re.fullmatch(rf"[-+]?{_DECIMAL}", text, re.ASCII) or abs(float(text)) > 180:
        raise Unreadable("expected decimal degrees")
    return _plain_number(text)


_ISO = (
    r"P(?=.*\d)(?:0{1,4}Y)?(?:0{1,2}M)?(?:\d{1,6}D)?(?:T(?=\d)(?:\d{1,9}H)?(?:\d{1,9}M)?(?:\d{1,18}(?:\.\d{1,24})?S)?)?"
)
_CLOCK = r"\d{1,15}(?::[0-5]\d){0,2}(?:\.\d{1,24})?"
_BITS = {
    prefix + unit: factor
    for prefix, factor in (("", Decimal("0.001")), ("k", Decimal(1)), ("m", Decimal(1000)))
    for unit in ("bps", "bit/s", "b/s")
}
_BYTES = {"b": 1, "bytes": 1, "kb": 10**3, "mb": 10**6, "gb": 10**9, "kib": 2**10, "mib": 2**20, "gib": 2**30}

CODECS = {
    "count": Codec(_reader(_DIGITS, "a whole number", int, _lenient_count), write_number),
    "number": Codec(_reader(_DECIMAL, "a decimal number", _plain_number, _lenient_number), write_number),
    "amount": Codec(_reader(_DECIMAL, "a decimal number", Decimal, _lenient_amount), write_number),
    "degrees": Codec(_read_degrees, write_number),
    "seconds": Codec(_reader(_DECIMAL, "seconds", _plain_number, _lenient_duration), write_number),
    "whole_seconds": Codec(_reader(_DIGITS, "whole seconds", int, _lenient_duration), _write_whole_seconds),
    "clock": Codec(_reader(_CLOCK, "H:MM:SS or seconds", _read_clock, _lenient_duration), _write_clock),
    "iso_duration": Codec(
        _reader(_ISO, "an ISO 8601 duration such as PT1M54S", _read_units, _lenient_duration), _write_iso_duration
    ),
    "pixels": _measure("px", {"": 1, "px": 1, "pixels": 1}, whole=True),
    "kbps": _measure("kbps", _BITS, whole=False),
    "bytes": _measure("B", _BYTES, whole=True),
}
