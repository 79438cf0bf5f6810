"""Google video sitemaps, their indexes, and their plain form: a list of URLs."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from ...errors import FormatError
from ...findings.note import Context
from ...findings.notes import Notes
from ...model.video import Page
from ..base import Batch, Origin, Reader, Record, Stream
from ..detect import Head
from ..format import Format
from ..json.split import split_lines
from ..sinks import Sink
from ..writer import Writer
from ..xml.split import split

if TYPE_CHECKING:
    from ..rules import Rules

# The root element -> its records
_RECORDS = {b"urlset": b"url", b"sitemapindex": b"sitemap"}


class Sitemap(Format):
    name = table_name = "sitemap"
    endings: ClassVar[tuple[str, ...]] = (".xml",)
    lists_pages = True

    def detect(self, head: Head) -> bool:
        return head.root_name == b"urlset"

    def split(self, stream: Stream, origin: Origin) -> Iterator[Batch]:
        return split(stream, origin, _RECORDS)

    @cached_property
    def reader(self) -> Reader:
        from .reader import SitemapReader

        return SitemapReader(self.reading_table, _RECORDS)

    @cached_property
    def rules(self) -> "Rules":
        from .rules import SitemapRules

        return SitemapRules(self.writer())

    def writer_class(self) -> type[Writer]:
        from .writer import SitemapWriter

        return SitemapWriter

    def sink(self, in_folder: bool) -> type[Sink]:
        from .sink import SitemapSink

        return SitemapSink


class SitemapIndex(Sitemap):
    name = "index"
    kind_of = Sitemap.name
    endings = ()
    lists_inputs = True

    def detect(self, head: Head) -> bool:
        return head.root_name == b"sitemapindex"

    @cached_property
    def rules(self) -> "Rules":
        from .rules import IndexRules

        return IndexRules(self.writer())


class UrlList(Sitemap):
    name = "urls"
    endings = ()

    def detect(self, head: Head) -> bool:
        return bool(re.match(rb"(?:#[^\n]*\n\s*)*https?://\S+[ \t\r]*(?:\n|\Z)", head.text))

    def split(self, stream: Stream, origin: Origin) -> Iterator[Batch]:
        if not origin.is_listing:
            raise FormatError("it is a list of URLs; pass --crawl to fetch them")
        return split_lines(stream, origin)

    @cached_property
    def reader(self) -> Reader:
        return _UrlReader()

    @cached_property
    def rules(self) -> "Rules":
        from ..rules import Rules

        return Rules(self.writer())


class _UrlReader(Reader):
    def read(self, batch: Batch, context: Context) -> Iterator[Record]:
        for line, text in enumerate(batch.data.decode().splitlines(), batch.line):
            if (url := text.strip()) and not url.startswith("#"):
                yield Record(Page(url), Notes(context), line)
