"""CSV: a row for each video and a column for each field, as spreadsheets save and open it."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress
from typing import NamedTuple

from .. import limits
from ..errors import InputError
from ..fields import fields_of, names_in, shape_of
from ..findings.notes import Notes
from ..model import Video
from ..options import Options
from ..tables.emit import Declined
from ..tables.load import own_table, reading_table
from ..tables.rows import TableFile
from ..tables.store import unmapped
from ..values.plain import cell_of, put
from ..values.statements import Values, restate
from .base import Batch, Damaged, Origin, Stream

# The column that --rejects adds for the editor, and that is ignored when the file comes back.
REASON = "reason"
# Without it, Excel reads UTF-8 as the Windows code page.
_BOM = "\ufeff"
_SEPARATORS = ",;\t|"
_TITLE_ROWS = 20
_is_formula = re.compile(r"['\s]*[=+\-@\uff1d\uff0b\uff0d\uff20]").match


class Header(NamedTuple):
    separator: str
    # The field of each column, or None.
    fields: list[str | None]
    labels: list[str]
    lines: int


def _key(label: str) -> str:
    return re.sub(r"[\W_]+", "", label).lower()


def columns_of(user_tables: Sequence[TableFile] = ()) -> dict[str, str]:
    return {_key(row.path): row.field for row in reading_table("csv", user_tables).rows["column"]}


def find_header(lines: Sequence[str], columns: dict[str, str]) -> Header | None:
    """The first row that names several fields. Any rows above it are a title."""
    single = None
    for number, line in enumerate(lines[:_TITLE_ROWS], 1):
        candidates = []
        for separator in _SEPARATORS:
            labels = next(
                csv.reader([re.sub(r"[\r\n\0]", "", line)[:100_000]], delimiter=separator, skipinitialspace=True), []
            )
            candidates.append(Header(separator, [columns.get(_key(label)) for label in labels], labels, number))
        best = max(candidates, key=lambda header: sum(map(bool, header.fields)))
        if sum(map(bool, best.fields)) > 1:
            return best
        single = single or (best if any(best.fields) else None)
    return single


def cut(stream: Stream, origin: Origin) -> Iterator[Batch]:
    """A batch ends at a line end outside quotes. All but the first are sent with the input's opening rows."""
    data, head, line = stream.read(limits.BATCH_BYTES), b"", 1
    while not stream.at_end:
        if end := _end_of_rows(data):
            yield Batch(origin, data[:end], line, head, first=not head, last=False)
            head = head or b"".join(data[:end].splitlines(keepends=True)[:_TITLE_ROWS])
            line += data.count(b"\n", 0, end) or data.count(b"\r", 0, end)
            data = data[end:]
        elif len(data) > limits.RECORD_BYTES:
            raise InputError(f"at line {line}, {limits.RECORD_TOO_LARGE}")
        data += stream.read(max(limits.BATCH_BYTES, min(len(data), limits.RECORD_BYTES + 1 - len(data))))
    # A row that the stream's error cut short could pass for a whole one.
    if data := data[: _end_of_rows(data)] if stream.error else data:
        yield Batch(origin, data, line, head, first=not head)


def _end_of_rows(data: bytes) -> int:
    # A quote opens a cell only at the cell's start, so the inch mark in 5" does not.
    rows = re.match(
        rb'(?:(?:[^"\r\n]++|(?<![^,;\t|\r\n \xbf])"(?:[^"]++|"")*+"|(?<=[^,;\t|\r\n \xbf])")*+(?:\r?\n|\r(?=[^\n])))*+',
        data,
    )
    return rows.end() if rows else 0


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
        if title.strip(_SEPARATORS + ' "\r\n') and not title.lower().startswith("sep="):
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
        if cell[0] == "'" and _is_formula(cell):
            cell = cell[1:]
        if not field:
            if _key(header.labels[index]) != REASON and not cell.isspace():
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
            yield Video(**values)


class CsvWriter:
    separator = b""

    def __init__(self, options: Options) -> None:
        table = own_table("csv")
        self.declined = Declined(table.declined)
        self.labels = [row.path for row in table.rows["column"] if not row.read_only]
        written = [row.field for row in table.rows["column"] if not row.read_only]
        self.places = {name: (index, fields_of(Video)[name]) for index, name in enumerate(written)}

    def render(self, video: Video, notes: Notes) -> bytes:
        shape = shape_of(video)
        self.declined.report(video, shape, notes)
        cells = [""] * len(self.labels)
        for name in names_in(shape):
            if name in self.places:
                index, field = self.places[name]
                cells[index] = safe_cell(cell_of(field, getattr(video, name)))
        return (",".join(cells) + "\r\n").encode()

    def envelope(self, first: Video, notes: Notes, before: tuple[str, ...] = ()) -> tuple[bytes, bytes]:
        return (_BOM + ",".join((*before, *self.labels)) + "\r\n").encode(), b""


def safe_cell(text: str) -> str:
    """Quoted where any separator needs it, and never a formula: an apostrophe, which is read off again, marks text."""
    if not text[:1].isalnum() and _is_formula(text):
        text = "'" + text
    if '"' in text:
        return '"' + text.replace('"', '""') + '"'
    return f'"{text}"' if "," in text or "\n" in text or ";" in text or "\t" in text or "\r" in text else text
