"""Holds the rows of a catalog in a temporary file, in batches that workers have packed.

A batch has several columns, and each can be read without the others. A column is a table of where each row starts and
ends, and then the rows as one MessagePack list. A row that changes is written at the end of the file.
"""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from array import array
from bisect import bisect
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

import msgspec

from ..errors import OutputError
from ..scratch import scratch_file

T = TypeVar("T")
_PLACE_BYTES = 16
# How many tables of places, and how many bytes of changed rows, are held in memory.
_MOST_TABLES = 256
_MOST_UNWRITTEN = 1 << 18
_encode = msgspec.msgpack.Encoder().encode
# In MessagePack, a list is this, its length in four bytes, and its entries.
_LIST_MARK = b"\xdd"


class Packed(NamedTuple):
    """A batch that the main process can store without looking at its rows."""

    length: int
    columns: list[bytes]


def pack(columns: Sequence[Sequence[object]]) -> Packed:
    packed = []
    for rows in columns:
        encoded = [_encode(row) for row in rows]
        header = _LIST_MARK + len(rows).to_bytes(4, "big")
        bounds = array("q", accumulate(map(len, encoded), initial=_PLACE_BYTES * len(rows) + len(header)))
        places = array("q", bytes(_PLACE_BYTES * len(rows)))
        places[0::2], places[1::2] = bounds[:-1], bounds[1:]
        packed.append(b"".join([places.tobytes(), header, *encoded]))
    return Packed(len(columns[0]), packed)


class Store:
    """The file of rows. Rows are numbered from 0 as they come, and so are batches."""

    def __init__(self, width: int) -> None:
        """`width` is the number of columns."""
        self._width = width
        self._file = scratch_file()
        # The number of each batch's first row, and then the number of all rows.
        self._firsts = array("q", [0])
        # For each batch, where each column starts, and where the last ends.
        self._starts = array("q")
        # A slot is one column of one batch, as an index of `_starts`.
        self._changed_slots: set[int] = set()
        self._recent_places: dict[int, array[int]] = {}
        self._file_size = 0
        # What follows the end of the file.
        self._unwritten = bytearray()

    def __len__(self) -> int:
        return self._firsts[-1]

    @property
    def batches(self) -> range:
        return range(len(self._firsts) - 1)

    def add(self, batch: Packed) -> None:
        self._starts.extend([self._append(column) for column in batch.columns])
        self._starts.append(self._starts[-1] + len(batch.columns[-1]))
        self._firsts.append(len(self) + batch.length)

    def drop_from(self, batch: int) -> None:
        """Forget this batch and all later ones. No row may have been read or changed yet."""
        del self._firsts[batch + 1 :]
        del self._starts[batch * (self._width + 1) :]

    def numbers_in(self, batch: int) -> range:
        return range(self._firsts[batch], self._firsts[batch + 1])

    def read_column(self, column: int, batch: int) -> bytes:
        """Return the rows of a batch as one MessagePack list."""
        slot = batch * (self._width + 1) + column
        start, end = self._starts[slot : slot + 2]
        if slot not in self._changed_slots:
            return self._read(start + _PLACE_BYTES * len(self.numbers_in(batch)), end)
        data = self._read(start, end)
        places = self._places(slot, batch)
        rows = [
            data[first:last] if last <= len(data) else self._read(start + first, start + last)
            for first, last in zip(places[0::2], places[1::2], strict=True)
        ]
        return _encode(list(map(msgspec.Raw, rows)))

    def read_row(self, column: int, number: int) -> bytes:
        slot, places, index = self._find(column, number)
        return self._read(self._starts[slot] + places[index], self._starts[slot] + places[index + 1])

    def write_row(self, column: int, number: int, row: object) -> None:
        slot, places, index = self._find(column, number)
        data = _encode(row)
        first = self._append(data) - self._starts[slot]
        places[index], places[index + 1] = first, first + len(data)
        self._changed_slots.add(slot)

    def _find(self, column: int, number: int) -> "tuple[int, array[int], int]":
        """Return the row's slot, the slot's table of places, and where in that the row is."""
        batch = bisect(self._firsts, number) - 1
        slot = batch * (self._width + 1) + column
        return slot, self._places(slot, batch), 2 * (number - self._firsts[batch])

    def _places(self, slot: int, batch: int) -> "array[int]":
        if slot not in self._recent_places:
            if len(self._recent_places) >= _MOST_TABLES:
                self._put_places_back()
            start = self._starts[slot]
            table = self._read(start, start + _PLACE_BYTES * len(self.numbers_in(batch)))
            self._recent_places[slot] = array("q", table)
        return self._recent_places[slot]

    def _put_places_back(self) -> None:
        self._flush()
        for slot in self._changed_slots.intersection(self._recent_places):
            self._write(self._starts[slot], self._recent_places[slot].tobytes())
        self._recent_places.clear()

    def _append(self, data: bytes) -> int:
        """Add data to the end of the file, and return where it starts."""
        start = self._file_size + len(self._unwritten)
        self._unwritten += data
        if len(self._unwritten) > _MOST_UNWRITTEN:
            self._flush()
        return start

    def _flush(self) -> None:
        self._write(self._file_size, self._unwritten)
        self._file_size += len(self._unwritten)
        self._unwritten.clear()

    def _write(self, start: int, data: bytes | bytearray) -> None:
        try:
            self._file.seek(start)
            self._file.write(data)
            self._file.flush()
        except OSError as error:
            raise OutputError(f"the temporary file in TMPDIR could not be written: {error.strerror}") from None

    def _read(self, start: int, end: int) -> bytes:
        if start >= self._file_size:
            return bytes(self._unwritten[start - self._file_size : end - self._file_size])
        self._file.seek(start)
        return self._file.read(end - start)

    def close(self) -> None:
        with suppress(OSError):  # After a failed write, closing would try that again.
            self._file.close()


class Column(Generic[T]):
    """One column of a store, with the type of its rows."""

    def __init__(self, store: Store, index: int, kind: type[T]) -> None:
        self.store = store
        self._index = index
        self._decode_row = msgspec.msgpack.Decoder(kind).decode
        self._decode_rows = msgspec.msgpack.Decoder(list[kind]).decode  # type: ignore[valid-type]

    def __getitem__(self, number: int) -> T:
        return self._decode_row(self.store.read_row(self._index, number))

    def __setitem__(self, number: int, row: T) -> None:
        self.store.write_row(self._index, number, row)

    def batches(self, which: Sequence[int] | None = None) -> Iterator[tuple[int, list[T]]]:
        """Yield the number of each batch's first row, with its rows. By default, all batches are read."""
        if which is None:
            which = self.store.batches
        for batch in which:
            yield self.store.numbers_in(batch).start, self._decode_rows(self.store.read_column(self._index, batch))
