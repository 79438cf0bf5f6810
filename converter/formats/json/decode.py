"""JSON text to objects, repairing the damage whose meaning is certain.

Numbers stay text, for the codecs to read. A key that is repeated keeps all its values.
"""

import json
import re
from collections.abc import Callable
from itertools import pairwise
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


class _Fused(Exception):
    pass


class _Parted(list[Json]):
    """The nodes that were fused into one."""


def _object(pairs: list[tuple[str, Json]]) -> Object:
    members = dict(pairs)
    if len(members) != len(pairs):
        if _is_fused(pairs):
            raise _Fused
        grouped: dict[str, list[Json]] = {}
        for key, value in pairs:
            grouped.setdefault(key, []).append(value)
        members = {key: values if len(values) > 1 else values[0] for key, values in grouped.items()}
    return members


def _is_fused(pairs: list[tuple[str, Json]]) -> bool:
    """Two nodes with no braces between them: the first key comes again, and so do an address and one more."""
    first = dict(reversed(pairs))
    differing = {key for key, value in pairs if value != first[key]}
    has_two_addresses = not differing.isdisjoint(("contentUrl", "embedUrl", "url", "@id", "id"))
    return has_two_addresses and len(differing) > 1 and any(key == pairs[0][0] for key, _ in pairs[1:])


def _decoder(hook: Callable[[list[tuple[str, Json]]], Json], strict: bool) -> json.JSONDecoder:
    return json.JSONDecoder(
        object_pairs_hook=hook, parse_int=str, parse_float=str, parse_constant=_constant, strict=strict
    )


def _constant(name: str) -> str | None:
    # Python and pandas write NaN for a missing value.
    return None if name == "NaN" else name


_STRICT = _decoder(_object, strict=True)
_STRING = r'"(?>[^"\\]++|\\.)*+(?:"|\Z)'
# One that holds a node and the start of another comment was never closed. That is an error, since it hides the node.
BLOCK_COMMENT = r"/\*(?:(?>[^*/]++|\*(?!/)|/(?!\*))*+|(?>[^*{]|\*(?!/)){0,200}+)\*/"
# The lenient JSON libraries either guess at missing text or drop repeated keys, so these few are repaired here.
# Each pattern matches strings too, in order to leave them alone.
_REMOVALS = {
    "a comment or CDATA wrapper": (
        r"\A\s*(?:(?://|/\*)\s*)?(?:<!--|<!\[CDATA\[)(?:\s*\*/)?|(?://|/\*)?[ \t]{0,9}(?:-->|\]\]>)(?:\s*\*/)?\s*\Z"
    ),
    "a no-break or zero-width space": "[\u00a0\u200b\u202f\u3000\ufeff]+",
    "a comment": rf"//[^\n]*|{BLOCK_COMMENT}",
    "a trailing comma": r",(?=\s*+[,}\]])",
    "a trailing semicolon": r"[;,](?=[\s;]{0,999}+\Z)",
}


def decode(text: str, first_line: int, notes: Notes) -> Json:
    """Raises Undecodable."""
    try:
        try:
            return _STRICT.decode(text)
        except json.JSONDecodeError as error:
            # A copy: the error's traceback would form a cycle that keeps every caller's data, such as a page's tree.
            first_error = json.JSONDecodeError(error.msg, text, error.pos)
        except _Fused:
            first_error = json.JSONDecodeError("two nodes run together", text, 0)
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

    def parted(pairs: list[tuple[str, Json]]) -> Json:
        if not _is_fused(pairs):
            return _object([(key, _spliced(value)) for key, value in pairs])
        starts = [number for number, (key, _) in enumerate(pairs) if key == pairs[0][0]]
        repairs.extend(["missing braces between two nodes"] * (len(starts) - 1))
        return _Parted(parted(pairs[start:end]) for start, end in pairwise([*starts, len(pairs)]))

    def repair(what: str, repaired: str) -> str:
        if repaired != text:
            repairs.append(what)
        return repaired

    if '"' not in text and "&" in text:
        text = repair("entities in place of quotes", re.sub(r"&#?\w+;", _unescaped, text))
    for what, damage in _REMOVALS.items():
        text = repair(what, re.sub(f"(?s)({_STRING})|{damage}", r"\1", text))
    text = repair("a backslash that escapes nothing", re.sub(r"(?s)\\(.)", _repaired_escape, text))
    # A value that ends its line, with a key on the next.
    missing_comma = rf'(?s)({_STRING}|[\]}}])((?=[ \t\r]*+\n\s*+"[\w@-]++"\s*+:))?'
    text = repair("a missing comma", re.sub(missing_comma, lambda found: found[1] + "," * (found[2] is not None), text))
    values, lenient = [], _decoder(parted, strict=False)
    position = 0
    while (position := _next_value(text, position)) < len(text):
        value, position = lenient.raw_decode(text, position)
        values.append(_spliced(value))
    if len(values) > 1:
        repairs.append("several values in a row")
    if len(values) == 1:
        return values[0], repairs or ["a raw line break or tab in a string"]
    return values, repairs


def _spliced(value: Json) -> Json:
    """A list with the nodes that were parted in it as members of its own."""
    if type(value) is not list:
        return list(value) if type(value) is _Parted else value
    return [node for entry in value for node in (entry if type(entry) is _Parted else (entry,))]


def _unescaped(found: re.Match[str]) -> str:
    """Only a whole entity: html.unescape alone would also find one in ?a=1&copy=2 and in &notes;."""
    from html import entities, unescape

    return unescape(found[0]) if found[0][1] == "#" else entities.html5.get(found[0][1:], found[0])


def _repaired_escape(found: re.Match[str]) -> str:
    if found[1] in '"\\/bfnrt' or re.fullmatch("u[0-9a-fA-F]{4}", found.string[found.start(1) : found.end() + 4]):
        return found[0]
    return found[1] if found[1] in "'&" else "\\" + found[0]


def _next_value(text: str, position: int) -> int:
    found = re.compile(r"[\s;,]*").match(text, position)
    return found.end() if found else position
