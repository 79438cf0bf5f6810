"""Looks through a workbook's parts before calamine loads them, since it holds a whole sheet in memory."""

import re
import zipfile
from collections.abc import Iterator
from typing import IO

from msgspec import Struct

from ... import limits
from ...errors import ForeignFormatError, InputError

# calamine takes 32 bytes for each cell of a sheet's rectangle, filled or not.
_FREE_CELLS = 8_000_000
_UNPACKED_BYTES = 2048 * limits.MIB

_PLACE = rb"""\sr=["']([A-Za-z]{1,9})(\d{1,19})["'][^>]*+(?<!/)>"""
_SHARED_TEXT = rb"""t=["']s["'][^>]*+>\s*+<(?:\w+:)?v>(\d{1,10})<"""
_LONG_NUMBER = rb"""\sr=["']([A-Z]{1,3})(\d{1,7})["'][^>]*+><(?:\w+:)?v>(\d{16,400})<"""
_NOT_CALCULATED = rb"""<c r="(\w+)"(?: s="\d+")?(?: t="n")?><f[^>]*+(?:(?<!/)>[^<]*+</f)?>(?:<v ?/>|<v></v>)?</c>"""
_HOURS_AND_MINUTES = rb'(?i)<xf [^>]*numFmtId="20"|formatCode="\[?hh?\]?:mm(?:;@)?"'


class Survey(Struct):
    """What calamine does not tell."""

    # (row and column from 0, the value as a float) -> the digits that the file has, or "" if two sheets disagree
    long_numbers: dict[tuple[int, int, float], str] = {}
    # Whether any cell is shown as h:mm, which is what Excel makes of a typed 3:25.
    hides_seconds: bool = False


def survey(file: IO[bytes], size: int) -> Survey:
    """Raises InputError for a workbook past the limits, and whatever zipfile raises for a damaged one."""
    limit = min(max(limits.GZIP_FREE_BYTES, limits.GZIP_RATIO * size), _UNPACKED_BYTES)
    too_large = InputError(
        f"it unpacks past the limit of {limits.GZIP_RATIO} times its size or {_UNPACKED_BYTES // limits.MIB} MiB; "
        "save it as CSV if it is genuine"
    )
    found = Survey()
    with zipfile.ZipFile(file) as archive:
        parts = archive.infolist()
        if not any(part.filename.lower().endswith("workbook.xml") for part in parts):
            raise ForeignFormatError("it is a zip file, but no .xlsx workbook; save it as one, or unpack it")
        if sum(part.file_size for part in parts) > limit:
            raise too_large
        lengths = [
            len(text)
            for part in parts
            if part.filename.lower().endswith("sharedstrings.xml")
            for piece in _pieces(archive, part, b"si")
            for text in re.split(rb"</(?:\w+:)?si>|<(?:\w+:)?si ?/>", piece)[:-1]
        ]
        # zipfile reads no more than a part's stated size, and its checksum fails if there was more.
        for part in parts:
            if _survey_part(archive, part, lengths, found) > limit:
                raise too_large
    return found


def _survey_part(archive: zipfile.ZipFile, part: zipfile.ZipInfo, lengths: list[int], found: Survey) -> int:
    """Returns the size of its shared texts, each of which is copied into every cell that uses it."""
    width = height = copied = 0
    for piece in _pieces(archive, part, b"row"):
        if places := re.findall(_PLACE, piece):
            columns, rows = map(set, zip(*places, strict=True))
            width = max(width, *map(_column_number, columns))
            height = max(height, *map(int, rows))
        else:
            # A cell need not state its place.
            width = max(width, *(row.count(b"<c") for row in piece.split(b"row>")))
            height = max([height + piece.count(b"row>"), *map(int, re.findall(rb'row r="(\d{1,19})"', piece))])
        copied += sum(lengths[index] for index in map(int, re.findall(_SHARED_TEXT, piece)) if index < len(lengths))
        for column, row, digits in re.findall(_LONG_NUMBER, piece) if re.search(rb"v>\d{16}", piece) else ():
            key = (int(row) - 1, _column_number(column) - 1, float(digits))
            if found.long_numbers.setdefault(key, digits.decode()) != digits.decode():
                found.long_numbers[key] = ""
        if b"<f" in piece and (formula := re.search(_NOT_CALCULATED, piece)):
            raise InputError(
                f"the formula in cell {formula[1].decode()} has no saved result; open and save it in a spreadsheet"
            )
        if part.filename.endswith("styles.xml") and re.search(_HOURS_AND_MINUTES, piece):
            found.hides_seconds = True
    if width * height > max(_FREE_CELLS, part.file_size):
        raise InputError(
            f"a sheet spans {height:,} rows and {width:,} columns that are mostly empty, which is past the limit of "
            f"{_FREE_CELLS:,} cells; delete the stray cells"
        )
    return copied


def _pieces(archive: zipfile.ZipFile, part: zipfile.ZipInfo, element: bytes) -> Iterator[bytes]:
    """The part's bytes, cut only after an end of that element."""
    data = b""
    with archive.open(part) as opened:
        while chunk := opened.read(limits.MIB):
            data += chunk
            end = max(data.rfind(start + element + b">") for start in (b"/", b":"))
            if end >= 0:
                yield data[: end + len(element) + 2]
                data = data[end + len(element) + 2 :]
            elif len(data) > limits.RECORD_BYTES:
                if re.search(rb"<(?:\w+:)?%s[\s>]" % element, data):
                    raise InputError(limits.RECORD_TOO_LARGE)
                data = data[-100:]
    yield data


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters.upper())))
