"""Reads a batch that is not well-formed: repairs its bytes, and then narrows down what is beyond repair."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from ... import limits
from ...errors import InputError, ParseError
from ...findings.codes import Code
from ...findings.notes import Context, Note, Notes
from ...findings.reasons import Reason
from ..base import Batch, Damaged, Record
from .names import Names
from .parse import MARK, Document, Malformed, parse
from .repair import declaration_first, declare, repair
from .scan import Span, closing_tags, count_lines, find_root, open_tags, record_spans, record_tags

_MOST_UNDECLARED_PREFIXES = 30


class Recovery:
    def __init__(self, batch: Batch, names: Names, context: Context) -> None:
        self.batch = batch
        self.names = names
        self.context = context
        self.notes = Notes(context)
        self.line_offset = 0
        self.opens_input = batch.first
        self.head, self.data, self.line = batch.head, batch.data, batch.line

    def documents(self) -> Iterator[Document | Record]:
        """The findings about the input come first, and those that arise later in their places."""
        self._repair()
        yield self._findings()
        for found in self._recover():
            yield self._findings()
            yield found
        yield self._findings()

    def _findings(self) -> Record:
        notes, self.notes = self.notes, Notes(self.context)
        return Record(None, notes)

    def _recover(self) -> Iterator[Document | Record]:
        try:
            yield self._document(self.data, self.line, closes=self.batch.last)
            return
        except Malformed as malformed:
            problem = self._describe(malformed)
        root = find_root(self.head or self.data, self.names.records)
        if not root:
            raise InputError(f"it is not XML ({problem[1]})")
        if not self.head:
            starts = (start for start, _, change in record_tags(self.data, root, True) if change >= 0)
            start = next((start for start in starts if start > root.start), 0)
            if not start:
                raise ParseError(f"at line {problem[0]}, {problem[1]}")
            self.head, self.data = self.data[:start], self.data[start:]
            self.line += count_lines(self.head)
        self.foot = closing_tags(self.head, root)
        self._check_head()
        pieces = self._pieces(record_spans(self.data, root))
        tail = pieces.pop() if self.batch.last else None
        yield from self._narrow(pieces)
        if tail:
            yield from self._read_tail(*tail)

    def _repair(self) -> None:
        opening = self.head or self.data
        entities = frozenset(re.findall(rb"<!ENTITY\s+([^\s%]+)", opening))
        repaired = []
        for data, line, reported in ((self.head, 1, self.batch.first), (self.data, self.line, True)):
            fixed, repairs = repair(data, entities)
            if data is opening and (moved := declaration_first(fixed)) != fixed:
                fixed = moved
                if reported:
                    why = "whitespace before the XML declaration"
                    self.notes.add(Code.SYNTAX_REPAIRED, None, why, reason=Reason.LEADING_SPACE, line=line)
            position = 0
            for offset, what in repairs if reported else ():
                line, position = line + count_lines(data, position, offset), offset
                self._note(Code.SYNTAX_REPAIRED, what, line, data[offset : offset + 30].decode(errors="replace"))
            repaired.append(fixed)
        self.head, self.data = repaired
        self.foot = self.batch.foot

    def _document(self, data: bytes, line: int, closes: bool = False) -> Document:
        """Parse records under the head, declaring any prefix that they use without a declaration."""
        self.line_offset = line - 1 - count_lines(self.head)
        whole = (self.head and self.head + MARK) + data + (b"" if closes else self.foot)
        undeclared: dict[str, int] = {}
        while True:
            try:
                parsed = parse(whole)
                break
            except Malformed as malformed:
                root = find_root(whole)
                found = [
                    (re.match(r"Namespace prefix ([\w.-]+) ", e.message, re.ASCII), e.line) for e in malformed.errors
                ]
                prefixes = {match[1]: at for match, at in reversed(found) if match and match[1] not in undeclared}
                if not (root and prefixes) or len(undeclared) > _MOST_UNDECLARED_PREFIXES:
                    raise
                undeclared |= prefixes
                for prefix in prefixes:
                    whole = declare(whole, root, prefix, self.names.namespace_for(prefix))
        for prefix, at in undeclared.items():
            self._note(Code.SYNTAX_REPAIRED, f"the undeclared prefix {prefix}", at + self.line_offset)
        opens_input, self.opens_input = self.opens_input, False
        return Document(parsed, opens_input, replace(self.context, line_offset=self.line_offset))

    def _check_head(self) -> None:
        """Do without a head that is beyond repair, unless it may hold a limit that its items inherit."""
        opens_input = self.opens_input
        try:
            self._document(b"", 1 + count_lines(self.head))
        except Malformed as malformed:
            line, why = self._describe(malformed)
            root = find_root(self.head)
            bare = root and self.head[: root.start] + b"".join(tag[0] for tag in open_tags(self.head, root))
            if (
                not bare
                or bare == self.head
                or re.search(rb"(?i)<[\w:]*(?:restriction|rating|adult|explicit|status|valid|price)", self.head)
            ):
                raise ParseError(f"at line {line}, {why}") from None
            self.head = bare
            self._check_head()
            if opens_input:
                self._note(Code.RECORD_UNREADABLE, f"{why}, in the part before the first record", line)
        self.opens_input = opens_input

    def _pieces(self, spans: list[Span]) -> list[tuple[Span, int]]:
        """The records and the gaps between them, each with its line."""
        pieces = []
        position, line = 0, self.line
        for span in (*spans, None):
            gap = Span(position, span.start if span else len(self.data), None)
            for piece in (gap, span) if span else (gap,):
                pieces.append((piece, line))
                line += count_lines(self.data, piece.start, piece.end)
                position = piece.end
        if (
            self.batch.last
            and spans
            and not spans[-1].closed
            and self.foot[-6:].lower() in self.data[spans[-1].start :].lower()
        ):
            # The last record is not closed but the document is, so nothing was cut off.
            self.data += self.foot
            pieces[-1] = (pieces[-1][0]._replace(end=len(self.data)), line)
        return pieces

    def _narrow(self, pieces: list[tuple[Span, int]]) -> Iterator[Document | Record]:
        if not pieces:
            return
        (first, line), (last, _) = pieces[0], pieces[-1]
        try:
            # A record that is not closed must not be taken to hold the ones after it.
            if len(pieces) > 1 and any(piece.closed is False for piece, _ in pieces):
                raise Malformed([])
            yield self._document(self.data[first.start : last.end], line)
        except Malformed as malformed:
            if len(pieces) > 1:
                yield from self._narrow(pieces[: len(pieces) // 2])
                yield from self._narrow(pieces[len(pieces) // 2 :])
                return
            at, why = self._describe(malformed) if first.closed is not False else (line, "it is never closed")
            text = self.data[first.start : first.start + 200].decode(errors="replace")
            notes = Notes(self.context, [Note(Code.RECORD_UNREADABLE, None, why, text, line=at)])
            yield Record(None if first.closed is None else Damaged(), notes, line)

    def _read_tail(self, tail: Span, line: int) -> Iterator[Document]:
        data = self.data[tail.start : tail.end]
        end_tag = self.foot[self.foot.rfind(b"<") :]
        before, closed, after = data.partition(end_tag) if end_tag else (data, b"", b"")
        if not closed:
            raise ParseError(
                f"it breaks off at line {line + count_lines(data)}, before {end_tag.decode(errors='replace')}"
            )
        try:
            yield self._document(before + closed, line, closes=True)
        except Malformed as malformed:
            at, why = self._describe(malformed)
            raise ParseError(f"at line {at}, {why}") from None
        if re.sub(rb"(?s)<!--.*?(?:-->|\Z)", b"", after).strip():
            at = line + count_lines(before)
            self._note(
                Code.SYNTAX_REPAIRED, "text after the end of the document", at, after[:60].decode(errors="replace")
            )

    def _describe(self, malformed: Malformed) -> tuple[int, str]:
        error = next((e for e in malformed.errors if not e.message.startswith("Namespace prefix")), malformed.errors[0])
        if "Excessive depth" in error.message:
            why = limits.TOO_DEEP
        elif error.type_name == "ERR_RESOURCE_LIMIT":
            why = "one text in it is longer than the limit of 10,000,000 bytes"
        elif "UNDECLARED_ENTITY" in error.type_name:
            why = "it uses an external entity, which is never loaded"
        else:
            # Line numbers inside the message would count from the start of the batch.
            why = re.sub(r" line \d+", "", error.message.strip().partition("\n")[0])[:100]
        return error.line + self.line_offset, why

    def _note(self, code: Code, detail: str, line: int, value: str | None = None) -> None:
        self.notes.add(code, None, detail, value, line=line)
