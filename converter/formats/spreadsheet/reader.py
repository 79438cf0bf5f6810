"""Reads rows as videos, or as cells for --join."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, compress

from msgspec.structs import replace

from ... import limits
from ...errors import InputError, ParseError
from ...findings.codes import Code
from ...findings.notes import Context, Note, Notes
from ...model.video import Video
from ...tables.draft import Draft, build
from ...tables.plain import put
from ..base import Batch, Damaged, Reader, Record
from .cells import is_formula
from .header import REASON, SEPARATORS, Header, find_header, key_of


def read_rows(
    batch: Batch, columns: dict[str, str], context: Context
) -> Iterator[tuple[Record, dict[str, str] | None]]:
    """A record without an item for each row, with the row's cells by field if it has any."""
    notes = Notes(context)
    lines = io.StringIO(batch.data.decode(), newline="").readlines()
    header = find_header(lines if batch.first else batch.head.decode().splitlines(), columns)
    if not header:
        raise InputError("it has no header row that names fields such as page_url and title")
    skipped = header.lines if batch.first else 0
    for line, title in enumerate(lines[: max(0, skipped - 1)], 1):
        if title.strip(SEPARATORS + ' "\r\n') and not title.lower().startswith("sep="):
            why = "the text above its header was taken for a title"
            notes.add(Code.VALUE_NORMALIZED, "The file", why, title.strip(), line=line)
    yield Record(None, notes), None
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))
    remaining = iter(lines[skipped:])
    ended: list[bool] = []
    rows = csv.reader(
        chain(remaining, iter(lambda: ended.append(True), None)),
        delimiter=header.separator,
        skipinitialspace=True,
        strict=True,
    )
    while True:
        record = Record(None, Notes(context), batch.line + skipped + rows.line_num)
        try:
            row = next(rows, None)
        except csv.Error as error:
            yield _damaged(record, f"its quotes do not match ({error})"), None
            if ended:
                raise ParseError(f"a quote that opens at line {record.line} is never closed") from None
            continue
        if row is None:
            return
        if "".join(row[len(header.fields) :]).strip():
            yield _damaged(record, "it has more cells than the header; quote those that hold a separator", row), None
        elif "".join(row).strip() and row != header.labels:
            yield record, _cells_of(row, header, record.notes)


def _damaged(record: Record, why: str, value: object = None) -> Record:
    record.notes.add(Code.RECORD_UNREADABLE, None, why, value)
    record.item = Damaged()
    return record


def _cells_of(row: list[str], header: Header, notes: Notes) -> dict[str, str]:
    cells: dict[str, str] = {}
    for index in compress(range(len(header.fields)), row):
        field, cell = header.fields[index], row[index]
        if cell[0] == "'" and is_formula(cell):
            cell = cell[1:]
        if not field:
            if key_of(header.labels[index]) != REASON and not cell.isspace():
                notes.unmapped(f"column {header.labels[index].strip() or index + 1}", cell)
        elif cells.setdefault(field, cell) != cell:
            notes.shadowed(field, cell, header.labels[index])
    return cells


class CsvReader(Reader):
    def __init__(self, columns: dict[str, str]) -> None:
        self.columns = columns

    def read(self, batch: Batch, context: Context) -> Iterator[Record]:
        for record, cells in read_rows(batch, self.columns, context):
            if cells is not None:
                _read_cells(cells, record)
            yield record


def _read_cells(cells: dict[str, str], record: Record) -> None:
    notes, draft = record.notes, Draft()
    notes.context = replace(notes.context, site=partial(cells.get, "page_url"))
    for name, cell in cells.items():
        put(draft, name, cell, notes)
    if not draft.values:
        _damaged(record, "it has no value that can be read", list(cells.values()))
    elif "page_url" not in draft.values and _is_total(cells):
        notes.found = [Note(Code.VALUE_NORMALIZED, "The file", "its row of totals was passed over", cells)]
    else:
        record.item = build(Video, draft.values)


def _is_total(cells: dict[str, str]) -> bool:
    label, *others = cells.values()
    return key_of(label) in ("total", "totals", "grandtotal") and not re.search(r"[^\W\d]", "".join(others))
