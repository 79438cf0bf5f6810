"""Reads a feed: its channel once a document, then each item."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ... import limits
from ...errors import InputError, OutputError
from ...findings.codes import Code
from ...findings.notes import Context, Note, Notes
from ...model.restrictions import is_restriction
from ...model.video import Channel
from ...tables.draft import Draft, build
from ...tables.rows import Table
from ...tables.tree import build_tree
from ..base import Batch, Reader, Record
from ..xml.names import Element, Names, as_written, local_name
from ..xml.outline import Outline, note_envelope, note_stray_text, outline
from ..xml.parse import Document, documents
from ..xml.walk import Walker
from .assemble import assemble
from .grouping import Item, sort_item
from .hooks import HOOKS

_RECORDS = ("item", "entry")
_CONTAINERS = ("channel", "items")


class ChannelSource(NamedTuple):
    root: Element
    channel: Channel | None


class ItemSource(Struct, gc=False):
    element: Element
    item: Item
    channel: Draft
    # Which of the item's videos the record is.
    number: int = 0
    # The findings of an item without video, which would only bury that one.
    unreported: Notes | None = None


class FeedReader(Reader):
    def __init__(self, table: Table, records: Mapping[bytes, bytes]) -> None:
        rows = table.rows
        self.names = Names(table.namespaces, ("", "media", "dcterms"), records)
        self.walker = Walker(self.names)
        qualify = self.names.qualify
        inherited = [row for row in rows["content"] if not row.path.startswith("@")] + rows["media"]
        self.item = build_tree(rows["item"] + inherited, HOOKS, qualify)
        self.channel = build_tree(rows["channel"], HOOKS, qualify)
        for row in inherited:
            tag = qualify(row.path.partition("/")[0])
            self.channel.children.setdefault(tag, self.item.children[tag])
        # A group and a content may hold whatever an item may.
        content, group = (self.item.children[qualify(name)] for name in ("media:content", "media:group"))
        attributes = build_tree([row for row in rows["content"] if row.path.startswith("@")], HOOKS, qualify).attributes
        content.attributes = attributes | content.attributes
        content.children = self.item.children | content.children
        group.children = self.item.children | group.children
        group.children[qualify("media:content")] = content

    def read(self, batch: Batch, context: Context) -> Iterator[Record]:
        for document in documents(batch, self.names, context):
            if isinstance(document, Record):
                yield document
                continue
            notes = Notes(document.context)
            for parts in self._channels(document, batch, notes):
                inherited = self._read_channel(parts, document, batch, notes)
                if inherited.next_page and document.opens_input and not batch.origin.fetched:
                    notes.add(Code.NEXT_PAGE_UNREAD, None, None, inherited.next_page)
                details = inherited.take_prefixed("channel.")
                channel = build(Channel, details) if details else None
                yield Record(None, notes, 1, ChannelSource(document.root, channel) if document.opens_input else None)
                notes = Notes(document.context)
                for start in range(0, len(parts.records), limits.RECORDS_A_STAGE):
                    elements = parts.records[start : start + limits.RECORDS_A_STAGE]
                    yield from self._read_items(elements, inherited, channel, document.context)

    def _read_items(
        self, elements: list[Element], inherited: Draft, channel: Channel | None, context: Context
    ) -> list[Record]:
        site = channel and channel.link
        shared = replace(context, site=lambda: site)
        all_notes = [
            Notes(shared if site else replace(context, site=partial(element.findtext, "{*}link")))
            for element in elements
        ]
        drafts = [
            self.walker.record(element, self.item, notes) for element, notes in zip(elements, all_notes, strict=True)
        ]
        records = []
        for element, draft, notes in zip(elements, drafts, all_notes, strict=True):
            item, line = sort_item(draft, notes), notes.line_of(element)
            if not item.videos:
                only = Notes(context, [Note(Code.ITEM_WITHOUT_VIDEO)])
                source = ItemSource(element, item, inherited, unreported=notes)
                records.append(Record(None, only, line, source, element.findtext("{*}title")))
            for number, group in enumerate(item.videos):
                # The item's findings go with its first video.
                notes = Notes(notes.context) if number else notes
                video = assemble(group, item, inherited, notes)
                video.channel = channel
                records.append(Record(video, notes, line, ItemSource(element, item, inherited, number)))
        return records

    def next_page(self, batch: Batch) -> str | None:
        for document in documents(batch, self.names, Context()):
            for parts in () if isinstance(document, Record) else self._channels(document, batch, Notes()):
                draft = Draft()
                self.walker.children(parts.early + parts.late, self.channel, draft, Notes())
                if draft.next_page:
                    return draft.next_page
        return None

    def _channels(self, document: Document, batch: Batch, notes: Notes) -> list[Outline]:
        root = document.root
        if local_name(root) not in ("rss", "rdf", "feed", "channel"):
            raise InputError(f"it is not a feed: its root element is <{local_name(root)}>")
        top = outline(root, _RECORDS)
        channels = [child for child in top.early + top.late if local_name(child) in _CONTAINERS]
        if document.opens_input:
            note_envelope(batch, [root, *channels], notes)
        if top.records or len(channels) < 2:
            # RSS 1.0 has its items beside the channel, and Atom has no channel.
            return [_flattened(root, notes)]
        for other in top.early + top.late:
            if local_name(other) not in _CONTAINERS:
                notes.unmapped(as_written(other), other.text)
        return [_flattened(channel, notes) for channel in channels]

    def _read_channel(self, parts: Outline, document: Document, batch: Batch, notes: Notes) -> Draft:
        links = (element.get("href") or element.text for element in parts.early if local_name(element) == "link")
        site = next((link for link in links if link and link.lstrip().startswith("http")), None)
        draft, own = Draft(), Notes(replace(notes.context, site=lambda: site))
        self.walker.children(parts.early, self.channel, draft, own)
        draft.use_ranked(own)
        if document.opens_input:
            notes.found += own.found
        if parts.late:
            self._read_late(parts.late, draft, batch, notes)
        return draft

    def _read_late(self, elements: list[Element], early: Draft, batch: Batch, notes: Notes) -> None:
        """In a long feed, the items before these elements are already converted without them."""
        late = Draft()
        self.walker.children(elements, self.channel, late, notes)
        late.use_ranked(notes)
        if late.next_page and not batch.origin.fetched:
            notes.add(Code.NEXT_PAGE_UNREAD, None, None, late.next_page)
        parts = {name: [part.values for part in getattr(late, name)] or None for name in ("thumbnails", "players")}
        for name, value in (late.values | parts).items():
            if value is None or value == early.values.get(name):
                continue
            if is_restriction(name, value):
                raise OutputError(
                    f"{batch.origin.name}: after line {notes.line_of(elements[0]) - 1} the channel sets {name} for "
                    "items that were already converted; move that element above the first item"
                )
            notes.add(Code.NODE_UNMAPPED, None, f"{name}, placed after the items,", value)


def _flattened(container: Element, notes: Notes) -> Outline:
    parts = outline(container, _RECORDS)
    note_stray_text(container, parts.records, notes)
    found = Outline(parts.records, [], [])
    for elements, kept in ((parts.early, found.early), (parts.late, found.late)):
        for element in elements:
            if local_name(element) not in _CONTAINERS:
                kept.append(element)
                continue
            inner = _flattened(element, notes)
            found.records.extend(inner.records)
            kept += inner.early
            found.late.extend(inner.late)
    return found
