"""Sees to it that no two items of a feed share a guid."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from collections.abc import Callable

from ...findings.codes import Code
from ...findings.note import Note
from ...model.video import Video
from ...normalize.ids import derived_guid
from ...scratch import scratch_database
from .hooks import ITEM_DEPTH

_START = f"\n{'  ' * ITEM_DEPTH}<guid ".encode()


class Guids:
    """Remembers on disk the guids that a feed has used."""

    def __init__(self) -> None:
        # Each guid goes to another page, and small pages are quicker to swap.
        self._database = scratch_database("CREATE TABLE used (guid PRIMARY KEY, times) WITHOUT ROWID", page_size=4096)

    def unique(self, item: bytes, video: Callable[[], Video]) -> tuple[bytes, Note | None]:
        """Return the item, with another guid if an earlier one has its own."""
        if (tag := item.find(_START)) < 0:
            return item, None
        start = item.index(b">", tag) + 1
        end = item.index(b"<", start)
        if self._take(guid := item[start:end]):
            return item, None
        new = base = guid + b"#" + (derived_guid(video()) or "0" * 12)[:12].encode()
        while not self._take(new):
            self._database.execute("UPDATE used SET times = times + 1 WHERE guid = ?", (base,))
            (times,) = self._database.execute("SELECT times FROM used WHERE guid = ?", (base,)).fetchone()
            new = b"%b-%d" % (base, times)
        note = Note(Code.FIELD_INFERRED, "id", "given a suffix, as an earlier item has the same guid", guid.decode())
        return b'%b%bisPermaLink="false">%b%b' % (item[:tag], _START, new, item[end:]), note

    def _take(self, guid: bytes) -> bool:
        return bool(self._database.execute("INSERT OR IGNORE INTO used VALUES (?, 1)", (guid,)).rowcount)

    def close(self) -> None:
        self._database.close()
