"""Splits CSV into batches of whole rows."""

import re
from collections.abc import Iterator

from ... import limits
from ...errors import InputError
from ..base import Batch, Origin, Stream
from .header import TITLE_ROWS


def split(stream: Stream, origin: Origin) -> Iterator[Batch]:
    """A batch ends at a line end outside quotes. All but the first are sent with the input's opening rows."""
    data, head, line = stream.read(limits.BATCH_BYTES), b"", 1
    while not stream.at_end:
        if end := _end_of_rows(data):
            yield Batch(origin, data[:end], line, head, first=not head, last=False)
            head = head or b"".join(data[:end].splitlines(keepends=True)[:TITLE_ROWS])
            line += data.count(b"\n", 0, end) or data.count(b"\r", 0, end)
            data = data[end:]
        elif len(data) > limits.RECORD_BYTES:
            raise InputError(f"at line {line}, {limits.RECORD_TOO_LARGE}")
        data += stream.read(max(limits.BATCH_BYTES, min(len(data), limits.RECORD_BYTES + 1 - len(data))))
    # A row that the stream's error cut short could pass for a whole one.
    if data := data[: _end_of_rows(data)] if stream.error else data:
        yield Batch(origin, data, line, head, first=not head)


def _end_of_rows(data: bytes) -> int:
    # A quote opens a cell only at the cell's start, so the inch mark in 5" does not.
    rows = re.match(
        rb'(?:(?:[^"\r\n]++|(?<![^,;\t|\r\n \xbf])"(?:[^"]++|"")*+"|(?<=[^,;\t|\r\n \xbf])")*+(?:\r?\n|\r(?=[^\n])))*+',
        data,
    )
    return rows.end() if rows else 0
