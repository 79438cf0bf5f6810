"""A sitemap of any size: one <url> for each page, repeats merged, and split at the limits."""

from collections.abc import Iterator

from ..findings.notes import Notes
from ..formats.sitemap.writer import URL_END, SitemapWriter
from ..model import Video
from .merge import merge_repeats, merged_page
from .parts import Parts
from .spool import Packed, Spool
from .staging import Destination, Staging

_EXTENSIONS = ("xhtml", "image", "news")


class SitemapOutput:
    def __init__(
        self, destination: Destination, writer: SitemapWriter, staging: Staging, notes: Notes, spool: Spool
    ) -> None:
        self.destination, self.writer, self.staging, self.notes = destination, writer, staging, notes
        self.spool = spool
        self.prefixes: set[str] = set()

    def add(self, entries: list[Packed], first: Video | None) -> None:
        for batch in entries:
            self.spool.add(batch)
            self.prefixes.update(prefix for prefix in _EXTENSIONS if f"<{prefix}:".encode() in batch.heads)

    def finish(self) -> None:
        spool, notes = self.spool, self.notes
        spool.find_shared_pages()
        merge_repeats(spool, self.writer, notes)
        notes.start(None)
        parts = Parts(self.destination, self.staging, self.writer.envelope_with(self.prefixes))
        has_news = "news" in self.prefixes
        first_url = None
        for page, head, body, is_shared in spool.pages():
            for entry in (
                self._entries_of(page, parts.room) if is_shared else (head + (body or b"") + URL_END,) if head else ()
            ):
                first_url = first_url or page
                parts.add(entry, has_news and b"<news:news>" in entry)
        if first_url:
            parts.finish(first_url, notes.options.sitemap_url, notes)

    def _entries_of(self, url: str, room: int) -> Iterator[bytes]:
        """One <url>, unless the page has more videos than one file can hold."""
        states = list(self.spool.column_of(url, "details"))
        # Any loss in the page's own details was reported when each was first rendered.
        unheard = Notes(self.notes.options)
        head = self.writer.render_page(url, merged_page(states, self.notes) if states else None, unheard)
        self.notes.flush(url)
        entry = bytearray(head)
        for body in self.spool.column_of(url, "body"):
            if len(entry) + len(body) + len(URL_END) > room and len(entry) > len(head):
                yield bytes(entry + URL_END)
                entry = bytearray(head)
            entry += body
        if len(entry) > len(head) or states or next(self.spool.column_of(url, "head"), None):
            yield bytes(entry + URL_END)
