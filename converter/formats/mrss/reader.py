"""Reads a feed: its channel once a document, then each item."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ... import limits
from ...findings.codes import Code
from ...findings.notes import Context, Note, Notes
from ...model.video import Channel, Named
from ...normalize.restrictions import unreadable_in
from ...tables.draft import Draft, build
from ...tables.rows import Table
from ...tables.tree import build_tree
from ..base import Batch, Reader, Record
from ..xml.names import Element, Names, local_name
from ..xml.walk import Walker
from .assemble import assemble
from .channels import Channels
from .dialect_hooks import add_broadcast
from .grouping import Item, sort_item
from .hooks import HOOKS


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
        self.channels = Channels(self.names, self.walker, self.channel)

    def read(self, batch: Batch, context: Context) -> Iterator[Record]:
        for part in self.channels.read(batch, context):
            if isinstance(part, Record):
                yield part
                continue
            document, inherited, notes, items = part
            details = inherited.take_prefixed("channel.")
            channel = build(Channel, details) if details else None
            yield Record(None, notes, 1, ChannelSource(document.root, channel) if document.opens_input else None)
            for start in range(0, len(items), limits.RECORDS_A_STAGE):
                yield from self._read_items(
                    items[start : start + limits.RECORDS_A_STAGE], inherited, channel, document.context
                )

    def _read_items(
        self, elements: list[Element], inherited: Draft, channel: Channel | None, context: Context
    ) -> list[Record]:
        site = channel and channel.link
        shared = replace(context, site=lambda: site)
        all_notes = [
            Notes(shared if site else replace(context, site=partial(element.findtext, "{*}link")))
            for element in elements
        ]
        drafts = [self._read_item(element, notes) for element, notes in zip(elements, all_notes, strict=True)]
        records = []
        unreadable: tuple[Named, ...] = ()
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
                if len(item.videos) > 1:
                    unreadable = unreadable if number else unreadable_in(notes)
                    video.unreadable += unreadable
                records.append(Record(video, notes, line, ItemSource(element, item, inherited, number)))
        return records

    def _read_item(self, element: Element, notes: Notes) -> Draft:
        if element.tag == "item" or local_name(element) != "liveitem":
            return self.walker.record(element, self.item, notes)
        # Its attributes describe the broadcast, and are no attributes of an item.
        attributes = {name: str(element.attrib.pop(name, "")) for name in ("status", "start", "end")}
        draft = self.walker.record(element, self.item, notes)
        add_broadcast(draft, notes, **attributes)
        return draft

    def next_page(self, batch: Batch) -> str | None:
        return self.channels.next_page(batch)
