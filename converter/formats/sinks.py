"""What an output is, and those that are written as their entries come."""

from typing import Any, Protocol

from ..findings.notes import Notes
from ..model import Channel, Video
from ..output.staging import Destination, Staging
from .base import Writer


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
        from ..output.parts import Parts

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
