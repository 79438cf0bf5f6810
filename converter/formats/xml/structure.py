"""Follows the structure of XML documents in a stream, and gives their pieces in order, each with its channel."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ... import limits
from ...errors import InputError, ParseError
from ...findings.codes import Code
from ...findings.note import Note
from ..window import Window
from .gaps import Loose, as_pieces, is_restricting_tail, length_of_unclosed, names, orphan_in
from .lexer import Kind, Lexeme, Lexer
from .pieces import RESTRICTION_TAG, Piece, Role
from .scan import TAG_REST, Root, find_root, local

FEED_RECORDS = (b"item", b"entry", b"liveitem")
_ROOTS = (b"rss", b"rdf", b"feed", b"urlset", b"sitemapindex")
_TAG_REST = re.compile(TAG_REST)
_WELL_FORMED_TAG = re.compile(rb"""<[\w.:-]++(?>\s++[\w.:-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'))*+\s*+>""")
_MOST_WRAPPERS = 16
_WHY = {
    Kind.UNCLOSED: "it is never closed",
    Kind.DANGLING: "a comment, CDATA section or processing instruction in it is never closed",
}


class Scope:
    """A document or one of its channels."""

    def __init__(self, parent: "Scope | None" = None) -> None:
        self.parent = parent
        # Until its first record: the names of those elements that it has only one of.
        self.named: set[bytes] | None = set()


class _Open(NamedTuple):
    name: bytes
    # The start tags down to its own.
    path: tuple[bytes, ...]
    scope: Scope


Placed = tuple[Scope, Piece]


class Structure:
    def __init__(self, window: Window, records: Mapping[bytes, bytes]) -> None:
        """`records` gives the name of the records under each root that the format has."""
        self.window, self.records = window, records
        self.is_feed = b"item" in records.values()
        self._gap: list[Loose] = []
        self._gap_size = 0
        # Spares a search from each of many declarations in a row.
        self._no_root_before = 0

    def documents(self) -> Iterator[Iterator[Placed]]:
        """Files that were joined with cat are read one after the other."""
        self._next = self.window.scan(self._find_root)
        if not self._next:
            raise InputError("it is not XML (it has no root element)")
        self._kind = self.records.get(self._next.local_name)
        while root := self._next:
            self._next = None
            yield _with_tails_joined(self._document(root))

    def _find_root(self) -> Root | None:
        window = self.window
        root = find_root(window.data, window.start)
        if not root or not _TAG_REST.match(window.data, root.name_end):
            window.want_more()
        return root

    def _document(self, root: Root) -> Iterator[Placed]:
        window, line, scope = self.window, self.window.line, Scope()
        is_bare = self.is_feed and root.local_name in FEED_RECORDS
        if is_bare:
            name = b"feed" if root.local_name == b"entry" else b"rss"
            opening = window.take(root.start) + b"<%b>" % name
        elif rest := _TAG_REST.match(window.data, root.name_end):
            name, opening = root.name, window.take(rest.end())
        else:
            raise ParseError(f"at line {line}, the start tag of its root element is never closed")
        is_empty = opening.endswith(b"/>")
        self._root = self._place = _Open(name, (opening[:-2] + b">" if is_empty else opening,), scope)
        self._opened = [] if is_empty else [self._root]
        self._has_trailing_text = False
        yield scope, Piece(Role.TAG, line, path=self._root.path)
        if local(name) not in self.records:
            return  # Its reader says what it is not.
        if is_bare:
            yield self._repaired("the items had no feed around them")
        if not self.is_feed:
            scope.named = None
        containers = {name.lower(), *((b"channel", b"items") if self.is_feed else ())}
        record_names = FEED_RECORDS if self.is_feed else (self.records[local(name)],)
        self._lexer = Lexer(window, record_names, containers)
        while not self._next and (lexeme := window.scan(self._lexer.next)).kind is not Kind.END:
            yield from self._read(lexeme)
        yield from self._end_gap()
        if self._opened and not is_bare:
            why = f"it breaks off at line {window.line}, before </{name.decode()}>"
            if not self._next:
                raise ParseError(why)
            yield self._note(Code.INPUT_UNFINISHED, why)
        if self._next:
            yield self._repaired("several documents in a row")

    def _read(self, lexeme: Lexeme) -> Iterator[Placed]:
        window, line = self.window, self.window.line
        kind, end, name = lexeme
        if kind is Kind.PROLOG or (not self._opened and local(name) in _ROOTS and kind is not Kind.CLOSE):
            yield from self._next_document()
            return
        if kind is Kind.UNCLOSED and self.is_feed:
            end = window.start + length_of_unclosed(window.data[window.start : end])
        data = window.take(end)
        if kind is Kind.BLANK:
            if self._gap:
                self._gap[-1] = self._gap[-1]._replace(data=self._gap[-1].data + data)
                self._count(data)
        elif kind in (Kind.RECORDS, Kind.RECORD, Kind.UNCLOSED, Kind.DANGLING):
            yield from self._end_gap()
            yield from self._records(lexeme, line, data)
        elif kind is Kind.CLOSE:
            yield from self._close(name, line, data)
        elif kind is Kind.OPEN and self._may_open(name, data):
            yield from self._end_gap()
            yield from self._open(name, line, data)
        else:
            self._gap.append(Loose(line, data, local(name), kind is not Kind.OTHER))
            self._count(data)

    def _count(self, data: bytes) -> None:
        self._gap_size += len(data)
        if self._gap_size > limits.RECORD_BYTES:
            raise InputError(f"at line {self._gap[0].line}, {limits.OUTSIDE_TOO_LARGE}")

    def _next_document(self) -> Iterator[Placed]:
        window = self.window
        root = window.scan(self._find_root) if window.taken >= self._no_root_before else None
        if root:
            self._no_root_before = window.taken + root.start - window.start
        if root and root.local_name in _ROOTS:
            if root.local_name not in self.records or not (self.is_feed or self.records[root.local_name] == self._kind):
                yield from self._end_gap()
                raise InputError(
                    f"at line {window.line}, a <{root.name.decode()}> document begins; give it a file of its own"
                )
            self._next = root
        elif self._opened:
            yield from self._end_gap()
            yield self._repaired("a declaration within the document")
            window.take(window.data.find(b">", window.start) + 1 or len(window.data))
        else:
            end = window.data.find(b">", window.start) + 1 or len(window.data)
            self._gap.append(Loose(window.line, window.take(end), b"", True))

    def _records(self, lexeme: Lexeme, line: int, data: bytes) -> Iterator[Placed]:
        window, (_, path, scope) = self.window, self._place
        scope.named = None
        if not self._opened:
            yield from self._after_the_end(line, b"")
        if lexeme.kind not in _WHY:
            yield scope, Piece(Role.RECORDS, line, data, path, lexeme.name)
        # The stream's error says why the rest is missing, and the record may be whole where it comes from.
        elif not (window.stream and window.stream.error and window.start == len(window.data)):
            yield self._damaged(line, data, _WHY[lexeme.kind])

    def _may_open(self, name: bytes, tag: bytes) -> bool:
        is_allowed = name.lower() == b"channel" or bool(self._opened and _WELL_FORMED_TAG.fullmatch(tag))
        return is_allowed and len(self._opened) < _MOST_WRAPPERS and not RESTRICTION_TAG.match(tag)

    def _open(self, name: bytes, line: int, tag: bytes) -> Iterator[Placed]:
        if not self._opened:
            yield from self._after_the_end(line, tag)
        is_channel = self.is_feed and local(name) == b"channel"
        if is_channel and self._place.name == name and len(self._opened) > 2:
            # A third channel within a second: they have lost their end tags.
            yield from self._pop(len(self._opened) - 1)
        _, path, scope = self._place
        self._place = _Open(name, (*path, tag) if self.is_feed else path, Scope(scope) if is_channel else scope)
        self._opened.append(self._place)
        if self.is_feed:
            yield self._place.scope, Piece(Role.TAG, line, path=self._place.path)
        if not (self.is_feed and local(name) in (b"channel", b"items")):
            yield self._note(Code.NODE_UNMAPPED, f"{name.decode()}, around records that were read,", line=line)

    def _close(self, name: bytes, line: int, tag: bytes) -> Iterator[Placed]:
        depths = [depth for depth, each in enumerate(self._opened) if each.name.lower() == name.lower()]
        if depths:
            yield from self._end_gap()
            yield from self._pop(depths[-1] + 1)
            if self._opened.pop().name != name:
                yield self._repaired("an end tag in another letter case", tag)
            self._place = self._opened[-1] if self._opened else self._root
        elif local(name) in self._lexer.record_names:
            yield from self._end_gap(Loose(line, tag, b"", True))
        else:
            self._gap.append(Loose(line, tag, local(name), True))
            self._count(tag)

    def _pop(self, depth: int) -> Iterator[Placed]:
        while len(self._opened) > depth:
            yield self._repaired("a missing end tag", b"</%b>" % self._opened.pop().name)
            self._place = self._opened[-1]

    def _end_gap(self, record_end: Loose | None = None) -> Iterator[Placed]:
        gap, self._gap, self._gap_size = self._gap, [], 0
        scope = self._place.scope
        orphan = orphan_in(gap, scope.named, bool(record_end)) if gap else None
        gap += [record_end] if record_end else []
        if not orphan:
            yield from self._others(gap)
            return
        lost = gap[orphan.start : None if record_end else orphan.stop]
        yield from self._others(gap[: orphan.start])
        _, piece = self._damaged(lost[0].line, b"".join(loose.data for loose in lost), "its start tag is missing")
        piece.is_tail = bool(record_end) and is_restricting_tail(lost)
        yield scope, piece
        yield from self._others(gap[orphan.start + len(lost) :])
        scope.named = None

    def _others(self, gap: list[Loose]) -> Iterator[Placed]:
        _, path, scope = self._place
        if not self._opened and gap:
            yield from self._after_the_end(gap[0].line, gap[0].data)
            gap = [loose for loose in gap if self.is_feed and RESTRICTION_TAG.match(loose.data)]
        if scope.named is not None:
            scope.named.update(loose.name for loose in gap if names(loose))
        yield from ((scope, piece) for piece in as_pieces(gap, path))

    def _after_the_end(self, line: int, text: bytes) -> Iterator[Placed]:
        if not self._has_trailing_text:
            yield self._repaired("text after the end of the document", text, line)
        self._has_trailing_text = True

    def _damaged(self, line: int, data: bytes, why: str) -> Placed:
        note = Note(Code.RECORD_UNREADABLE, None, why, data[:200].decode(errors="replace"), line=line)
        return self._place.scope, Piece(Role.DAMAGED, line, data, note=note)

    def _repaired(self, what: str, text: bytes = b"", line: int | None = None) -> Placed:
        return self._note(Code.SYNTAX_REPAIRED, what, text[:60].decode(errors="replace") or None, line)

    def _note(self, code: Code, detail: str, value: str | None = None, line: int | None = None) -> Placed:
        line = line or self.window.line
        return self._place.scope, Piece(Role.NOTE, line, note=Note(code, None, detail, value, line=line))


def _with_tails_joined(placed: Iterator[Placed]) -> Iterator[Placed]:
    """A record that a stray end tag has parted from its restriction is rejected with it."""
    # The latest records, and the other elements since.
    held: list[Placed] = []
    try:
        for scope, piece in placed:
            if piece.is_tail and held:
                run = held[0][1]
                *_, last = run.parts()
                run.data = run.data[: run.data.rindex(last.data)]
                held = held if run.data.strip() else held[1:]
                data = last.data + piece.data
                why, text = "it has an end tag in its middle", data[:200].decode(errors="replace")
                piece = Piece(Role.DAMAGED, last.line, data, note=Note(Code.RECORD_UNREADABLE, None, why, text))
            elif piece.role is Role.OTHER and held:
                held.append((scope, piece))
                continue
            yield from held
            held = [(scope, piece)]
            if piece.role is not Role.RECORDS:
                yield held.pop()
    except InputError:
        yield from held
        raise
    yield from held
