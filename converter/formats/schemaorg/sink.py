"""A file for each page, and an index from URL to file."""

import os
import re
from pathlib import Path

import msgspec

from ...findings.notes import Notes
from ...model import Video
from ...output.spool import Packed, Spool
from ...output.staging import Staging
from ...registry import FORMATS
from ..base import Writer

INDEX_NAME = "index.json"


class PageFiles:
    def __init__(self, folder: Path, writer: Writer, staging: Staging, notes: Notes, spool: Spool) -> None:
        self.folder, self.writer, self.staging, self.spool = folder, writer, staging, spool
        self.ending = FORMATS[notes.options.to or "html"].endings[0]
        self.head, self.foot = writer.envelope(Video(), notes)

    def add(self, entries: list[Packed], first: Video | None) -> None:
        for batch in entries:
            self.spool.add(batch)

    def finish(self) -> None:
        self.spool.find_shared_pages()
        self.staging.make_folder(self.folder)
        outdated = _indexed_names(self.folder / INDEX_NAME)
        index = self.staging.begin(self.folder / INDEX_NAME)
        separator = b"{"
        for page, _, body, is_shared in self.spool.pages():
            name = self._write(page, body, is_shared)
            outdated.discard(name)
            index.write(b'%b\n  %b: "%b"' % (separator, msgspec.json.encode(page), name.encode()))
            separator = b","
        index.write(b"\n}\n")
        self.staging.outdated += (self.folder / name for name in outdated)

    def _write(self, page: str, body: bytes | None, is_shared: bool) -> str:
        # Only letters and digits of the URL reach the name, so no URL can lead out of the folder.
        stem = re.sub(r"[^a-z0-9]+", "-", page.partition("//")[2].rpartition("@")[2].lower())[:100].strip("-")
        bodies = self.spool.column_of(page, "body") if is_shared else [body or b""]
        data = self.head + self.writer.separator.join(bodies) + self.foot
        return self.staging.add_by_content(os.fspath(self.folder), stem or "page", self.ending, data)


def _indexed_names(index: Path) -> set[str]:
    """The files that an earlier run listed and named."""
    if not index.is_file():
        return set()
    is_own = re.compile(r': "([a-z0-9-]+-[0-9a-f]{12}\.(?:html|jsonld))"')
    with index.open(encoding="utf-8", errors="replace") as lines:
        return {name for line in lines for name in is_own.findall(line)}
