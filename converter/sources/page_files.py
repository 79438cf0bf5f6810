"""Lets workers read local pages themselves. Sent through a pipe, their bytes would hold up the main process."""

import os

from ..formats.base import Batch
from ..formats.detect import HEAD_BYTES, Head
from .files import File, is_named_as_page


class Unread(Batch, kw_only=True):
    """Names a file in place of holding its bytes."""

    file: File
    # What it counts for in a worker's share, in bytes of a feed.
    weight: int


class PageFile(Unread):
    """Stands for the batches of a page, until `with_pages_read` reads them."""


def size_if_page(file: File) -> int | None:
    """Return the size of a file that is surely a page. Any other file may be an index, whatever its name."""
    # What is taken from a pipe cannot be read again.
    if not (is_named_as_page(file.path) and os.path.isfile(file.path)):
        return None
    try:
        with open(file.path, "rb", buffering=0) as opened:
            head, size = Head(opened.read(HEAD_BYTES), file.relative_path), os.fstat(opened.fileno()).st_size
    except OSError:
        return None  # Opening it as an input gives the reason.
    # No XML begins with a doctype in lower case.
    return size if head.text.startswith(b"<!doctype html") or head.root_name == b"html" else None
