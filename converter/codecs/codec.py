"""What a codec is: how one kind of value is read from text and written back."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec import Struct

from ..findings.notes import Notes


class Spot(Struct, frozen=True):
    """Which value a codec is working on, for its findings."""

    field: str
    path: str | None = None


class Unreadable(ValueError):
    """The text is not a value of this kind. The message says why."""


class Unfit(ValueError):
    """The format cannot hold this value. The message says why."""


# Both return None for "nothing to say".
Read = Callable[[str, Spot, Notes], Any]
Write = Callable[[Any, Spot, Notes], Any]


class Codec(NamedTuple):
    read: Read
    # None: the value is written as it is.
    write: Write | None = None


# East Asian keyboards type digits and punctuation in full width.
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def spelled(form: str, expects: str, exact: Callable[[str], Any], lenient: Read) -> Read:
    """A reader for a value that has a standard `form`; other spellings go to `lenient` and are noted."""
    is_standard: Callable[[str], Any] | None = None

    def read(raw: str, spot: Spot, notes: Notes) -> Any:
        nonlocal is_standard
        # Compiled on first use: most runs meet few of the codecs, and start-up time counts.
        is_standard = is_standard or re.compile(form, re.ASCII).fullmatch
        text = raw.strip(" \t\r\n")
        try:
            if is_standard(text):
                return exact(text)
        except ValueError:
            pass  # The right form with impossible numbers, for which `lenient` has the message.
        if not (text := text.strip()):
            return None
        value = lenient(text if text.isascii() else text.translate(_HALF_WIDTH), spot, notes)
        if value is None:
            raise Unreadable(f"expected {expects}")
        notes.add("value-respelled", spot.field, expects, text, spot.path)
        return value

    return read


def read_or_note(read: Read, raw: str, spot: Spot, notes: Notes) -> Any:
    """The value, or None and a finding."""
    try:
        return read(raw, spot, notes)
    except Unreadable as error:
        notes.add("value-invalid", spot.field, str(error), raw, spot.path)
        return None
