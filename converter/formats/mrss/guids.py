"""Makes guids that stay the same from run to run, and that no two items of a feed share."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

import re
from collections.abc import Callable
from hashlib import blake2b

from ...findings.codes import Code
from ...findings.note import Note
from ...model.video import Video
from ...normalize.file_types import VIDEO_ENDINGS
from ...scratch import scratch_database
from ...urls import extension_of
from .hooks import ITEM_DEPTH

_START = f"\n{'  ' * ITEM_DEPTH}<guid ".encode()
# What is added to a guid that several videos would share.
_SUFFIX = r"#[0-9a-f]{12}(?:-\d+)?$"


def derived_guid(video: Video) -> str | None:
    """Return a guid that depends on this video alone, and not on its texts, which get corrected."""
    media = video.content_url or video.player_url or ""
    if not (media or video.title):
        return None  # Nothing tells it from another video of its page.
    if extension_of(media) in VIDEO_ENDINGS and media.count("/") > 2 and video.page_url:
        # Within a page a file is known by its path. Its host and its signature may change.
        # Published guids depend on exactly this text.
        media = media.partition("?")[0].split("/", 3)[-1]
    known = f"{video.page_url or ''} {media}".strip() or str(video.title)
    return blake2b(known.encode(), digest_size=16).hexdigest()


def own_id(video: Video) -> str | None:
    """Return the video's id, without what a feed's writer has made up for it."""
    given = re.sub(_SUFFIX, "", video.id) if video.id and "#" in video.id else video.id
    return None if given and len(given) == 32 and given == derived_guid(video) else given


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
