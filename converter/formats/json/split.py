"""Splits JSON, JSON Lines and pages into batches."""

import re
from collections.abc import Collection, Iterator

from ... import limits
from ...errors import InputError, ParseError
from ..base import Batch, Origin, Stream
from ..window import Window

# A line that opens a comment and does not close it, before or after its object.
_OPENS_COMMENT = re.compile(rb'(?m)^(?:[ \t]*+/\*(?!.*\*/)|(?>.*\})[ \t,]*+/\*(?!.*\*/)[^"\n]*+$)')


def split_page(stream: Stream, origin: Origin) -> Iterator[Batch]:
    data = stream.read(limits.RECORD_BYTES)
    if not stream.at_end:
        raise InputError(f"the page is larger than the limit of {limits.RECORD_BYTES // limits.MIB} MiB")
    if len(data) > limits.PAGE_TAGS and data.count(b"<") > limits.PAGE_TAGS:
        raise InputError(f"the page has more than the limit of {limits.PAGE_TAGS:,} tags")
    if not stream.error:
        yield Batch(origin, data)


def split_lines(stream: Stream, origin: Origin) -> Iterator[Batch]:
    window = Window(b"", stream)
    while end := window.end_of_lines(b"\n"):
        line = window.line
        data = window.take(end)
        if b"/*" in data and (comment := _OPENS_COMMENT.search(data)):
            # The lines within it would pass for records.
            before = data[: comment.start()]
            if before:
                yield Batch(origin, before, line, first=line == 1, last=False)
            line += before.count(b"\n")
            raise ParseError(f"at line {line}, a comment goes on past its line; delete it, or begin each line with //")
        yield Batch(origin, data, line, first=line == 1, last=stream.at_end and end == len(window.data))


def split_document(stream: Stream, origin: Origin, keys: Collection[str] | None = None) -> Iterator[Batch]:
    """Split the list that a document is, or that it has under the first of `keys` to hold one.

    Each batch is a document with all the members around the list: see `text_of`. Without `keys` it is JSON-LD, whose
    list is its @graph and whose nodes may refer to one another.
    """
    # Most runs read no JSON document, and start sooner without it.
    from .lists import ListSplitter

    return ListSplitter(stream, origin, keys).batches()


def text_of(batch: Batch) -> tuple[str, int]:
    """Return a batch of `split_document` as a document, and the line that this would begin on."""
    return (batch.head + batch.data + batch.foot).decode(), batch.line - batch.head.count(b"\n")
