"""Writes rows into a workbook in which every cell is text."""

import zipfile
import zlib
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import chain, compress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Protocol

from xlsxwriter import Workbook  # type: ignore[import-untyped]
from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

from ... import limits
from ...errors import OutputError
from ...findings.notes import Notes
from ...model.video import Video
from ...output.staging import Destination
from ..sinks import Sink
from .cells import cells_of

if TYPE_CHECKING:
    from ...output.spool import Spool

# Excel's limits. It counts characters in UTF-16.
SHEET_ROWS = 1_048_576
CELL_CHARACTERS = 32_767
# Fixed, so that the same rows always give the same bytes.
_MADE = datetime(2000, 1, 1)


class Writable(Protocol):
    def write(self, data: bytes, /) -> object: ...


class WorkbookSink(Sink):
    def write(self, spool: "Spool", destination: Destination) -> None:
        header, _ = self.writer.envelope(Video(), Notes(self.context))
        bodies = (entry.body for entries in spool.batches() for entry in entries if entry.body)
        file = self.staging.begin(destination)
        write_workbook(map(cells_of, chain([header], bodies)), file)
        file.close()

    def wrote(self, path: Path) -> bool:
        """A spreadsheet that saves it again changes its date."""
        try:
            with zipfile.ZipFile(path) as archive, archive.open("docProps/core.xml") as properties:
                return f">{_MADE.isoformat()}Z</dcterms:modified>".encode() in properties.read(10_000)
        except (OSError, KeyError, zipfile.BadZipFile, zlib.error):
            return False


def write_workbook(rows: Iterable[Sequence[str]], file: Writable) -> None:
    """The first row is the header, and begins each further sheet. Raises OutputError for a cell that is too long."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "workbook.xlsx")
        try:
            with Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as workbook:
                _fill(workbook, rows)
        except FileCreateError as error:
            raise error.args[0] from None
        with path.open("rb") as whole:
            while chunk := whole.read(limits.MIB):
                file.write(chunk)


def _fill(workbook: Workbook, rows: Iterable[Sequence[str]]) -> None:
    workbook.set_properties({"created": _MADE})
    # Whole columns have this format, so that an id or a date that an editor types stays text too.
    as_text = workbook.add_format({"num_format": "@"})
    remaining = iter(rows)
    header = next(remaining)

    def begin_sheet() -> None:
        count = len(workbook.worksheets())
        sheet = workbook.add_worksheet(f"Videos {count + 1}" if count else "Videos")
        sheet.set_column(0, len(header) - 1, 24, as_text)
        sheet.freeze_panes(1, 0)
        write_row(0, header)

    def write_row(number: int, cells: Sequence[str]) -> None:
        sheet = workbook.worksheets()[-1]
        for index in compress(range(len(cells)), cells):
            cell = cells[index]
            if 2 * len(cell) > CELL_CHARACTERS and len(cell.encode("utf-16-le")) > 2 * CELL_CHARACTERS:
                raise OutputError(
                    f"{header[index]} in row {number + 1} is longer than the {CELL_CHARACTERS:,} characters that a "
                    "cell of a workbook holds; write to a .csv file instead"
                )
            if cell.startswith("<r>"):
                # XlsxWriter would take it for its own markup, and not escape it.
                sheet.write_rich_string(number, index, cell[0], cell[1], cell[2:], as_text)
            else:
                sheet.write_string(number, index, cell, as_text)

    begin_sheet()
    for count, cells in enumerate(remaining):
        if count and not count % (SHEET_ROWS - 1):
            begin_sheet()
        write_row(count % (SHEET_ROWS - 1) + 1, cells)
