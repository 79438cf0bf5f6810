"""Sorts millions of statements into small clusters, so that `identify` never has to hold more than one.

Two statements that a rule of identity.py could unite are always in one cluster. Most statements are in none.
"""

from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing

import msgspec

from ..scratch import scratch_database
from .identity import is_notice, leader_of, short_title
from .keys import Keys, has_media, is_bare
from .store import Column

# The first row's number, and for each row a hash or None.
_Hashes = tuple[int, list[int | None]]
_Link = Callable[[Keys], int | None]
_BITS = (1 << 62) - 1


def _link(key: object, is_sought: bool = True) -> int:
    """A key's hash, which is negative if the statement looks for others by it, and positive if it can only be found."""
    value = hash(key) & _BITS | 1
    return -value if is_sought else value


def _lacks_file(keys: Keys) -> bool:
    """A private video is looked for by its player too, whatever its file."""
    return not keys.file or keys.is_private


# Thousands of videos may share a player or an id. That counts only where one of them has no file to be told by.
_ON_ONE_PAGE: tuple[_Link, ...] = (
    lambda keys: _link((keys.page, keys.file)) if keys.file else None,
    lambda keys: _link((keys.page, keys.player), not keys.file) if keys.player else None,
    lambda keys: _link((keys.page, keys.id)) if keys.id else None,
    lambda keys: _link((keys.page, short_title(keys))) if keys.title else None,
    lambda keys: _link(keys.page, not has_media(keys)),
)


class Clusters:
    def __init__(self, keys: Column[Keys], is_for_pairing: bool = False) -> None:
        """Pairing also goes by an id where both statements have a file."""
        self._keys, self._is_for_pairing = keys, is_for_pairing
        # For each statement, whether another has the same page.
        self.shares_page = bytearray(len(keys.store))
        self._notices: list[int] = []
        self._inputs: set[int] = set()
        self._has_general = self._has_fileless = self._has_bare = False
        for numbers in self._sharing(self._pages()):
            for number in numbers:
                self.shares_page[number] = True

    def _pages(self) -> Iterator[_Hashes]:
        """Hash each page, and note on the way which other keys will be needed."""
        for first, rows in self._keys.batches():
            if len(self._inputs) < 2:
                self._inputs.add(rows[0].input)
            for number, keys in enumerate(rows, first):
                if keys.is_video and (keys.is_withdrawn or not (keys.page and keys.file)):
                    self._note_unusual(keys, number)
            yield first, [-(hash(keys.page) & _BITS | 1) if keys.page else None for keys in rows]

    def _note_unusual(self, keys: Keys, number: int) -> None:
        self._has_general |= keys.is_withdrawn or not (keys.page and has_media(keys))
        self._has_fileless |= _lacks_file(keys)
        self._has_bare |= is_bare(keys)
        if is_notice([keys]):
            self._notices.append(number)

    def _links_across_pages(self) -> list[_Link]:
        if len(self._inputs) < 2 and not self._has_general:
            return []  # Within one input, the pages of a video have no bearing on each other.
        links: list[_Link] = [lambda keys: _link(keys.file) if keys.file else None]
        if self._has_fileless or self._is_for_pairing:
            links.append(lambda keys: _link(keys.player, _lacks_file(keys)) if keys.player else None)
            links.append(lambda keys: _link(keys.id, self._is_for_pairing or _lacks_file(keys)) if keys.id else None)
        if self._has_bare:
            links.append(lambda keys: _link(keys.title, is_bare(keys)) if keys.is_video else None)
        return links

    def _links(self, across_pages: list[_Link]) -> Iterator[_Hashes]:
        for first, rows in self._keys.batches():
            for link in across_pages:
                yield first, list(map(link, rows))
            shared = self.shares_page[first : first + len(rows)]
            if any(shared):
                on_pages = [keys if flag and keys.is_video else None for keys, flag in zip(rows, shared, strict=True)]
                for link in _ON_ONE_PAGE:
                    yield first, [link(keys) if keys else None for keys in on_pages]

    def _sharing(self, hashes: Iterable[_Hashes]) -> Iterator[list[int]]:
        """The numbers of the statements that have each hash, if there are several and one of them seeks it."""
        if len(self._keys.store) < 2:
            list(hashes)
            return
        with closing(scratch_database()) as database:
            database.execute("CREATE TABLE hashes (first, hashes)")
            database.executemany(
                "INSERT INTO hashes VALUES (?, ?)",
                ((first, msgspec.json.encode(values).decode()) for first, values in hashes),
            )
            query = (
                "SELECT json_group_array(first + key) FROM hashes, json_each(hashes.hashes) WHERE value IS NOT NULL"
                " GROUP BY abs(value) HAVING count(*) > 1 AND min(value) < 0"
            )
            for (numbers,) in database.execute(query):
                yield msgspec.json.decode(numbers)

    def __iter__(self) -> Iterator[list[Keys]]:
        """In the order of their first statements. A notice, and a video that shares its page, may come alone."""
        across_pages = self._links_across_pages()
        if not (across_pages or any(self.shares_page)):
            return
        is_wanted = self.shares_page.copy()
        for number in self._notices:
            is_wanted[number] = True
        leaders = array("I", range(len(is_wanted)))
        for numbers in self._sharing(self._links(across_pages)):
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
