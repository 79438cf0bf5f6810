"""The file of --rejects: each rejected video whole, after the reason. An editor's changes to it are never lost.

The reason ends in a check value of the row's other cells. A row that still matches it can be made again from its
source. Any other row may be the only copy.
"""

import csv
import io
import os
import re
from collections.abc import Iterator
from copy import copy
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple
from zlib import crc32

from ...errors import InputError, UsageError
from ...findings.codes import Code
from ...findings.note import Note
from ...findings.notes import Notes
from ...findings.report import Finding
from ...findings.tally import Tally
from ...formats import built_in_formats
from ...formats.base import Damaged, Origin, Record
from ...formats.spreadsheet import Csv
from ...formats.spreadsheet.cells import BOM, allow_long_cells, cells_of, safe_cell, unmarked
from ...formats.spreadsheet.header import RAW_TEXT, REASON
from ...formats.writer import Writer
from ...model.fields import fields_of
from ...model.restrictions import SUBJECTS
from ...model.video import Named, Video
from ...options import FilePath
from ...output.parts import split_name
from ...output.staging import Staging, is_renamable, start_of
from ..run import Run


class RejectedRow(NamedTuple):
    reason: str
    # The rest of the row as CSV, without its line end.
    cells: bytes


def _writer() -> Writer:
    return built_in_formats().by_name[Csv.name].writer()


def rejected_row(record: Record, origin: Origin) -> RejectedRow:
    notes = [note for note in record.notes if note.code.kind in ("rejected", "invalid")]
    place = ":".join(str(part) for part in (origin.name, record.line) if part)
    messages = dict.fromkeys(Finding(note.code, note.field, note.detail).message for note in notes)
    item = record.item
    video = _with_raw_values(item, notes) if isinstance(item, Video) else Video()
    raw_text = safe_cell(item.text if isinstance(item, Damaged) else "")
    cells = _writer().render(video, Notes()).removesuffix(b"\r\n") + b"," + raw_text.encode(errors="replace")
    return RejectedRow(" ".join(messages) + f" ({place})" * bool(place), cells)


def _with_raw_values(video: Video, notes: list[Note]) -> Video:
    """Each value that could not be read goes in the cell where its fix belongs."""
    video = copy(video)
    invalid = [(note.field or "", note.value) for note in notes if note.code is Code.VALUE_INVALID]
    lists = [field for field, _ in invalid if field.partition("_")[2] in SUBJECTS]
    for field, value in invalid:
        # With one such list, its raw text says all that was made of it.
        is_only_list = lists == [field] and isinstance(value, str) and bool(value.strip())
        if is_only_list and field.startswith("denied_") and not getattr(video, field):
            setattr(video, field.replace("denied_", "allowed_"), None)
        if isinstance(value, str) and field in fields_of(Video) and (is_only_list or getattr(video, field) is None):
            video.unreadable += (Named(value.strip(), field),)
    return video


def _check_value(cells: list[str]) -> str:
    # Only CSV marks text with an apostrophe.
    text = "|".join(cell.lstrip("'") for cell in cells).rstrip("|")
    return f"[{crc32(text.encode(errors='replace')):08x}]"


def _is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def _rows_in(path: Path) -> Iterator[list[str]]:
    """Those below the header. Raises InputError for a damaged workbook."""
    if _is_workbook(path):
        from ...formats.spreadsheet.xlsx_split import workbook_rows

        yield from workbook_rows(path, Csv().columns)
        return
    with _open_text(path) as file:
        yield from islice(csv.reader(file), 1, None)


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
        labels = _writer().envelope(Video(), Notes())[0].decode("utf-8-sig").rstrip()
        # A workbook is made from the CSV at the end.
        self._csv = TemporaryFile() if _is_workbook(self.path) else None  # noqa: SIM115
        self._write = (self._csv or self._file).write
        self._write(f"{BOM}{REASON},{labels},{RAW_TEXT}\r\n".encode())
        allow_long_cells()
        self._count = 0
        # A row that is fed back beside its source would otherwise come once more with each run.
        self._written: set[str] | None = set() if str(self._real) in run.named_paths else None
        # The check values of the old rows that do not match their own.
        self._changed = set(self._changed_rows(self.path))

    def add(self, rows: list[RejectedRow], can_be_made_again: bool) -> None:
        for reason, cells in rows:
            check = _check_value(cells_of(cells))
            self._changed.discard(check)
            if self._written is not None:
                if check in self._written:
                    continue
                self._written.add(check)
            self._write(b"%b,%b\r\n" % (safe_cell(reason + f" {check}" * can_be_made_again).encode(), cells))
        self._count += len(rows)

    def flush(self) -> None:
        if self._csv and not self._csv.closed:
            from ...formats.spreadsheet.xlsx_sink import write_workbook

            self._csv.seek(0)
            with io.TextIOWrapper(self._csv, "utf-8-sig", newline="") as text:
                write_workbook(([unmarked(cell) for cell in row] for row in csv.reader(text)), self._file)
        self._file.close()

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
            spare = next(path for path in names if self._is_rejects(path) and not any(self._changed_rows(path)))
            if self._count or spare.exists():
                self._file.destination = spare
                self.staging.commit()
            where = f"This run's rejects are in {spare}." if self._count else None
            tally.add([Note(Code.REJECTS_KEPT, None, where, self.path)])

    @staticmethod
    def _is_rejects(path: Path) -> bool:
        """Or else nothing at all."""
        start = start_of(path, 2000).replace(b"\0", b"") if is_renamable(path) else b""
        # The rows of any other workbook count as changed, and so are kept.
        return not start.strip() or REASON.encode() in start.lower() or _is_workbook(path)

    @staticmethod
    def _changed_rows(path: Path) -> Iterator[str]:
        try:
            for reason, *cells in filter(any, _rows_in(path)) if path.is_file() else ():
                if not reason.endswith(check := _check_value(cells)):
                    yield check
        except (InputError, csv.Error, EOFError):
            yield "unreadable"


def _open_text(path: Path) -> IO[str]:
    import gzip

    return (gzip.open if path.suffix.lower() == ".gz" else open)(
        path, "rt", encoding="utf-8-sig", errors="replace", newline=""
    )
