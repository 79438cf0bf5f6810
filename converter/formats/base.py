"""What passes between sources, formats and the pipeline."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from msgspec import Struct

from ..errors import InputError
from ..findings.notes import Notes
from ..model import Page, Video


class Origin(Struct, frozen=True):
    """One input."""

    name: str | None
    format: str = ""
    # Where it was fetched from, or else where it lies under --base-url.
    url: str | None = None
    fetched: bool = False
    # Set if it has been recoded from this encoding to UTF-8, whatever it declares.
    encoding: str | None = None
    # "index" or "crawl" if it is read only for the URLs that it lists.
    listing: str = ""
    # Its path below the folder that the user named, which `-o DIR/` keeps.
    relative_path: str = ""
    # Which of the run's inputs it is or belongs to: an index and its children are one.
    number: int = 0
    # A site's own sitemap lists every page, which is not what its video sitemap is for.
    keeps_pages: bool = True
    # The X-Robots-Tag that came with it.
    robots: str = ""


class Batch(Struct):
    """A run of whole records from one input, which can be read with no knowledge of the others."""

    origin: Origin
    data: bytes = b""
    line: int = 1
    # The input's opening and closing bytes, which make the run a document of its own.
    head: bytes = b""
    foot: bytes = b""
    first: bool = True
    last: bool = True
    # In place of data: videos from a library call, or what went wrong as code, detail and value.
    records: Sequence[Any] = ()
    problem: tuple[str, str | None, str | None] | None = None


class Damaged:
    """Stands for a record that could not be read, so that it is counted."""


class Rejected(Exception):
    """A writer cannot write this video truthfully. The arguments are a finding's code, field and detail."""


class Stream(Protocol):
    def read(self, size: int) -> bytes:
        """`size` bytes, or fewer at the end."""

    @property
    def at_end(self) -> bool: ...

    @property
    def error(self) -> InputError | None:
        """What ended it early."""


class Reader(Protocol):
    def read(self, batch: Batch, notes: Notes) -> Iterator[Video | Page | Damaged]:
        """While a record is yielded, the pending notes are its own."""


class Writer(Protocol):
    # Goes between two videos in a file.
    separator: bytes

    def render(self, video: Video, notes: Notes) -> bytes:
        """One video. Raises Rejected."""

    def envelope(self, first: Video, notes: Notes) -> tuple[bytes, bytes]:
        """What goes before and after the videos of a file that begins with this one."""
