"""Turns any value into short text that is safe to show in a report."""

import re
from datetime import date

from msgspec import Struct

from ..model.fields import stated

SHOWN_CHARACTERS = 200

_USER_INFO = r"(?<=//)[^/\s]*@"
_SECRET_PARAMETER = r"(?i)([?&;][\w.-]*(?:token|key|secret|passw|pwd|sig|auth|credential|session)[\w.-]*=)[^&#\s]+"


def redact(text: str) -> str:
    """Hide the credentials in any URL within the text."""
    if "@" in text:
        text = re.sub(_USER_INFO, "", text)
    if "=" in text:
        text = re.sub(_SECRET_PARAMETER, r"\1***", text)
    return text


def show(value: object, limit: int = SHOWN_CHARACTERS) -> str | None:
    if value is None:
        return None
    # Cut generously first, so that the patterns never run over a huge value.
    text = redact(_spell(value)[: 10 * limit])
    if not text.isprintable():
        # Control characters could steer a terminal, and lone surrogates cannot be encoded.
        text = "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _spell(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Struct):
        value = stated(value)
    if isinstance(value, dict):
        return " ".join(f"{name}={_spell(part)}" for name, part in value.items())
    if isinstance(value, tuple | list):
        return ", ".join(map(_spell, value[:50])) or "none"
    return str(value)
