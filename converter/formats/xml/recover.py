"""Reads a piece that is not well-formed: repairs its bytes, and then leaves out only what is beyond repair."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from ...errors import ParseError
from ...findings.codes import Code
from ...findings.note import Context
from ...findings.notes import Notes
from ...findings.reasons import Reason
from ..base import Record, failure, remark
from .fusion import holds_fused_records
from .names import Names
from .parse import Document, Malformed, document_of, line_offset, unparsed
from .pieces import RESTRICTION_TAG, Piece, Role
from .repair import declaration_first, declare, repair, undeclared_prefixes
from .scan import find_root

_MOST_UNDECLARED_PREFIXES = 30
# A document for each record is slow, so damage is narrowed down through runs of this many.
_RUN_SIZES = (16, 4)


class _Part(NamedTuple):
    """One record of a piece."""

    original: Piece
    repaired: Piece
    notes: Notes


class Recovery:
    """What it makes of a record does not depend on the others in the piece."""

    def __init__(self, piece: Piece, names: Names, context: Context) -> None:
        self.piece, self.names, self.context = piece, names, context
        self.entities, self.path = _repaired_path(piece.path)

    def documents(self) -> Iterator[Document | Record]:
        piece, notes = self.piece, Notes(self.context)
        repaired = self._repaired(piece, notes) if piece.name or piece.ends else None
        # As it came, it has been tried already.
        if repaired and repaired != piece:
            try:
                yield from (Record(None, notes), _unfused(document_of(repaired, self.context)))
                return
            except Malformed:
                pass
        parts = []
        for part in piece.parts():
            own = Notes(self.context)
            parts.append(_Part(part, part if repaired == piece else self._repaired(part, own), own))
        yield from self._in_runs(parts, _RUN_SIZES if piece.name else ())

    def _in_runs(self, parts: list[_Part], sizes: tuple[int, ...]) -> Iterator[Document | Record]:
        if not sizes:
            for part in parts:
                yield from self._alone(part)
            return
        for start in range(0, len(parts), sizes[0]):
            run = parts[start : start + sizes[0]]
            try:
                yield from self._read(run)
            except Malformed as malformed:
                # Where records differ in the prefixes that they lack, shorter runs seldom do better.
                yield from self._in_runs(run, () if malformed.has_undeclared_prefix else sizes[1:])

    def _read(self, run: list[_Part]) -> list[Document | Record]:
        """The repairs of each record, and a document of them all. Raises Malformed."""
        document, prefixes = self._with_prefixes([part.repaired for part in run])
        _unfused(document)
        for part in run:
            for prefix in prefixes:
                part.notes.add(Code.SYNTAX_REPAIRED, None, f"the undeclared prefix {prefix}", line=part.original.line)
        return [*(Record(None, part.notes) for part in run if part.notes.found), document]

    def _alone(self, part: _Part) -> Iterator[Document | Record]:
        piece = part.original
        try:
            yield from self._read([part])
            return
        except Malformed as malformed:
            line, why = malformed.line + line_offset(piece), malformed.why
        is_feed = b"item" in self.names.records
        if piece.role is Role.TAG:
            if is_feed:
                raise ParseError(f"at line {line}, {why}")
            # Not raised, which would end this batch of a sitemap and no other.
            yield remark(failure(ParseError(f"at line {line}, {why}")))
            return
        try:
            self._with_prefixes([replace(piece, data=b"", path=self.path)])
        except Malformed:
            return  # The tags around it are to blame, and their own piece has said so.
        if piece.role is Role.OTHER and is_feed and RESTRICTION_TAG.search(piece.data):
            raise ParseError(f"at line {line}, what may restrict all of a channel's videos is damaged: {why}")
        notes = Notes(self.context)
        where = ", outside the records" if piece.role is Role.OTHER else ""
        notes.add(Code.RECORD_UNREADABLE, None, why + where, piece.data[:200].decode(errors="replace"), line=line)
        yield unparsed(piece, notes)

    def _repaired(self, piece: Piece, notes: Notes) -> Piece:
        """Damage to a tag around the records is reported with that tag's own piece."""
        own = piece.path[-1] if piece.role is Role.TAG else piece.data
        repaired, repairs = repair(own, self.entities)
        line, position = piece.line, 0
        if piece.role is Role.TAG and declaration_first(own) != own:
            why = "whitespace before the XML declaration"
            notes.add(Code.SYNTAX_REPAIRED, None, why, reason=Reason.LEADING_SPACE, line=line)
        for offset, what in repairs:
            line, position = line + own.count(b"\n", position, offset), offset
            notes.add(Code.SYNTAX_REPAIRED, None, what, own[offset : offset + 30].decode(errors="replace"), line=line)
        return replace(piece, data=piece.data and repaired, path=self.path)

    def _with_prefixes(self, pieces: Sequence[Piece]) -> tuple[Document, list[str]]:
        """Parse them as one, declaring the prefixes that each lacks alike. Returns those that are theirs to report."""
        piece = _joined(pieces)
        try:
            return document_of(piece, self.context), []
        except Malformed as malformed:
            root = find_root(opening := piece.path[0])
            if not (root and malformed.has_undeclared_prefix):
                raise
            around = [opening[root.start :], *piece.path[1:]]
            of_each = (undeclared_prefixes(b"".join(around) + each.data) for each in pieces)
            prefixes = next(of_each)
            if len(prefixes) > _MOST_UNDECLARED_PREFIXES or any(others != prefixes for others in of_each):
                raise
        reported = undeclared_prefixes(b"".join(around[:-1] if piece.role is Role.TAG else around))
        for prefix in prefixes:
            opening = declare(opening, root, prefix, self.names.namespace_for(prefix))
        document = document_of(replace(piece, path=(opening, *piece.path[1:])), self.context)
        return document, [prefix for prefix in prefixes if prefix not in reported]


def _joined(pieces: Sequence[Piece]) -> Piece:
    """Each stays on its lines."""
    padded = [one.data + b"\n" * (other.line - one.line - one.data.count(b"\n")) for one, other in pairwise(pieces)]
    return replace(pieces[0], data=b"".join([*padded, pieces[-1].data]))


def _unfused(document: Document) -> Document:
    if document.piece.role is Role.RECORDS and holds_fused_records(document.container):
        line = document.piece.line - document.context.line_offset
        raise Malformed(line, "it is two records that have lost the tags between them")
    return document


@lru_cache(maxsize=4)
def _repaired_path(path: tuple[bytes, ...]) -> tuple[frozenset[bytes], tuple[bytes, ...]]:
    """With the entities that its DOCTYPE declares."""
    entities = frozenset(re.findall(rb"<!ENTITY\s+([^\s%]+)", path[0]))
    opening, *inner = (repair(tag, entities)[0] for tag in path)
    return entities, (declaration_first(opening), *inner)
