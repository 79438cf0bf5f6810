"""Keeps the elements of other namespaces that a channel or an item has, and moves the URLs in them."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

import re
from collections.abc import Callable
from copy import copy
from functools import lru_cache

from lxml import etree
from msgspec.structs import replace

from ...findings.codes import Code
from ...findings.notes import Notes
from ...findings.reasons import Reason
from ...model.restrictions import RESTRICTIONS, is_restriction
from ...model.video import Channel, Extension, Video
from ...tables.draft import Draft
from ...tables.load import reading_table
from ...tables.rows import Table
from ...tables.tree import Node
from ..xml.names import Element, Names, local_name, split_tag
from ..xml.walk import Walker
from .hooks import APPLE_PODCASTS
from .trees import feed_names, reading_trees

# These links are read into fields, or lead to other pages of the source, which the output is not one of.
_UNKEPT_LINKS = frozenset("alternate self enclosure license next prev previous first last current".split())


def written_tags(table: Table, names: Names) -> frozenset[str]:
    """The elements of an item that the writer makes itself."""
    steps = {row.path.partition("/")[0] for scope, row in table.written() if scope != "channel"}
    return frozenset(names.qualify(step) for step in steps - {"*"} if step[0] != "@")


class Keeper:
    """Reads each foreign child of an item or a channel by the table, and keeps it under `key` as well."""

    def __init__(self, whole: Node, key: str, walker: Walker, table: Table) -> None:
        self.whole, self.key, self.walker = whole, key, walker
        self.names = names = walker.names
        self.written = written_tags(table, names)
        self._own = {names.standard[prefix] for prefix in ("", "media", "rdf")}
        self._atom = tuple(f"{{{spelling}}}" for spelling in table.namespaces["atom"])
        self._is_kept = lru_cache(maxsize=2000)(self._tell_kept)

    def attached(self) -> Node:
        """The tree without its foreign children, so that they come here and the others cost nothing more."""
        node = copy(self.whole)
        node.children = {tag: child for tag, child in node.children.items() if not self._is_foreign(tag)}
        node.aliases, node.foreign = {}, self.read
        return node

    def _is_foreign(self, tag: str) -> bool:
        namespace = self.names.namespace_of(tag)
        if namespace in self._own or namespace.startswith("urn:undeclared:"):
            return False
        return f"{{{namespace}}}{split_tag(tag)[1]}" not in self.written

    def read(self, element: Element, draft: Draft, notes: Notes) -> None:
        before = len(notes.found)
        self.walker.children((element,), self.whole, draft, notes)
        if not notes.context.keeps_extensions:
            return
        tag = str(element.tag)
        if not self._is_kept(tag) or (tag.startswith(self._atom) and not self._is_kept_from_atom(element)):
            return
        # A copy declares only the namespaces that it uses.
        xml = etree.tostring(copy(element), encoding="unicode", with_tail=False)
        draft.list_of(self.key).append(Extension(xml, reported=True))
        # The last note may be about the text after the element, which is not kept.
        end = len(notes.found) - 1 if element.tail and not element.tail.isspace() else len(notes.found)
        for index in range(before, end):
            if notes.found[index].code is Code.NODE_UNMAPPED:
                notes.found[index] = replace(notes.found[index], reason=Reason.IN_EXTENSION)

    def _tell_kept(self, tag: str) -> bool:
        """What overrides a field on reading is not, as it would undo a later change to that field."""
        node = self.whole.children.get(tag) or self.names.alias(self.whole, tag).node
        return self._is_foreign(tag) and (not node or node.row.rank >= 0)

    def _is_kept_from_atom(self, element: Element) -> bool:
        if local_name(element) == "link" and element.get("rel", "alternate").strip().lower() in _UNKEPT_LINKS:
            return False
        # In an Atom feed these are its own.
        parent = element.getparent()
        return parent is None or not str(parent.tag).startswith(self._atom)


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


def move_urls(extensions: tuple[Extension, ...], move: Callable[[str], str | None]) -> tuple[Extension, ...]:
    """Applies `move` to each URL in their attributes and texts, HTML included. Namespaces are names, and stay."""

    def moved(text: str) -> str:
        return _URL.sub(lambda found: _moved_within(found[0], move), text)

    def changed(extension: Extension) -> Extension:
        try:
            root = extension.element
        except ValueError:
            return extension  # The writer reports it.
        for element in root.iter():
            for name, value in element.items():
                element.set(name, moved(value))
            element.text, element.tail = element.text and moved(element.text), element.tail and moved(element.tail)
        return Extension(etree.tostring(root, encoding="unicode"), extension.reported)

    return tuple(map(changed, extensions))


_URL = re.compile(r"""\b[a-z]{3,5}://[^\s"'<>]+""")


def _moved_within(url: str, move: Callable[[str], str | None]) -> str:
    """In HTML a URL has its ampersands escaped, and keeps them so."""
    plain = url.replace("&amp;", "&")
    if (new := move(plain) or plain) == plain:
        return url
    return new if plain == url else new.replace("&", "&amp;")
