"""Holds rendered videos on disk, so that they can be grouped by page however far apart they came."""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple


class Entry(NamedTuple):
    """Workers send these as plain tuples, which pickle several times as fast."""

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


def scratch_database() -> sqlite3.Connection:
    """In memory while it is small, then in a temporary file that not even a kill leaves behind."""
    database = sqlite3.connect("", isolation_level=None)
    database.executescript("PRAGMA page_size=32768; PRAGMA journal_mode=OFF; PRAGMA cache_size=-16000; BEGIN")
    return database


class Spool:
    def __init__(self) -> None:
        self.database = scratch_database()
        self.database.execute(f"CREATE TABLE entries (seq INTEGER PRIMARY KEY, {', '.join(Entry._fields)})")
        self.database.execute("CREATE TABLE shared (seq INTEGER PRIMARY KEY, first INTEGER)")

    def add(self, entries: Iterable[tuple[Any, ...]]) -> None:
        self.database.executemany(f"INSERT INTO entries VALUES (NULL{', ?' * len(Entry._fields)})", entries)

    def find_shared_pages(self) -> None:
        """Call once all is added. `shared` then holds the entries whose page has others too."""
        run = self.database.execute
        # For a handful of entries, making the index would take longer than all the rest.
        if run("SELECT 1 FROM entries WHERE seq > 50").fetchone():
            run("CREATE INDEX by_page ON entries (page)")
        run(
            "INSERT INTO shared SELECT seq, first FROM"
            " (SELECT page, min(seq) AS first FROM entries GROUP BY page HAVING count(*) > 1)"
            " JOIN entries USING (page) ORDER BY seq"
        )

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
        return self.database.execute(
            "SELECT page, head, body, first IS NOT NULL FROM entries LEFT JOIN shared USING (seq)"
            " WHERE first IS NULL OR first = seq ORDER BY seq"
        )

    def column_of(self, page: str, column: str) -> Iterator[bytes]:
        query = f"SELECT {column} FROM entries WHERE page = ? AND {column} IS NOT NULL ORDER BY seq"
        return map(itemgetter(0), self.database.execute(query, (page,)))

    def clear(self) -> None:
        """Ready for the next output."""
        for statement in ("DROP INDEX IF EXISTS by_page", "DELETE FROM entries", "DELETE FROM shared"):
            self.database.execute(statement)

    def close(self) -> None:
        self.database.close()
