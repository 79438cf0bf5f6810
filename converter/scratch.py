"""Room on disk for what does not fit into memory. Not even a kill leaves any of it behind."""

import pickle
import weakref
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import IO, TYPE_CHECKING, Generic, TypeVar

from . import limits

if TYPE_CHECKING:
    import sqlite3

T = TypeVar("T")


def scratch_file(bytes_in_memory: int | None = None) -> IO[bytes]:
    """Open a file that is in memory while it is small, and then on disk."""
    return SpooledTemporaryFile(bytes_in_memory or limits.BACKLOG_BYTES)


def scratch_database(tables: str = "", page_size: int = 32768) -> "sqlite3.Connection":
    """Open a database that is in memory while it is small, and then on disk. `tables` is the SQL that sets it up."""
    # Most small runs need no database, and start sooner without it.
    import sqlite3

    # The generator that owns it may be resumed by another thread.
    database = sqlite3.connect("", isolation_level=None, check_same_thread=False)
    settings = f"PRAGMA page_size={page_size}; PRAGMA journal_mode=OFF; PRAGMA cache_size=-12000"
    database.executescript(f"{settings}; {tables}; BEGIN")
    return database


class Pile(Generic[T]):
    """A list on disk. It is read when all has been added."""

    def __init__(self) -> None:
        self._file = scratch_file()
        # A run that fails, or a reader that is dropped half way, never comes to close it.
        weakref.finalize(self, self._file.close)
        self.size = 0

    def append(self, item: T) -> None:
        self.add(pickle.dumps([item], pickle.HIGHEST_PROTOCOL))

    def add(self, pickled: bytes) -> None:
        """Add the items of a list that a worker has pickled already."""
        if pickled:
            self.size += self._file.write(pickled)

    def __iter__(self) -> Iterator[T]:
        self._file.seek(0)
        while self._file.tell() < self.size:
            yield from pickle.load(self._file)

    def close(self) -> None:
        self._file.close()
