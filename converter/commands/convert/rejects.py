"""The file of --rejects: each rejected video whole, after the reason. An editor's changes to it are never lost.

The reason ends in a check value of the row's other cells. A row that still matches it can be made again from its
source. Any other row may be the only copy.
"""

import csv
import io
import os
import re
from collections.abc import Iterator, Mapping
from itertools import chain, count
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import NamedTuple
from zlib import crc32

import msgspec

from ... import limits
from ...catalog.rows import RejectedRow
from ...errors import InputError, UsageError
from ...findings.codes import Code
from ...findings.note import Note
from ...findings.tally import Tally
from ...formats.spreadsheet import CSV, columns_in
from ...formats.spreadsheet.cells import BOM, allow_long_cells, safe_cell, unmarked
from ...formats.spreadsheet.header import RAW_TEXT, REASON, SOURCE
from ...options import FilePath
from ...output.parts import split_name
from ...output.staging import Staging, is_renamable, open_written, start_of
from ..run import Run
from .reject_rows import RejectRows, csv_writer

# A file without rows has these columns, so that it can still be read as an input.
_OF_EMPTY_FILE = ("page_url", "title")


def _check_value(cells: Mapping[str, str]) -> str:
    """It goes by the labels, so that it does not depend on which columns the other rows need."""
    # Only CSV marks text with an apostrophe.
    return _crc([f"{label}=" + cell.lstrip("'") for label, cell in sorted(cells.items()) if cell])


def _crc(texts: list[str]) -> str:
    return f"[{crc32('|'.join(texts).rstrip('|').encode(errors='replace')):08x}]"


def _is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def _rows_in(path: Path) -> Iterator[list[str]]:
    """The header and the rows. Raises InputError for a damaged workbook."""
    if _is_workbook(path):
        from ...formats.spreadsheet.xlsx_split import workbook_rows

        yield from workbook_rows(path, columns_in(CSV))
        return
    with io.TextIOWrapper(open_written(path), "utf-8-sig", "replace", newline="") as file:
        yield from csv.reader(file)


class _OldRow(NamedTuple):
    # That of its cells as they are now.
    check: str
    is_changed: bool
    reason: str = ""
    source: str = ""


def _old_rows(path: Path) -> Iterator[_OldRow]:
    try:
        rows = filter(any, _rows_in(path)) if path.is_file() else iter(())
        labels = next(rows, [])[1:]
        for reason, *cells in rows:
            labelled = dict(zip(chain(labels, map(str, count())), cells, strict=False))
            source, check = labelled.pop(SOURCE, ""), _check_value(labelled)
            # Version 2 of the file had every column, and its check value went by their order.
            is_changed = not reason.endswith((check, _crc([cell.lstrip("'") for cell in cells])))
            yield _OldRow(check, is_changed, reason, unmarked(source))
    except (InputError, csv.Error, EOFError):
        yield _OldRow("unreadable", True)


class RejectsFile:
    def __init__(self, path: FilePath, run: Run, staging: Staging) -> None:
        self.path, self.staging = Path(path), staging
        self._real = Path(os.path.realpath(path))
        self._is_forced = run.options["force"]
        if not (self._is_forced or self._is_rejects(self.path)):
            raise UsageError(
                f"--rejects {path} would overwrite a file that is not a file of rejects (--force replaces it)"
            )
        if is_renamable(self.path):
            staging.lock(self.path)
        self._file = staging.begin(self.path)
        self.rows = RejectRows()
        # The header depends on all rows, so they wait here, one on each line.
        self._waiting = SpooledTemporaryFile(limits.BACKLOG_BYTES)  # noqa: SIM115
        self._labels: set[str] = set()
        allow_long_cells()
        self._count = 0
        # By check value: the reason and the source of each old row that is fed back, and which rows are written.
        self._fed_back: dict[str, dict[str, str]] = {}
        self._written: set[str] = set()
        # The check values of the old rows that do not match their own.
        self._changed: set[str] = set()
        for row in _old_rows(self.path):
            if row.is_changed:
                self._changed.add(row.check)
            if str(self._real) in run.named_paths:
                reason = {} if row.is_changed else {REASON: row.reason}
                self._fed_back[row.check] = reason | {SOURCE: row.source} if row.source else {}

    def add(self, row: RejectedRow, can_be_made_again: bool) -> None:
        check = _check_value(row.cells)
        self._count += 1
        self._changed.discard(check)
        if check in self._written:
            return  # A damaged record that is fed back beside its source would come once more with each run.
        if check in self._fed_back:
            self._written.add(check)
        self._labels.update(row.cells)
        if can_be_made_again:
            cells = {REASON: f"{row.reason} {check}", SOURCE: row.source}
        else:
            # That file no longer has the video, so the row must not be taken for a correction of one that it has.
            cells = {REASON: row.reason, SOURCE: f"earlier {row.source}"}
        self._waiting.write(msgspec.json.encode(cells | self._fed_back.get(check, {}) | row.cells) + b"\n")

    def flush(self) -> None:
        if self._waiting.closed:
            return
        used = self._labels or _OF_EMPTY_FILE
        header = [REASON, SOURCE, *(label for label in (*csv_writer().labels, RAW_TEXT) if label in used)]
        with self._waiting:
            self._waiting.seek(0)
            rows = ([cells.get(label, "") for label in header] for cells in map(msgspec.json.decode, self._waiting))
            if _is_workbook(self.path):
                from ...formats.spreadsheet.xlsx_sink import write_workbook

                write_workbook(chain([header], rows), self._file)
            else:
                self._file.write(BOM.encode())
                for row in chain([header], rows):
                    self._file.write(",".join(map(safe_cell, row)).encode() + b"\r\n")
        self._file.close()

    def close(self) -> None:
        self._waiting.close()

    def is_one_of_its(self, real_path: str) -> bool:
        """The file itself, or one that holds a run's rejects while an editor has that."""
        stem, ending = split_name(self._real)
        return bool(
            re.fullmatch(rf"{re.escape(str(self._real.with_name(stem)))}(?:\.new\d*)?{re.escape(ending)}", real_path)
        )

    def commit(self, was_fed_back: bool, is_complete: bool, tally: Tally) -> None:
        """`was_fed_back`: each old row is now in an output or in the new file. `is_complete`: no input failed."""
        self.flush()
        if self._is_forced or was_fed_back or not (self._changed or (self.path.is_file() and not is_complete)):
            self.staging.commit()
        elif self._changed:
            stem, ending = split_name(self.path)
            names = (self.path.with_name(f"{stem}.new{number if number > 1 else ''}{ending}") for number in count(1))
            spare = next(
                path for path in names if self._is_rejects(path) and not any(row.is_changed for row in _old_rows(path))
            )
            if self._count or spare.exists():
                self._file.destination = spare
                self.staging.commit()
            where = f"This run's rejects are in {spare}." if self._count else None
            tally.add([Note(Code.REJECTS_KEPT, None, where, self.path)])

    @staticmethod
    def _is_rejects(path: Path) -> bool:
        """True if the file is missing, empty or a rejects file."""
        start = start_of(path, 2000).replace(b"\0", b"") if is_renamable(path) else b""
        # The rows of any other workbook count as changed, and so are kept.
        return not start.strip() or REASON.encode() in start.lower() or _is_workbook(path)
