"""schema.org VideoObject as JSON-LD: one document, or one node a line."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from ..base import Batch, Origin, Reader, Stream
from ..detect import Head
from ..format import Format
from ..json.split import split_document, split_lines
from ..sinks import FileSink, Sink
from ..writer import Writer

if TYPE_CHECKING:
    from ..rules import Rules


class SchemaOrg(Format):
    table_name = "schemaorg"

    @cached_property
    def rules(self) -> "Rules":
        from .rules import MarkupRules

        return MarkupRules(self.writer())

    def sink(self, in_folder: bool) -> type[Sink]:
        from .sink import PageFilesSink

        return PageFilesSink if in_folder else FileSink


class JsonLd(SchemaOrg):
    name = "jsonld"
    endings = (".jsonld", ".json")

    def detect(self, head: Head) -> bool:
        return head.is_json

    def split(self, stream: Stream, origin: Origin) -> Iterator[Batch]:
        return split_document(stream, origin)

    @cached_property
    def reader(self) -> Reader:
        from .reader import DocumentReader

        return DocumentReader(self.reading_table)

    def writer_class(self) -> type[Writer]:
        from .writer import GraphWriter

        return GraphWriter


class JsonLines(SchemaOrg):
    name = "jsonl"
    kind_of = JsonLd.name
    endings = (".jsonl", ".ndjson")

    def detect(self, head: Head) -> bool:
        return head.is_json_lines

    def split(self, stream: Stream, origin: Origin) -> Iterator[Batch]:
        return split_lines(stream, origin)

    @cached_property
    def reader(self) -> Reader:
        from .reader import LinesReader

        return LinesReader(self.reading_table)

    def writer_class(self) -> type[Writer]:
        from .writer import LinesWriter

        return LinesWriter

    def sink(self, in_folder: bool) -> type[Sink]:
        return FileSink
