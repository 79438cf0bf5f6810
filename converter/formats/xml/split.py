"""Splits an XML byte stream into batches of whole records.

That keeps memory flat, lets workers share one file, and confines damage to the record it is in.
"""

from collections.abc import Iterator, Mapping

from ... import limits
from ...errors import InputError
from ...findings.codes import Code
from ...findings.notes import Note
from ..base import Batch, Origin, Stream
from .scan import Root, closing_tags, count_lines, find_root, record_tags


def split(stream: Stream, origin: Origin, records: Mapping[bytes, bytes]) -> Iterator[Batch]:
    data = stream.read(limits.BATCH_BYTES)
    root = find_root(data, records)
    head = foot = ending = b""
    if root and root.local_name in (b"item", b"entry"):
        data, ending = _with_feed_around(data, root)
        root = find_root(data, records)
        yield Batch(origin, last=False, problem=Note(Code.SYNTAX_REPAIRED, None, "the items had no feed around them"))
    line, first = 1, True
    while not stream.at_end:
        overfull = len(data) > limits.RECORD_BYTES
        root = root or find_root(data, records)
        if root and not head and (start := _first_record(data, root, overfull)):
            head, data = data[:start], data[start:]
            foot = closing_tags(head, root)
            line += count_lines(head)
        if root and head and (end := _end_of_last_record(data, root, overfull)):
            yield Batch(origin, data[:end], line, head, foot, first, last=False)
            line += count_lines(data, 0, end)
            data, first = data[end:], False
        elif overfull:
            raise InputError(f"at line {line}, {limits.RECORD_TOO_LARGE}")
        # Every batch is parsed with the head, so a long head gets long batches; a long record doubles them.
        wanted = max(limits.BATCH_BYTES, len(data), 4 * len(head))
        data += stream.read(max(1, min(wanted, limits.RECORD_BYTES + 1 - len(data))))
    if stream.error and root and (end := _end_of_last_record(data, root, complete=False)):
        # The stream's error says why the rest is missing, which is of more use than where.
        yield Batch(origin, data[:end], line, head, foot or closing_tags(data[:end], root), first, last=False)
    elif not stream.error:
        yield Batch(origin, data + ending, line, head, foot, first)


def _with_feed_around(data: bytes, root: Root) -> tuple[bytes, bytes]:
    opening, ending = (
        (b"<rss><channel>", b"</channel></rss>") if root.local_name == b"item" else (b"<feed>", b"</feed>")
    )
    return data[: root.start] + opening + data[root.start :], ending


def _first_record(data: bytes, root: Root, complete: bool) -> int:
    starts = (start for start, _, change in record_tags(data, root, complete) if start > root.start and change >= 0)
    return next(starts, 0)


def _end_of_last_record(data: bytes, root: Root, complete: bool) -> int:
    depth = outermost = any_depth = 0
    for _, end, change in record_tags(data, root, complete):
        depth = max(0, depth + change)
        if change <= 0:
            any_depth = end
            if not depth:
                outermost = end
    # A record may hold an element of the same name. If it seems to go on holding them, it was never closed.
    return outermost or (any_depth if len(data) > 4 * limits.BATCH_BYTES else 0)
