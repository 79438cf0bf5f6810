"""A sitemap of any size: one <url> for each page, split at the limits."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import msgspec

from ...findings.codes import Code
from ...findings.notes import Notes
from ...model.video import Page
from ...output.parts import Parts
from ...output.spool import Spool
from ...output.staging import Destination
from ...tables.plain import video_from
from ..sinks import Sink
from .writer import URL_END, SitemapWriter

_NEWS = b"<news:news>"


class SitemapSink(Sink):
    by_page = merges_repeats = True
    writer: SitemapWriter

    def write(self, spool: Spool, destination: Destination) -> None:
        always = {row.path.partition(":")[0] for row in self.writer.table.rows["video"]} | {""}
        unused = self.writer.namespaces.keys() - always - spool.prefixes
        parts = Parts(destination, self.staging, self.writer.envelope_without(unused))
        first_url = None
        has_news = "news" in spool.prefixes
        for entries, is_shared in spool.page_runs():
            if is_shared:
                for entry in entries:
                    self._write_shared(entry.page, spool, parts)
                    first_url = first_url or (entry.page if parts.files else None)
            elif listed := [entry for entry in entries if entry.head and (entry.body or entry.keeps_page)]:
                urls = [b"".join((entry.head or b"", entry.body or b"", URL_END)) for entry in listed]
                if has_news:
                    for url in urls:
                        parts.add(url, _NEWS in url)
                else:
                    parts.add_all(urls)
                first_url = first_url or listed[0].page
        if first_url:
            parts.finish(first_url, self.url, self.tally)

    def _write_shared(self, url: str, spool: Spool, parts: Parts) -> None:
        """One <url>, unless the page has more videos than one file can hold. They are never all in memory."""
        states: dict[bytes, None] = {}
        sizes, is_kept = [], False
        for entry in spool.on_page(url):
            is_kept |= bool(entry.head and entry.keeps_page)
            states.update({entry.details: None} if entry.details else {})
            sizes += [len(entry.body)] if entry.body else []
        if not (sizes or is_kept):
            return
        notes = Notes(self.context)
        # Any loss in the page's own details was reported when each was first rendered.
        head = self.writer.render_page(url, _merged_page(states, notes) if states else None, Notes(self.context))
        self.tally.add(notes, video=url)
        frame = len(head) + len(URL_END)
        bodies = (entry.body for entry in spool.on_page(url) if entry.body)
        for count, size in _runs(sizes, parts.room - frame):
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


def _merged_page(states: Iterable[bytes], notes: Notes) -> Page | None:
    """What several <url> entries say of one page. Their images and alternates add up."""
    merged: dict[str, object] = {}
    lists: dict[str, dict[object, object]] = {}
    for state in states:
        for name, value in msgspec.json.decode(state).items():
            if isinstance(value, list):
                known = lists.setdefault(name, {})
                for entry in value:
                    key = entry.get("language" if name == "alternates" else "url")
                    if known.get(key, entry) != entry:
                        notes.add(Code.MERGE_CONFLICT, f"page.{name}", None, known[key])
                    known[key] = entry
            else:
                if merged.get(name, value) != value:
                    notes.add(Code.MERGE_CONFLICT, f"page.{name}", None, merged[name])
                merged[name] = value
    return video_from({"page": merged | {name: list(known.values()) for name, known in lists.items()}}, Notes()).page
