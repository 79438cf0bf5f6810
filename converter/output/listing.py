"""What a sink is given: the entries of one output, rendered and in their order."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Literal

import msgspec
from msgspec import Struct

from ..model.video import Channel, Video
from ..scratch import scratch_database

if TYPE_CHECKING:
    import sqlite3

# What became of a statement. These are also the names of the report's counts.
Fate = Literal["written", "merged", "rejected", "filtered"]


class Entry(Struct, array_like=True, gc=False):
    """A video on a page, or a page alone, as one output has it."""

    page: str = ""
    fate: Fate | None = None
    body: bytes | None = None
    # The start of its page in the output. With `details` and no head, the sink has to make that.
    head: bytes | None = None
    # What its statement says of the page, as JSON.
    details: bytes | None = None
    # Whether the page is listed even without a video.
    keeps_page: bool = False
    # Whether its video was withdrawn or moved, so that the page's details may be lost without having been asked for.
    has_left_page: bool = False
    # The key of its channel in Listing.channels.
    channel: int = 0
    input: str | None = None
    line: int | None = None
    # Its value of the field that the output is sorted by.
    order: float | str | None = None
    # The number of its statement, which is set when it is taken out of the store.
    number: int = 0


_decode_entry = msgspec.msgpack.Decoder(Entry).decode


def prefixes_in(xml: bytes) -> set[str]:
    return {prefix.decode() for prefix in set(re.findall(rb"<([\w.-]+):", xml))}


class Listing:
    def __init__(
        self,
        batches: Callable[[], Iterator[list[Entry]]],
        may_share_page: bytearray | None,
        channels: Mapping[int, Channel],
        video_of: Callable[[Entry], Video],
        has_prefixes: bool,
    ) -> None:
        """`may_share_page` is by the number of the statement, and None if no two entries share a page."""
        self.batches, self.channels, self.video_of = batches, channels, video_of
        # Whether any page has images or other details in a namespace of their own.
        self.has_prefixes = has_prefixes
        self._may_share_page = may_share_page
        self._shared: sqlite3.Connection | None = None

    def __iter__(self) -> Iterator[Entry]:
        return (entry for batch in self.batches() for entry in batch)

    def pages(self) -> Iterator[tuple[Entry, bool]]:
        """The first entry of each page, and whether the page has more."""
        return ((entry, is_shared) for entries, is_shared in self.page_runs() for entry in entries)

    def page_runs(self) -> Iterator[tuple[list[Entry], bool]]:
        """The same, with as many entries in a row as have the same answer."""
        self._index_shared_pages()
        # Looking for one earlier and one later entry takes the same time however many a page has.
        query = (
            "SELECT place, EXISTS (SELECT 1 FROM shared WHERE page = this.page AND place < this.place),"
            " EXISTS (SELECT 1 FROM shared WHERE page = this.page AND place > this.place)"
            " FROM shared AS this WHERE place >= ? AND place < ?"
        )
        start = 0
        for entries in self.batches():
            rows = self._shared.execute(query, (start, start + len(entries))) if self._shared else ()
            if neighbours := {place: (has_earlier, has_later) for place, has_earlier, has_later in rows}:
                found = ((entry, *neighbours.get(place, (False, False))) for place, entry in enumerate(entries, start))
                for has_later, run in groupby((each for each in found if not each[1]), itemgetter(2)):
                    yield [each[0] for each in run], has_later
            else:
                yield entries, False
            start += len(entries)

    def on_page(self, page: str) -> Iterator[Entry]:
        """The entries of a page that `page_runs` has given as shared."""
        assert self._shared
        rows = self._shared.execute("SELECT entry FROM shared WHERE page = ? ORDER BY place", (page,))
        return (_decode_entry(data) for (data,) in rows)

    def _index_shared_pages(self) -> None:
        flags, self._may_share_page = self._may_share_page, None
        if not flags:
            return
        for place, entry in enumerate(self):
            if flags[entry.number] and entry.page:
                if not self._shared:
                    self._shared = scratch_database()
                    self._shared.execute("CREATE TABLE shared (place INTEGER PRIMARY KEY, page, entry)")
                row = (place, entry.page, msgspec.msgpack.encode(entry))
                self._shared.execute("INSERT INTO shared VALUES (?, ?, ?)", row)
        if self._shared:
            self._shared.execute("CREATE INDEX by_page ON shared (page)")

    def close(self) -> None:
        if self._shared:
            self._shared.close()
