"""Splits CSV into rows. A damaged row takes no other with it, and a file that was cut off is a failed input."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from ...errors import InputError, ParseError
from ...model.restrictions import RESTRICTIONS
from ...normalize.file_types import IMAGE_ENDINGS, VIDEO_ENDINGS
from ...urls import WEB_SCHEMES, extension_of
from ..base import Batch, Origin, Stream
from .cells import allow_long_cells
from .header import NO_HEADER, SEPARATORS, TITLE_ROWS, Header, find_header
from .lines import Lines
from .rows import Heading, Row, batches_of

_STRAY_QUOTE = "its quotes do not match; put the cell in quotes, and double each quote within it"


def split(stream: Stream, origin: Origin, columns: dict[str, str]) -> Iterator[Batch]:
    allow_long_cells()
    lines = Lines(stream)
    opening: list[str] = []
    header = None
    # The first line is nearly always the header, and then nothing after it is looked at.
    for count in (1, 2 * TITLE_ROWS):
        opening += islice(lines, count)
        if (header := find_header(opening, columns)) and header.known > 1 and not opening[0].count('"') % 2:
            break
    if not header:
        raise InputError(NO_HEADER)
    lines.keep_only(header.end)
    titles = [
        Row(number, [], line.strip())
        for number, line in enumerate(opening[: header.start], 1)
        if line.strip(SEPARATORS + ' "\r\n') and not line.lower().startswith("sep=")
    ]
    yield from batches_of(Heading(header.labels, titles), _Parser(lines, header).rows(), origin)


class _Parser:
    def __init__(self, lines: Lines, header: Header) -> None:
        self.lines, self.separator, self.fields = lines, header.separator, header.fields
        self.width = max(index for index, label in enumerate(header.labels, 1) if label.strip())
        self.url_columns = [index for index, field in enumerate(header.fields) if field and field.endswith("_url")]
        separator = re.escape(header.separator)
        self.opens_cell = re.compile(rf'(?:^|{separator}) *"').search
        self.closes_cell = re.compile(rf'(?>[^"]++|"")*+"(?:{separator}|[\r\n]*$)').match

    def rows(self) -> Iterator[Row]:
        lines, last = self.lines, self.width - 1
        parsed = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        failure = None
        # What the rows so far lead one to expect of the last: its width, and its last cell.
        narrowest, above, repeats = self.width, "", 0
        while True:
            lines.begin_row()
            try:
                cells = next(parsed, None)
            except csv.Error:
                if lines.ran_out:
                    failure = failure or ParseError(f"a quote that opens at line {lines.number} is never closed")
                yield self._damaged()
                continue
            if cells is None:
                break
            if len(lines.taken) > 1 and self._are_rows(lines.taken):
                yield self._damaged()
            elif any(cells) and "".join(cells).strip():
                row = Row(lines.number, cells, "".join(lines.taken))
                if row.text[-1] not in "\r\n" and (len(cells) < narrowest or self._stops_short(cells, above, repeats)):
                    row.damage = "the file ends in the middle of it"
                    failure = ParseError(f"it is cut off at line {row.line}. If that row is whole, add a line break")
                elif len(cells) > last:
                    above, repeats = cells[last], repeats + 1 if cells[last] == above else 1
                else:
                    narrowest = min(narrowest, len(cells))
                yield row
        if failure:
            raise failure

    def _stops_short(self, cells: list[str], above: str, repeats: int) -> bool:
        """Whether a file seems to end inside its last column."""
        if len(cells) != self.width or self.lines.taken[-1].endswith('"'):
            return False
        cell, endings = cells[-1], VIDEO_ENDINGS | IMAGE_ENDINGS
        if self.fields[self.width - 1] in RESTRICTIONS:
            return repeats > 1 and cell != above and above.startswith(cell)
        if not cell or extension_of(cell) in endings or extension_of(above) not in endings:
            return False
        return above.startswith(WEB_SCHEMES) and above.startswith(cell.rpartition("/")[0] or cell)

    def _damaged(self) -> Row:
        """The row's first line, and those after it that can only be the rest of one of its cells."""
        lines, count = self.lines, 1
        lines.keep_only(1)
        for line in lines:
            if self._is_row(line):
                break
            if self.closes_cell(line):
                count = len(lines.taken)
                if line.count('"') % 2:
                    break
            elif self.opens_cell(line):
                break
        else:
            # A file that is cut off inside a cell ends in lines of text, and one typed by hand may end in short rows.
            count = count if any(map(self._has_url, lines.taken[1:])) else len(lines.taken)
        lines.keep_only(count)
        return Row(lines.number, [], "".join(lines.taken), _STRAY_QUOTE)

    def _are_rows(self, lines: list[str]) -> bool:
        """Whether a stray quote was closed by another, rows later, which makes valid CSV of several rows."""
        return lines[0].count(self.separator) >= self.width - 1 and all(
            self._is_row(line) and self._has_url(line) for line in lines if line.strip()
        )

    def _is_row(self, line: str) -> bool:
        if self._has_url(line) and not self.closes_cell(line):
            return True
        return self.width in (line.count(self.separator) + 1, len(self._cells(line)))

    def _has_url(self, line: str) -> bool:
        """In a column for one."""
        return any(
            index < len(cells) > 1 and re.fullmatch(r"https?://\S+", cells[index].strip(' "\r\n'))
            for cells in (line.split(self.separator), self._cells(line))
            for index in self.url_columns
        )

    def _cells(self, line: str) -> list[str]:
        return next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
