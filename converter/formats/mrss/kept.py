"""Decides which of the elements that were kept from a feed can be written again."""

import re
from functools import lru_cache

from lxml import etree

from ...findings.codes import Code
from ...findings.notes import Notes
from ...model.restrictions import RESTRICTIONS, is_restriction
from ...model.video import Channel, Extension, Video
from ...tables.draft import Draft
from ...tables.load import reading_table
from ...tables.rows import Table
from ...tables.tree import Node
from ..xml.names import Element, split_tag
from ..xml.walk import Walker
from .dialect_hooks import APPLE_PODCASTS
from .extensions import written_tags
from .trees import feed_names, reading_trees

_APPLE_BLOCK = Extension('<itunes:block xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd">Yes</itunes:block>')
_NOTHING = Draft()
# The usual shape, one prefixed tag with text and at most one attribute, is well-formed without being parsed.
_NAME = r"(?![Xx][Mm][Ll])[A-Za-z_][-A-Za-z0-9_.]*+"
_TEXT = r'(?>[^<>&"\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]++|&(?:amp|lt|gt|quot);)*+'
_URI = r"(?:https?://(?!www\.w3\.org/)[-a-z0-9.]++|urn:[a-z0-9:]++)(?:/[-A-Za-z0-9_./]*+)?"
_is_plain = re.compile(
    rf'<({_NAME}):({_NAME}) xmlns:\1="({_URI})"(?: {_NAME}="{_TEXT}")?(?:/>|>{_TEXT}</\1:\2>)'
).fullmatch


class KeptElements:
    def __init__(self, table: Table) -> None:
        self.declined = table.declined.keys()
        reading = reading_table(table)
        self.names = feed_names(reading, {})
        self.walker = Walker(self.names)
        self.channel, self.item = reading_trees(reading, self.names)
        self.written = written_tags(table, self.names)
        self._own = {self.names.standard[prefix] for prefix in ("", "media")}
        self._matters = lru_cache(maxsize=2000)(self._tell_matters)
        # Many are the same in every item.
        self._checked = lru_cache(maxsize=256)(self._check)

    def _check(self, xml: str | None) -> tuple[Extension, str, Draft]:
        """The element spelled anew, its tag, and what a reader would take from it. Raises ValueError."""
        if (plain := _is_plain(xml or "")) and not self._matters(tag := f"{{{plain[3]}}}{plain[2]}"):
            return Extension(xml), tag, _NOTHING
        element = Extension(xml).element
        namespace = self.names.namespace_of(element.tag)
        if namespace in self._own:
            raise ValueError("it needs a namespace other than those of RSS and Media RSS")
        tag = f"{{{namespace}}}{split_tag(element.tag)[1]}"
        return Extension(etree.tostring(element, encoding="unicode")), tag, self._read(element, self.item)

    def _tell_matters(self, tag: str) -> bool:
        """Whether the element needs a closer look than that it is well-formed."""
        namespace = self.names.namespace_of(tag)
        if namespace in self._own or f"{{{namespace}}}{split_tag(tag)[1]}" in self.written:
            return True
        node = self.item.children.get(tag) or self.names.alias(self.item, tag).node
        rows = [each.row for each in node.descendants()] + [each.row for each in node.bindings()] if node else []
        return any(
            row.field in RESTRICTIONS or row.field in self.declined or row.field == "content_url" for row in rows
        )

    def _read(self, element: Element, parent: Node) -> Draft:
        said = Draft()
        self.walker.children((element,), parent, said, Notes())
        said.use_ranked(Notes())
        return said

    def _well_formed(self, owner: Video | Channel, field: str, notes: Notes) -> list[tuple[Extension, str, Draft]]:
        found = []
        for extension in owner.extensions:
            try:
                found.append(self._checked(extension.xml))
            except ValueError as error:
                notes.add(Code.VALUE_UNFIT, field, str(error), extension.xml)
        return found

    def fit_channel(self, channel: Channel, notes: Notes) -> None:
        channel.extensions = tuple(entry[0] for entry in self._well_formed(channel, "channel.extensions", notes))

    def share_channel(self, channel: Channel, notes: Notes) -> None:
        """A show's author, licence or "not explicit" would pass to the videos of other sources. Its blocks stay."""
        kept = []
        for extension, _, _ in self._well_formed(channel, "channel.extensions", notes):
            said = self._read(extension.element, self.channel)
            inherited = {name: value for name, value in said.values.items() if not name.startswith("channel.")}
            if inherited and not any(is_restriction(name, value) for name, value in inherited.items()):
                notes.dropped("channel.extensions", "it would cover the videos of other sources too", extension.xml)
            else:
                kept.append(extension)
        channel.extensions = tuple(kept)

    def fit(self, video: Video, notes: Notes) -> None:
        kept = []
        held = Draft()
        for extension, tag, said in self._well_formed(video, "extensions", notes):
            if tag in self.written:
                notes.add(Code.VALUE_NORMALIZED, "extensions", "the tag is written from its field", extension.xml)
            elif _contradicts(said, video):
                notes.dropped("extensions", "it contradicts the video's restrictions or files", extension.xml)
            else:
                kept.append(extension)
                held.blocks |= APPLE_PODCASTS in _denied(said)
                for name in self.declined & said.values.keys():
                    held.list_of(name).extend(value if isinstance(value := said.values[name], list) else ())
        if APPLE_PODCASTS in (video.denied_distributors or ()) and not held.blocks:
            # Apple reads no media:restriction.
            kept.append(_APPLE_BLOCK)
        video.extensions = tuple(kept)
        # What Media RSS has no place for is not lost while the vendor's own tag holds it.
        for name in held.values:
            entries = set(held.list_of(name))
            setattr(video, name, tuple(entry for entry in getattr(video, name) if entry not in entries))


def _denied(said: Draft) -> tuple[str, ...]:
    denied = said.values.get("denied_distributors")
    return denied if isinstance(denied, tuple) else ()


def _contradicts(said: Draft, video: Video) -> bool:
    """Whether the element would open the video wider than its fields do, or name a file that it no longer has."""
    for name, value in said.values.items():
        own = getattr(video, name, None)
        if own not in (None, ()) and is_restriction(name, own) and not is_restriction(name, value):
            return True
    for file in (*said.files, *said.enclosures):
        url = file.text("content_url")
        if url and url != video.content_url and not file.text("mime_type").startswith("audio"):
            return all(url != rendition.content_url for rendition in video.renditions)
    return False
