"""Web pages: their markup, and what else they say about their videos."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from ..base import Batch, Origin, Reader, Stream
from ..detect import Head
from ..json.split import split_page
from ..schemaorg import SchemaOrg
from ..writer import Writer

if TYPE_CHECKING:
    from ..rules import Rules

_TAGS = rb"(?i)<(?:!doctype html|html|head|body|meta|div|script|span|p|h[1-6]|a|article|section|video)[\s>]"


class Html(SchemaOrg):
    name = "html"
    endings = (".html", ".htm")
    is_page = True

    def detect(self, head: Head) -> bool:
        root = head.root
        if root and root.local_name != b"html" and (head.text.startswith(b"<?xml") or root.local_name == b"svg"):
            return False
        return head.name.endswith(self.endings) or (head.is_markup and bool(re.search(_TAGS, head.text)))

    def split(self, stream: Stream, origin: Origin) -> Iterator[Batch]:
        return split_page(stream, origin)

    @cached_property
    def reader(self) -> Reader:
        from .reader import PageReader

        return PageReader(self.reading_table)

    @cached_property
    def rules(self) -> "Rules":
        from .checks import PageRules

        return PageRules(self.writer())

    def writer_class(self) -> type[Writer]:
        from ..schemaorg.writer import ScriptWriter

        return ScriptWriter
