"""Reads rows as videos, or as cells for --join."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress

from ... import limits
from ...errors import InputError
from ...findings.notes import Notes
from ...model import Video
from ...tables.draft import unmapped
from ...tables.plain import put
from ...tables.rows import TableFile
from ...tables.statements import Values, restate
from ..base import Batch, Damaged
from .cells import is_formula
from .header import REASON, SEPARATORS, Header, columns_of, find_header, key_of


def _text_of(data: bytes, notes: Notes) -> str:
    from bs4.dammit import UnicodeDammit

    decoded = UnicodeDammit(data, known_definite_encodings=["utf-8", "windows-1252"])
    if decoded.original_encoding != "utf-8" and data:
        notes.add("encoding-assumed", None, f"The CSV file is not UTF-8, and was read as {decoded.original_encoding}")
    return decoded.unicode_markup or ""


def read_rows(batch: Batch, columns: dict[str, str], notes: Notes) -> Iterator[dict[str, str] | Damaged]:
    """Each row's cells by field, with `notes.line` at the row."""
    lines = io.StringIO(_text_of(batch.data, notes), newline="").readlines()
    notes.flush()
    header = find_header(lines if batch.first else _text_of(batch.head, notes).splitlines(), columns)
    notes.pending.clear()
    if not header:
        raise InputError("it has no header row that names fields such as page_url and title")
    skipped = header.lines if batch.first else 0
    for notes.line, title in enumerate(lines[: max(0, skipped - 1)], 1):
        if title.strip(SEPARATORS + ' "\r\n') and not title.lower().startswith("sep="):
            notes.add("value-normalized", "The file", "the text above its header was taken for a title", title.strip())
            notes.flush()
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))
    rows = csv.reader(lines[skipped:], delimiter=header.separator, skipinitialspace=True, strict=True)
    while True:
        notes.line = batch.line + skipped + rows.line_num
        try:
            row = next(rows, None)
        except csv.Error as error:
            notes.add("record-unreadable", None, f"its quotes do not match ({error})")
            yield Damaged()
            if "end of data" in str(error):
                raise InputError(f"a quote that opens at line {notes.line} is never closed") from None
            continue
        if row is None:
            return
        if "".join(row[len(header.fields) :]).strip():
            notes.add(
                "record-unreadable", None, "it has more cells than the header; quote those that hold a separator", row
            )
            yield Damaged()
        elif "".join(row).strip() and row != header.labels:
            yield _cells_of(row, header, notes)


def _cells_of(row: list[str], header: Header, notes: Notes) -> dict[str, str]:
    cells: dict[str, str] = {}
    for index in compress(range(len(header.fields)), row):
        field, cell = header.fields[index], row[index]
        if cell[0] == "'" and is_formula(cell):
            cell = cell[1:]
        if not field:
            if key_of(header.labels[index]) != REASON and not cell.isspace():
                unmapped(f"column {header.labels[index].strip() or index + 1}", cell, notes)
        elif field in cells:
            restate(cells, field, cell, field, header.labels[index], notes)
        else:
            cells[field] = cell
    return cells


class CsvReader:
    def __init__(self, user_tables: Sequence[TableFile] = ()) -> None:
        self.columns = columns_of(user_tables)

    def read(self, batch: Batch, notes: Notes) -> Iterator[Video | Damaged]:
        for cells in read_rows(batch, self.columns, notes):
            if isinstance(cells, Damaged):
                yield cells
                continue
            notes.site = partial(cells.get, "page_url")
            values: Values = {}
            for name, cell in cells.items():
                put(values, name, cell, notes)
            if not values:
                notes.add("record-unreadable", None, "it has no value that can be read", list(cells.values()))
                yield Damaged()
            elif "page_url" not in values and _is_total(cells):
                notes.pending.clear()
                notes.add("value-normalized", "The file", "its row of totals was passed over", cells)
                notes.flush()
            else:
                yield Video(**values)


def _is_total(cells: dict[str, str]) -> bool:
    label, *others = cells.values()
    return key_of(label) in ("total", "totals", "grandtotal") and not re.search(r"[^\W\d]", "".join(others))
