"""For `validate`: what the XSD demands of a sitemap's form, and a lenient reader does not care about."""

from functools import lru_cache
from typing import Any, NamedTuple

from ...findings.notes import Notes
from ...tables.tree import Node, Slot
from ..xml.names import Names, as_written, split
from ..xml.parse import Document

# Extensions may follow the page's own tags in any order.
_ANY_ORDER = ("xhtml:link", "image:image", "news:news", "video:video")


class _Expected(NamedTuple):
    position: int
    node: Node
    once: bool
    has_more_rules: bool


def check_document(
    document: Document, recoded_from: str | None, records: list[Any], names: Names, notes: Notes
) -> None:
    root = document.root
    namespace = split(root.tag)[0]
    if document.opens_input:
        notes.place = root
        encoding = recoded_from or root.getroottree().docinfo.encoding or "utf-8"
        if encoding.lower() not in ("utf-8", "utf8", "us-ascii"):
            notes.add("not-utf-8", None, None, encoding)
        for name in root.attrib:
            if not name.endswith("}schemaLocation"):
                notes.add("unknown-tag", None, as_written(root, name), root.get(name))
    for tag, notes.place in {element.tag: element for element in (*reversed(records), root)}.items():
        written, local = split(tag)
        if not local.islower():
            notes.add("misspelled-name", None, local.lower(), local)
        if written != namespace:
            notes.add("incorrect-namespace", None, names.standard[""], tag)


def check_element(element: Any, node: Node, notes: Notes) -> None:
    expected = _expected_in(node)
    seen = set()
    reached = 0
    for child in element:
        if (known := expected.get(child.tag)) is None:
            continue
        position, child_node, once, has_more_rules = known
        notes.place = child
        if position < reached:
            notes.add("tag-order", None, child_node.name)
        else:
            reached = position
        if once:
            if child_node in seen:
                notes.add("repeated-tag", None, f"{child_node.name} may occur only once")
            seen.add(child_node)
        if has_more_rules:
            _check_child(child, child_node, notes)
    notes.place = None


@lru_cache(maxsize=64)
def _expected_in(parent: Node) -> dict[str, _Expected]:
    expected = {}
    for position, (tag, node) in enumerate(parent.children.items()):
        field = node.record or (node.slot and node.slot.field)
        # The model has several categories, and a sitemap one.
        repeats = node.name == "video:video" or bool(field and field.many and node.name != "video:category")
        row = node.row
        is_simple = node.is_leaf and not (node.attributes or row.deprecated or row.max_length or row.pattern)
        place = len(parent.children) if node.name in _ANY_ORDER else position
        expected[tag] = _Expected(place, node, not repeats, not is_simple and node.name != "video:video")
    return expected


def _check_child(child: Any, node: Node, notes: Notes) -> None:
    text = child.text or ""
    if node.row.deprecated:
        notes.add("deprecated-tag", None, node.name)
    for name, slot in node.attributes.items():
        if (raw := child.get(name)) is not None:
            if slot.row.deprecated and not node.row.deprecated:
                notes.add("deprecated-tag", None, slot.spot.path)
            _check_spelling(raw, slot, notes)
    if node.slot:
        if child.get("type") is not None and "type" not in node.attributes:
            notes.add("unknown-tag", None, f"{node.name}/@type")
        if len(child):
            notes.add("invalid-tag-value", node.slot.spot.field, "markup in it must be escaped", text)
        _check_spelling(text, node.slot, notes)
    elif node.children:
        check_element(child, node, notes)
    elif node.hook:
        codes = " ".join(text.split())
        if text != (codes.lower() if node.name == "video:platform" else codes.upper()) or codes.lower() in (
            "all",
            "none",
        ):
            notes.add("invalid-tag-value", node.row.field, "expected codes in the right case, unpadded", text)


def _check_spelling(raw: str, slot: Slot, notes: Notes) -> None:
    """The XSD counts padding towards a length or a pattern, and knows no `own`."""
    row = slot.row
    code = "invalid-attribute-value" if "@" in row.path else "invalid-tag-value"
    if row.max_length and len(raw) > row.max_length:
        notes.add(code, slot.spot.field, f"it is longer than {row.max_length} characters", raw, row.path)
    elif row.pattern and raw != (raw.strip().lower() if slot.codec == "word" else raw.strip()):
        notes.add(code, slot.spot.field, f"it must match {row.pattern}", raw, row.path)
    elif raw == "own" and row.values:
        notes.add(code, slot.spot.field, "expected purchase or rent", raw, row.path)
