"""Reads a feed: its channel once a document, then each item."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...errors import InputError, OutputError
from ...findings.ahead import ahead
from ...findings.notes import Notes
from ...model import Channel, Video
from ...model.fields import is_limit
from ...tables.draft import build, take_prefixed, unmapped, use_ranked
from ...tables.load import reading_table
from ...tables.rows import TableFile
from ...tables.statements import Values
from ...tables.tree import build_tree
from ..base import Batch, Damaged
from ..xml.names import Names, as_written, local_name
from ..xml.outline import Outline, note_envelope, note_stray_text, outline
from ..xml.parse import Document, documents
from ..xml.walk import Walker
from .assemble import assemble
from .grouping import works_in
from .hooks import HOOKS

_RECORDS = ("item", "entry")
_CONTAINERS = ("channel", "items")


class FeedReader:
    def __init__(self, user_tables: Sequence[TableFile] = ()) -> None:
        table = reading_table("mrss", user_tables)
        rows = table.rows
        self.names = Names(table.namespaces, ("", "media", "dcterms"))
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

    def read(self, batch: Batch, notes: Notes) -> Iterator[Video | Damaged]:
        for document in documents(batch, self.names, notes):
            if isinstance(document, Damaged):
                yield document
                continue
            for parts in self._channels(document, batch, notes):
                inherited = self._read_channel(parts, document, batch, notes)
                if (next_page := inherited.pop("_next", None)) and document.opens_input and not batch.origin.fetched:
                    notes.add("next-page-unread", None, None, next_page)
                details = take_prefixed(inherited, "channel.")
                channel = build(Channel, details) if details else None
                if notes.judging and document.opens_input:
                    _check_channel(document.root, channel or Channel(), notes)
                notes.flush()
                notes.entries += len(parts.records)
                items = (self._read_item(element, channel, notes) for element in parts.records)
                for element, item in ahead(items, notes):
                    yield from _videos_in(element, item, inherited, channel, notes)

    def next_page(self, batch: Batch, notes: Notes) -> str | None:
        """The link to the feed's next page, as it is written."""
        for document in documents(batch, self.names, notes):
            for parts in () if isinstance(document, Damaged) else self._channels(document, batch, notes):
                values: Values = {}
                self.walker.children(parts.early + parts.late, self.channel, values, notes)
                if "_next" in values:
                    return str(values["_next"])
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
            if other not in channels:
                unmapped(as_written(other), other.text, notes)
        return [_flattened(channel, notes) for channel in channels]

    def _read_channel(self, parts: Outline, document: Document, batch: Batch, notes: Notes) -> Values:
        values: Values = {}
        links = (element.get("href") or element.text for element in parts.early if local_name(element) == "link")
        site = next((link for link in links if link and link.lstrip().startswith("http")), None)
        notes.site = lambda: site
        notes.line = 1
        known = len(notes.pending)
        self.walker.children(parts.early, self.channel, values, notes)
        use_ranked(values, notes)
        if not document.opens_input:
            del notes.pending[known:]
        if parts.late:
            self._read_late(parts.late, values, batch, notes)
        return values

    def _read_late(self, elements: list[Any], values: Values, batch: Batch, notes: Notes) -> None:
        """In a long feed, the items before these elements are already converted without them."""
        late: Values = {}
        self.walker.children(elements, self.channel, late, notes)
        use_ranked(late, notes)
        if "_next" in late and not batch.origin.fetched:
            notes.add("next-page-unread", None, None, late["_next"])
        for name, value in late.items():
            if value is not None and is_limit(name, value) and value != values.get(name):
                line = elements[0].sourceline + notes.line_offset
                raise OutputError(
                    f"{batch.origin.name}: after line {line - 1} the channel sets {name} for items that were "
                    "already converted; move that element above the first item"
                )
            if name != "_next" and value != values.get(name):
                notes.add("node-unmapped", None, f"{name.lstrip('_')}, placed after the items,", value)

    def _read_item(self, element: Any, channel: Channel | None, notes: Notes) -> tuple[Any, Values]:
        notes.site = lambda: (channel and channel.link) or element.findtext("{*}link")
        return element, self.walker.record(element, self.item, notes)


def _videos_in(element: Any, item: Values, inherited: Values, channel: Channel | None, notes: Notes) -> Iterator[Video]:
    if notes.judging:
        _check_item(element, item, notes)
    works = works_in(item, notes)
    if not works:
        # Its other findings would only bury this one. `validate` still judges what is there.
        if not notes.judging:
            notes.pending.clear()
        notes.add("item-without-video")
        notes.flush(element.findtext("{*}title"))
    for work in works:
        video = assemble(work, item, inherited, notes)
        video.channel = channel
        yield video


def _flattened(container: Any, notes: Notes) -> Outline:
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


def _check_channel(root: Any, channel: Channel, notes: Notes) -> None:
    notes.place = root
    for name in ("title", "link", "description") if local_name(root) == "rss" else ():
        if getattr(channel, name) is None:
            notes.add("missing-tag", None, f"The channel's {name}")


def _check_item(element: Any, item: Values, notes: Notes) -> None:
    """The rules of RSS 2.0 and Media RSS that reading does not depend on."""
    if element.tag == "item" and element.find("title") is None and element.find("description") is None:
        notes.add("doubtful-value", "title", "RSS 2.0 wants an item to have a title or a description")
    enclosures = element.findall("enclosure") if "_enclosures" in item else ()
    if len(enclosures) > 1:
        notes.add("doubtful-value", "content_url", "RSS 2.0 allows one enclosure an item")
    for enclosure in enclosures:
        for name in sorted({"url", "type", "length"}.difference(enclosure.attrib)):
            notes.add("missing-attribute", None, f"enclosure/@{name}")
    for group in (item, *item.get("_groups", ())):
        files = group.get("_files", ())
        if group is not item and sum(bool(file.get("_default")) for file in files) > 1:
            notes.add("invalid-attribute-value", "renditions", "only one file of a group can be the default")
        if files and not any("_medium" in file for file in files):
            notes.add("doubtful-value", "content_url", 'Google wants medium="video" on media:content')
