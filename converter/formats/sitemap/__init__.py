"""Reads and writes Google video sitemaps. Also reads their indexes, and their plain form: a list of URLs."""

import re
from collections.abc import Iterator

from ...errors import FormatError
from ...findings.note import Context
from ...findings.notes import Notes
from ...model.video import Page
from ..base import Batch, Origin, Reader, Record, Stream
from ..detect import Head
from ..format import Format, Input, Output
from ..json.split import split_lines
from ..xml.split import split

# The root element -> its records
_RECORDS = {b"urlset": b"url", b"sitemapindex": b"sitemap"}


def _is_sitemap(format: Format, head: Head) -> bool:
    return head.root_name == b"urlset"


def _is_index(format: Format, head: Head) -> bool:
    return head.root_name == b"sitemapindex"


def _is_url_list(format: Format, head: Head) -> bool:
    return bool(re.match(rb"(?:#[^\n]*\n\s*)*https?://\S+[ \t\r]*(?:\n|\Z)", head.text))


def _split(format: Format, stream: Stream, origin: Origin) -> Iterator[Batch]:
    return split(stream, origin, _RECORDS)


def _split_urls(format: Format, stream: Stream, origin: Origin) -> Iterator[Batch]:
    if not origin.is_listing:
        raise FormatError("it is a list of URLs; pass --crawl to fetch them")
    return split_lines(stream, origin)


def _reader(format: Format) -> Reader:
    from .reader import SitemapReader

    return SitemapReader(format.reading_table, _RECORDS)


def _url_reader(format: Format) -> Reader:
    return _UrlReader()


class _UrlReader(Reader):
    def read(self, batch: Batch, context: Context) -> Iterator[Record]:
        for line, text in enumerate(batch.data.decode().splitlines(), batch.line):
            if (url := text.strip()) and not url.startswith("#"):
                yield Record(Page(url), Notes(context), line)


SITEMAP = Format(
    name="sitemap",
    table_name="sitemap",
    endings=(".xml",),
    input=Input(_is_sitemap, _split, _reader, "sitemap.rules:SitemapRules", kind="sitemap"),
    output=Output("sitemap.writer:SitemapWriter", "sitemap.sink:SitemapSink"),
)
INDEX = Format(
    name="index",
    table_name="sitemap",
    input=Input(_is_index, _split, _reader, "sitemap.rules:IndexRules", kind="index"),
    kind_of="sitemap",
)
URL_LIST = Format(name="urls", table_name="sitemap", input=Input(_is_url_list, _split_urls, _url_reader, kind="urls"))
