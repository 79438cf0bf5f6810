"""Reads an element by its table: every node is looked up, and whatever the table lacks is reported."""

from collections.abc import Iterable, Mapping
from typing import Any

from lxml import etree

from ...codecs.codec import Read
from ...codecs.text import READERS_BY_MARKUP, on_one_line
from ...findings.notes import Notes
from ...tables.draft import keep_part, store, unmapped
from ...tables.statements import Values
from ...tables.tree import Node
from .names import XML, Names, as_written

_PROSE: dict[str, Mapping[str, Read]] = {
    "prose": READERS_BY_MARKUP,
    "rss_html": READERS_BY_MARKUP,
    "title": {markup: on_one_line(read) for markup, read in READERS_BY_MARKUP.items()},
}
# These say how to read the XML, and nothing about a video.
_SYNTAX = {f"{{{XML}}}base", f"{{{XML}}}space"}


class Walker:
    def __init__(self, names: Names) -> None:
        self.names = names

    def record(self, element: Any, node: Node, notes: Notes) -> Values:
        notes.namespaces.clear()
        notes.line = element.sourceline + notes.line_offset
        notes.place = element
        values: Values = {}
        self._fill(element, node, values, notes)
        notes.place = None
        return values

    def children(self, elements: Iterable[Any], parent: Node, values: Values, notes: Notes) -> None:
        known = parent.children
        for element in elements:
            notes.place = element
            node = known.get(element.tag) or self._alias(element, parent, notes)
            if node and node.variants:
                node = _variant_for(element, node, notes)
            if node is None:
                pass
            elif node.is_leaf and not (element.keys() or len(element)):
                store(node.slot, element.text or "", values, notes)  # type: ignore[arg-type]
            elif node.hook and node.hook.read:
                node.hook.read(node, element, values, notes)
            elif node.key:
                part: Values = {}
                self._fill(element, node, part, notes)
                keep_part(node, part, values, notes)
            else:
                self._fill(element, node, values, notes)
            if (tail := element.tail) and not tail.isspace():
                unmapped(f"text after {as_written(element)}", tail, notes)

    def _alias(self, element: Any, parent: Node, notes: Notes) -> Node | None:
        node, finding = self.names.alias(parent, element.tag)
        if node is None:
            unmapped(as_written(element), _content_of(element), notes)
        elif finding and finding[1] not in notes.namespaces:
            if finding[0] == "namespace-respelled":
                notes.namespaces.add(finding[1])
            notes.add(finding[0], None, finding[1], element.tag)
        return node

    def _fill(self, element: Any, node: Node, values: Values, notes: Notes) -> None:
        slot, known, read = node.slot, node.attributes, None
        attributes = element.items()
        for name, raw in attributes:
            if name in known:
                store(known[name], raw, values, notes)
            elif name == "type" and slot and slot.codec in _PROSE and raw.lower() in ("text", *READERS_BY_MARKUP):
                read = _PROSE[slot.codec].get(raw.lower())
            elif name not in node.when:
                self.other_attribute(element, name, node, values, notes)
        text, has_children = element.text, len(element)
        if has_children:
            if slot and slot.codec in _PROSE:
                # HTML that was put in as elements, not escaped.
                inner = etree.tostring(element, encoding="unicode", with_tail=False).partition(">")[2]
                read, text = _PROSE[slot.codec]["html"], inner.rpartition("<")[0]
            else:
                self.children(element, node, values, notes)
                notes.place = element
        if text and not text.isspace():
            if slot:
                store(slot, text, values, notes, read)
            else:
                unmapped(f"text in {as_written(element)}", text, notes)
        elif not attributes and not has_children:
            notes.add("value-empty", slot.spot.field if slot else None, None, None, node.path)

    def other_attribute(self, element: Any, name: str, node: Node, values: Values, notes: Notes) -> None:
        raw = element.get(name)
        local = name.rpartition("}")[2].lower()
        # A prefix on an attribute is forgiven only if it is the element's own.
        is_own = name[0] != "{" or element.tag.startswith(name.partition("}")[0])
        for spelling, slot in node.attributes.items():
            if is_own and spelling.lower() == local:
                notes.add("name-respelled", None, slot.spot.path, name)
                store(slot, raw, values, notes)
                return
        if name not in _SYNTAX and raw != node.row.sets.get(name):
            unmapped(as_written(element, name), raw, notes)


def _variant_for(element: Any, node: Node, notes: Notes) -> Node | None:
    """The meaning that an element's attributes give it."""
    for variant in node.variants:
        for name, wanted in variant.when.items():
            if element.get(name, "").strip().lower() not in wanted:
                break
        else:
            return variant
    if node.is_mapped:
        return node
    unmapped(as_written(element), _content_of(element), notes)
    return None


def text_and_attributes(element: Any, names: tuple[str, ...], notes: Notes) -> list[str]:
    """For a hook: an element's text and the named attributes. Anything else in it is reported."""
    found = [element.text or ""] + [""] * len(names)
    for name, raw in element.items():
        if name in names:
            found[names.index(name) + 1] = raw
        elif (
            (meant := _in_other_case(name, names)) and element.get(meant) is None and not found[names.index(meant) + 1]
        ):
            notes.add("name-respelled", None, f"{as_written(element)}/@{meant}", name)
            found[names.index(meant) + 1] = raw
        else:
            unmapped(as_written(element, name), raw, notes)
    if len(element):
        for child in element:
            unmapped(as_written(child), _content_of(child), notes)
        found[0] += "".join(child.tail or "" for child in element)
    return found


def _in_other_case(name: str, names: Iterable[str]) -> str | None:
    return next((each for each in names if each.lower() == name.lower()), None)


def _content_of(element: Any) -> object:
    text = element.text
    return text if text and not text.isspace() else dict(element.items()) or " ".join(element.itertext()).strip()
