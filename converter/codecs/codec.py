"""What a codec is: how one kind of value is read from text and written back."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar

from ..findings.codes import Code
from ..findings.notes import Notes
from ..findings.reasons import Reason


class FieldRef:
    """The field and the path of the value that a codec is working on, for its findings."""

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
    """The functions that read and write one kind of value."""

    read: Read[object]
    # None: the value is written as it is.
    write: Write | None = None


# Takes the place of half a surrogate pair where text comes in, since no file could hold that.
NO_CHARACTER = "\uffff"

# East Asian keyboards type digits and punctuation in full width.
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}

# What databases and programs write for a value that is not there.
NULL_WORDS = frozenset({"null", "nil", "undefined", "nan", "nat", "n/a", "<na>", "not set", "unspecified", "-"})


def half_width(text: str) -> str:
    """Return the text with full-width digits and punctuation as ASCII."""
    return text if text.isascii() else text.translate(_HALF_WIDTH)


@cache
def compiled(form: str) -> re.Pattern[str]:
    """Compile a standard form on its first use: most runs meet few of the codecs, and start-up time counts."""
    return re.compile(form, re.ASCII)


def read_or_note(read: Read[T], raw: str, ref: FieldRef, notes: Notes) -> T | None:
    """Return the value. If it cannot be read, add a finding and return None."""
    try:
        return read(raw, ref, notes)
    except Unreadable as error:
        notes.add(Code.VALUE_INVALID, ref.field, str(error), raw, ref.path, error.reason)
        return None
