"""Reads a piece that is not well-formed: repairs its bytes, and then leaves out only what is beyond repair."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from ...errors import ParseError
from ...findings.codes import Code
from ...findings.notes import Context, Notes
from ...findings.reasons import Reason
from ..base import Record, failure, remark
from .fusion import holds_fused_records
from .names import Names
from .parse import Document, Malformed, document_of, line_offset, unparsed
from .pieces import RESTRICTION_TAG, Piece, Role
from .repair import declaration_first, declare, repair, undeclared_prefixes
from .scan import find_root

_MOST_UNDECLARED_PREFIXES = 30


class Recovery:
    """What it makes of a record does not depend on the others in the piece."""

    def __init__(self, piece: Piece, names: Names, context: Context) -> None:
        self.piece, self.names, self.context = piece, names, context
        self.entities, self.path = _repaired_path(piece.path)

    def documents(self) -> Iterator[Document | Record]:
        piece, notes = self.piece, Notes(self.context)
        if piece.name or piece.ends:
            try:
                document = document_of(self._repaired(piece, notes), self.context)
                if not (piece.role is Role.RECORDS and holds_fused_records(document.container)):
                    yield from (Record(None, notes), document)
                    return
            except Malformed:
                pass
        for part in piece.parts():
            yield from self._alone(part)

    def _alone(self, piece: Piece) -> Iterator[Document | Record]:
        notes = Notes(self.context)
        try:
            document = self._with_prefixes(self._repaired(piece, notes), notes)
            if not (piece.role is Role.RECORDS and holds_fused_records(document.container)):
                yield from (Record(None, notes), document)
                return
            line, why = piece.line, "it is two records that have lost the tags between them"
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
            self._with_prefixes(replace(piece, data=b"", path=self.path), Notes())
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

    def _with_prefixes(self, piece: Piece, notes: Notes) -> Document:
        """Parse it, declaring any prefix that it uses without a declaration."""
        try:
            return document_of(piece, self.context)
        except Malformed as malformed:
            root = find_root(opening := piece.path[0])
            if not (root and malformed.has_undeclared_prefix):
                raise
            around = [opening[root.start :], *piece.path[1:]]
            prefixes = undeclared_prefixes(b"".join(around) + piece.data)
            if len(prefixes) > _MOST_UNDECLARED_PREFIXES:
                raise
        reported = undeclared_prefixes(b"".join(around[:-1] if piece.role is Role.TAG else around))
        for prefix in prefixes:
            opening = declare(opening, root, prefix, self.names.namespace_for(prefix))
            if prefix not in reported:
                notes.add(Code.SYNTAX_REPAIRED, None, f"the undeclared prefix {prefix}", line=piece.line)
        return document_of(replace(piece, path=(opening, *piece.path[1:])), self.context)


@lru_cache(maxsize=4)
def _repaired_path(path: tuple[bytes, ...]) -> tuple[frozenset[bytes], tuple[bytes, ...]]:
    """With the entities that its DOCTYPE declares."""
    entities = frozenset(re.findall(rb"<!ENTITY\s+([^\s%]+)", path[0]))
    opening, *inner = (repair(tag, entities)[0] for tag in path)
    return entities, (declaration_first(opening), *inner)
