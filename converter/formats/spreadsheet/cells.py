"""Keeps a cell text, so that no spreadsheet runs it as a formula."""

import re

# Without it, Excel reads UTF-8 as the Windows code page.
BOM = "\ufeff"
is_formula = re.compile(r"['\s]*[=+\-@\uff1d\uff0b\uff0d\uff20]").match


def safe_cell(text: str) -> str:
    """Quoted where any separator needs it, and never a formula: an apostrophe, which is read off again, marks text."""
    if not text[:1].isalnum() and is_formula(text):
        text = "'" + text
    if '"' in text:
        return '"' + text.replace('"', '""') + '"'
    return f'"{text}"' if "," in text or "\n" in text or ";" in text or "\t" in text or "\r" in text else text
