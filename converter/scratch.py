"""Room on disk for what does not fit into memory. Not even a kill leaves any of it behind."""

import pickle
import weakref
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING, Generic, TypeVar

from . import limits

if TYPE_CHECKING:
    import sqlite3

T = TypeVar("T")


def scratch_database(page_size: int = 32768) -> "sqlite3.Connection":
    """Open a database that is in memory while it is small, and then in a temporary file."""
    import sqlite3

    database = sqlite3.connect("", isolation_level=None)
    database.executescript(f"PRAGMA page_size={page_size}; PRAGMA journal_mode=OFF; PRAGMA cache_size=-12000; BEGIN")
    return database


class Pile(Generic[T]):
    """Pickled lists, one after another. They are read when all have been added."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(limits.BACKLOG_BYTES)  # noqa: SIM115
        # A run that fails, or a reader that is dropped half way, never comes to read it.
        weakref.finalize(self, self._file.close)
        self.size = 0

    def add(self, pickled: bytes) -> None:
        if pickled:
            self.size += self._file.write(pickled)

    def __iter__(self) -> Iterator[T]:
        self._file.seek(0)
        while self._file.tell() < self.size:
            yield from pickle.load(self._file)

    def close(self) -> None:
        self._file.close()
