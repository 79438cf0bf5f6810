"""Holds rendered videos on disk, so that they can be grouped by page however far apart they came."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from msgspec import msgpack


class Entry(NamedTuple):
    """A video or a page. Workers make these as plain tuples, which is several times as fast."""

    page: str
    # The start of the page's <url>, and the Page that it was made from, if that says anything.
    head: bytes | None = None
    details: bytes | None = None
    body: bytes | None = None
    # What tells a repeat, and the video itself, for merging one.
    title: str | None = None
    content: str | None = None
    player: str | None = None
    video: bytes | None = None
    input: str | None = None
    line: int | None = None


class Packed(NamedTuple):
    """The entries of a batch, which the main process can store without looking at each."""

    pages: list[str]
    data: bytes
    # The heads that have details, which tell what namespaces the sitemap needs.
    heads: bytes


def pack(entries: list[tuple[Any, ...]]) -> Packed:
    heads = b"".join([entry[1] for entry in entries if entry[2]])
    return Packed([entry[0] for entry in entries], msgpack.encode(entries), heads)


def scratch_database() -> sqlite3.Connection:
    """In memory while it is small, then in a temporary file that not even a kill leaves behind."""
    database = sqlite3.connect("", isolation_level=None)
    database.executescript("PRAGMA page_size=32768; PRAGMA journal_mode=OFF; PRAGMA cache_size=-16000; BEGIN")
    return database


_TABLES = {
    "batches": "data",
    "keys": "page",
    # Only the entries whose page has others too, each with the number of its page's first.
    "shared": "first",
    "entries": ", ".join(Entry._fields),
}


class Spool:
    """Entries are numbered from 1 as they come, and a batch has the number of its first."""

    def __init__(self) -> None:
        self.database = scratch_database()
        self.count = 0
        for name, columns in _TABLES.items():
            self.database.execute(f"CREATE TABLE {name} (seq INTEGER PRIMARY KEY, {columns})")

    def add(self, batch: Packed) -> None:
        self.database.execute("INSERT INTO batches VALUES (?, ?)", (self.count + 1, batch.data))
        self.database.executemany("INSERT INTO keys VALUES (?, ?)", enumerate(batch.pages, self.count + 1))
        self.count += len(batch.pages)

    def find_shared_pages(self) -> None:
        """Call once all is added."""
        run = self.database.execute
        # For a handful of entries, making the index would take longer than all the rest.
        if self.count > 50:
            run("CREATE INDEX by_page ON keys (page)")
        run(
            "INSERT INTO shared SELECT seq, first FROM"
            " (SELECT page, min(seq) AS first FROM keys GROUP BY page HAVING count(*) > 1)"
            " JOIN keys USING (page) ORDER BY seq"
        )
        for start, shared in self._batches():
            if shared:
                entries = self._unpacked(start)
                self.database.executemany(
                    f"INSERT INTO entries VALUES (?{', ?' * len(Entry._fields)})",
                    [(seq, *entries[seq - start]) for seq in shared],
                )

    def _batches(self) -> Iterator[tuple[int, dict[int, int]]]:
        """Each batch's number, and its rows of `shared`."""
        starts = [start for (start,) in self.database.execute("SELECT seq FROM batches")]
        for bounds in pairwise([*starts, self.count + 1]):
            yield bounds[0], dict(self.database.execute("SELECT * FROM shared WHERE seq >= ? AND seq < ?", bounds))

    def _unpacked(self, start: int) -> Any:
        return msgpack.decode(self.database.execute("SELECT data FROM batches WHERE seq = ?", (start,)).fetchone()[0])

    def namesakes(self) -> Iterator[list[int]]:
        """The entries of each set of videos that share a page and a title."""
        rows = self.database.execute(
            "SELECT first, title, seq FROM shared JOIN entries USING (seq) WHERE title IS NOT NULL ORDER BY 1, 2, 3"
        )
        for _, group in groupby(rows, key=itemgetter(0, 1)):
            if len(numbers := [row[2] for row in group]) > 1:
                yield numbers

    def entry(self, seq: int) -> Entry:
        return Entry(*self.database.execute("SELECT * FROM entries WHERE seq = ?", (seq,)).fetchone()[1:])

    def set_video(self, seq: int, body: bytes | None, video: bytes | None = None) -> None:
        self.database.execute("UPDATE entries SET body = ?, video = ? WHERE seq = ?", (body, video, seq))

    def pages(self) -> Iterator[tuple[str, bytes, bytes | None, bool]]:
        """Each page once, in order of first mention: its first head and body, and whether it has more."""
        for start, shared in self._batches():
            for seq, entry in enumerate(self._unpacked(start), start):
                if shared.get(seq, seq) == seq:
                    yield entry[0], entry[1], entry[3], seq in shared

    def column_of(self, page: str, column: str) -> Iterator[Any]:
        query = (
            f"SELECT {column} FROM keys CROSS JOIN entries USING (seq)"
            f" WHERE keys.page = ? AND {column} IS NOT NULL ORDER BY keys.seq"
        )
        return map(itemgetter(0), self.database.execute(query, (page,)))

    def clear(self) -> None:
        """Ready for the next output."""
        self.count = 0
        for statement in ("DROP INDEX IF EXISTS by_page", *(f"DELETE FROM {name}" for name in _TABLES)):
            self.database.execute(statement)

    def close(self) -> None:
        self.database.close()
