"""Finds where JSON values end, in the bytes of a window, without decoding them."""

import re
from collections.abc import Collection, Iterator

import msgspec

from ... import limits
from ...errors import ParseError
from ...findings.notes import Notes
from ..window import Window
from .decode import Undecodable, decode

# Both may run to the end of the window, which then grows.
_STRING = rb'"(?>[^"\\]++|\\.?)*+"?'
_COMMENT = rb"//[^\n]*+|/\*.*?(?:\*/|\Z)"
# With the no-break and zero-width spaces.
BLANK = re.compile(rb"(?s)(?>[\s,;]++|%b|\xc2\xa0|\xe2\x80[\x8b\xaf]|\xe3\x80\x80|\xef\xbb\xbf)*+" % _COMMENT)
_TO_BRACKET = re.compile(rb'(?s)(?>[^"/\[\]{}]++|%b|%b|/)*+' % (_STRING, _COMMENT))
_SCALAR = re.compile(rb"(?s)%b|[-+.\w]*+" % _STRING)
_LAST_KEY = re.compile(rb'"([^"]*+)"\s*+:\s*+\[\Z')
_CLOSING = {b"{": b"}", b"[": b"]"}


def is_valid(data: bytes) -> bool:
    try:
        msgspec.json.decode(data, type=msgspec.Raw)
    except (ValueError, RecursionError):
        return False
    return True


def skip(window: Window, pattern: re.Pattern[bytes], position: int) -> int:
    """Return the offset after what a pattern matches there."""
    while True:
        found = pattern.match(window.data, position)
        end = found.end() if found else position
        # The window may end within a character, or within the start of a comment.
        if end + 3 <= len(window.data) or not window.grow(limits.NODE_TOO_LARGE):
            return end


def list_start(window: Window, keys: Collection[bytes]) -> int | None:
    """Return the offset within the list that the next value is, or that it has under one of the keys."""
    if window.data.startswith(b"[", window.start):
        return window.start + 1
    if not window.data.startswith(b"{", window.start):
        raise syntax_error(window, window.start + 1)
    previous = window.start
    for end, depth in _brackets(window, window.start, []):
        key = depth == 2 and _LAST_KEY.search(window.data, max(previous, end - 1000), end)
        if key and key[1] in keys:
            return end
        previous = end
    return None


def value_end(window: Window) -> int:
    """Return the end of the next value. Raises ParseError if its brackets do not match."""
    if window.data[window.start : window.start + 1] in _CLOSING:
        return closing_end(window, [])
    return skip(window, _SCALAR, window.start)


def closing_end(window: Window, expected: list[bytes]) -> int:
    """Return the offset at which no bracket is open any more. `expected` closes those that are open now."""
    return max(end for end, _ in _brackets(window, window.start, expected))


def _brackets(window: Window, position: int, expected: list[bytes]) -> Iterator[tuple[int, int]]:
    """Yield the offset after each bracket outside strings and comments, and how many are then open."""
    while True:
        end = skip(window, _TO_BRACKET, position)
        bracket = window.data[end : end + 1]
        lacks_key = expected[-1:] == [b"}"] and window.data[position:end].rstrip().endswith(b",")
        position = end + 1
        if bracket in _CLOSING and not lacks_key:
            expected.append(_CLOSING[bracket])
        elif expected[-1:] == [bracket]:
            expected.pop()
        else:
            raise syntax_error(window, position)
        yield position, len(expected)
        if not expected:
            return


def has_certain_end(damaged: bytes) -> bool:
    """True if a damaged object ends at its last brace even when its quotes, which may be the damage, are ignored."""
    depth = 0
    for brace in re.finditer(rb"[{}]", damaged):
        depth += 1 if brace[0] == b"{" else -1
        if depth == 0:
            return damaged.startswith(b"{") and brace.end() == len(damaged)
    return False


def syntax_error(window: Window, end: int) -> ParseError:
    """Return the error for the bytes up to an offset, with the line and the cause that the decoder finds."""
    try:
        decode(window.data[window.start : end].decode(errors="replace"), 1, Notes())
    except Undecodable as error:
        return ParseError(f"at line {window.line + error.line - 1}, {error}")
    return window.error(window.start, "it is not valid JSON (Expecting value)")


def valid_nodes_end(window: Window) -> int | None:
    """Return the end of about a batch of valid objects, if the list goes on with those."""
    data = window.data
    start = window.start
    end = min(start + limits.batch_bytes(), len(data))
    depth = _depth(data, start, end)
    while (brace := data.rfind(b"{", start + 1, end)) >= 0:
        depth -= _depth(data, brace, end)
        end = brace
        # Counting braces is misled only by those in strings, and spares most of the attempts to decode.
        if depth == 0:
            nodes = data[start:brace].rstrip().removesuffix(b",").rstrip()
            return start + len(nodes) if nodes.endswith(b"}") and is_valid(b"[%b]" % nodes) else None
    return None


def _depth(data: bytes, start: int, end: int) -> int:
    return data.count(b"{", start, end) - data.count(b"}", start, end)
