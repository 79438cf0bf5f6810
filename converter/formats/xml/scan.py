"""Finds the root and the tags of an XML document in its bytes, without parsing, so that damage does not stop it."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from ... import limits
from ..window import Window

_QUOTED = rb""""[^"]*+"|'[^']*+'"""
_PROLOG = re.compile(
    rb"(?s)(?>[^<]++|<!--.*?-->|<\?.*?\?>|<!DOCTYPE(?>%b|[^\[>]|\[(?><!--.*?(?:-->|\Z)|%b|[^\]])*+\])*+>)*+"
    rb"<(?P<name>[A-Za-z_][^\s/>]*+)" % (_QUOTED, _QUOTED)
)
NAME_START = rb"[A-Za-z_\x80-\xff]"
# A < that cannot begin a tag, and so is text.
BARE_LESS = rb"<(?=[\s0-9=]|\?(?!%b))" % NAME_START
# What follows a tag's name. If its quotes do not match, it ends at the first >.
TAG_REST = rb"""(?:(?>[^<>"']++|"(?>[^<"]++|<[\s0-9=])*+"|'[^<']*+')*+|[^<>]*+)>"""
_TOKEN = re.compile(rb"<(?:(/?)(%b[^\s<>/]*+)%b|(!\[CDATA\[|!--|\?(?=%b)))" % (NAME_START, TAG_REST, NAME_START))
_CDATA = b"<![CDATA["
_TERMINATORS = {_CDATA: b"]]>", b"<!--": b"-->", b"<?": b"?>"}


class Root(NamedTuple):
    start: int
    name: bytes

    @property
    def local_name(self) -> bytes:
        return local(self.name)

    @property
    def name_end(self) -> int:
        return self.start + 1 + len(self.name)


def find_root(data: bytes, position: int = 0) -> Root | None:
    found = _PROLOG.match(data, position)
    return found and Root(found.start("name") - 1, found["name"])


def local(name: bytes) -> bytes:
    return name.rpartition(b":")[2].lower()


def end_tag(start_tag: bytes) -> bytes:
    return b"</%b>" % re.split(rb"[\s/>]", start_tag[1:], maxsplit=1)[0]


class Mark(Enum):
    OPEN = auto()
    CLOSE = auto()
    EMPTY = auto()
    # A comment, a CDATA section or a processing instruction, and the start of one that has lost its end.
    SECTION = auto()
    DANGLING = auto()


class Token(NamedTuple):
    mark: Mark
    name: bytes
    start: int
    end: int


class Tokenizer:
    def __init__(self, window: Window, record_names: tuple[bytes, ...]) -> None:
        self.window = window
        self._record_tag = re.compile(rb"(?i)<(/?)(?:[\w.-]+:)?(?:%b)[\s>]" % b"|".join(record_names))

    def tokens(self, position: int) -> Iterator[Token]:
        """Within a scan of the window. After a dangling section no other is trusted."""
        data, inside, is_blind = self.window.data, b"", False
        while found := _TOKEN.search(data, position):
            start, position = found.span()
            if not found[3]:
                mark = Mark.CLOSE if found[1] else Mark.EMPTY if data[position - 2] == 47 else Mark.OPEN
                inside = found[2] if mark is Mark.OPEN else b""
                yield Token(mark, found[2], start, position)
            elif not is_blind:
                end = self._section_end(found[0], position, inside)
                is_blind, position = end is None, end or position
                yield Token(Mark.DANGLING if is_blind else Mark.SECTION, found[0], start, position)
        self.window.want_more()

    def _section_end(self, opener: bytes, start: int, inside: bytes) -> int | None:
        """None if it has no end, or if the end that XML would give it belongs to a later one."""
        window, terminator = self.window, _TERMINATORS[opener]
        end = window.find(terminator, start)
        if not 0 <= end - start <= limits.SECTION_BYTES:
            window.want(start + limits.SECTION_BYTES + len(terminator))
            return None
        window.want(end + len(terminator + _CDATA))
        closer = b"</%b>" % inside
        if self._holds_another(opener, start, end, closer) or (inside and self._leaves_record(start, end, closer)):
            return None
        return end + len(terminator)

    def _holds_another(self, opener: bytes, start: int, end: int, closer: bytes) -> bool:
        data = self.window.data
        # That is how one section quotes the end of another.
        if data.startswith(b"]]]]>" + _CDATA, end - 2):
            return False
        while (other := data.find(opener, start, end)) >= 0:
            may_be_section = opener != _CDATA or data[start:other].rstrip().endswith(b">")
            if data.find(closer, start, other) >= 0 or (may_be_section and self._record_tag.search(data, start, other)):
                return True
            start = other + len(opener)
        return False

    def _leaves_record(self, start: int, end: int, closer: bytes) -> bool:
        """Whether it holds the end of its own element and record, and then the start of a record with a URL."""
        data = self.window.data
        closed = data.find(closer, start, end)
        if closed < 0 or data.find(b"<" + closer[2:-1], start, closed) >= 0:
            return False
        ending = self._record_tag.search(data, closed, end)
        beginning = ending and ending[1] and self._record_tag.search(data, ending.end(), end)
        return bool(beginning and data.find(b"://", beginning.end(), end) >= 0)
