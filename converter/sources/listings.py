"""Reads from a batch the URLs that lead to further input. Its findings are left to the batch's own reading."""

from contextlib import suppress
from urllib.parse import urljoin

from ..errors import InputError
from ..formats import Formats
from ..formats.base import Batch
from ..formats.format import Format
from ..model.video import Page, Video
from ..options import Options

# Lets a local index name its children by relative URLs. It is never fetched.
_BESIDE = "http://file-beside-index.invalid"


def listed_urls(batch: Batch, formats: Formats, options: Options) -> list[str]:
    format = formats.of(batch.origin)
    is_local_index = batch.origin.kind == "index" and not options["crawl"] and not options["base_url"]
    context = formats.context(options, batch.origin.url or (_BESIDE if is_local_index else None))
    urls = []
    with suppress(InputError):
        for record in format.reader.read(batch, context):
            if isinstance(record.item, Video | Page) and record.item.page_url:
                urls.append(record.item.page_url.removeprefix(_BESIDE))
    return urls


def next_page_of(batch: Batch, format: Format, url: str) -> str | None:
    try:
        link = format.reader.next_page(batch)
    except InputError:
        return None
    try:
        return urljoin(url, link) if link else None
    except ValueError:
        return link  # Fetching it says what is wrong.
