"""Splits JSON, JSON Lines and pages into batches."""

import re
from collections.abc import Iterator

import msgspec

from ... import limits
from ...errors import InputError
from ..base import Batch, Origin, Stream

# Everything up to the list of nodes, where that is the document or its @graph.
_LIST_START = (
    rb'(?:\xef\xbb\xbf)?\s*(?:\{\s*(?:"@context"\s*:\s*(?:"[^"]*"|\{[^{}]*\}|\[[^\[\]]*\])\s*,\s*)?"@graph"\s*:\s*)?\['
)
_TRIES = 200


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


def split_document(stream: Stream, origin: Origin) -> Iterator[Batch]:
    """A document is read whole if it fits and its nodes may refer to one another. Otherwise its list streams."""
    data = stream.read(limits.RECORD_BYTES)
    start = re.match(_LIST_START, data)
    if stream.at_end and not stream.error and (not start or len(data) <= limits.BATCH_BYTES or b'"@id"' in data):
        yield Batch(origin, data)
        return
    position, line, first = start.end() if start else 0, 1, True
    head = data[:position]
    foot = b"]}" if b"{" in head else b"]"
    line += head.count(b"\n")
    size = limits.BATCH_BYTES
    while start and size <= limits.RECORD_BYTES:
        if len(data) - position <= size and not stream.at_end:
            data, position = data[position:] + stream.read(4 * size), 0
        if len(data) - position <= size:
            break
        if end := _end_of_nodes(data, position, position + size):
            yield Batch(origin, data[position:end], line, head, foot, first, last=False)
            line += data.count(b"\n", position, end)
            position, first, size = end + 1, False, limits.BATCH_BYTES
        else:
            size *= 2
    if not stream.at_end:
        raise InputError(
            f"from line {line}, it is neither a list of nodes nor within the limit of "
            f"{limits.RECORD_BYTES // limits.MIB} MiB; write one VideoObject a line (JSON Lines)"
        )
    if not stream.error:
        yield Batch(origin, data[position:], line, head, foot, first)


def _end_of_nodes(data: bytes, start: int, end: int) -> int:
    """The last comma before `end` that parts two nodes of the list: what precedes it is valid JSON."""
    depth = None
    for _ in range(_TRIES):
        comma = data.rfind(b"},", start, end) + 1
        if not comma:
            return 0
        # Counting braces is misled only by those in strings, and spares most of the attempts to decode.
        depth = _depth(data, start, comma) if depth is None else depth - _depth(data, comma, end + 1)
        end = comma - 1
        if depth <= 0 or _ >= _TRIES // 2:
            try:
                msgspec.json.decode(b"[" + data[start:comma] + b"]", type=msgspec.Raw)
                return comma
            except (ValueError, RecursionError):
                pass
    return 0


def _depth(data: bytes, start: int, end: int) -> int:
    return data.count(b"{", start, end) - data.count(b"}", start, end)
