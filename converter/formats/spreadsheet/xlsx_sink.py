"""Writes rows into a workbook in which every cell is text."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from shutil import copyfileobj
from typing import IO, NamedTuple, Protocol

from xlsxwriter import Workbook  # type: ignore[import-untyped]

from ...output.listing import Listing
from ...output.staging import Destination
from ...scratch import scratch_file
from ..sinks import Sink
from .writer import WorkbookWriter, numbered, spell_row

# Excel's limit.
SHEET_ROWS = 1_048_576
# Fixed, so that the same rows always give the same bytes.
_MADE = datetime(2000, 1, 1)
# Three times as fast as the default, for a file that is a sixth larger.
_LEVEL = 2


class _Sheet(NamedTuple):
    rows: IO[bytes]
    length: int


class Writable(Protocol):
    def write(self, data: bytes, /) -> object: ...


class WorkbookSink(Sink):
    writer: WorkbookWriter

    def write(self, listing: Listing, destination: Destination) -> None:
        bodies = (entry.body for entry in listing if entry.body)
        file = self.staging.begin(destination)
        _write(self.writer.labels, bodies, file)
        file.close()

    def wrote(self, path: Path) -> bool:
        """True if the workbook has the fixed date. A spreadsheet that saves it again changes that."""
        try:
            with zipfile.ZipFile(path) as archive, archive.open("docProps/core.xml") as properties:
                return f">{_MADE.isoformat()}Z</dcterms:modified>".encode() in properties.read(10_000)
        except (OSError, KeyError, zipfile.BadZipFile, zlib.error):
            return False


def write_workbook(rows: Iterable[Sequence[str]], file: Writable) -> None:
    """Write rows, of which the first is the header of each sheet. Raises OutputError for a cell that is too long."""
    remaining = iter(rows)
    _write(next(remaining), map(spell_row, remaining), file)


def _write(header: Sequence[str], rows: Iterator[bytes], file: Writable) -> None:
    with ExitStack() as stack:
        # A sheet states its length before its rows, so they wait in a file.
        sheets: list[_Sheet] = []
        while (first := list(islice(rows, 1))) or not sheets:
            waiting = stack.enter_context(scratch_file())
            for number, row in enumerate(chain([spell_row(header)], first, islice(rows, SHEET_ROWS - 2)), 1):
                waiting.write(numbered(row, number, header))
            sheets.append(_Sheet(waiting, number))
        whole = stack.enter_context(scratch_file())
        _fill(_blank_workbook(sheets, len(header)), sheets, whole)
        whole.seek(0)
        copyfileobj(whole, file)


def _blank_workbook(sheets: list[_Sheet], columns: int) -> IO[bytes]:
    with Workbook(file := io.BytesIO(), {"in_memory": True}) as workbook:
        workbook.set_properties({"created": _MADE})
        # Whole columns have this format, so that an id or a date that an editor types stays text too.
        as_text = workbook.add_format({"num_format": "@"})
        for number, sheet in enumerate(sheets, 1):
            blank = workbook.add_worksheet(f"Videos {number}" if number > 1 else "Videos")
            blank.set_column(0, columns - 1, 24, as_text)
            blank.freeze_panes(1, 0)
            # Two corners give it its size.
            blank.write_blank(0, 0, None, as_text)
            blank.write_blank(sheet.length - 1, columns - 1, None, as_text)
    return file


def _fill(blank: IO[bytes], sheets: list[_Sheet], file: IO[bytes]) -> None:
    """Copy the workbook, with the rows in its sheets."""
    rows_of = {f"xl/worksheets/sheet{number}.xml": sheet.rows for number, sheet in enumerate(sheets, 1)}
    with (
        zipfile.ZipFile(blank) as source,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=_LEVEL) as copy,
    ):
        for member in source.infolist():
            data = source.read(member)
            if not (rows := rows_of.get(member.filename)):
                copy.writestr(member, data)
                continue
            head, foot = re.split(rb"(?<=<sheetData>).*(?=</sheetData>)", data)
            is_large = rows.tell() > zipfile.ZIP64_LIMIT * 0.9
            rows.seek(0)
            with copy.open(member.filename, "w", force_zip64=is_large) as part:
                part.write(head)
                copyfileobj(rows, part)
                part.write(foot)
