"""What a splitter works with: the part of a stream that it looks at, and a store for what must wait."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Generic, TypeVar

from .. import limits
from ..errors import InputError
from .base import Batch, Stream

T = TypeVar("T")
B = TypeVar("B", bound=Batch)


class _TooShort(Exception):
    pass


class Window:
    """A scan that reaches its end is done again on more bytes, so where it ends decides nothing."""

    def __init__(self, data: bytes, stream: Stream | None = None, line: int = 1) -> None:
        self.data, self.stream, self.line = data, stream, line
        # Where the bytes that are not yet taken begin. `line` is the line there.
        self.start = 0
        self.taken = 0
        # How often `data` has been replaced, which outdates every offset into it.
        self.generation = 0
        self.is_last = stream is None or stream.at_end
        self._found: dict[bytes, tuple[int, int]] = {}

    @property
    def is_full(self) -> bool:
        return len(self.data) - self.start > limits.RECORD_BYTES

    def scan(self, scanner: Callable[[], T]) -> T:
        while True:
            try:
                return scanner()
            except _TooShort:
                self._grow()

    def want_more(self) -> None:
        """Within a scan. It returns only if there is no more."""
        if not self.is_last:
            raise _TooShort

    def want(self, end: int) -> None:
        if end > len(self.data):
            self.want_more()

    def find(self, text: bytes, start: int) -> int:
        """It remembers its answer, so that many searches for one distant text take the time of one."""
        since, found = self._found.get(text, (len(self.data) + 1, -1))
        if start < since or 0 <= found < start:
            found = self.data.find(text, start)
            self._found[text] = start, found
        return found

    def take(self, end: int) -> bytes:
        taken, self.start = self.data[self.start : end], end
        self.taken += len(taken)
        self.line += taken.count(b"\n")
        return taken

    def _grow(self) -> None:
        if self.is_full or not self.stream:
            raise InputError(f"at line {self.line}, {limits.RECORD_TOO_LARGE}")
        held = len(self.data) - self.start
        size = min(max(limits.BATCH_BYTES, held), limits.RECORD_BYTES + 1 - held)
        self.data, self.start = self.data[self.start :] + self.stream.read(size), 0
        self.is_last, self._found = self.stream.at_end, {}
        self.generation += 1


class Backlog(Generic[T]):
    """Keeps what cannot be read before the rest of its document is known. Past a few MiB it goes to disk."""

    def __init__(self) -> None:
        self._entries: list[T] = []
        self._size = 0
        self._file: IO[bytes] | None = None
        self._stored = 0
        self._added = self._given = 0

    @property
    def share_given(self) -> float:
        return self._given / max(1, self._added)

    def add(self, entry: T, size: int) -> None:
        self._entries.append(entry)
        self._size += size
        self._added += 1
        if self._size > limits.BACKLOG_BYTES:
            from tempfile import TemporaryFile

            self._file = self._file or TemporaryFile()  # noqa: SIM115
            pickle.dump(self._entries, self._file, pickle.HIGHEST_PROTOCOL)
            self._entries, self._size, self._stored = [], 0, self._stored + 1

    def __iter__(self) -> Iterator[T]:
        for entry in self._all():
            self._given += 1
            yield entry

    def _all(self) -> Iterator[T]:
        if self._file:
            self._file.seek(0)
            for _ in range(self._stored):
                yield from pickle.load(self._file)
        yield from self._entries

    def close(self) -> None:
        if self._file:
            self._file.close()


def with_ends_marked(batches: Iterable[B]) -> Iterator[B]:
    """Set `first` and `last` on those that hold data. An input that fails has no last batch."""
    waiting = None
    try:
        for batch in batches:
            batch.first, batch.last = not (waiting or batch.records), False
            if batch.records:
                yield batch
                continue
            if waiting:
                yield waiting
            waiting = batch
    except InputError:
        if waiting:
            yield waiting
        raise
    if waiting:
        waiting.data += waiting.foot
        waiting.last = True
        yield waiting
