"""Marks a cell as text, so that no spreadsheet runs it as a formula."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

import csv
import re

from .. import limits

# Without it, Excel reads UTF-8 as the Windows code page.
BOM = "\ufeff"
is_formula = re.compile(r"['\s]*[=+\-@\uff1d\uff0b\uff0d\uff20]").match


def safe_cell(text: str) -> str:
    """Quote a cell where any separator needs it, and put an apostrophe before what would be a formula."""
    if not text[:1].isalnum() and is_formula(text):
        text = "'" + text
    if '"' in text:
        return '"' + text.replace('"', '""') + '"'
    return f'"{text}"' if "," in text or "\n" in text or ";" in text or "\t" in text or "\r" in text else text


def unmarked(cell: str) -> str:
    """Return a cell without the apostrophe that `safe_cell` adds."""
    return cell[1:] if cell[:1] == "'" and is_formula(cell) else cell


def allow_long_cells() -> None:
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))
