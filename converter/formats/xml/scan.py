"""Finds the outline of an XML document in its bytes, without parsing, so that damage does not stop it."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

_TERMINATORS = {b"<![": b"]]>", b"<!-": b"-->"}
_QUOTED = rb""""[^"]*+"|'[^']*+'"""
_PROLOG = re.compile(
    rb"(?s)(?:[^<]++|<!--.*?-->|<\?.*?\?>|<!DOCTYPE(?:[^\[>]++|\[(?:<!--.*?-->|%b|[^\]])*+\])*+>)*+"
    rb"<(?P<name>[A-Za-z_][^\s/>]*+)" % _QUOTED
)


class Root(NamedTuple):
    start: int
    name: bytes
    # The name of the elements that are its records.
    record: bytes = b""

    @property
    def local_name(self) -> bytes:
        return self.name.rpartition(b":")[2].lower()

    @property
    def name_end(self) -> int:
        return self.start + 1 + len(self.name)


class Span(NamedTuple):
    start: int
    end: int
    # None for the gap between two records.
    closed: bool | None


def find_root(data: bytes, records: Mapping[bytes, bytes] = {}) -> Root | None:
    """`records` gives the name of the records under each root that the format has."""
    if not (found := _PROLOG.match(data)):
        return None
    root = Root(found.start("name") - 1, found["name"])
    return root._replace(record=records.get(root.local_name) or next(iter(records.values()), b""))


@lru_cache(maxsize=16)
def _tokens(root_name: bytes, record: bytes) -> re.Pattern[bytes]:
    prefix, colon, _ = root_name.rpartition(b":")
    name = b"(?:%b)?%b" % (re.escape(prefix + colon), record)
    return re.compile(rb"<(?:!\[CDATA\[|!--|/(?i:%b)\s*>|(?i:%b)(?:\s[^<>]*+>|/?>))" % (name, name))


def record_tags(data: bytes, root: Root, complete: bool) -> Iterator[tuple[int, int, int]]:
    """Start, end and change of depth for each tag that opens or closes a record.

    A comment or CDATA section that never ends stops the scan, unless the data is `complete`: then it is damage.
    """
    search = _tokens(root.name, root.record).search
    endless: set[bytes] = set()
    position = 0
    while found := search(data, position):
        start, position = found.span()
        mark = data[start + 1]
        if mark == 33:  # !
            terminator = _TERMINATORS[data[start : start + 3]]
            end = -1 if terminator in endless else data.find(terminator, position)
            if end >= 0:
                position = end + 3
            elif complete:
                endless.add(terminator)
            else:
                return
        else:
            yield start, position, -1 if mark == 47 else 0 if data[position - 2] == 47 else 1


def record_spans(data: bytes, root: Root) -> list[Span]:
    """The outermost records. One that is never closed ends where the next begins."""
    spans: list[Span] = []
    opened: list[int] = []
    for start, end, change in record_tags(data, root, complete=True):
        if change > 0:
            opened.append(start)
        elif change == 0 or opened:
            begin = opened.pop() if change else start
            while spans and spans[-1].start > begin:
                spans.pop()
            spans.append(Span(begin, end, True))
    spans = sorted(spans + [Span(start, start, False) for start in opened])
    ends = [span.start for span in spans[1:]] + [len(data)]
    return [span if span.closed else Span(span.start, end, False) for span, end in zip(spans, ends, strict=False)]


def open_tags(head: bytes, root: Root) -> list[re.Match[bytes]]:
    """The tags around the records, which are still open at the end of the head."""
    tags = re.compile(
        rb"(?is)<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<(/?)(%b|channel|items)(?:\s(?:%b|[^<>])*+)?>"
        % (re.escape(root.name), _QUOTED)
    )
    opened: list[re.Match[bytes]] = []
    for tag in tags.finditer(head, root.start):
        if tag[1]:
            opened = opened[:-1]
        elif tag[2] and not tag[0].endswith(b"/>"):
            opened.append(tag)
    return opened


def closing_tags(head: bytes, root: Root) -> bytes:
    return b"".join(b"</%b>" % tag[2] for tag in reversed(open_tags(head, root)))


def count_lines(data: bytes, start: int = 0, end: int | None = None) -> int:
    return data.count(b"\n", start, end)
