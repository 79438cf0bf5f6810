"""Finds the channels of a feed, and reads what each says for its items."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ...errors import InputError, OutputError
from ...findings.codes import Code
from ...findings.notes import Context, Notes
from ...model.restrictions import is_restriction
from ...normalize.restrictions import unreadable_in
from ...tables.draft import Draft
from ...tables.tree import Node
from ..base import Batch, Record
from ..xml.names import Element, Names, as_written, local_name
from ..xml.outline import Outline, note_envelope, note_stray_text, outline
from ..xml.parse import Document, documents
from ..xml.walk import Walker

_RECORDS = ("item", "entry")
_CONTAINERS = ("channel", "items")


class Channels:
    def __init__(self, names: Names, walker: Walker, channel: Node) -> None:
        self.names, self.walker, self.channel = names, walker, channel

    def read(self, batch: Batch, context: Context) -> Iterator["ChannelPart | Record"]:
        for document in documents(batch, self.names, context):
            if isinstance(document, Record):
                yield document
                continue
            notes = Notes(document.context)
            for parts in self._channels(document, batch, notes):
                draft = self._read_channel(parts, document, batch, notes)
                if draft.next_page and document.opens_input and not batch.origin.fetched:
                    notes.add(Code.NEXT_PAGE_UNREAD, None, None, draft.next_page)
                yield ChannelPart(document, draft, notes, parts.records)
                notes = Notes(document.context)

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
        if unreadable := unreadable_in(own):
            draft.values["unreadable"] = unreadable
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


class ChannelPart(NamedTuple):
    """A channel, with as many of its items as one document holds."""

    document: Document
    draft: Draft
    notes: Notes
    items: list[Element]
