"""Reads a sitemap's pages and videos, or the entries of an index."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...errors import InputError
from ...findings.notes import Notes
from ...model import Page, Video
from ...tables.draft import build, take_prefixed, use_ranked
from ...tables.load import reading_table
from ...tables.rows import TableFile
from ...tables.statements import Values
from ...tables.tree import Node, build_tree
from ..base import Batch, Damaged
from ..xml.names import Names, local_name, split
from ..xml.outline import note_envelope, note_stray_text, outline
from ..xml.parse import Document, documents
from ..xml.walk import Walker
from .hooks import HOOKS, is_own_id


class SitemapReader:
    def __init__(self, user_tables: Sequence[TableFile] = ()) -> None:
        table = reading_table("sitemap", user_tables)
        self.names = Names(table.namespaces, ("", "video", "image", "news", "xhtml"))
        self.walker = Walker(self.names)
        self.url = build_tree(table.rows["url"], HOOKS, self.names.qualify)
        self.video = build_tree(table.rows["video"], HOOKS, self.names.qualify)

    def read(self, batch: Batch, notes: Notes) -> Iterator[Video | Page | Damaged]:
        for document in documents(batch, self.names, notes):
            if isinstance(document, Damaged):
                yield document
                continue
            for element in self._records(document, batch, notes):
                yield from self._read_url(element, notes)

    def _records(self, document: Document, batch: Batch, notes: Notes) -> list[Any]:
        root = document.root
        record_name = {"urlset": "url", "sitemapindex": "sitemap"}.get(local_name(root))
        if not record_name:
            raise InputError(f"it is not a sitemap: its root element is <{local_name(root)}>")
        records, early, late = outline(root, (record_name,))
        if document.opens_input:
            note_envelope(batch, [root], notes)
            if split(root.tag)[0] != self.names.standard[""]:
                notes.place = root
                notes.add("namespace-respelled", None, self.names.standard[""], root.tag)
        self.walker.children(early + late if document.opens_input else late, Node(), {}, notes)
        note_stray_text(root, records, notes)
        if notes.judging:
            from .rules import check_document

            check_document(document, batch.origin.encoding, records, self.names, notes)
        notes.flush()
        notes.entries += len(records)
        return records

    def _read_url(self, element: Any, notes: Notes) -> Iterator[Video | Page]:
        notes.site = lambda: element.findtext("{*}loc")
        values = self.walker.record(element, self.url, notes)
        use_ranked(values, notes)
        self._judge(element, self.url, notes)
        page_url = values.pop("page_url", None)
        elements = values.pop("_videos", ())
        details = take_prefixed(values, "page.") if values else values
        if not elements:
            yield build(Page, details | {"page_url": page_url})
            return
        page = build(Page, details) if details else None
        for video_element in elements:
            values = self.walker.record(video_element, self.video, notes)
            use_ranked(values, notes)
            self._judge(video_element, self.video, notes)
            values["page_url"], values["page"] = page_url, page
            if "external_ids" in values:
                _take_id(values)
            yield build(Video, values)

    def _judge(self, element: Any, node: Node, notes: Notes) -> None:
        if notes.judging:
            from .rules import check_element

            check_element(element, node, notes)


def _take_id(values: Values) -> None:
    first = values["external_ids"][0]
    if "id" not in values and is_own_id(first.value, first.name, values["page_url"]):
        values["id"] = values["external_ids"].pop(0).value
