"""Splits the lists of a JSON document into batches of valid nodes. A damaged node is repaired, or left out alone."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ... import limits
from ...errors import InputError, ParseError
from ...findings.codes import Code
from ...findings.note import Note
from ...findings.notes import Notes
from ..base import Batch, Damaged, Origin, Record, Stream
from ..window import Backlog, Window, with_ends_marked
from .decode import Undecodable, decode
from .scan import Scanner, is_valid

if TYPE_CHECKING:
    from .definitions import Definitions


def _has_ids(data: bytes) -> bool:
    return b'id"' in data and (b'"@id"' in data or b'"id"' in data)


class Nodes(NamedTuple):
    """Valid JSON for one or more neighbours in a list."""

    line: int
    data: bytes
    # Which part of its list it is.
    number: int = 0


class ListSplitter:
    def __init__(self, stream: Stream, origin: Origin, keys: Collection[str] | None) -> None:
        self.stream, self.origin = stream, origin
        self.is_linked = keys is None
        self.keys = [key.encode() for key in (["@graph"] if keys is None else keys)]
        self.window = window = Window(stream.read(limits.RECORD_BYTES if keys is None else limits.BATCH_BYTES), stream)
        self.scanner = Scanner(window)
        # Nodes that may refer to one another are read together.
        self.is_whole = window.is_last and (
            len(window.data) <= limits.BATCH_BYTES or (self.is_linked and _has_ids(window.data))
        )
        # What stands around the nodes of the list that is being read.
        self.head = self.foot = b""
        self.may_refer = self.is_linked and not window.is_last
        self.definitions: Definitions | None = None
        self.error: InputError | None = None
        self.has_read = False

    def batches(self) -> Iterator[Batch]:
        if self.is_whole and not self.stream.error and is_valid(self.window.data):
            yield Batch(self.origin, self.window.data)
            return
        has_video = not self.is_linked
        for batch in with_ends_marked(self._documents()):
            has_video = has_video or bool(re.search(rb'(?i)videoobject\s*"', batch.head + batch.data))
            yield batch
            # The reader says so of a document that it sees whole.
            if batch.last and not (batch.first or has_video):
                yield Batch(self.origin, first=False, last=False, problem=Note(Code.ITEM_WITHOUT_VIDEO))

    def _documents(self) -> Iterator[Batch]:
        window, count = self.window, 0
        yield from self._batches(self._skip_blank(b""), b"", b"")
        while window.start < len(window.data):
            if count:
                yield from self._batches([self._repair("several values in a row")], b"", b"")
            count += 1
            start = window.scan(partial(self.scanner.list_start, self.keys))
            head = window.take(start) if start else b""
            with closing(Backlog[Nodes | Record]()) as backlog:
                self.head, self.foot = head, b"]}" if len(head) > 1 else head and b"]"
                try:
                    for number, part in enumerate(self._list(len(head) > 1) if head else self._loose_values()):
                        self._hold(part, number, backlog)
                except InputError as error:
                    self.error = error
                try:
                    yield from self._around(backlog)
                finally:
                    if self.definitions:
                        self.definitions.close()
                    self.definitions = None
            if self.error:
                raise self.error
            yield from self._batches(self._skip_blank(b""), b"", b"")
        if not count:
            raise ParseError(f"at line {window.line}, it is not valid JSON (it holds no value)")

    def _hold(self, part: Nodes | Record, number: int, backlog: Backlog[Nodes | Record]) -> None:
        if isinstance(part, Record):
            backlog.add(part, len(part.item.text) if isinstance(part.item, Damaged) else 1000)
            return
        backlog.add(part._replace(number=number), len(part.data))
        if self.may_refer and _has_ids(part.data):
            from .definitions import Definitions

            self.definitions = self.definitions or Definitions()
            self.definitions.add(number, part.data)

    def _with_definitions(self, held: list[bytes], parts: range) -> bytes:
        data = b"".join(held)
        return b",".join([data, *self.definitions.needed_by(data, parts)]) if self.definitions else data

    def _around(self, parts: Iterable[Nodes | Record]) -> Iterator[Batch]:
        """Damage to the members around a list is repaired once, so that it is reported once."""
        head, foot = self.head, self.foot
        if head and not is_valid(head + foot):
            notes = Notes()
            try:
                members = decode(f'{head.decode()}"\\u0000"{foot.decode()}', self.window.line, notes)
            except ValueError as error:
                raise ParseError(f"before line {self.window.line}, around its list, {error}") from None
            head, _, foot = json.dumps(members).encode().partition(b'"\\u0000"')
            yield from self._batches([Record(None, notes)], b"", b"")
        yield from self._batches(parts, head, foot)

    def _batches(self, parts: Iterable[Nodes | Record], head: bytes, foot: bytes) -> Iterator[Batch]:
        # A video beside the list would be read again with each batch.
        is_whole = self.is_whole or (self.is_linked and b"VideoObject" in head + foot)
        wanted = max(limits.BATCH_BYTES // 2, 4 * len(head + foot))
        held: list[bytes] = []
        line, size, is_empty = self.window.line, 0, True
        previous, start = None, 0
        for part in parts:
            if isinstance(part, Record):
                self.has_read = self.has_read or part.item is not None
                yield Batch(self.origin, records=[part])
                continue
            if held and previous:
                held.append(b"," + b"\n" * (part.line - previous.line - previous.data.count(b"\n")))
            else:
                line, start = part.line, part.number
            held.append(part.data)
            previous, size = part, size + len(part.data)
            if size >= wanted and not is_whole:
                yield Batch(self.origin, self._with_definitions(held, range(start, part.number + 1)), line, head, foot)
                held, size, is_empty = [], 0, False
        if held or (is_empty and head and not self.error):
            rest = range(start, previous.number + 1 if previous else 0)
            yield Batch(self.origin, self._with_definitions(held, rest), line, head, foot)

    def _list(self, in_object: bool) -> Iterator[Nodes | Record]:
        window, scanner = self.window, self.scanner
        separator, slow_bytes = b"", 0
        while True:
            yield from self._skip_blank(separator)
            separator = b","
            if end := window.scan(partial(scanner.list_end, in_object)):
                self.foot = window.take(end)
                return
            if window.start == len(window.data):
                raise ParseError(f"it breaks off at line {window.line}, before the end of its list")
            if slow_bytes <= 0 and (end := window.scan(scanner.clean_nodes_end)):
                yield Nodes(window.line, window.take(end))
                continue
            slow_bytes = slow_bytes if slow_bytes > 0 else limits.BATCH_BYTES // 8
            data, parts = self._node(in_object)
            slow_bytes -= len(data)
            # Damage reaches to the next node, and so takes its comma with it.
            separator = b"" if data.rstrip().endswith(b",") else b","
            yield from parts

    def _loose_values(self) -> Iterator[Nodes | Record]:
        """Values that are in no list, up to the next list."""
        window = self.window
        while True:
            _, parts = self._node(None)
            yield from self._skip_blank(b"")
            is_last = window.start == len(window.data)
            if is_last and not self.has_read and parts and isinstance(only := parts[0], Record) and only.item:
                note = only.notes.found[0]
                raise ParseError(f"at line {note.line}, {note.detail}")
            if self.has_read or not is_last or any(isinstance(part, Record) for part in parts):
                self.head, self.foot = b"[", b"]"
            self.has_read = True
            yield from parts
            if is_last or window.scan(partial(self.scanner.list_start, self.keys)):
                return
            yield self._repair("several values in a row")

    def _node(self, in_object: bool | None) -> tuple[bytes, list[Nodes | Record]]:
        """Its bytes, and what comes of them."""
        window, line, notes = self.window, self.window.line, Notes()
        end = window.scan(partial(self.scanner.node_end, in_object))
        is_delimited = end is not None
        try:
            data = window.take(end or window.scan(partial(self.scanner.damage_end, in_object)))
        except InputError as error:
            raise InputError(f"{error}; write one video a line (JSON Lines)") from None
        if is_delimited and is_valid(data):
            return data, [Nodes(line, data)]
        if not is_delimited and self.stream.error and window.start == len(window.data):
            raise self.stream.error
        text = data.decode().rstrip().removesuffix(",")
        try:
            value = decode(text, line, notes)
        except Undecodable as error:
            note = Note(Code.RECORD_UNREADABLE, None, str(error), text[:200], line=line + error.line - 1)
            is_record = ":" in text or "{" in text
            return data, [Record(Damaged(text) if is_record else None, Notes(found=[note]), line)]
        written = json.dumps(value if isinstance(value, list) else [value])[1:-1]
        return data, [Record(None, notes, line), *([Nodes(line, written.encode())] if written else [])]

    def _skip_blank(self, separator: bytes) -> list[Nodes | Record]:
        """With a finding if it is not what JSON has there."""
        window = self.window
        blank = window.take(window.scan(lambda: self.scanner.after_blank(window.start)))
        blank, following = blank.strip(), window.data[window.start : window.start + 1]
        if blank == (b"" if following in b"]" else separator) or (separator and not following):
            return []
        if b"/" in blank:
            return [self._repair("a comment")]
        if not blank:
            return [self._repair("a missing comma")]
        what = "a trailing semicolon" if b";" in blank else "a trailing comma"
        return [self._repair(what if blank.isascii() else "a no-break or zero-width space")]

    def _repair(self, what: str) -> Record:
        return Record(None, Notes(found=[Note(Code.SYNTAX_REPAIRED, None, f"{what} in JSON")]), self.window.line)
