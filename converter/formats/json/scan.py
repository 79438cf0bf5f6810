"""Finds where the values of a JSON list begin and end, in its bytes, so that damage to one does not stop it."""

import re
from collections.abc import Collection

import msgspec

from ... import limits
from ..window import Window
from .decode import BLOCK_COMMENT

_STRING = rb'"(?>[^"\\]++|\\.)*+"'
_SPACE = rb"\s++|//[^\n]*+(?:\n|\Z)|%b|\xc2\xa0|\xe2\x80[\x8b\xaf]|\xe3\x80\x80|\xef\xbb\xbf" % BLOCK_COMMENT.encode()
_SCALAR = rb"%b|[-+.\deE]++|true|false|null|NaN|Infinity" % _STRING
_BLANK = re.compile(rb"(?>%b|[,;])*+" % _SPACE)
_TO_BRACKET = re.compile(rb"(?s)(?>%b|[,:]|%b)*+" % (_SCALAR, _SPACE))
_CLOSERS = re.compile(rb"[\s,\]}]*+")
_ONE_SCALAR = re.compile(rb"(?s)%b" % _SCALAR)
_KEY = re.compile(rb'"([^"\n]{0,200})"\s*+:\s*+')
_OBJECT_START = re.compile(rb'\{\s*+"[^"\n]{0,200}"\s*+:')
# Far enough to see a key, or the first few members of an object.
_SIGHT = 1024


def is_valid(data: bytes) -> bool:
    try:
        msgspec.json.decode(data, type=msgspec.Raw)
    except (ValueError, RecursionError):
        return False
    return True


class Scanner:
    """Its methods are scans of its window, and return offsets in that."""

    def __init__(self, window: Window) -> None:
        self.window = window

    def after_blank(self, position: int) -> int:
        """Past spaces, comments and separators."""
        return self._match(_BLANK, position)

    def _match(self, pattern: re.Pattern[bytes], position: int) -> int:
        window = self.window
        found = pattern.match(window.data, position)
        end = found.end() if found else position
        if not window.is_full:
            window.want(end + _SIGHT)
            # A string or a comment may end further on.
            if window.data.startswith(b"/*", end) and window.find(b"*/", end + 2) < 0:
                window.want_more()
            if pattern in (_TO_BRACKET, _ONE_SCALAR) and window.data.startswith(b'"', end):
                window.want_more()
        return end

    def list_start(self, keys: Collection[bytes]) -> int | None:
        """Past the bracket of the list that the next value is, or has under one of the keys."""
        data, position = self.window.data, self.window.start
        if not data.startswith(b"{", position):
            return position + 1 if data.startswith(b"[", position) else None
        end: int | None = position + 1
        while end and (key := _KEY.match(data, self.after_blank(end))):
            position = self.after_blank(key.end())
            if key[1] in keys and data.startswith(b"[", position):
                return position + 1
            end = self.value_end(position)
        return None

    def list_end(self, in_object: bool, position: int | None = None) -> int | None:
        """If the list ends here, the end of the value that it is or belongs to."""
        data, position = self.window.data, position or self.window.start
        if not data.startswith(b"]", position):
            return None
        end = self.value_end(position + 1, b"}") if in_object else position + 1
        if end is None:
            return None
        # Otherwise it ends a list within a damaged node.
        following = self.after_blank(end)
        is_within = data[following : following + 1] in (b'"', b"}", b"]") or (
            following < len(data) and b"," in data[end:following] and in_object
        )
        return None if is_within else end

    def value_end(self, position: int, closers: bytes = b"") -> int | None:
        """None if its brackets do not match, or there is bare text between them."""
        data = self.window.data
        if not closers and data[position : position + 1] not in (b"{", b"["):
            end = self._match(_ONE_SCALAR, position)
            return end if end > position else None
        while len(closers) <= limits.NESTING:
            end = self._match(_TO_BRACKET, position) if closers else position
            mark = data[end : end + 1]
            if mark in (b"{", b"["):
                if closers.endswith(b"}") and data[position:end].rstrip()[-1:] in b',"':
                    return None  # It has no key, so it is the next node.
                closers += b"}" if mark == b"{" else b"]"
            elif mark and closers.endswith(mark):
                if not (closers := closers[:-1]):
                    return end + 1
            else:
                return None
            position = end + 1
        return None

    def node_end(self, in_object: bool | None) -> int | None:
        """As `value_end`, but None too if a stray brace has closed the node before its last members."""
        data, start = self.window.data, self.window.start
        end = self.value_end(start)
        if end and data[start] not in b"{[":
            return end if data[end : end + _SIGHT].lstrip()[:1] in (b",", b"]") else None
        following = end and self.after_blank(end)
        if following and data.startswith((b"]", b"}"), following):
            members_follow = _KEY.match(data, self._match(_CLOSERS, following))
            return None if members_follow and not self.list_end(bool(in_object), following) else end
        if following and (key := _KEY.match(data, following)):
            first = _KEY.search(data, start, following)
            # If that is the key that nodes begin with, it is the next node that has lost a brace.
            return end if first and first[1] == key[1] else None
        return end

    def damage_end(self, in_object: bool | None) -> int:
        """Where the next node begins or the list ends. `in_object` is None if there is no list."""
        window = self.window
        data, start = window.data, window.start
        depth, counted = 0, start
        for found in _OBJECT_START.finditer(data, start + 1):
            position = found.start()
            window.want(position + _SIGHT)
            # Quotes may be what is damaged, so brackets are counted without regard to them.
            depth += data.count(b"[", counted, position) - data.count(b"]", counted, position)
            before, counted = data[counted:position].rstrip()[-1:], position
            if before not in b":[" and (depth <= 0 or _begin_alike(data, start, position)):
                return position
        window.want_more()
        bracket = -1 if in_object is None else data.rfind(b"]", start + 1)
        rest = data[bracket + 1 :].strip()
        is_end = bracket > 0 and (is_valid(b'{"":0' + rest) if in_object else not rest)
        return bracket if is_end else len(data)

    def clean_nodes_end(self) -> int | None:
        """The end of about a batch of valid objects, with one more after them."""
        window = self.window
        data, start = window.data, window.start
        window.want(start + limits.BATCH_BYTES)
        end = min(start + limits.BATCH_BYTES, len(data))
        depth = _depth(data, start, end)
        while (brace := data.rfind(b"{", start + 1, end)) >= 0:
            depth, end = depth - _depth(data, brace, end), brace
            # Counting braces is misled only by those in strings, and spares most of the attempts to decode.
            if depth == 0:
                nodes = data[start:brace].rstrip().removesuffix(b",").rstrip()
                return start + len(nodes) if nodes.endswith(b"}") and is_valid(b"[%b]" % nodes) else None
        return None


def _depth(data: bytes, start: int, end: int) -> int:
    return data.count(b"{", start, end) - data.count(b"}", start, end)


def _begin_alike(data: bytes, one: int, other: int) -> bool:
    """With the same member, with much the same keys, or with the context that only an outermost node has."""
    first, second = (data[start : start + _SIGHT] for start in (one, other))
    # Three would be too few: a video shares @type, name and url with its clips.
    keys = _KEY.findall(second)[:5]
    has_like_keys = keys[:1] == [b"@context"] or len(set(keys).intersection(_KEY.findall(first)[:6])) > 3
    return has_like_keys or first.partition(b",")[0] == second.partition(b",")[0]
