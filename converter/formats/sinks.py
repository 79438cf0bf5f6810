"""Defines a sink, and the simplest one, which joins videos into a file."""

from functools import cached_property
from pathlib import Path
from typing import ClassVar

from ..findings.note import Context
from ..findings.notes import Notes
from ..findings.tally import Tally
from ..model.video import Video
from ..output.listing import Listing
from ..output.parts import listed_parts
from ..output.staging import Destination, Staging, start_of
from .writer import Writer


class Sink:
    """Puts rendered videos into the files of one output."""

    # Whether it groups videos by page, so that each needs one.
    by_page: ClassVar[bool] = False
    # Whether it takes a whole folder, and not a file for each input.
    fills_folder: ClassVar[bool] = False

    def __init__(
        self, writer: Writer, ending: str, staging: Staging, context: Context, url: str | None, tally: Tally
    ) -> None:
        """`url` is where the output will be published."""
        self.writer = writer
        self.ending = ending
        self.staging = staging
        self.context = context
        self.url = url
        self.tally = tally

    def write(self, listing: Listing, destination: Destination) -> None:
        raise NotImplementedError

    def wrote(self, path: Path) -> bool:
        """True if an existing file is one that vidcross wrote in this format, to judge by how it begins."""
        return start_of(path, len(self._signature)) == self._signature or bool(listed_parts(path))

    @cached_property
    def _signature(self) -> bytes:
        """Return the start that any two documents of the format share."""
        one, other = (self.writer.document(Video(page_url=f"https://{name}/", title=name), Notes()) for name in "ab")
        # That much is the same whatever namespaces or columns follow.
        start = one[:115]
        while not other.startswith(start):
            start = start[:-1]
        return start


class FileSink(Sink):
    """Writes one file, of any size."""

    def write(self, listing: Listing, destination: Destination) -> None:
        file = self.staging.begin(destination)
        head, foot = self.writer.envelope(Video(), Notes(self.context))
        file.write(head)
        separator = b""
        for entries in listing.batches():
            if bodies := [entry.body for entry in entries if entry.body]:
                file.write(separator + self.writer.separator.join(bodies))
                separator = self.writer.separator
        file.write(foot)
        file.close()
