"""CSV and Excel workbooks: a row for each video and a column for each field."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from ..base import Batch, Origin, Reader, Stream
from ..detect import Head
from ..format import Format
from ..sinks import Sink
from ..sitemap import Sitemap
from ..writer import Writer

if TYPE_CHECKING:
    from ..rules import Rules


class Csv(Format):
    name = table_name = "csv"
    endings: ClassVar[tuple[str, ...]] = (".csv",)
    input_endings = (".csv", ".tsv")

    @cached_property
    def columns(self) -> dict[str, str]:
        from .header import columns_of

        return columns_of(self.reading_table)

    def detect(self, head: Head) -> bool:
        from .header import find_header

        if head.is_markup:
            return False
        header = find_header([line.decode(errors="ignore") for line in head.text.splitlines(True)], self.columns)
        return header is not None and (header.known > 1 or head.name.endswith(self.input_endings))

    def split(self, stream: Stream, origin: Origin) -> Iterator[Batch]:
        from .split import split

        return split(stream, origin, self.columns)

    @cached_property
    def reader(self) -> Reader:
        from .reader import RowReader

        return RowReader(self.columns, has_marks=True)

    @cached_property
    def rules(self) -> "Rules":
        """Rows are judged by what a sitemap needs."""
        from ..rules import Rules

        return Rules(Sitemap().writer())

    def writer_class(self) -> type[Writer]:
        from .writer import CsvWriter

        return CsvWriter


class Xlsx(Csv):
    """It has the rows of CSV, which its sink puts into a workbook."""

    name = "xlsx"
    kind_of = Csv.name
    endings = (".xlsx",)

    def detect(self, head: Head) -> bool:
        # The second is an old .xls or a workbook with a password, which get a message of their own.
        return head.text.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))

    def split(self, stream: Stream, origin: Origin) -> Iterator[Batch]:
        from .xlsx_split import split

        return split(stream, origin, self.columns)

    @cached_property
    def reader(self) -> Reader:
        from .reader import RowReader

        return RowReader(self.columns, has_marks=False)

    def writer_class(self) -> type[Writer]:
        from .writer import WorkbookWriter

        return WorkbookWriter

    def sink(self, in_folder: bool) -> type[Sink]:
        from .xlsx_sink import WorkbookSink

        return WorkbookSink
