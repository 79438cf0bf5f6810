"""Reads a feed: its channel once a document, then each item."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple, cast

from lxml import etree
from msgspec.structs import replace

from ... import limits
from ...codecs.text import shorten
from ...findings.codes import Code
from ...findings.note import Context, Note
from ...findings.notes import Notes
from ...model.video import Channel, Named, Video
from ...normalize.restrictions import unreadable_in
from ...tables.draft import Draft, build
from ...tables.rows import Table
from ..base import Batch, Damaged, Reader, Record
from ..xml.names import Element, local_name
from ..xml.walk import Walker
from .assemble import assemble
from .channels import Channels
from .extensions import Keeper
from .grouping import Item, sort_item
from .hooks import add_broadcast
from .trees import feed_names, reading_trees


class ChannelSource(NamedTuple):
    root: Element
    channel: Channel | None


class ItemSource:
    def __init__(
        self, element: Element, item: Item, channel: Draft, number: int = 0, unreported: Notes | None = None
    ) -> None:
        self.element = element
        self.item = item
        self.channel = channel
        # Which of the item's videos the record is.
        self.number = number
        # The findings of an item without video, which would only bury that one.
        self.unreported = unreported


class FeedReader(Reader):
    def __init__(self, table: Table, records: Mapping[bytes, bytes]) -> None:
        self.names = names = feed_names(table, records)
        self.walker = Walker(names)
        channel, item = reading_trees(table, names)
        self.item = Keeper(item, "extensions", self.walker, table).attached()
        self.channel = Keeper(channel, "channel.extensions", self.walker, table).attached()
        self._longest = {name: table.main_row(name).max_length for name in ("title", "description")}
        self.channels = Channels(self.names, self.walker, self.channel)

    def read(self, batch: Batch, context: Context) -> Iterator[Record]:
        for part in self.channels.read(batch, context):
            if isinstance(part, Record):
                yield part
                continue
            document, inherited, notes, items = part
            details = inherited.take_prefixed("channel.")
            if "categories" in details:
                details["categories"] = list(dict.fromkeys(cast("list[object]", details["categories"])))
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
            if len(item.videos) > 1 and len(item.videos) * _shared_values(item) > limits.INHERITED_VALUES:
                records.append(_too_large(element, context, line))
                continue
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

    def complete(self, records: list[Record]) -> list[Record]:
        """A media:title or media:description that is only the item's own, cut to Google's limit, gives way to it."""
        for record in records:
            for index, note in enumerate(record.notes.found):
                if note.code is Code.VALUE_SHADOWED and note.field in self._longest and isinstance(record.item, Video):
                    whole, limit = str(note.value), self._longest[note.field]
                    if 0 < limit < len(whole) and shorten(whole, limit) == getattr(record.item, note.field):
                        setattr(record.item, note.field, whole)
                        why = "the item's whole text was taken"
                        record.notes.found[index] = replace(note, code=Code.VALUE_NORMALIZED, detail=why)
        return records

    def next_page(self, batch: Batch) -> str | None:
        return self.channels.next_page(batch)


def _shared_values(item: Item) -> int:
    drafts = (*item.outer, item.draft)
    lists = [value for draft in drafts for value in draft.values.values() if isinstance(value, list | tuple)]
    return len(item.images) + sum(map(len, lists)) + sum(len(draft.thumbnails) + len(draft.players) for draft in drafts)


def _too_large(element: Element, context: Context, line: int) -> Record:
    why = f"its videos times the values that they share are more than the limit of {limits.INHERITED_VALUES:,}"
    text = etree.tostring(element, encoding="unicode", with_tail=False)
    return Record(Damaged(text), Notes(context, [Note(Code.RECORD_UNREADABLE, None, why, text[:200])]), line)
