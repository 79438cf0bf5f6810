"""For `validate`: what the XSD demands of a sitemap's form, and a lenient reader does not care about."""

from typing import Any

from ...findings.notes import Notes
from ...tables.tree import Node
from ..xmltools.names import Names, as_written, split
from ..xmltools.parse import Document

# Extensions may follow the page's own tags in any order.
_ANY_ORDER = ("xhtml:link", "image:image", "news:news", "video:video")
_LAST = 1000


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
    for notes.place in (root, *records):
        written, local = split(notes.place.tag)
        if not local.islower():
            notes.add("misspelled-name", None, local.lower(), local)
        if written != namespace:
            notes.add("incorrect-namespace", None, names.standard[""], notes.place.tag)


def check_element(element: Any, node: Node, notes: Notes) -> None:
    order = _order_of(node)
    seen = set()
    reached = 0
    for child in element:
        if (known := order.get(child.tag)) is None:
            continue
        position, child_node, once, needs_a_look = known
        notes.place = child
        if position < reached:
            notes.add("tag-order", None, child_node.name)
        else:
            reached = position
        if once and position in seen:
            notes.add("repeated-tag", None, f"{child_node.name} may occur only once")
        seen.add(position)
        if needs_a_look:
            _check_child(child, child_node, notes)
    notes.place = None


def _check_child(child: Any, node: Node, notes: Notes) -> None:
    text = child.text or ""
    if node.row.deprecated:
        notes.add("deprecated-tag", None, node.name)
    for name, slot in node.attributes.items():
        if name in child.attrib and slot.row.deprecated and not node.row.deprecated:
            notes.add("deprecated-tag", None, slot.spot.path)
        _check_spelling(child.get(name), slot, notes)
    if node.slot:
        if child.get("type") and "type" not in node.attributes:
            notes.add("unknown-tag", None, f"{node.name}/@type")
        if len(child):
            notes.add("invalid-tag-value", node.slot.spot.field, "markup in it must be escaped", text)
        _check_spelling(text, node.slot, notes)
    elif node.children:
        check_element(child, node, notes)
    elif node.name != "video:video" and node.hook:
        words = text.split()
        expected = " ".join(words).lower() if node.name == "video:platform" else " ".join(words).upper()
        if text != expected or expected.lower() in ("all", "none") or (words and len(words[0]) > 6):
            notes.add("invalid-tag-value", node.row.field, "expected codes in the right case, unpadded", text)


def _check_spelling(raw: str | None, slot: Any, notes: Notes) -> None:
    """The XSD counts padding towards a length or a pattern, and knows no `own`."""
    row = slot.row
    if raw is None:
        return
    code = "invalid-attribute-value" if "@" in row.path else "invalid-tag-value"
    if row.max_length and len(raw) > row.max_length:
        notes.add(code, slot.spot.field, f"it is longer than {row.max_length} characters", raw, row.path)
    elif (row.pattern and raw != raw.strip().lower() and slot.codec == "word") or (
        row.pattern and raw != raw.strip()
    ):
        notes.add(code, slot.spot.field, f"it must match {row.pattern}", raw, row.path)
    elif raw == "own" and row.values:
        notes.add(code, slot.spot.field, "expected purchase or rent", raw, row.path)


def _order_of(node: Node) -> dict[str, tuple[int, Node, bool, bool]]:
    """For each child: its position, its node, whether it may occur only once, and whether it has more to check."""
    if _ORDERS.get(node) is None:
        _ORDERS[node] = {
            tag: (
                _LAST if child.name in _ANY_ORDER else position,
                child,
                child.name not in _ANY_ORDER and not _repeats(child),
                bool(child.row.deprecated or child.row.max_length or child.row.pattern)
                or not child.is_leaf
                or bool(child.attributes)
                or child.slot.codec in ("title", "prose"),  # type: ignore[union-attr]
            )
            for position, (tag, child) in enumerate(node.children.items())
        }
    return _ORDERS[node]


_ORDERS: dict[Node, dict[str, tuple[int, Node, bool, bool]]] = {}


def _repeats(node: Node) -> bool:
    field = node.record or (node.slot and node.slot.field)
    return bool(field and field.many) and node.name != "video:category"
