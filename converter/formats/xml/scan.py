"""Finds the root, the tags and the records of an XML document in its bytes, without parsing it."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from ... import limits
from ..window import Window

_QUOTED = rb""""[^"]*+"|'[^']*+'"""
_PROLOG = re.compile(
    rb"(?s)(?>[^<]++|<!--.*?-->|<\?.*?\?>|<!DOCTYPE(?>%b|[^\[>]|\[(?><!--.*?(?:-->|\Z)|%b|[^\]])*+\])*+>)*+"
    rb"<(?P<name>[A-Za-z_\x80-\xff][^\s/>]*+)" % (_QUOTED, _QUOTED)
)
NAME_START = rb"[A-Za-z_\x80-\xff]"
# Spaces, and comments that need no repair.
BLANK = re.compile(rb"(?>[ \t\r\n]++|<!--(?>[^-\x00-\x08\x0b\x0c\x0e-\x1f]++|-(?!-))*+-->)*+")
_ATTRIBUTES = rb"""(?>[^<>"']++|"(?>[^<"]++|<[\s0-9=])*+"|'[^<']*+')*+"""
_TOKEN = re.compile(rb"<(?:(/?)(%b[^\s<>/]*+)%b>|!\[CDATA\[|!--|\?(?=%b))" % (NAME_START, _ATTRIBUTES, NAME_START))
_CDATA = b"<![CDATA["
# The start of a section -> its end and its name
_SECTIONS = {
    _CDATA: (b"]]>", "CDATA section"),
    b"<!--": (b"-->", "comment"),
    b"<?": (b"?>", "processing instruction"),
}


class Root(NamedTuple):
    start: int
    name: bytes

    @property
    def local_name(self) -> bytes:
        return local(self.name)


def find_root(data: bytes, position: int = 0) -> Root | None:
    found = _PROLOG.match(data, position)
    return found and Root(found.start("name") - 1, found["name"])


def local(name: bytes) -> bytes:
    return name.rpartition(b":")[2].lower()


@lru_cache(maxsize=16)
def plain_record(name: bytes) -> re.Pattern[bytes]:
    """Match a record that holds no tag of its own name and no unusual section, with the blank before it.

    Nearly all records are plain, and one pattern finds their ends many times as fast as `tokens` does.
    """
    escaped = re.escape(name)
    first = re.escape(name[:1])
    other_tag = rb"[^/!?<%b]|/[^<%b]|/?%b(?!%b[\s/>])" % (first, first, first, re.escape(name[1:]))
    # The class is all but the brackets. Spelled as ranges, it is matched faster.
    cdata = rb"!\[CDATA\[(?>[\x00-Z\\^-\xff]++|\](?!\]>)|(?<!<!)\[)*+\]\]>"
    inner = rb"(?>[^<]*+<(?:%b|%b|!--[^<>]{2,}+(?<=--)>))*+[^<]*+" % (other_tag, cdata)
    attributes = rb"""(?:\s(?>[^<>"'/]++|"[^<"]*+"|'[^<']*+')*+)?"""
    return re.compile(rb"%b(?P<record><%b%b>%b</%b\s*+>)" % (BLANK.pattern, escaped, attributes, inner, escaped))


@lru_cache(maxsize=16)
def plain_records(name: bytes) -> re.Pattern[bytes]:
    return re.compile(b"(?>%b)++" % plain_record(name).pattern.replace(b"?P<record>", b"?:"))


class Kind(Enum):
    START_TAG = auto()
    END_TAG = auto()
    EMPTY_TAG = auto()
    # A comment, a CDATA section or a processing instruction.
    SECTION = auto()


class Token(NamedTuple):
    kind: Kind
    # Empty for a section.
    name: bytes
    start: int
    end: int


def tokens(window: Window, position: int, too_large: str = limits.RECORD_TOO_LARGE) -> Iterator[Token]:
    """Yield the tags and sections from an offset on. A tag whose quotes do not match is passed over as text."""
    token = Token(Kind.SECTION, b"", position, position)
    while found := window.search(_TOKEN, token.end, too_large):
        if not found[2]:
            token = Token(Kind.SECTION, b"", found.start(), _section_end(window, found, token.name))
        elif found[1]:
            token = Token(Kind.END_TAG, found[2], *found.span())
        elif found[0].endswith(b"/>"):
            token = Token(Kind.EMPTY_TAG, found[2], *found.span())
        else:
            token = Token(Kind.START_TAG, found[2], *found.span())
        yield token


def _section_end(window: Window, opener: re.Match[bytes], last_tag: bytes) -> int:
    terminator, name = _SECTIONS[opener[0]]
    start = opener.end()
    stop = start + limits.SECTION_BYTES
    end = window.data.find(terminator, start, stop)
    while end < 0 and len(window.data) < stop and window.grow():
        end = window.data.find(terminator, start, stop)
    if end < 0 or _holds_next_section(window.data[start:end], opener[0], last_tag):
        raise window.error(opener.start(), f"a {name} is never closed")
    return end + len(terminator)


def _holds_next_section(text: bytes, opener: bytes, last_tag: bytes) -> bool:
    """True if a section has lost its end and taken that of the next, which would hide all that lies between them."""
    before, found, _ = text.rpartition(opener)
    if opener != _CDATA:
        return bool(found)
    # HTML in CDATA may have sections of its own, and ]]]]> is how one section quotes the end of another.
    outer_tag = rb"</?(?:%b|item|entry|url)[\s>]" % re.escape(last_tag)
    return bool(before and not text.endswith(b"]]") and re.search(outer_tag, before))
