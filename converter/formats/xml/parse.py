"""Parses the pieces of a batch strictly, and hands one to recover.py if that fails."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lxml import etree
from msgspec.structs import replace

from ... import limits
from ...errors import InputError
from ...findings.note import Context
from ...findings.notes import Notes
from ..base import Batch, Damaged, Record
from .fusion import holds_fused_records
from .names import Element, Names
from .pieces import Piece, Role
from .scan import end_tag, find_root
from .split import as_xml_batches

_ERRORS = etree.ErrorTypes


class Document(NamedTuple):
    """A piece, within the tags that were around it."""

    root: Element
    # The innermost of those, whose children the piece's elements are.
    container: Element
    piece: Piece
    context: Context

    @property
    def opens_input(self) -> bool:
        """Whether it is the root alone, and so the one to report on that."""
        return self.piece.role is Role.TAG and self.container is self.root


class Malformed(Exception):
    def __init__(self, line: int, why: str, has_undeclared_prefix: bool = False) -> None:
        self.line, self.why, self.has_undeclared_prefix = line, why, has_undeclared_prefix


def documents(batch: Batch, names: Names, context: Context) -> Iterator[Document | Record]:
    """The batch as well-formed documents, and a record for each finding and each part that is in none."""
    for each in as_xml_batches(batch, names.records):
        yield from documents_of(each.whole_pieces(), names, context)


def documents_of(pieces: Iterable[Piece], names: Names, context: Context) -> Iterator[Document | Record]:
    for piece in pieces:
        if piece.note:
            yield unparsed(piece, Notes(context, [piece.note]))
        elif piece.role is not Role.NOTE:
            yield from _parsed(piece, names, context)


def _parsed(piece: Piece, names: Names, context: Context) -> Iterator[Document | Record]:
    try:
        document = document_of(piece, context)
        if not (piece.role is Role.RECORDS and holds_fused_records(document.container)):
            yield document
            return
    except Malformed:
        pass
    from .recover import Recovery

    yield from Recovery(piece, names, context).documents()


def unparsed(piece: Piece, notes: Notes) -> Record:
    is_record = piece.role in (Role.RECORDS, Role.DAMAGED)
    return Record(Damaged(piece.data.decode().strip()) if is_record else None, notes, piece.line)


def line_offset(piece: Piece) -> int:
    before = piece.path[:-1] if piece.role is Role.TAG else piece.path
    return piece.line - 1 - sum(tag.count(b"\n") for tag in before)


def document_of(piece: Piece, context: Context) -> Document:
    """Raises Malformed."""
    opening, *inner = piece.path
    found = find_root(opening)
    closing = [*map(end_tag, reversed(inner)), b"</%b>" % (found.name if found else b"")]
    root = container = parse(b"".join([*piece.path, piece.data, *closing]))
    for _ in inner:
        container = container[0]
    return Document(root, container, piece, replace(context, line_offset=line_offset(piece)))


def parse(data: bytes) -> Element:
    _check_attributes(data)
    # collect_ids=False must not be added: libxml2 takes it as a wish to load the DTD.
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(data, parser)
        # lxml overlooks an error that a warning follows.
        if not (errors := list(parser.error_log.filter_from_errors())):
            return root
    except etree.XMLSyntaxError as error:
        errors = list(parser.error_log.filter_from_errors()) or list(parser.error_log)
        if not errors:
            raise InputError(f"it is not XML ({error.msg})") from None
    for entry in errors:
        is_expansion = entry.type == _ERRORS.ERR_RESOURCE_LIMIT and "amplification" in entry.message
        if is_expansion or entry.type == _ERRORS.ERR_ENTITY_LOOP:
            raise InputError("its entities expand past the limit of five times their input")
    others = [entry for entry in errors if entry.type != _ERRORS.NS_ERR_UNDEFINED_NAMESPACE]
    first = (others or errors)[0]
    raise Malformed(first.line, _cause(first), len(others) < len(errors))


def _cause(error: "etree._LogEntry") -> str:
    if error.type == _ERRORS.ERR_RESOURCE_LIMIT:
        # libxml2 has one code for all its limits.
        return limits.TOO_DEEP if "depth" in error.message else limits.TEXT_TOO_LONG
    if error.type in (_ERRORS.ERR_UNDECLARED_ENTITY, _ERRORS.WAR_UNDECLARED_ENTITY):
        return "it uses an external entity, which is never loaded"
    # Line numbers inside the message would count from the start of the piece.
    return re.sub(r" line \d+", "", error.message.strip().partition("\n")[0])[:100]


def _check_attributes(data: bytes) -> None:
    """lxml takes time in the square of their number. Too many need a long stretch with no <, which is rare."""
    step = 2 * limits.ATTRIBUTES
    if any(data.find(b"<", start, start + step) < 0 for start in range(0, len(data) - step, step)):
        attribute = rb"""\s++[^\s=<>]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+')"""
        if found := re.search(rb"<[^\s<>]++(?:%b){%d}" % (attribute, limits.ATTRIBUTES + 1), data):
            raise Malformed(1 + data.count(b"\n", 0, found.start()), limits.TOO_MANY_ATTRIBUTES)
