"""Sorts millions of statements into small clusters, so that `identify` never has to hold more than one.

Two statements that a rule of identity.py could unite are always in one cluster. Most statements are in none.
"""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

import pickle
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from zlib import adler32, crc32

from ..scratch import Pile
from .identity import is_notice, leader_of, short_title
from .keys import has_media, is_bare
from .rows import Keys, Outline
from .store import Column

# Of one kind of key in one batch: the first row's number, and for each row a hash, or 0 if it lacks that key.
_Hashes = tuple[int, bytes]
_Link = Callable[[Keys], int]
_BITS = (1 << 61) - 1
# Hashes are compared one share at a time, as a dict takes ten times the room of an array.
_SHARES = 61


def _link(key: object, is_sought: bool = True) -> int:
    """A key's hash, which is negative if the statement looks for others by it, and positive if it can only be found."""
    value = hash(key) & _BITS | 1
    return -value if is_sought else value


def _lacks_file(keys: Keys) -> bool:
    """A private video is looked for by its player too, whatever its file."""
    return not keys.file or keys.is_private


# Thousands of videos may share a player or an id. That counts only where one of them has no file to be told by.
_ON_ONE_PAGE: tuple[_Link, ...] = (
    lambda keys: _link((keys.page, keys.file)) if keys.file else 0,
    lambda keys: _link((keys.page, keys.player), not keys.file) if keys.player else 0,
    lambda keys: _link((keys.page, keys.id)) if keys.id else 0,
    lambda keys: _link((keys.page, short_title(keys))) if keys.title else 0,
    lambda keys: _link(keys.page, not has_media(keys)),
)


def _lasting_hash(text: str) -> int:
    """Unlike `hash`, this is the same in every process."""
    data = text.encode(errors="replace")
    return crc32(data) << 29 ^ adler32(data) | 1


def outline_of(rows: list[Keys]) -> Outline:
    """Return what `Clusters` needs to know of every batch. For most runs that is all."""
    pages = array("q", [-_lasting_hash(keys.page) if keys.page else 0 for keys in rows])
    outline = Outline(rows[0].input, pages.tobytes())
    for index, keys in enumerate(rows):
        if keys.is_video and (keys.is_withdrawn or not (keys.page and keys.file)):
            outline.has_general |= keys.is_withdrawn or not (keys.page and has_media(keys))
            outline.has_fileless |= _lacks_file(keys)
            outline.has_bare |= is_bare(keys)
            if is_notice([keys]):
                outline.notices.append(index)
    return outline


def _sharing(batches: Iterable[_Hashes]) -> Iterator[list[int]]:
    """Yield the numbers of the statements that have each hash, if there are several and one of them seeks it."""
    shares: dict[int, tuple[array[int], array[int]]] = defaultdict(lambda: (array("q"), array("I")))
    for first, data in batches:
        for number, value in enumerate(array("q", data), first):
            if value:
                hashes, numbers = shares[abs(value) % _SHARES]
                hashes.append(value)
                numbers.append(number)
    for hashes, numbers in shares.values():
        if len(set(map(abs, hashes))) == len(hashes):
            continue
        holders: dict[int, list[int]] = defaultdict(list)
        for value, number in zip(hashes, numbers, strict=True):
            holders[abs(value)].append(number)
        for value in set(hashes):
            if value < 0 and len(holders[-value]) > 1:
                yield holders[-value]


class Clusters:
    """Call `add` for each batch of the column, in its order. Then iterate."""

    def __init__(self, keys: Column[Keys], is_for_pairing: bool = False) -> None:
        """Pairing also goes by an id where both statements have a file."""
        self._keys, self._is_for_pairing = keys, is_for_pairing
        self._pages: list[_Hashes] = []
        self._notices: list[int] = []
        self._inputs: set[int] = set()
        self._has_general = self._has_fileless = self._has_bare = False
        self._shares_page: bytearray | None = None

    def add(self, first: int, outline: Outline) -> None:
        """`first` is the number of the batch's first row."""
        self._pages.append((first, outline.pages))
        self._notices += [first + index for index in outline.notices]
        self._inputs.add(outline.input)
        self._has_general |= outline.has_general
        self._has_fileless |= outline.has_fileless
        self._has_bare |= outline.has_bare

    @property
    def shares_page(self) -> bytearray:
        """For each statement, whether another may have the same page."""
        if self._shares_page is None:
            self._shares_page = bytearray(len(self._keys.store))
            for numbers in _sharing(self._pages):
                for number in numbers:
                    self._shares_page[number] = True
            self._pages.clear()
        return self._shares_page

    def _links_across_pages(self) -> list[_Link]:
        if len(self._inputs) < 2 and not self._has_general:
            return []  # Within one input, the pages of a video have no bearing on each other.
        links: list[_Link] = [lambda keys: _link(keys.file) if keys.file else 0]
        if self._has_fileless or self._is_for_pairing:
            links.append(lambda keys: _link(keys.player, _lacks_file(keys)) if keys.player else 0)
            links.append(lambda keys: _link(keys.id, self._is_for_pairing or _lacks_file(keys)) if keys.id else 0)
        if self._has_bare:
            links.append(lambda keys: _link(keys.title, is_bare(keys)) if keys.is_video else 0)
        return links

    def _linked(self, across_pages: list[_Link]) -> Iterator[list[int]]:
        """Yield the statements that share a key. The hashes of each kind of key wait on disk for their turn."""
        piles: dict[_Link, Pile[_Hashes]] = defaultdict(Pile)
        store = self._keys.store
        for batch in store.batches:
            numbers = store.numbers_in(batch)
            shared = self.shares_page[numbers.start : numbers.stop]
            if not (across_pages or any(shared)):
                continue
            ((first, rows),) = self._keys.batches([batch])
            hashes = {link: [link(keys) for keys in rows] for link in across_pages}
            if any(shared):
                on_pages = [keys if flag and keys.is_video else None for keys, flag in zip(rows, shared, strict=True)]
                hashes |= {link: [link(keys) if keys else 0 for keys in on_pages] for link in _ON_ONE_PAGE}
            for link, values in hashes.items():
                piles[link].add(pickle.dumps([(first, array("q", values).tobytes())]))
        for pile in piles.values():
            with closing(pile):
                yield from _sharing(pile)

    def __iter__(self) -> Iterator[list[Keys]]:
        """In the order of their first statements. A notice, and a video that shares its page, may come alone."""
        across_pages = self._links_across_pages()
        if not (across_pages or any(self.shares_page)):
            return
        is_wanted = self.shares_page.copy()
        for number in self._notices:
            is_wanted[number] = True
        leaders = array("I", range(len(is_wanted)))
        for numbers in self._linked(across_pages):
            found = [leader_of(number, leaders) for number in numbers]
            first = min(found)
            for number, leader in zip(numbers, found, strict=True):
                leaders[leader], is_wanted[number] = first, True
        if any(is_wanted):
            yield from self._grouped(is_wanted, leaders)

    def _grouped(self, is_wanted: bytearray, leaders: "array[int]") -> Iterator[list[Keys]]:
        # Each cluster becomes a chain from its first statement to its last. 0 ends it.
        following = array("I", bytes(len(leaders) * leaders.itemsize))
        for number in reversed(range(len(leaders))):
            if is_wanted[number] and (leader := leader_of(number, leaders)) != number:
                following[number], following[leader] = following[leader], number
                is_wanted[number] = False
        number = -1
        while (number := is_wanted.find(True, number + 1)) >= 0:
            cluster = [self._load(number)]
            while following[cluster[-1].number]:
                cluster.append(self._load(following[cluster[-1].number]))
            if cluster[0].is_video:
                yield cluster

    def _load(self, number: int) -> Keys:
        keys = self._keys[number]
        keys.number = number
        return keys
