"""Reads and writes Media RSS. It is read in RSS 2.0, RSS 1.0 or Atom."""

from collections.abc import Iterator

from ...model.video import Channel
from ..base import Batch, Origin, Reader, Stream
from ..detect import Head
from ..format import Format, Input, Output
from ..xml.split import split

# The root element -> its records
_RECORDS = dict.fromkeys((b"rss", b"rdf", b"channel", b"item"), b"item") | {b"feed": b"entry", b"entry": b"entry"}


def _is_feed(format: Format, head: Head) -> bool:
    return head.root_name in _RECORDS


def _split(format: Format, stream: Stream, origin: Origin) -> Iterator[Batch]:
    return split(stream, origin, _RECORDS)


def _reader(format: Format) -> Reader:
    from .reader import FeedReader

    return FeedReader(format.reading_table, _RECORDS)


def _scope_of_ids(format: Format, channel: Channel | None) -> str | None:
    return f"{channel.link} {channel.title}" if channel else None


FEED = Format(
    name="mrss",
    table_name="mrss",
    endings=(".rss", ".mrss"),
    input=Input(_is_feed, _split, _reader, "mrss.rules:FeedRules", scope_of_ids=_scope_of_ids),
    output=Output("mrss.writer:FeedWriter", "mrss.sink:FeedSink"),
)
