"""Holds the entries of both sides, and pairs them."""

from array import array
from collections.abc import Iterable, Iterator

import msgspec

from ...catalog.clusters import Clusters, outline_of
from ...catalog.identity import pair
from ...catalog.rows import Keys
from ...catalog.store import Column, Store, pack
from ...output.listing import Entry
from .known import Known

OLD, NEW = 0, 1
_NONE = -1
_decode_body = msgspec.msgpack.Decoder(tuple[Keys, msgspec.Raw]).decode


class Pairs:
    def __init__(self) -> None:
        self._store = Store(2)
        self._keys, self._known = Column(self._store, 0, Keys), Column(self._store, 1, Known)
        self._clusters = Clusters(self._keys, is_for_pairing=True)
        self._batches: tuple[list[int], list[int]] = ([], [])
        # For each entry, the number of its partner.
        self._partners = array("i")

    def __len__(self) -> int:
        return len(self._store)

    def add(self, side: int, entries: Iterable[Entry]) -> None:
        if rows := [_decode_body(entry.body) for entry in entries if entry.body]:
            for keys, _ in rows:
                keys.input = side
            self._clusters.add(len(self), outline_of([keys for keys, _ in rows]))
            self._batches[side].append(self._store.add(pack(list(zip(*rows, strict=True)))))

    def pair(self) -> None:
        self._partners = array("i", [_NONE]) * len(self)
        for cluster in self._clusters:
            for old, new in pair(cluster):
                self._partners[old.number], self._partners[new.number] = new.number, old.number

    def _with_partners(self, side: int) -> Iterator[tuple[Known, int]]:
        for first, rows in self._known.batches(self._batches[side]):
            yield from zip(rows, self._partners[first : first + len(rows)], strict=True)

    def unpaired(self, side: int) -> Iterator[Known]:
        if _NONE in self._partners:
            yield from (known for known, partner in self._with_partners(side) if partner == _NONE)

    def paired(self) -> Iterator[tuple[Known, Known]]:
        return ((old, self._known[partner]) for old, partner in self._with_partners(OLD) if partner != _NONE)

    def close(self) -> None:
        self._store.close()
