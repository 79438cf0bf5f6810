"""Writes a file for each page, and an index from URL to file."""

import re
from pathlib import Path

import msgspec

from ...findings.notes import Notes
from ...model.video import Video
from ...output.listing import Listing
from ...output.page_folder import INDEX_NAME, OWN_NAME, indexed_names
from ...output.staging import Destination
from ..sinks import Sink


class PageFilesSink(Sink):
    by_page = fills_folder = True

    def write(self, listing: Listing, destination: Destination) -> None:
        assert isinstance(destination, Path)
        self.staging.make_folder(destination)
        outdated = indexed_names(destination / INDEX_NAME)
        index = self.staging.begin(destination / INDEX_NAME)
        head, foot = self.writer.envelope(Video(), Notes(self.context))
        lines = []
        for first, is_shared in listing.pages():
            entries = listing.on_page(first.page) if is_shared else [first]
            if bodies := [entry.body for entry in entries if entry.body]:
                data = head + self.writer.separator.join(bodies) + foot
                name = self.staging.add_by_content(destination / INDEX_NAME, _stem(first.page), self.ending, data)
                outdated.discard(name)
                lines.append(b'\n  %b: "%b"' % (msgspec.json.encode(first.page), name.encode()))
        # A folder keeps no order, so only a sorted index stays the same when the folder is updated in place.
        index.write(b"{%b\n}\n" % b",".join(sorted(lines)))
        self.staging.outdated += (destination / name for name in outdated)

    def wrote(self, path: Path) -> bool:
        if path.name != INDEX_NAME:
            return bool(re.fullmatch(OWN_NAME, path.name))
        with path.open(encoding="utf-8", errors="replace") as lines:
            return all(re.fullmatch(rf'(?:[{{}}]|  ".*": "{OWN_NAME}",?)\n', line) for line in lines)


def _stem(page: str) -> str:
    """Return the start of a file's name. It has only letters and digits, so no URL can lead out of the folder."""
    return re.sub(r"[^a-z0-9]+", "-", page.partition("//")[2].rpartition("@")[2].lower())[:100].strip("-") or "page"
