"""Holds rendered videos on disk, so that they can be merged and grouped however far apart they came."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, groupby, pairwise
from operator import attrgetter, itemgetter
from typing import IO, TYPE_CHECKING, Literal
from zlib import crc32

import msgspec
from msgspec import Struct

from .. import limits
from ..model.video import Channel, Video

if TYPE_CHECKING:
    import sqlite3

# What became of a video. These are also the names of the report's counts.
Fate = Literal["written", "merged", "rejected", "filtered"]


class Entry(Struct, array_like=True, gc=False):
    """A video, or a page without one."""

    page: str
    fate: Fate | None = None
    body: bytes | None = None
    # The video as JSON, if it may be merged with another, and which of its fields are only defaults.
    video: bytes = b""
    defaults: tuple[str, ...] = ()
    # The start of its page in the output, and the Page that this was made from if that says anything.
    head: bytes | None = None
    details: bytes | None = None
    # Whether the page is listed even without a video.
    keeps_page: bool = False
    # The key of its channel in Spool.channels.
    channel: int = 0
    input: str | None = None
    input_number: int = 0
    line: int | None = None
    # For each of _KEYS, a hash or 0.
    keys: tuple[int, int, int] = (0, 0, 0)
    # Its value of the field that the output is sorted by.
    order: float | str | None = None
    is_page_from_template: bool = False


_encode = msgspec.msgpack.Encoder().encode
_decode_entry = msgspec.msgpack.Decoder(Entry).decode
_decode_entries = msgspec.msgpack.Decoder(list[Entry]).decode
_split_entries = msgspec.msgpack.Decoder(list[msgspec.Raw]).decode
# Two videos can be one only if they share one of these. Within one input, it must be the first.
_KEYS = ("places", "ids", "files")
_SORTED_A_BATCH = 1000


class Packed(Struct):
    """The entries of a batch, which the main process can store without looking at each."""

    data: bytes
    # For each of _KEYS, that of each entry.
    keys: list[tuple[int, ...]]
    channels: dict[int, Channel]
    # The namespace prefixes in the heads.
    prefixes: set[str]
    has_templated_pages: bool


def keys_of(page: str, video: Video | None = None) -> tuple[int, int, int]:
    if video is None:
        return crc32(page.encode()), 0, 0
    place = page or video.content_url or video.player_url or video.id or ""
    return crc32(place.encode()), crc32((video.id or "").encode()), crc32((video.content_url or "").encode())


def _has_repeats(keys: tuple[int, ...]) -> bool:
    return len(set(keys) - {0}) < len(keys) - keys.count(0)


def pack(entries: list[Entry], channels: dict[int, Channel]) -> Packed:
    heads = b"".join([entry.head for entry in entries if entry.details and entry.head])
    prefixes = {prefix.decode() for prefix in re.findall(rb"<([\w.-]+):", heads)}
    keys: list[tuple[int, ...]] = list(zip(*[entry.keys for entry in entries], strict=True))
    return Packed(_encode(entries), keys, channels, prefixes, any(map(attrgetter("is_page_from_template"), entries)))


def scratch_database(page_size: int = 32768) -> "sqlite3.Connection":
    """In memory while it is small, then in a temporary file that not even a kill leaves behind."""
    import sqlite3

    database = sqlite3.connect("", isolation_level=None)
    database.executescript(f"PRAGMA page_size={page_size}; PRAGMA journal_mode=OFF; PRAGMA cache_size=-12000; BEGIN")
    return database


class Spool:
    """Entries are numbered from 0 as they come, and a batch has the number of its first."""

    def __init__(self) -> None:
        self.count = 0
        self.channels: dict[int, Channel] = {}
        self.prefixes: set[str] = set()
        # A small output never needs the database.
        self._only: Packed | None = None
        self._has_loose = False
        self.has_templated_pages = False

    @cached_property
    def database(self) -> "sqlite3.Connection":
        database = scratch_database()
        database.execute(f"CREATE TABLE batches (seq INTEGER PRIMARY KEY, {', '.join(_KEYS)}, start, size)")
        # Copies of the entries that share a key. These can be changed, and stand in for those of their batch.
        database.execute("CREATE TABLE loose (seq INTEGER PRIMARY KEY, page, data)")
        database.execute("CREATE INDEX by_page ON loose (page)")
        return database

    @cached_property
    def _file(self) -> IO[bytes]:
        """The batches themselves. From here, sorting can read one entry without its batch."""
        from tempfile import SpooledTemporaryFile

        return SpooledTemporaryFile(limits.BACKLOG_BYTES)

    def add(self, batch: Packed) -> None:
        if self.count:
            self._store_only()
            self._store(self.count, batch)
        else:
            self._only = batch
        self.count += len(batch.keys[0])
        self.channels.update(batch.channels)
        self.prefixes |= batch.prefixes
        self.has_templated_pages |= batch.has_templated_pages

    def _store(self, seq: int, batch: Packed) -> None:
        keys = [msgspec.json.encode(each).decode() for each in batch.keys]
        place = self._append(batch.data), len(batch.data)
        self.database.execute("INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?)", (seq, *keys, *place))

    def _append(self, data: bytes) -> int:
        """Returns where it starts."""
        try:
            start = self._file.seek(0, os.SEEK_END)
            self._file.write(data)
            self._file.flush()
        except OSError as error:
            raise OSError(error.errno, error.strerror, "the temporary file in TMPDIR") from None
        return start

    def _read(self, start: int, size: int) -> bytes:
        self._file.seek(start)
        return self._file.read(size)

    def _store_only(self) -> None:
        if self._only:
            self._store(0, self._only)
            self._only = None

    def loosen(self, across_inputs: bool) -> Iterator[tuple[int, Entry]]:
        """The entries that share a key with another. Call it once all is added."""
        names = _KEYS if across_inputs else _KEYS[:1]
        if not self.count or (self._only and not any(map(_has_repeats, self._only.keys[: len(names)]))):
            return
        self._store_only()
        run = self.database.execute
        run("CREATE TABLE sharing (seq INTEGER PRIMARY KEY)")
        for name in names:
            keys = f"batches, json_each({name})"
            run(f"CREATE TABLE {name} AS SELECT value FROM {keys} WHERE value GROUP BY value HAVING count(*) > 1")
            if run(f"SELECT 1 FROM {name}").fetchone():
                run(f"INSERT OR IGNORE INTO sharing SELECT seq + key FROM {keys} WHERE value IN (SELECT * FROM {name})")
        for bounds in self._bounds():
            if numbers := run("SELECT seq FROM sharing WHERE seq >= ? AND seq < ?", bounds).fetchall():
                self._has_loose = True
                entries = self._unpacked(bounds[0])
                for (seq,) in numbers:
                    self.put(seq, entries[seq - bounds[0]])
                    yield seq, entries[seq - bounds[0]]

    def get(self, seq: int) -> Entry:
        return _decode_entry(self.database.execute("SELECT data FROM loose WHERE seq = ?", (seq,)).fetchone()[0])

    def put(self, seq: int, entry: Entry) -> None:
        self.database.execute("REPLACE INTO loose VALUES (?, ?, ?)", (seq, entry.page, _encode(entry)))

    def _bounds(self) -> Iterator[tuple[int, int]]:
        starts = [start for (start,) in self.database.execute("SELECT seq FROM batches")] if self.count else []
        return pairwise([*starts, self.count])

    def _unpacked(self, start: int) -> list[Entry]:
        return _decode_entries(self._read(*self._place_of(start)))

    def _place_of(self, first: int) -> tuple[int, int]:
        start, size = self.database.execute("SELECT start, size FROM batches WHERE seq = ?", (first,)).fetchone()
        return start, size

    def _loose_between(self, first: int, end: int) -> Iterator[tuple[int, bytes]]:
        return self.database.execute("SELECT seq, data FROM loose WHERE seq >= ? AND seq < ?", (first, end))

    def batches(self) -> Iterator[list[Entry]]:
        if self._only:
            yield _decode_entries(self._only.data)
            return
        for start, end in self._bounds():
            entries = self._unpacked(start)
            for seq, data in self._loose_between(start, end):
                entries[seq - start] = _decode_entry(data)
            yield entries

    def _with_places(self) -> Iterator[tuple[list[Entry], list[tuple[int, int]]]]:
        """As `batches`, with the start and the size of each entry in the file."""
        self._store_only()
        for first, end in self._bounds():
            start, size = self._place_of(first)
            data = self._read(start, size)
            entries, sizes = _decode_entries(data), list(map(len, _split_entries(data)))
            # The entries of a list follow its header, with nothing between them.
            places = list(zip(accumulate(sizes, initial=start + size - sum(sizes)), sizes, strict=False))
            for seq, changed in self._loose_between(first, end):
                entries[seq - first], places[seq - first] = (
                    _decode_entry(changed),
                    (self._append(changed), len(changed)),
                )
            yield entries, places

    def ordered(self, descending: bool, limit: int | None) -> tuple["Spool", int]:
        """A spool with the first `limit` videos by their `order`, and how many it left out. It closes this one."""
        run = self.database.execute
        run("CREATE TABLE sorted (is_page, is_missing, value, start, size)")
        for entries, places in self._with_places():
            rows = [
                (not entry.body, entry.order is None, entry.order, *place)
                for entry, place in zip(entries, places, strict=True)
                if entry.body or entry.head
            ]
            self.database.executemany("INSERT INTO sorted VALUES (?, ?, ?, ?, ?)", rows)
        # Only the keys are sorted, which is several times as fast as moving the videos with them.
        in_order = run(
            f"SELECT start, size FROM sorted ORDER BY is_page, is_missing, value {'DESC' * descending}, rowid"
        )
        spool, count = Spool(), 0
        while found := in_order.fetchmany(_SORTED_A_BATCH):
            # In the order of the file, so that the system can read ahead.
            stored = {place: self._read(*place) for place in sorted(found)}
            entries = []
            for place in found:
                entry = _decode_entry(stored[place])
                count += bool(entry.body)
                if entry.body and limit and count > limit:
                    # Another video of its page may need the page's details.
                    entry = Entry(entry.page, head=entry.details and entry.head, details=entry.details, keys=entry.keys)
                entries += [entry] if entry.body or entry.head else []
            if entries:
                spool.add(pack(entries, {}))
        spool.channels = self.channels
        self.close()
        return spool, max(0, count - (limit or count))

    def pages(self) -> Iterator[tuple[Entry, bool]]:
        """The first entry of each page, and whether the page has more."""
        return ((entry, is_shared) for entries, is_shared in self.page_runs() for entry in entries)

    def page_runs(self) -> Iterator[tuple[list[Entry], bool]]:
        """The same, with as many entries in a row as have the same answer."""
        # Looking for one earlier and one later entry takes the same time however many a page has.
        query = (
            "SELECT seq, EXISTS (SELECT 1 FROM loose WHERE page = this.page AND seq < this.seq),"
            " EXISTS (SELECT 1 FROM loose WHERE page = this.page AND seq > this.seq)"
            " FROM loose AS this WHERE seq >= ? AND seq < ?"
        )
        start = 0
        for entries in self.batches():
            rows = self.database.execute(query, (start, start + len(entries))) if self._has_loose else ()
            neighbours = {seq: (has_earlier, has_later) for seq, has_earlier, has_later in rows}
            if neighbours:
                found = ((entry, *neighbours.get(seq, (False, False))) for seq, entry in enumerate(entries, start))
                for has_later, run in groupby((each for each in found if not each[1]), itemgetter(2)):
                    yield [each[0] for each in run], has_later
            else:
                yield entries, False
            start += len(entries)

    def on_page(self, page: str) -> Iterator[Entry]:
        rows = self.database.execute("SELECT data FROM loose WHERE page = ? ORDER BY seq", (page,))
        return (_decode_entry(data) for (data,) in rows)

    def close(self) -> None:
        if "database" in vars(self):
            self.database.close()
        if "_file" in vars(self):
            with suppress(OSError):  # After a failed write, closing would try that again.
                self._file.close()
