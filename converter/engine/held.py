"""Records whose fate depends on other pages of the run. They wait on disk until all are read."""

import pickle
import weakref
from collections.abc import Hashable, Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from tempfile import SpooledTemporaryFile
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from .. import limits
from ..formats import Formats
from ..formats.base import Batch, Origin, Record

T = TypeVar("T")


class Gathered(Struct):
    """What the stages learn from some batches that concerns the whole run."""

    # The rows and rules of the transforms that have matched.
    used: set[Hashable] = set()
    held: list[tuple[Origin, Record]] = []
    # What `pack` has made of `held`: the records that wait, and the `awaits` of those that only bear on others.
    waiting: bytes = b""
    evidence: bytes = b""

    def pack(self) -> None:
        """Once a worker has done this, the main process only copies bytes."""
        waiting = [(origin, record) for origin, record in self.held if not _is_evidence(record)]
        evidence = [(origin, record.awaits) for origin, record in self.held if _is_evidence(record)]
        self.waiting += pickle.dumps(waiting) if waiting else b""
        self.evidence += pickle.dumps(evidence) if evidence else b""
        self.held = []


def _is_evidence(record: Record) -> bool:
    return record.item is None and not record.notes.found


class Held:
    def __init__(self) -> None:
        self._waiting, self._evidence = _Pile[Record](), _Pile[object]()

    def take_from(self, gathered: Gathered) -> None:
        gathered.pack()
        self._waiting.add(gathered.waiting)
        self._evidence.add(gathered.evidence)
        gathered.waiting = gathered.evidence = b""

    def batches(self, formats: Formats) -> Iterator[Batch]:
        with closing(self._waiting), closing(self._evidence):
            resolved = formats.page.reader.resolve(self._waiting, self._evidence) if self._waiting.size else ()
            for origin, pairs in groupby(resolved, key=itemgetter(0)):
                yield Batch(origin, records=[replace(record, awaits=None) for _, record in pairs])


class _Pile(Generic[T]):
    """Pickled lists, one after another. They are read once, when all have been added."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(2 * limits.MIB)  # noqa: SIM115
        # A run that fails, or a reader that is dropped half way, never comes to read it.
        weakref.finalize(self, self._file.close)
        self.size = 0

    def add(self, pickled: bytes) -> None:
        if pickled:
            self.size += self._file.write(pickled)

    def __iter__(self) -> Iterator[tuple[Origin, T]]:
        self._file.seek(0)
        while self._file.tell() < self.size:
            yield from pickle.load(self._file)

    def close(self) -> None:
        self._file.close()
