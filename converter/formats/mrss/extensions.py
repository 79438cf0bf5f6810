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
from ...model.video import Extension
from ...tables.draft import Draft
from ...tables.rows import Table
from ...tables.tree import Node
from ..xml.names import Element, Names, local_name, split_tag
from ..xml.walk import Walker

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
