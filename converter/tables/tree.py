"""Rows as a tree of the format's nodes, which parsers look names up in and emitters walk."""

import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from ..codecs import CODECS, codec_of
from ..codecs.choices import choice
from ..codecs.codec import Spot
from ..findings.notes import Notes
from ..model import Record
from ..model.fields import Field, fields_of
from .check import field_chain, leaf_of, typed
from .rows import FILE_MARKS, SCOPE_RECORDS, Row
from .statements import Values


class Hook(NamedTuple):
    """The plain functions that a row names for a hard case."""

    read: Callable[["Node", Any, Values, Notes], None] | None = None
    write: Callable[[Any, list[Any], Notes], None] | None = None


class Slot:
    """One value's place: a row, with its codec and with where the value is kept."""

    __slots__ = ("codec", "field", "key", "plain", "read", "row", "spot", "write")

    def __init__(self, row: Row, key: str, field: Field) -> None:
        self.row = row
        # Keyword arguments are matched by identity first.
        self.key = sys.intern(key)
        self.field = field
        self.codec = row.codec or field.codec
        self.spot = Spot(public_name(row.field), row.path)
        if row.values:
            codec = choice({spelling: typed(field, value) for spelling, value in row.values.items()})
        else:
            codec = CODECS[row.codec] if row.codec else codec_of(field)
        self.read, self.write = codec
        # Most values are simply stored under their key.
        self.plain = not (field.many or row.rank or row.implies or key.startswith(("allowed_", "denied_")))


class Node:
    """An element or a property."""

    __slots__ = (
        "aliases",
        "attributes",
        "children",
        "hook",
        "is_leaf",
        "key",
        "name",
        "path",
        "record",
        "row",
        "slot",
        "variants",
        "when",
    )

    def __init__(self, name: str = "", path: str = "") -> None:
        self.name = name
        self.path = path
        self.row = Row(path)
        self.slot: Slot | None = None
        self.attributes: dict[str, Slot] = {}
        self.children: dict[str, Node] = {}
        # Other spellings of the children's names, as a parser meets them.
        self.aliases: dict[str, Any] = {}
        # The same name with a meaning that depends on its attributes.
        self.variants: list[Node] = []
        self.when: dict[str, list[str]] = {}
        # Set if each occurrence is a record of its own, or is gathered whole, under `key`.
        self.record: Field | None = None
        self.key = ""
        self.hook: Hook | None = None
        self.is_leaf = False

    def descendants(self) -> Iterable["Node"]:
        yield self
        for node in (*self.variants, *self.children.values()):
            yield from node.descendants()

    def slots(self) -> list[Slot]:
        return [slot for node in self.descendants() for slot in (node.slot, *node.attributes.values()) if slot]

    @property
    def is_mapped(self) -> bool:
        return bool(self.slot or self.attributes or self.children or self.hook or self.key)


def public_name(field: str) -> str:
    """The name by which findings know a row's field: prices for prices.amount, but page.lastmod."""
    parts = ["renditions"] if field in FILE_MARKS else field.split(".")
    return ".".join(parts[: 2 if parts[0] in SCOPE_RECORDS.values() else 1])


def build_tree(
    rows: Iterable[Row], hooks: Mapping[str, Hook], qualify: Callable[[str], str] = str, writing: bool = False
) -> Node:
    """`qualify` turns a name as tables spell it into the name that the parser will see."""
    root = Node()
    for row in rows:
        hook = hooks[row.hook] if row.hook else None
        if (writing and row.read_only) or (hook and not (hook.write if writing else hook.read)):
            continue
        steps = row.path.split("/")
        attribute = steps.pop()[1:] if steps[-1].startswith("@") else None
        node = root
        for depth, step in enumerate(steps):
            # A hook writes its element whole, beside any that other rows write under the same name.
            key = f"{step} {row.hook}" if writing and hook and depth == len(steps) - 1 else qualify(step)
            if key not in node.children:
                node.children[key] = Node(step, "/".join(steps[: depth + 1]))
            node = node.children[key]
            if row.when and depth == 0:
                node = _variant(node, row)
        _attach(node, row, hook, attribute and qualify("@" + attribute))
    for node in root.descendants():
        _finish(node)
    return root


def _variant(node: Node, row: Row) -> Node:
    when = {name: [value] if isinstance(value, str) else value for name, value in row.when.items()}
    when = {name: [value.lower() for value in values] for name, values in when.items()}
    for variant in node.variants:
        if variant.when == when:
            return variant
    node.variants.append(Node(node.name, node.path))
    node.variants[-1].when = when
    return node.variants[-1]


def _attach(node: Node, row: Row, hook: Hook | None, attribute: str | None) -> None:
    if hook or row.gather or not row.field:
        node.row, node.hook, node.key = row, hook, row.gather and f"_{row.gather}"
        return
    chain = [FILE_MARKS[row.field]] if row.field in FILE_MARKS else field_chain(row.field)
    # Within a record, a value is kept under its own name; page.lastmod and the like keep the whole.
    key = row.field if row.field == public_name(row.field) else chain[-1].name
    if chain[-1].record:
        node.row, node.record, node.key, node.hook = row, chain[-1], key, None
        if not attribute:
            return
        key = leaf_of(chain[-1]).name
    slot = Slot(row, key, leaf_of(chain[-1]))
    if attribute:
        node.attributes[attribute] = slot
    else:
        node.slot, node.hook = slot, None
        if not node.key:
            node.row = row


def _finish(node: Node) -> None:
    if node.record and node.record.record and not node.slots():
        # With no rows for its parts, a record is its first field, and that is the element's text.
        first = next(iter(fields_of(node.record.record).values()))
        node.slot = Slot(node.row, first.name, first)
    node.is_leaf = bool(node.slot) and not (node.key or node.variants or node.children)


def owner_of(node: Node) -> type[Record]:
    assert node.record and node.record.record
    return node.record.record
