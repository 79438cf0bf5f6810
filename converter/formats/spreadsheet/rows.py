"""The batches of a spreadsheet hold rows of cells, so that where a batch ends cannot change how a row is read."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from ... import limits
from ...errors import InputError
from ..base import Batch, Origin


class Row(Struct, array_like=True, gc=False):
    line: int
    cells: list[str]
    # As it stands in a CSV file.
    text: str = ""
    # Why it cannot be read at all.
    damage: str = ""
    # column -> why a workbook's cell has no usable value
    faults: dict[int, str] | None = None


class Heading(Struct, array_like=True):
    labels: list[str]
    # The rows above the header, in the first batch only.
    titles: list[Row] = []


_encode = msgspec.msgpack.Encoder().encode
_decode_rows = msgspec.msgpack.Decoder(list[Row]).decode


def batches_of(heading: Heading, rows: Iterable[Row], origin: Origin, first: bool = True) -> Iterator[Batch]:
    """An error in `rows` is raised after the rows before it have been handed over."""
    held: list[Row] = []
    size, failure = 0, None
    try:
        for row in rows:
            if size >= limits.BATCH_BYTES:
                yield Batch(origin, _encode(held), held[0].line, _encode(heading), first=first, last=False)
                held, size, first, heading = [], 0, False, Heading(heading.labels)
            held.append(row)
            size += len(row.text) or sum(map(len, row.cells)) + len(row.cells)
    except InputError as error:
        failure = error
    if held or not failure:
        yield Batch(origin, _encode(held), held[0].line if held else 1, _encode(heading), first=first)
    if failure:
        raise failure


def rows_in(batch: Batch) -> tuple[Heading, list[Row]]:
    return msgspec.msgpack.decode(batch.head, type=Heading), _decode_rows(batch.data)
