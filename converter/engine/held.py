"""Records whose fate depends on other pages of the run. They wait on disk until all are read."""

import os
import pickle
from collections.abc import Hashable, Iterator
from itertools import groupby
from operator import itemgetter
from tempfile import SpooledTemporaryFile

from msgspec import Struct
from msgspec.structs import replace

from .. import limits
from ..formats import Formats
from ..formats.base import Batch, Origin, Record


class Gathered(Struct):
    """What the stages learn from some batches that concerns the whole run."""

    # The rows and rules of the transforms that have matched.
    used: set[Hashable] = set()
    held: list[tuple[Origin, Record]] = []


class Held:
    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(4 * limits.MIB)  # noqa: SIM115
        self._starts: list[int] = []

    def take_from(self, gathered: Gathered) -> None:
        if gathered.held:
            self._starts.append(self._file.seek(0, os.SEEK_END))
            pickle.dump(gathered.held, self._file)
            gathered.held = []

    def __iter__(self) -> Iterator[tuple[Origin, Record]]:
        for start in self._starts:
            self._file.seek(start)
            yield from pickle.load(self._file)

    def batches(self, formats: Formats) -> Iterator[Batch]:
        with self._file:
            resolved = formats.page.reader.resolve(self) if self._starts else ()
            for origin, pairs in groupby(resolved, key=itemgetter(0)):
                yield Batch(origin, records=[replace(record, awaits=None) for _, record in pairs])
