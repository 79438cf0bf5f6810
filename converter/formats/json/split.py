"""Splits JSON, JSON Lines and pages into batches."""

from collections.abc import Collection, Iterator

from ... import limits
from ...errors import InputError
from ..base import Batch, Origin, Stream


def split_page(stream: Stream, origin: Origin) -> Iterator[Batch]:
    data = stream.read(limits.RECORD_BYTES)
    if not stream.at_end:
        raise InputError(f"the page is larger than the limit of {limits.RECORD_BYTES // limits.MIB} MiB")
    if not stream.error:
        yield Batch(origin, data)


def split_lines(stream: Stream, origin: Origin) -> Iterator[Batch]:
    data, line = b"", 1
    while not stream.at_end:
        if len(data) > limits.RECORD_BYTES:
            raise InputError(f"at line {line}, {limits.RECORD_TOO_LARGE}")
        data += stream.read(max(limits.BATCH_BYTES, min(len(data), limits.RECORD_BYTES + 1 - len(data))))
        if end := len(data) if stream.at_end and not stream.error else data.rfind(b"\n") + 1:
            yield Batch(origin, data[:end], line, first=line == 1, last=stream.at_end)
            line += data.count(b"\n", 0, end)
            data = data[end:]


def split_document(stream: Stream, origin: Origin, keys: Collection[str] | None = None) -> Iterator[Batch]:
    """Streams the list that a document is, or that it has under the first of `keys` to hold one.

    Each batch is a document with all the members around the list: see `text_of`. Without `keys` it is JSON-LD, whose
    list is its @graph and whose nodes may refer to one another.
    """
    from .lists import ListSplitter

    return ListSplitter(stream, origin, keys).batches()


def text_of(batch: Batch) -> tuple[str, int]:
    """A batch of `split_document` as a document, and the line that this would begin on."""
    text = batch.head + batch.data + (b"" if batch.last else batch.foot)
    return text.decode(), batch.line - batch.head.count(b"\n")
