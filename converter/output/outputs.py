"""The kinds of output. Each takes entries in input order, and stages its files when it is finished."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

import msgspec

from ..findings.notes import Notes
from ..formats.base import Writer
from ..model import Channel, Video
from ..registry import FORMATS
from .staging import Destination, Staged, Staging

INDEX_NAME = "index.json"


class Output(Protocol):
    def add(self, entries: list[Any], first: Video | None) -> None:
        """`first` is the first video among the entries."""

    def finish(self) -> None: ...


class PlainOutput:
    """One file, of any size. An entry is a rendered video."""

    def __init__(self, destination: Destination, writer: Writer, staging: Staging, notes: Notes) -> None:
        self.writer = writer
        self.file = staging.begin(destination)
        head, self.foot = writer.envelope(Video(), notes)
        self.file.write(head)
        self.separator = b""

    def add(self, entries: list[bytes], first: Video | None) -> None:
        self.file.write(self.separator + self.writer.separator.join(entries))
        self.separator = self.writer.separator

    def finish(self) -> None:
        self.file.write(self.foot)
        self.file.close()


class FeedOutput:
    """An entry is a rendered item and its channel. The first video's channel is the feed's."""

    def __init__(self, destination: Destination, writer: Writer, staging: Staging, notes: Notes) -> None:
        self.destination, self.writer, self.staging, self.notes = destination, writer, staging, notes
        self.first: Video | None = None

    def _begin(self, first: Video) -> None:
        from .parts import Parts

        self.first = first
        self.parts = Parts(self.destination, self.staging, self.writer.envelope(first, self.notes))
        self.notes.flush()

    def add(self, entries: list[tuple[bytes, Channel | None]], first: Video | None) -> None:
        if self.first is None:
            self._begin(first or Video())
        assert self.first
        for body, channel in entries:
            self.parts.add(body)
            if channel and channel != self.first.channel:
                self.notes.add("field-dropped", "channel", "a feed has one channel, that of its first video", channel)
        self.notes.flush()

    def finish(self) -> None:
        if self.first is None:
            self._begin(Video())
        assert self.first
        url = self.first.page_url or (self.first.channel and self.first.channel.link) or self.first.content_url
        self.parts.finish(url, self.notes.options.sitemap_url, self.notes)


class PageFiles:
    """A file for each page, and an index from URL to file. An entry is a spool's."""

    def __init__(self, folder: Path, writer: Writer, staging: Staging, notes: Notes) -> None:
        from .spool import Spool

        self.folder, self.writer, self.staging, self.notes = folder, writer, staging, notes
        self.ending = FORMATS[notes.options.to or "html"].endings[0]
        self.spool = Spool()

    def add(self, entries: list[Any], first: Video | None) -> None:
        self.spool.add(entries)

    def finish(self) -> None:
        self.spool.find_shared_pages()
        self.staging.make_folder(self.folder)
        index = self.folder / INDEX_NAME
        names = {page: self._write(page, body, is_shared) for page, _, body, is_shared in self.spool.pages()}
        self.spool.close()
        self.staging.outdated += _indexed_files(index)
        self.staging.begin(index).write(msgspec.json.format(msgspec.json.encode(names)) + b"\n")

    def _write(self, page: str, body: bytes | None, is_shared: bool) -> str:
        # Only letters and digits of the URL reach the name, so no URL can lead out of the folder.
        stem = re.sub(r"[^a-z0-9]+", "-", page.partition("//")[2].rpartition("@")[2].lower())[:100].strip("-")
        head, foot = self.writer.envelope(Video(), self.notes)
        bodies = self.spool.column_of(page, "body") if is_shared else [body or b""]
        file: Staged = self.staging.begin(self.folder / INDEX_NAME)
        file.write(head + self.writer.separator.join(bodies) + foot)
        return file.name_by_content(self.folder / INDEX_NAME, stem or "page", self.ending).name


def _indexed_files(index: Path) -> Iterator[Path]:
    """The files that an earlier run listed and named."""
    if index.is_file():
        for name in re.findall(rb': "([a-z0-9-]+-[0-9a-f]{12}\.(?:html|jsonld))"', index.read_bytes()):
            yield index.with_name(name.decode())
