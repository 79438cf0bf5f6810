"""Holds the rows of a catalog in a temporary file, in batches that workers have packed.

A batch has several columns, and each can be read without the others. A column is a table of where each row starts and
ends, and then the rows as one MessagePack list. A row that changes is written at the end of the file.
"""

import os
from array import array
from bisect import bisect
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from tempfile import SpooledTemporaryFile
from typing import Generic, NamedTuple, TypeVar

import msgspec

from .. import limits

T = TypeVar("T")
_PLACE_BYTES = 16
_encode = msgspec.msgpack.Encoder().encode
_split = msgspec.msgpack.Decoder(list[msgspec.Raw]).decode


class Packed(NamedTuple):
    """A batch that the main process can store without looking at its rows."""

    length: int
    columns: list[bytes]


def pack(columns: Sequence[Sequence[object]]) -> Packed:
    packed = []
    for rows in columns:
        data = _encode(rows)
        sizes = list(map(len, _split(data)))
        # The rows of a list follow its header, with nothing between them.
        bounds = array("q", accumulate(sizes, initial=_PLACE_BYTES * len(rows) + len(data) - sum(sizes)))
        places = array("q", bytes(_PLACE_BYTES * len(rows)))
        places[0::2], places[1::2] = bounds[:-1], bounds[1:]
        packed.append(places.tobytes() + data)
    return Packed(len(columns[0]), packed)


class Store:
    """Rows are numbered from 0 as they come, and so are batches."""

    def __init__(self, width: int) -> None:
        """`width` is the number of columns."""
        self._width = width
        self._file = SpooledTemporaryFile(limits.BACKLOG_BYTES)  # noqa: SIM115
        # The number of each batch's first row, and then the number of all rows.
        self._firsts = array("q", [0])
        # For each batch, where each column starts, and where the last ends.
        self._starts = array("q")
        self._changed: set[int] = set()

    def __len__(self) -> int:
        return self._firsts[-1]

    @property
    def batches(self) -> range:
        return range(len(self._firsts) - 1)

    def add(self, batch: Packed) -> int:
        """Returns the number of the batch."""
        start = self._append(b"".join(batch.columns))
        self._starts.extend(accumulate(map(len, batch.columns), initial=start))
        self._firsts.append(len(self) + batch.length)
        return self.batches[-1]

    def numbers_in(self, batch: int) -> range:
        return range(self._firsts[batch], self._firsts[batch + 1])

    def read_column(self, column: int, batch: int) -> bytes:
        """The rows of a batch as one list."""
        numbers, slot = self.numbers_in(batch), batch * (self._width + 1) + column
        start, end = self._starts[slot : slot + 2]
        if slot not in self._changed:
            return self._read(start + _PLACE_BYTES * len(numbers), end)
        data = self._read(start, end)
        places = array("q", data[: _PLACE_BYTES * len(numbers)])
        rows = [
            data[first:last] if last <= len(data) else self._read(start + first, start + last)
            for first, last in zip(places[0::2], places[1::2], strict=True)
        ]
        return _encode(list(map(msgspec.Raw, rows)))

    def read_row(self, column: int, number: int) -> bytes:
        slot, place = self._place_of(column, number)
        first, last = array("q", self._read(place, place + _PLACE_BYTES))
        return self._read(self._starts[slot] + first, self._starts[slot] + last)

    def write_row(self, column: int, number: int, row: object) -> None:
        slot, place = self._place_of(column, number)
        data = _encode(row)
        first = self._append(data) - self._starts[slot]
        self._file.seek(place)
        self._file.write(array("q", [first, first + len(data)]).tobytes())
        self._changed.add(slot)

    def _place_of(self, column: int, number: int) -> tuple[int, int]:
        """The index of the column's start in `_starts`, and where the row's place is in the file."""
        batch = bisect(self._firsts, number) - 1
        slot = batch * (self._width + 1) + column
        return slot, self._starts[slot] + _PLACE_BYTES * (number - self._firsts[batch])

    def _append(self, data: bytes) -> int:
        """Returns where it starts."""
        try:
            start = self._file.seek(0, os.SEEK_END)
            self._file.write(data)
            self._file.flush()
        except OSError as error:
            raise OSError(error.errno, error.strerror, "the temporary file in TMPDIR") from None
        return start

    def _read(self, start: int, end: int) -> bytes:
        self._file.seek(start)
        return self._file.read(end - start)

    def close(self) -> None:
        with suppress(OSError):  # After a failed write, closing would try that again.
            self._file.close()


class Column(Generic[T]):
    """One column of a store, with the type of its rows."""

    def __init__(self, store: Store, index: int, kind: type[T]) -> None:
        self.store, self._index = store, index
        self._decode_row = msgspec.msgpack.Decoder(kind).decode
        self._decode_rows = msgspec.msgpack.Decoder(list[kind]).decode  # type: ignore[valid-type]

    def __getitem__(self, number: int) -> T:
        return self._decode_row(self.store.read_row(self._index, number))

    def __setitem__(self, number: int, row: T) -> None:
        self.store.write_row(self._index, number, row)

    def batches(self, which: Sequence[int] | None = None) -> Iterator[tuple[int, list[T]]]:
        """The number of each batch's first row, with its rows."""
        for batch in self.store.batches if which is None else which:
            yield self.store.numbers_in(batch).start, self._decode_rows(self.store.read_column(self._index, batch))
