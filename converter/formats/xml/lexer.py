"""Takes the next thing that stands at the level of an XML document's records: records, another element, or a tag."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from ... import limits
from ..window import Window
from .scan import Mark, Token, Tokenizer, local

# Spaces, and comments that can hide no damage.
_BLANK = rb"\s*+(?><!--(?>[^-\x00-\x08\x0b\x0c\x0e-\x1f]++|-(?!-))*+-->\s*+)*+"
_BLANK_PATTERN = re.compile(_BLANK)
_LONGEST_END_TAG = 100
# An element that is named like a record is one at any depth if it holds one of these.
_MEDIA = frozenset((b"content", b"enclosure", b"player", b"loc", b"video"))


class Kind(Enum):
    BLANK = auto()
    # Records that `plain_record` matches, and one that it does not.
    RECORDS = auto()
    RECORD = auto()
    # A record whose end is lost, and one with a section whose end is.
    UNCLOSED = auto()
    DANGLING = auto()
    # Text or a whole element that is no record, and what is left of a damaged one.
    OTHER = auto()
    BROKEN = auto()
    # The tags of an element around records.
    OPEN = auto()
    CLOSE = auto()
    # An XML declaration or a DOCTYPE.
    PROLOG = auto()
    END = auto()


class Lexeme(NamedTuple):
    kind: Kind
    end: int
    name: bytes = b""


@lru_cache(maxsize=16)
def plain_record(name: bytes) -> re.Pattern[bytes]:
    """A record, with the blank before it, that holds no tag of its own name. Most are plain."""
    escaped = re.escape(name)
    first, rest = re.escape(name[:1]), re.escape(name[1:])
    cdata = rb"!\[CDATA\[[^\]]*+(?>\](?!\]>)[^\]]*+)*+\]\]>"
    other_tag = rb"[^/!?<%b]|/[^<%b]|/?%b(?!%b[\s/>])" % (first, first, first, rest)
    inner = rb"(?>[^<]*+<(?:%b|%b|!--[^<>]{2,}+(?<=--)>))*+[^<]*+" % (other_tag, cdata)
    attributes = rb"""(?:\s(?>[^<>"'/]++|"[^<"]*+"|'[^<']*+')*+)?"""
    return re.compile(rb"%b(?P<record><%b%b>%b</%b\s*+>)" % (_BLANK, escaped, attributes, inner, escaped))


@lru_cache(maxsize=16)
def _plain_records(name: bytes) -> re.Pattern[bytes]:
    return re.compile(b"(?>%b)++" % plain_record(name).pattern.replace(b"?P<record>", b"?:"))


class Lexer:
    """`next` is a scan of the window. What it finds does not depend on the size of a batch."""

    def __init__(self, window: Window, record_names: tuple[bytes, ...], containers: set[bytes]) -> None:
        self.window, self.record_names, self.containers = window, record_names, containers
        self.tokens = Tokenizer(window, record_names).tokens
        self._doubtful: dict[bytes, tuple[int, int]] = {}

    def next(self) -> Lexeme:
        window = self.window
        data, start = window.data, window.start
        if (blank := _BLANK_PATTERN.match(data, start)) and blank.end() > start:
            return Lexeme(Kind.BLANK, blank.end())
        window.want(start + len(b"<!DOCTYPE "))
        if start == len(data):
            return Lexeme(Kind.END, start)
        if re.match(rb"(?:\xef\xbb\xbf)?<(?:\?xml\s|!DOCTYPE)", data[start : start + 12]):
            return Lexeme(Kind.PROLOG, start)
        token = next(self.tokens(start), None)
        if not token or token.start > start:
            end = token.start if token else len(data)
            doctype = data.find(b"<!DOCTYPE", start + 1, end)
            return Lexeme(Kind.OTHER, doctype if doctype > 0 else end)
        if token.mark is Mark.CLOSE:
            return Lexeme(Kind.CLOSE, token.end, token.name)
        if token.mark is Mark.DANGLING:
            return Lexeme(Kind.BROKEN, token.end)
        if local(token.name) in self.record_names:
            return self._records(token)
        if token.mark is not Mark.OPEN:
            return Lexeme(Kind.OTHER, token.end, b"" if token.mark is Mark.SECTION else token.name)
        if token.name.lower() in self.containers:
            return Lexeme(Kind.OPEN, token.end, token.name)
        return self._element(token)

    def _records(self, token: Token) -> Lexeme:
        window, start = self.window, token.start
        if token.mark is Mark.EMPTY:
            return Lexeme(Kind.RECORD, token.end)
        window.want(start + limits.BATCH_BYTES // 2)
        if window.find(token.name, token.end) < 0:
            window.want_more()
        closer = window.find(b"</" + token.name, start)
        window.want(start + limits.SECTION_BYTES if closer < 0 else closer + _LONGEST_END_TAG)
        trusted = self._before_doubtful_cdata(token.name)
        found = _plain_records(token.name).match(window.data, start, min(trusted, start + limits.BATCH_BYTES))
        if found := found or plain_record(token.name).match(window.data, start, trusted):
            return Lexeme(Kind.RECORDS, found.end(), token.name)
        end = self._balanced_end(token, is_record=True)
        return Lexeme(Kind.RECORD, end) if end else self._damaged_record(token)

    def _before_doubtful_cdata(self, name: bytes) -> int:
        """Where the next section begins that holds another or a record's end, and so may have lost its own end."""
        data, position = self.window.data, self.window.start
        scanned, found = self._doubtful.get(name, (None, 0))
        if scanned == self.window.generation and found >= position:
            return found
        closer, found = b"</%b>" % name, len(data)
        # A search for one byte is many times as fast as one for several.
        while (position := data.find(b"[", position) + 1) > 0:
            if data.startswith(b"<![CDATA[", position - 3):
                start, position = position + 6, data.find(b"]", position)
                if not data.startswith(b"]]>", position):
                    position = self.window.find(b"]]>", start)
                is_nested = data.find(b"[", start, position) >= 0 and data.find(b"<![CDATA[", start, position) >= 0
                if position < 0 or is_nested or data.find(closer, start, position) >= 0:
                    found = start
                    break
        self._doubtful[name] = self.window.generation, found
        return found

    def _balanced_end(self, first: Token, is_record: bool) -> int | None:
        """None if its tags do not match, or if it holds a record."""
        opened: list[bytes] = []
        # How many of them are named like records.
        records = 0
        for mark, name, _, end in self.tokens(first.start):
            if mark is Mark.DANGLING or len(opened) > limits.NESTING:
                return None
            if mark is Mark.CLOSE:
                if name != opened.pop():
                    return None
                if not opened:
                    return end
                records -= local(name) in self.record_names
            elif mark is not Mark.SECTION:
                if opened == [first.name] * 2 if is_record else records and local(name) in _MEDIA:
                    return None
                if mark is Mark.OPEN:
                    opened.append(name)
                    records += local(name) in self.record_names
        return None

    def _damaged_record(self, first: Token) -> Lexeme:
        """It ends at the first end tag of a record, or else where the next record begins or its container ends."""
        closed, nested = Kind.RECORD, None
        for token in self.tokens(first.start):
            if token.start == first.start or token.mark is Mark.SECTION:
                continue
            is_record = local(token.name) in self.record_names
            if nested and not (token.mark is Mark.CLOSE and token.name == nested.name):
                return Lexeme(Kind.UNCLOSED, nested.start)
            if nested:
                nested = None  # It holds only text, so it is no record.
            elif token.mark is Mark.DANGLING:
                closed = Kind.DANGLING
            elif is_record and token.mark is Mark.CLOSE:
                return Lexeme(closed, token.end)
            elif is_record and token.mark is Mark.OPEN:
                nested = token
            elif token.name.lower() in self.containers:
                return Lexeme(Kind.UNCLOSED, self._before_prolog(first.end, token.start))
        return Lexeme(Kind.UNCLOSED, nested.start if nested else len(self.window.data))

    def _before_prolog(self, start: int, end: int) -> int:
        declaration = self.window.data.find(b"<?xml ", start, end)
        return end if declaration < 0 else declaration

    def _element(self, first: Token) -> Lexeme:
        if end := self._balanced_end(first, is_record=False):
            return Lexeme(Kind.OTHER, end, first.name)
        following = None
        for count, token in enumerate(self.tokens(first.end)):
            following = following or token
            if token.mark is Mark.CLOSE and token.name == first.name:
                return Lexeme(Kind.BROKEN, token.end, first.name)
            if token.mark is Mark.CLOSE and local(token.name) in self.record_names:
                return Lexeme(Kind.BROKEN, first.end, first.name)
            is_outer = local(token.name) in self.record_names or token.name.lower() in self.containers
            if is_outer or token.name == first.name or count > limits.NESTING:
                break
        end = following.start if following else len(self.window.data)
        if self.window.data[first.end : end].strip():
            return Lexeme(Kind.BROKEN, end, first.name)
        return Lexeme(Kind.OPEN, first.end, first.name)
