"""A sitemap of any size: one <url> for each page, repeats merged, and split at the limits."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ...findings.notes import Notes
from ...model import Video
from ...output.parts import Parts
from ...output.spool import Packed, Spool
from ...output.staging import Destination, Staging
from .merge import merge_repeats, merged_page
from .writer import URL_END, SitemapWriter

_EXTENSIONS = ("xhtml", "image", "news")
_NEWS = b"<news:news>"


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
        first_url = None
        for page, head, body, is_shared in spool.pages():
            if is_shared:
                self._write_shared(page, parts)
            elif head:
                parts.add(head + (body or b"") + URL_END, _NEWS in head)
            if parts.files:
                first_url = first_url or page
        if first_url:
            parts.finish(first_url, notes.options.sitemap_url, notes)

    def _write_shared(self, url: str, parts: Parts) -> None:
        """One <url>, unless the page has more videos than one file can hold. They are never all in memory."""
        states = list(self.spool.column_of(url, "details"))
        # Any loss in the page's own details was reported when each was first rendered.
        unheard = Notes(self.notes.options)
        head = self.writer.render_page(url, merged_page(states, self.notes) if states else None, unheard)
        self.notes.flush(url)
        frame = len(head) + len(URL_END)
        bodies = self.spool.column_of(url, "body")
        for count, size in _runs(self.spool.column_of(url, "length(body)"), parts.room - frame):
            if count or states or any(self.spool.column_of(url, "head")):
                parts.make_room(frame + size, _NEWS in head)
                for piece in chain([head], islice(bodies, count), [URL_END]):
                    parts.write(piece)


def _runs(sizes: Iterable[int], room: int) -> Iterator[tuple[int, int]]:
    """The count and the total of each run of sizes that fits. No sizes make one empty run."""
    count = total = 0
    for size in sizes:
        if count and total + size > room:
            yield count, total
            count = total = 0
        count, total = count + 1, total + size
    yield count, total
