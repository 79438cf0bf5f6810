"""Reads and writes schema.org's VideoObject as JSON-LD: one document, or one node a line."""

from collections.abc import Iterator

from ..base import Batch, Origin, Reader, Stream
from ..detect import Head
from ..format import Format, Input, Output
from ..json.split import split_document, split_lines


def _is_document(format: Format, head: Head) -> bool:
    return head.is_json


def _is_lines(format: Format, head: Head) -> bool:
    return head.is_json_lines


def _split_document(format: Format, stream: Stream, origin: Origin) -> Iterator[Batch]:
    return split_document(stream, origin)


def _split_lines(format: Format, stream: Stream, origin: Origin) -> Iterator[Batch]:
    return split_lines(stream, origin)


def _document_reader(format: Format) -> Reader:
    from .reader import DocumentReader

    return DocumentReader(format.reading_table)


def _lines_reader(format: Format) -> Reader:
    from .reader import LinesReader

    return LinesReader(format.reading_table)


JSON_LD = Format(
    name="jsonld",
    table_name="schemaorg",
    endings=(".jsonld", ".json"),
    input=Input(_is_document, _split_document, _document_reader, "schemaorg.rules:MarkupRules"),
    output=Output("schemaorg.writer:GraphWriter", folder_sink="schemaorg.sink:PageFilesSink"),
)
JSON_LINES = Format(
    name="jsonl",
    table_name="schemaorg",
    endings=(".jsonl", ".ndjson"),
    input=Input(_is_lines, _split_lines, _lines_reader, "schemaorg.rules:MarkupRules"),
    output=Output("schemaorg.writer:LinesWriter"),
    kind_of="jsonld",
)
