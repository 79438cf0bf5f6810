"""What a codec is: how one kind of value is read from text and written back."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from ..findings.codes import Code
from ..findings.notes import Notes
from ..findings.reasons import Reason


class FieldRef:
    """Which value a codec is working on, for its findings."""

    def __init__(self, field: str, path: str | None = None) -> None:
        self.field = field
        self.path = path


class Unreadable(ValueError):
    """The text is not a value of this kind. The message says why."""

    def __init__(self, why: str, reason: Reason | None = None) -> None:
        super().__init__(why)
        self.reason = reason


class Unfit(ValueError):
    """The format cannot hold this value. The message says why."""

    def __init__(self, why: str, missing: str | None = None) -> None:
        super().__init__(why)
        # The path of the required part that its element lacks.
        self.missing = missing


T = TypeVar("T")
# Both return None for "nothing to say". A table pairs a field with a codec of its type when it is loaded.
Read = Callable[[str, FieldRef, Notes], T | None]
Write = Callable[[Any, FieldRef, Notes], str | None]


class Codec(NamedTuple):
    read: Read[object]
    # None: the value is written as it is.
    write: Write | None = None
    # A quick test that text is its own value, with nothing to report. Most text passes, and is spared `read`.
    is_clean: Callable[[str], object] | None = None


# East Asian keyboards type digits and punctuation in full width.
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}

# What databases and programs write for a value that is not there.
NULL_WORDS = frozenset({"null", "nil", "undefined", "nan", "nat", "n/a", "<na>", "not set", "unspecified", "-"})


def half_width(text: str) -> str:
    return text if text.isascii() else text.translate(_HALF_WIDTH)


def standard_first(form: str, exact: Read[T], otherwise: Read[T]) -> Read[T]:
    """A reader for a value that has a standard `form`. Other spellings, and impossible numbers, go to `otherwise`."""
    is_standard: Callable[[str], object] | None = None

    def read(raw: str, ref: FieldRef, notes: Notes) -> T | None:
        nonlocal is_standard
        # Compiled on first use: most runs meet few of the codecs, and start-up time counts.
        is_standard = is_standard or re.compile(form, re.ASCII).fullmatch
        text = raw.strip(" \t\r\n")
        try:
            if is_standard(text):
                return exact(text, ref, notes)
        except ValueError:
            pass
        return otherwise(text, ref, notes)

    return read


def spelled(form: str, expects: str, exact: Callable[[str], T], lenient: Read[T]) -> Read[T]:
    """The same for a value whose other spellings are read by `lenient`, and noted."""

    def respelled(raw: str, ref: FieldRef, notes: Notes) -> T | None:
        if not (text := raw.strip()):
            return None
        value = lenient(half_width(text), ref, notes)
        if value is None:
            raise Unreadable(f"expected {expects}")
        notes.add(Code.VALUE_RESPELLED, ref.field, expects, text, ref.path)
        return value

    return standard_first(form, lambda text, ref, notes: exact(text), respelled)


def read_or_note(read: Read[T], raw: str, ref: FieldRef, notes: Notes) -> T | None:
    """The value, or None and a finding."""
    try:
        return read(raw, ref, notes)
    except Unreadable as error:
        notes.add(Code.VALUE_INVALID, ref.field, str(error), raw, ref.path, error.reason)
        return None
