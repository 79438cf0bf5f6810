"""JSON text to objects, repairing the damage whose meaning is certain.

Numbers stay text, for the codecs to read. A key that is repeated keeps all its values.
"""

import json
import re
from typing import Any

from ... import limits
from ...findings.codes import Code
from ...findings.notes import Notes

# What a decoder gives: the edge of typed data.
Json = Any
Object = dict[str, Json]


class Undecodable(ValueError):
    def __init__(self, why: str, line: int = 1) -> None:
        super().__init__(why)
        self.line = line


def _object(pairs: list[tuple[str, Json]]) -> Object:
    members = dict(pairs)
    if len(members) != len(pairs):
        grouped: dict[str, list[Json]] = {}
        for key, value in pairs:
            grouped.setdefault(key, []).append(value)
        members = {key: values if len(values) > 1 else values[0] for key, values in grouped.items()}
    return members


def _decoder(strict: bool) -> json.JSONDecoder:
    return json.JSONDecoder(
        object_pairs_hook=_object, parse_int=str, parse_float=str, parse_constant=str, strict=strict
    )


_STRICT, _LENIENT = _decoder(True), _decoder(False)
_STRING = r'"(?:[^"\\]++|\\.)*+(?:"|\Z)'
# The lenient JSON libraries either guess at missing text or drop repeated keys, so these few are repaired here.
# Each pattern matches strings too, in order to leave them alone.
_REMOVALS = {
    "a comment or CDATA wrapper": (
        r"\A\s*(?:(?://|/\*)\s*)?(?:<!--|<!\[CDATA\[)(?:\s*\*/)?|(?://|/\*)?[ \t]{0,9}(?:-->|\]\]>)(?:\s*\*/)?\s*\Z"
    ),
    "a no-break or zero-width space": "[\u00a0\u200b\u202f\u3000\ufeff]+",
    "a comment": r"//[^\n]*|/\*.*?(?:\*/|\Z)",
    "a trailing comma": r",(?=\s*+[,}\]])",
    "a trailing semicolon": r"[;,](?=[\s;]{0,999}+\Z)",
}


def decode(text: str, first_line: int, notes: Notes) -> Json:
    """Raises Undecodable."""
    try:
        try:
            return _STRICT.decode(text)
        except json.JSONDecodeError as error:
            first_error = error
        try:
            value, repairs = _decode_repaired(text)
        except json.JSONDecodeError:
            raise Undecodable(
                f"it is not valid JSON ({first_error.msg.removesuffix(' at')})", first_error.lineno
            ) from None
    except RecursionError:
        raise Undecodable(limits.TOO_DEEP) from None
    for what in repairs:
        around = text[max(0, first_error.pos - 30) : first_error.pos + 30]
        notes.add(Code.SYNTAX_REPAIRED, None, f"{what} in JSON", around, line=first_line + first_error.lineno - 1)
    return value


def _decode_repaired(text: str) -> tuple[Json, list[str]]:
    repairs = []

    def repair(what: str, repaired: str) -> str:
        if repaired != text:
            repairs.append(what)
        return repaired

    if '"' not in text and "&" in text:
        from html import unescape

        text = repair("entities in place of quotes", unescape(text))
    for what, damage in _REMOVALS.items():
        text = repair(what, re.sub(f"(?s)({_STRING})|{damage}", r"\1", text))
    text = repair("a backslash that escapes nothing", re.sub(r"(?s)\\(.)", _repaired_escape, text))
    # A value that ends its line, with a key on the next.
    missing_comma = rf'(?s)({_STRING}|[\]}}])((?=[ \t\r]*+\n\s*+"[\w@-]++"\s*+:))?'
    text = repair("a missing comma", re.sub(missing_comma, lambda found: found[1] + "," * (found[2] is not None), text))
    values = []
    position = 0
    while (position := _next_value(text, position)) < len(text):
        value, position = _LENIENT.raw_decode(text, position)
        values.append(value)
    if len(values) > 1:
        repairs.append("several values in a row")
    return values, repairs or ["a raw line break or tab in a string"] * bool(values)


def _repaired_escape(found: re.Match[str]) -> str:
    if found[1] in '"\\/bfnrtu':
        return found[0]
    return found[1] if found[1] in "'&" else "\\" + found[0]


def _next_value(text: str, position: int) -> int:
    found = re.compile(r"[\s;,]*").match(text, position)
    return found.end() if found else position
