"""Reads from a batch the URLs that lead to further input. Its findings are left to the batch's own reading."""

from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

from ..errors import InputError
from ..findings.notes import Notes
from ..formats import reader_for
from ..formats.base import Batch, Damaged
from ..options import Options

# Lets a local index name its children by relative URLs. It is never fetched.
_BESIDE = "file-beside-index.invalid"


def listed_urls(batch: Batch, options: Options) -> list[str]:
    notes = Notes(options)
    notes.start(None, batch.origin.url)
    if not notes.base and batch.origin.listing == "index" and not options.crawl:
        notes.base = f"http://{_BESIDE}/"
    urls = []
    with suppress(InputError):
        for record in reader_for("sitemap").read(batch, notes):
            notes.pending.clear()
            if not isinstance(record, Damaged) and record.page_url:
                urls.append(record.page_url.removeprefix(f"http://{_BESIDE}"))
    return urls


def next_page_of(batch: Batch) -> str | None:
    reader: Any = reader_for("mrss")
    try:
        link = reader.next_page(batch, Notes(Options()))
    except InputError:
        return None
    try:
        return urljoin(batch.origin.url or "", link) if link else None
    except ValueError:
        return str(link)  # Fetching it says what is wrong.
