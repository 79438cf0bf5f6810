"""Sorts millions of statements into small clusters, so that `identify` never has to hold more than one.

Two statements that a rule of identity.py could unite are always in one cluster. Most statements are in none.
"""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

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
    """Return a key's hash. It is negative if the statement looks for others by it, and else it can only be found."""
    value = hash(key) & _BITS | 1
    return -value if is_sought else value


def _lacks_file(keys: Keys) -> bool:
    """True if it has no file to be told by. A private video is looked for by its player too, whatever its file."""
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
    """Return a hash that is the same in every process, which that of `hash` is not."""
    data = text.encode(errors="replace")
    return crc32(data) << 29 ^ adler32(data) | 1


def outline_of(rows: list[Keys]) -> Outline:
    """Return what `Clusters` needs to know of every batch. For most runs that is all."""
    pages = array("q", [-_lasting_hash(keys.page) if keys.page else 0 for keys in rows])
    outline = Outline(rows[0].input, pages.tobytes())
    notices = []
    for index, keys in enumerate(rows):
        if not keys.is_video:
            continue
        if keys.id is None:
            outline.has_video_without_id = True
        if keys.is_withdrawn or not (keys.page and keys.file):
            outline.has_general |= keys.is_withdrawn or not (keys.page and has_media(keys))
            outline.has_fileless |= _lacks_file(keys)
            outline.has_bare |= is_bare(keys)
            if is_notice([keys]):
                notices.append(index)
    outline.notices = tuple(notices)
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


def _links_across_pages(outlines: list[Outline], is_for_pairing: bool) -> list[_Link]:
    """Return the links that these batches need. Pairing goes by an id even where both statements have a file."""
    if len({each.input for each in outlines}) < 2 and not any(each.has_general for each in outlines):
        return []  # Within one input, the pages of a video have no bearing on each other.
    links: list[_Link] = [lambda keys: _link(keys.file) if keys.file else 0]
    if is_for_pairing or any(each.has_fileless for each in outlines):
        links.append(lambda keys: _link(keys.player, _lacks_file(keys)) if keys.player else 0)
        links.append(lambda keys: _link(keys.id, is_for_pairing or _lacks_file(keys)) if keys.id else 0)
    if any(each.has_bare for each in outlines):
        links.append(lambda keys: _link(keys.title, is_bare(keys)) if keys.is_video else 0)
    return links


class Clusters:
    """Gives the clusters of a column of keys, which has an outline for each of its batches."""

    def __init__(self, keys: Column[Keys], outlines: list[Outline], is_for_pairing: bool = False) -> None:
        self._keys = keys
        self._outlines = outlines
        self._across_pages = _links_across_pages(outlines, is_for_pairing)
        # For each statement, whether another may have the same page.
        self.shares_page = bytearray(len(keys.store))
        pages = ((keys.store.numbers_in(batch).start, outline.pages) for batch, outline in enumerate(outlines))
        for numbers in _sharing(pages):
            for number in numbers:
                self.shares_page[number] = True

    def __iter__(self) -> Iterator[list[Keys]]:
        """Yield them in the order of their first statements. A notice, or a video that shares a page, may be alone."""
        if not (self._across_pages or any(self.shares_page)):
            return
        is_wanted = self.shares_page.copy()
        for batch, outline in enumerate(self._outlines):
            for index in outline.notices:
                is_wanted[self._keys.store.numbers_in(batch)[index]] = True
        leaders = array("I", range(len(is_wanted)))
        for numbers in self._linked():
            found = [leader_of(number, leaders) for number in numbers]
            first = min(found)
            for number, leader in zip(numbers, found, strict=True):
                leaders[leader] = first
                is_wanted[number] = True
        if any(is_wanted):
            yield from self._grouped(is_wanted, leaders)

    def _linked(self) -> Iterator[list[int]]:
        """Yield the statements that share a key. The hashes of each kind of key wait on disk for their turn."""
        piles: dict[_Link, Pile[_Hashes]] = defaultdict(Pile)
        store = self._keys.store
        for batch in store.batches:
            numbers = store.numbers_in(batch)
            shared = self.shares_page[numbers.start : numbers.stop]
            if not (self._across_pages or any(shared)):
                continue
            ((first, rows),) = self._keys.batches([batch])
            hashes = {link: [link(keys) for keys in rows] for link in self._across_pages}
            if any(shared):
                for link in _ON_ONE_PAGE:
                    pairs = zip(rows, shared, strict=True)
                    hashes[link] = [link(keys) if is_shared and keys.is_video else 0 for keys, is_shared in pairs]
            for link, values in hashes.items():
                piles[link].append((first, array("q", values).tobytes()))
        for pile in piles.values():
            with closing(pile):
                yield from _sharing(pile)

    def _grouped(self, is_wanted: bytearray, leaders: "array[int]") -> Iterator[list[Keys]]:
        # Each cluster becomes a chain from its first statement to its last. 0 ends it.
        following = array("I", bytes(len(leaders) * leaders.itemsize))
        for number in reversed(range(len(leaders))):
            if is_wanted[number] and (leader := leader_of(number, leaders)) != number:
                following[number] = following[leader]
                following[leader] = number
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
