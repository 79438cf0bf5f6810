"""Finds the header row, its separator, and the field of each column."""

import csv
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ...tables.rows import Table
from ..base import OLD_PAGE

SEPARATORS = ",;\t|"
TITLE_ROWS = 20
NO_HEADER = "it has no header row that names fields such as page_url and title"


class Header(NamedTuple):
    """A header is a row that may name the columns."""

    # The field of each column, or None.
    fields: list[str | None]
    labels: list[str]
    # Its rows, or lines, are start to end, counted from 0. Any above it are a title.
    start: int = 0
    end: int = 1
    separator: str = ","

    @property
    def width(self) -> int:
        """Return the number of its columns, up to the last that has a label."""
        return max(index for index, label in enumerate(self.labels, 1) if label.strip())

    @property
    def known(self) -> int:
        """Return how many of its columns mean something, or 0 if none is a field."""
        if not any(self.fields):
            return 0
        return sum(map(bool, self.fields)) + list(map(key_of, self.labels)).count(key_of(OLD_PAGE))


@lru_cache(maxsize=256)
def key_of(label: str) -> str:
    """Return a label without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", label).lower()


def columns_of(table: Table) -> dict[str, str]:
    """Return the field for the key of each label that the table knows."""
    return {key_of(row.path): row.field for row in table.rows["column"]}


def header_of(labels: list[str], columns: dict[str, str], start: int) -> Header:
    return Header([columns.get(key_of(label)) for label in labels], labels, start, start + 1)


def choose_header(candidates: Sequence[Header]) -> Header | None:
    """Return the first that names several fields, or else the first that names one."""
    return next((each for least in (2, 1) for each in candidates if each.known >= least), None)


def find_header(lines: Sequence[str], columns: dict[str, str]) -> Header | None:
    """Find the header in lines of CSV, which have their line ends."""
    candidates = []
    for start in range(min(len(lines), TITLE_ROWS)):
        readings = (_header_at(lines, start, separator, columns) for separator in SEPARATORS)
        candidates.append(max(readings, key=lambda header: header.known))
        if candidates[-1].known > 1:
            break
    return choose_header(candidates)


def _header_at(lines: Sequence[str], start: int, separator: str, columns: dict[str, str]) -> Header:
    # A label may hold line breaks, but a stray quote in a title must not swallow the header.
    for count, strict in ((TITLE_ROWS, True), (1, False)):
        rows = csv.reader(lines[start : start + count], delimiter=separator, skipinitialspace=True, strict=strict)
        try:
            return header_of(next(rows), columns, start)._replace(end=start + rows.line_num, separator=separator)
        except csv.Error:
            continue
    return header_of([], columns, start)
