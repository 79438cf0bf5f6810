"""The rules of RSS 2.0, Media RSS and Google that reading a feed does not depend on."""

from functools import cached_property

from ...findings.codes import Code
from ...findings.faults import Fault
from ...findings.notes import Note, Notes
from ...model.video import Video
from ...tables.draft import Draft
from ..base import Origin, Record
from ..rules import Rules, Totals, as_fault
from ..xml.names import Element, local_name
from .reader import ChannelSource, ItemSource

# Google asks for Media RSS's own elements, for which the item's only stand in.
_OWN_TEXTS = ("title", "description")


class FeedRules(Rules):
    is_submitted = True

    def inspect(self, record: Record, origin: Origin, totals: Totals) -> None:
        source, notes = record.source, record.notes
        if isinstance(source, ChannelSource):
            for name in ("title", "link", "description") if local_name(source.root) == "rss" else ():
                if getattr(source.channel, name, None) is None:
                    notes.add(Fault.MISSING_TAG, None, f"The channel's {name}", line=notes.line_of(source.root))
        elif isinstance(source, ItemSource):
            if source.unreported is not None:
                notes.found[:0] = source.unreported.found
            if not source.number:
                totals.entries += 1
                _check_item(source.element, source.item.draft, notes)
            if source.item.videos:
                self._check_own_texts(source, notes)

    def _check_own_texts(self, source: ItemSource, notes: Notes) -> None:
        item = source.item
        group = item.videos[source.number]
        levels = [*group.files, group.shared or Draft(), *item.outer, item.draft, source.channel]
        for name in _OWN_TEXTS:
            if [name] in self.writer.table.required and not any(name in level.values for level in levels):
                notes.add(Fault.MISSING_TAG, name, self.required_paths(name)[0])

    def check_video(self, video: Video, notes: Notes) -> None:
        super().check_video(video, notes)
        if video.allowed_countries == () or video.status in ("blocked", "deleted"):
            notes.add(Fault.VIDEO_UNAVAILABLE, None, "it is barred everywhere or withdrawn")

    def missing(self, field: str) -> Note | None:
        return None if field in _OWN_TEXTS else super().missing(field)

    def own_fault(self, note: Note) -> Note | None:
        if note.code is Code.NODE_UNMAPPED and (note.path or "").startswith("media:"):
            return as_fault(note, Fault.UNKNOWN_TAG)
        if note.code is Code.FIELD_INFERRED and note.field == "prices":
            return as_fault(note, Fault.DOUBTFUL_VALUE, "Google wants a type with each")
        if note.code is Code.TEXT_SHORTENED:
            return as_fault(note, Fault.INVALID_TAG_VALUE, f"it is longer than {note.detail} characters")
        return None

    def is_optional(self, note: Note) -> bool:
        prefix = (note.path or "").partition("/")[0].rpartition(":")[0]
        return (note.field or "").startswith("channel.") or prefix not in ("", *self._prefixes)

    @cached_property
    def _prefixes(self) -> list[str]:
        return list(self.writer.table.written_namespaces())


def _check_item(element: Element, item: Draft, notes: Notes) -> None:
    if element.tag == "item" and element.find("title") is None and element.find("description") is None:
        notes.add(Fault.DOUBTFUL_VALUE, "title", "RSS 2.0 wants an item to have a title or a description")
    enclosures = element.findall("enclosure") if item.enclosures else ()
    if len(enclosures) > 1:
        notes.add(Fault.DOUBTFUL_VALUE, "content_url", "RSS 2.0 allows one enclosure an item")
    for enclosure in enclosures:
        for name in sorted({"url", "type", "length"}.difference(enclosure.attrib)):
            notes.add(Fault.MISSING_ATTRIBUTE, None, f"enclosure/@{name}")
    for group in (item, *item.groups):
        if group is not item and sum(bool(file.is_default) for file in group.files) > 1:
            notes.add(Fault.INVALID_ATTRIBUTE_VALUE, "renditions", "only one file of a group can be the default")
        if group.files and not any(file.medium for file in group.files):
            notes.add(Fault.DOUBTFUL_VALUE, "content_url", 'Google wants medium="video" on media:content')
