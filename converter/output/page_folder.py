"""Knows the files of a folder that vidcross wrote: one for each page, and their index."""

import os
import re
from pathlib import Path

from .staging import start_of

INDEX_NAME = "index.json"
OWN_NAME = r"[a-z0-9-]+-[0-9a-f]{12}\.(?:html|jsonld)"


def is_own_page_file(path: str) -> bool:
    """True if the file is named as one that vidcross wrote for a page, and lies beside an index."""
    folder, name = os.path.split(path)
    return bool(re.fullmatch(OWN_NAME, name)) and os.path.isfile(os.path.join(folder, INDEX_NAME))


def is_own_index(path: str) -> bool:
    """True if the file is the index that vidcross wrote for a folder of per-page files."""
    first_line = rb'\{\s*"https?://[^"]*": "[^"/]*\.(?:html|jsonld)"'
    return os.path.basename(path) == INDEX_NAME and bool(re.match(first_line, start_of(Path(path), 10_000)))


def indexed_files(index: Path) -> list[Path]:
    """Return the files that an earlier run listed in this index."""
    return [index.with_name(name) for name in sorted(indexed_names(index))]


def indexed_names(index: Path) -> set[str]:
    if not index.is_file():
        return set()
    is_own = re.compile(f': "({OWN_NAME})"')
    with index.open(encoding="utf-8", errors="replace") as lines:
        return {name for line in lines for name in is_own.findall(line)}
