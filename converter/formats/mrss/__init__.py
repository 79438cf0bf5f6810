"""Media RSS, in RSS 2.0, RSS 1.0 or Atom."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from ...model.video import Channel
from ..base import Batch, Origin, Reader, Stream
from ..detect import Head
from ..format import Format
from ..sinks import Sink
from ..writer import Writer
from ..xml.split import split

if TYPE_CHECKING:
    from ..rules import Rules

# The root element -> its records
_RECORDS = dict.fromkeys((b"rss", b"rdf", b"channel", b"item"), b"item") | {b"feed": b"entry", b"entry": b"entry"}


class Feed(Format):
    name = table_name = "mrss"
    endings = (".rss", ".mrss")

    def detect(self, head: Head) -> bool:
        return head.root_name in _RECORDS

    def split(self, stream: Stream, origin: Origin) -> Iterator[Batch]:
        return split(stream, origin, _RECORDS)

    @cached_property
    def reader(self) -> Reader:
        from .reader import FeedReader

        return FeedReader(self.reading_table, _RECORDS)

    @cached_property
    def rules(self) -> "Rules":
        from .rules import FeedRules

        return FeedRules(self.writer())

    def scope_of_ids(self, channel: Channel | None) -> str | None:
        return f"{channel.link} {channel.title}" if channel else None

    def writer_class(self) -> type[Writer]:
        from .writer import FeedWriter

        return FeedWriter

    def sink(self, in_folder: bool) -> type[Sink]:
        from .sink import FeedSink

        return FeedSink
