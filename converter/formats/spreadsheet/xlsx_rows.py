"""Spells a row of a sheet, every cell as text. XlsxWriter is ten times as slow at it, and workers cannot share it."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import compress

from ...errors import OutputError
from ..xml.syntax import escape

# Excel's limit. It counts characters in UTF-16.
CELL_CHARACTERS = 32_767
# A row's number is known only once the rows are merged and sorted. No XML has this character.
_NUMBER = "\0"
# A workbook spells these as _xHHHH_, and so too an underscore that would be taken for the start of that.
_CONTROLS = r"\x00-\x08\x0b-\x1f\ufffe\uffff"
_SPELLED_IN_HEX = re.compile(rf"[{_CONTROLS}]|_(?=x[0-9a-fA-F]{{4}}[_{_CONTROLS}])")


def spell_row(cells: Sequence[str]) -> bytes:
    """For `numbered` to finish. If a cell is too long, its index comes first: the row may yet be left out."""
    parts, too_long = [f'<row r="{_NUMBER}">'], ""
    for index in compress(range(len(cells)), cells):
        cell = cells[index]
        if 2 * len(cell) > CELL_CHARACTERS and len(cell.encode("utf-16-le")) > 2 * CELL_CHARACTERS:
            too_long = too_long or str(index)
        if "_x" in cell or not cell.isprintable():
            cell = _SPELLED_IN_HEX.sub(lambda found: f"_x{ord(found[0]):04X}_", cell)
        space = "" if cell == cell.strip() else ' xml:space="preserve"'
        parts.append(f"{_cell_start(index)}<is><t{space}>{escape(cell)}</t></is></c>")
    return f"{too_long}{''.join(parts)}</row>".encode()


@cache
def _cell_start(index: int) -> str:
    # Style 1 is the only one that the workbook adds, that of text.
    return f'<c r="{_column_name(index)}{_NUMBER}" s="1" t="inlineStr">'


def _column_name(index: int) -> str:
    before, last = divmod(index, 26)
    return (_column_name(before - 1) if before else "") + chr(ord("A") + last)


def numbered(row: bytes, number: int, header: Sequence[str]) -> bytes:
    """Raises OutputError if a cell is too long."""
    if too_long := row[: row.index(b"<")]:
        raise OutputError(
            f"{header[int(too_long)]} in row {number} is longer than the {CELL_CHARACTERS:,} characters that a "
            "cell of a workbook holds; write to a .csv file instead"
        )
    return row.replace(_NUMBER.encode(), b"%d" % number)
