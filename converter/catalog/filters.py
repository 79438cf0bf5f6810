"""Which videos to keep, and in what order: --where, --drop-expired and --sort."""

import operator
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

from ..codecs import codec_of
from ..codecs.codec import FieldRef, read_or_note
from ..codecs.dates import has_passed, instant_of
from ..codecs.urls import URL_READERS
from ..errors import UsageError
from ..findings.codes import Code
from ..findings.note import Context
from ..findings.notes import Notes
from ..model.fields import Field
from ..model.video import Video
from ..options import Options
from ..tables.check import field_chain, leaf_of

_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "!=": operator.eq,
    "<=": operator.le,
    ">=": operator.ge,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    "~": operator.contains,
}
_RELATIVE_TIME = r"(?i)now(?:\s*([+-])\s*(\d{1,5})\s*([smhdw]))?"
_NUMBERS = ("count", "number", "seconds", "amount", "degrees")
_SECONDS_IN = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


def _chain(option: str, name: str) -> list[Field]:
    """Return the fields that lead to a simple value. A record stands for its first field."""
    try:
        fields = field_chain(name)
    except KeyError as error:
        raise UsageError(f"{option}: {error.args[0]}") from None
    return [*fields, leaf_of(fields[-1])] if fields[-1].record else fields


def _values(video: Video, chain: list[Field]) -> list[object]:
    values: list[object] = [video]
    for field in chain:
        owners = values
        values = []
        for owner in owners:
            value = getattr(owner, field.name)
            if isinstance(value, tuple):
                values += value
            elif value is not None:
                values.append(value)
    return values


def _comparable(value: object, field: Field, context: Context) -> float | str:
    if isinstance(value, date):
        return instant_of(value, context.timezone).timestamp()
    if isinstance(value, int | float | Decimal):
        return float(value)
    # Case counts only where it tells one thing from another.
    return str(value) if field.name == "id" or field.codec in URL_READERS else str(value).casefold()


class Condition:
    """One --where option."""

    def __init__(self, text: str, context: Context) -> None:
        option = f"--where {text}"
        self.context = context
        if not (found := re.fullmatch(rf"(?s)\s*([\w.]+)\s*({'|'.join(_OPERATORS)})\s*([^\s=<>].*?)\s*", text)):
            raise UsageError(f"{option}: expected FIELD OP VALUE, where OP is one of {' '.join(_OPERATORS)}")
        name, self.sign, raw = found.groups()
        self.chain = _chain(option, name)
        field = self.chain[-1]
        is_ordered = field.codec in _NUMBERS or field.codec == "date"
        if (self.sign[0] in "<>" and not is_ordered) or (self.sign == "~" and (is_ordered or field.codec == "boolean")):
            raise UsageError(
                f"{option}: {self.sign} does not suit {name}; < and > take numbers and dates, and ~ takes text"
            )
        if len(raw) > 2 and raw[0] == raw[-1] and raw[0] in "'\"":
            raw = raw[1:-1]
        values = self._read(raw, field, option)
        # A day is compared with the day of a time, not with its moment.
        self.day = values[0] if type(values[0]) is date else None
        self.wanted = [_comparable(value, field, context) for value in values]

    def _read(self, raw: str, field: Field, option: str) -> tuple[object, ...]:
        is_date = field.codec == "date"
        if is_date and self.context.now and (relative := re.fullmatch(_RELATIVE_TIME, raw)):
            sign, count, unit = relative.groups()
            seconds = int(sign + count) * _SECONDS_IN[unit.lower()] if sign else 0
            try:
                return (self.context.now + timedelta(seconds=seconds),)
            except OverflowError:
                raise UsageError(f"{option}: that lies outside the years 1 to 9999") from None
        if self.sign == "~" or field.codec in ("text", "title", "prose"):
            return (raw,)
        notes = Notes(self.context)
        value = read_or_note(codec_of(field).read, raw, FieldRef(field.name), notes)
        why = next((note.detail for note in notes if note.code is Code.VALUE_INVALID), None)
        if why or value in (None, ()):
            hint = ", or now-30d" if is_date else ""
            raise UsageError(f"{option}: {why or 'expected a value'}{hint}")
        return value if isinstance(value, tuple) else (value,)

    def holds(self, video: Video) -> bool:
        """True if one of the field's values passes. For `!=`, none may be equal."""
        test = _OPERATORS[self.sign]
        for value in _values(video, self.chain):
            if self.day and isinstance(value, datetime):
                if self.context.timezone and value.tzinfo:
                    # At the ends of the calendar, its own day is the nearest that there is.
                    with suppress(OverflowError):
                        value = value.astimezone(self.context.timezone)
                value = value.date()
            given = _comparable(value, self.chain[-1], self.context)
            if any(test(given, wanted) for wanted in self.wanted):
                return self.sign != "!="
        return self.sign == "!="


class Filter:
    """Every filter of a run is listed here, for each command and for `read`."""

    def __init__(self, options: Options, context: Context) -> None:
        # Each says whether a video is kept. They must pickle.
        self.tests: list[Callable[[Video], bool]] = [Condition(text, context).holds for text in options["where"]]
        if options["drop_expired"]:
            self.tests.append(partial(_is_unexpired, context))

    def keeps(self, video: Video) -> bool:
        return all(test(video) for test in self.tests)


def _is_unexpired(context: Context, video: Video) -> bool:
    return not (video.expires and has_passed(video.expires, context))


class Order:
    """The --sort option. Without it, `chain` is empty and entries stay in the order of the input."""

    def __init__(self, text: str | None, context: Context) -> None:
        name, _, direction = (text or "").partition(":")
        if direction.lower() not in ("", "asc", "desc"):
            raise UsageError(f"--sort {text}: expected FIELD or FIELD:desc")
        self.chain = _chain(f"--sort {text}", name) if text else []
        self.is_descending = direction.lower() == "desc"
        self.context = context

    def key(self, video: Video) -> float | str | None:
        return next((_comparable(value, self.chain[-1], self.context) for value in _values(video, self.chain)), None)
