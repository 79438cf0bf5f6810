"""Parses a batch strictly, and hands it to recover.py if that fails."""

from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree
from msgspec.structs import replace

from ...errors import InputError
from ...findings.notes import Context
from ..base import Batch, Record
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
    head = batch.head and batch.head + MARK
    offset = batch.line - 1 - count_lines(head)
    try:
        root = parse(head + batch.data + (b"" if batch.last else batch.foot))
    except Malformed:
        from .recover import Recovery

        yield from Recovery(batch, names, context).documents()
    else:
        yield Document(root, batch.first, replace(context, line_offset=offset))


def parse(data: bytes) -> Element:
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
        if "amplification" in entry.message or entry.type_name == "ERR_ENTITY_LOOP":
            raise InputError("its entities expand past the limit of five times their input")
    raise Malformed(errors)
