"""Parses a batch strictly, and hands it to recover.py if that fails."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree
from msgspec.structs import replace

from ...errors import InputError, ParseError
from ...findings.codes import Code
from ...findings.notes import Context, Note
from ..base import Batch, Record, remark
from .names import Element, Names
from .scan import count_lines

# Put between the head and the records when they were not neighbours in the input.
CUT = "vidcross-cut"
MARK = f"<{CUT}/>".encode()


class Document(NamedTuple):
    root: Element
    # Whether this is the first time that the input's head is read, and so the time to report on it.
    opens_input: bool
    context: Context


class Malformed(Exception):
    def __init__(self, errors: "list[etree._LogEntry]") -> None:
        self.errors = errors


def documents(batch: Batch, names: Names, context: Context) -> Iterator[Document | Record]:
    """The batch as one or more well-formed documents, and a record for each part that is in none."""
    # A byte order mark, or an encoding from outside the file, overrides the declaration.
    if not (batch.origin.encoding or (batch.head or batch.data).startswith(BOM_UTF8)):
        yield from _check_encoding(batch)
    head = batch.head and batch.head + MARK
    offset = batch.line - 1 - count_lines(head)
    try:
        root = parse(head + batch.data + (b"" if batch.last else batch.foot), batch, offset)
    except Malformed:
        from .recover import Recovery

        yield from Recovery(batch, names, context).documents()
    else:
        yield Document(root, batch.first, replace(context, line_offset=offset))


def parse(data: bytes, batch: Batch, line_offset: int) -> Element:
    # collect_ids=False must not be added: libxml2 takes it as a wish to load the DTD.
    parser = etree.XMLParser(
        encoding=batch.origin.encoding and "utf-8",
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
        if "ENCODING" in entry.type_name or (
            entry.line == 1 and _declared(data).startswith(("utf-16", "utf-32")) and not batch.origin.encoding
        ):
            raise ParseError(_encoding_message(data, entry.line, line_offset))
        if "amplification" in entry.message or entry.type_name == "ERR_ENTITY_LOOP":
            raise InputError("its entities expand past the limit of five times their input")
    raise Malformed(errors)


def _declared(data: bytes) -> str:
    found = re.match(rb"""[^<]{0,100}<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)""", data)
    return found[1].decode().lower() if found else "utf-8"


def _encoding_message(data: bytes, line: int, line_offset: int) -> str:
    declared = _declared(data)
    try:
        if not declared.startswith(("utf-16", "utf-32")):
            data.decode(declared)
    except UnicodeError as error:
        # libxml2 converts ahead of its parser, so its own line number may be too low.
        line = 1 + count_lines(data, 0, getattr(error, "start", 0))
    except LookupError:
        return f"its encoding, {declared}, is unknown; name the real one with --encoding"
    place = line + line_offset
    return f"the bytes at line {place} are not {declared.upper()}; name the real encoding with --encoding"


def _check_encoding(batch: Batch) -> Iterator[Record]:
    """Single-byte encodings accept any bytes, so lxml cannot notice that they contradict the declaration."""
    declared = _declared(batch.head or batch.data)
    found = declared.startswith(("iso-8859", "windows-125", "latin")) and re.search(rb"[\x80-\xff]+", batch.data)
    if found and "\ufffd" not in batch.data.decode(errors="replace"):
        line = batch.line + count_lines(batch.data, 0, found.start())
        why = f"The file was read as {declared}, as it declares, but looks like UTF-8"
        yield remark(Note(Code.ENCODING_ASSUMED, None, why, found[0].decode(), line=line))
