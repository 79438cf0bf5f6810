"""Finds the header row, its separator, and the field of each column."""

import csv
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ...tables.rows import Table

# The column that --rejects adds for the editor, and that is ignored when the file comes back.
REASON = "reason"
SEPARATORS = ",;\t|"
TITLE_ROWS = 20


class Header(NamedTuple):
    separator: str
    # The field of each column, or None.
    fields: list[str | None]
    labels: list[str]
    lines: int


@lru_cache(maxsize=256)
def key_of(label: str) -> str:
    return re.sub(r"[\W_]+", "", label).lower()


def columns_of(table: Table) -> dict[str, str]:
    return {key_of(row.path): row.field for row in table.rows["column"]}


def find_header(lines: Sequence[str], columns: dict[str, str]) -> Header | None:
    """The first row that names several fields. Any rows above it are a title."""
    single = None
    for number, line in enumerate(lines[:TITLE_ROWS], 1):
        candidates = []
        for separator in SEPARATORS:
            labels = next(
                csv.reader([re.sub(r"[\r\n\0]", "", line)[:100_000]], delimiter=separator, skipinitialspace=True), []
            )
            candidates.append(Header(separator, [columns.get(key_of(label)) for label in labels], labels, number))
        best = max(candidates, key=lambda header: sum(map(bool, header.fields)))
        if sum(map(bool, best.fields)) > 1:
            return best
        single = single or (best if any(best.fields) else None)
    return single
