"""Writes a sitemap of any size: one <url> for each page, split at the limits."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import msgspec
from msgspec.structs import replace

from ...findings.codes import Code
from ...findings.note import Note
from ...findings.notes import Notes
from ...model.video import Page
from ...output.listing import Entry, Listing, prefixes_in
from ...output.parts import Parts
from ...output.staging import Destination
from ...tables.plain import video_from
from ..sinks import Sink
from .writer import URL_END, SitemapWriter

_NEWS = b"<news:news>"


class SitemapSink(Sink):
    by_page = True
    writer: SitemapWriter

    def write(self, listing: Listing, destination: Destination) -> None:
        prefixes = self._prefixes(listing) if listing.has_prefixes else set()
        parts = Parts(destination, self.staging, self.writer.envelope_with(prefixes))
        first_url = None
        for entry, is_shared in listing.pages():
            if is_shared:
                self._write_shared(entry.page, listing, parts)
            elif entry.body or entry.keeps_page:
                head = entry.head or self._head([entry], Notes())
                parts.add(head + (entry.body or b"") + URL_END, _NEWS in head)
            elif entry.details:
                self._report_unlisted([entry])
            if not first_url and parts.files:
                first_url = entry.page
        if first_url:
            parts.finish(first_url, self.url, self.tally)

    def _prefixes(self, listing: Listing) -> set[str]:
        """Return the prefixes that the listed pages use. Only those are declared, so that a second run is the same."""
        prefixes = set()
        for first, is_shared in listing.pages():
            entries = listing.on_page(first.page) if is_shared else [first]
            is_listed = False
            heads = set()
            for entry in entries:
                is_listed |= bool(entry.body or entry.keeps_page)
                if entry.details:
                    heads.add(entry.head or self._head([entry], Notes()))
            if is_listed:
                prefixes |= prefixes_in(b"".join(heads))
        return prefixes

    def _head(self, entries: list[Entry], notes: Notes) -> bytes:
        """Render the start of a page with these entries' details. Any loss in them has been reported already."""
        states = dict.fromkeys(entry.details for entry in entries if entry.details)
        page = _merged_page(states, notes) if states else None
        return self.writer.render_page(entries[0].page, page, Notes(self.context))

    def _report_unlisted(self, entries: list[Entry]) -> None:
        if left := next((entry for entry in entries if entry.details and entry.has_left_page), None):
            why = "it has no video any more, so the page is no longer listed"
            self.tally.add([Note(Code.FIELD_DROPPED, "page", why, left.page)], left.input, left.line)

    def _write_shared(self, url: str, listing: Listing, parts: Parts) -> None:
        """Write one <url>, or several if one file cannot hold the page's videos. They are never all in memory."""
        with_details = [Entry(url)]
        sizes = []
        is_kept = False
        for entry in listing.on_page(url):
            is_kept |= entry.keeps_page
            if entry.details:
                with_details.append(replace(entry, body=None))
            if entry.body:
                sizes.append(len(entry.body))
        if not (sizes or is_kept):
            self._report_unlisted(with_details)
            return
        notes = Notes(self.context)
        head = self._head(with_details, notes)
        self.tally.add(notes, video=url)
        frame = len(head) + len(URL_END)
        bodies = (entry.body for entry in listing.on_page(url) if entry.body)
        for count, size in _runs(sizes, parts.room - frame):
            parts.make_room(frame + size, _NEWS in head)
            for piece in chain([head], islice(bodies, count), [URL_END]):
                parts.write(piece)


def _runs(sizes: Iterable[int], room: int) -> Iterator[tuple[int, int]]:
    """Yield the count and the total of each run of sizes that fits. No sizes make one empty run."""
    count = total = 0
    for size in sizes:
        if count and total + size > room:
            yield count, total
            count = total = 0
        count += 1
        total += size
    yield count, total


def _merged_page(states: Iterable[bytes], notes: Notes) -> Page | None:
    """Merge what several <url> entries say of one page. Their images and alternates add up."""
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
