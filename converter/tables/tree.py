"""Rows as a tree of the format's nodes, which parsers look names up in and emitters walk."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from msgspec import Struct

from ..codecs import CODECS, codec_of
from ..codecs.choices import choice
from ..codecs.codec import FieldRef
from ..codecs.numbers import scaled
from ..findings.codes import Code
from ..findings.notes import Notes
from ..model.fields import Field, fields_of
from ..model.restrictions import SUBJECTS
from .check import field_chain, leaf_of, typed
from .rows import FILE_MARKS, SCOPE_RECORDS, Row

if TYPE_CHECKING:
    from .draft import Draft


S = TypeVar("S")
P = TypeVar("P")


class Hook(Generic[S, P]):
    """The plain functions that a row names for a hard case: from a source's node S, and to an output's pieces P."""

    def __init__(
        self,
        read: Callable[["Node", S, "Draft", Notes], None] | None = None,
        write: Callable[[Any, list[P], Notes], None] | None = None,
        recurs: bool = False,
    ) -> None:
        self.read = read
        self.write = write
        # Whether most records repeat the same few nodes, and `read` only sets values that follow from the node alone.
        self.recurs = recurs


_RECURRING = frozenset({"count", "number", "seconds", "word", "media_type", "language", "boolean", "choice"})


class Binding:
    """One value's place: a row, with its codec and with where the value is kept."""

    def __init__(self, row: Row, key: str, field: Field) -> None:
        self.row = row
        # Keyword arguments are matched by identity first.
        self.key = sys.intern(key)
        self.field = field
        self.rank, self.many = row.rank, field.many
        self.codec = row.codec or field.codec
        self.ref = FieldRef(public_name(row.field), row.path)
        # The fields that are reported as invalid if the text cannot be read.
        self.invalid_fields = [self.ref.field, *row.doubts]
        if row.values:
            codec = choice({spelling: typed(field, value) for spelling, value in row.values.items()})
        else:
            codec = CODECS[row.codec] if row.codec else codec_of(field)
        self.read, self.write, is_clean = codec if row.scale == 1 else scaled(codec, row.scale)
        # The attribute of a Draft that takes the value, if it is no field of the model.
        self.mark = field.name if row.field in FILE_MARKS else None
        self.is_region_list = field.codec in SUBJECTS
        # Most values are simply stored under their key.
        self.is_plain = not (field.many or row.rank or row.implies or self.mark or self.is_region_list)
        self.is_clean = is_clean
        # Sizes, types and flags recur, and mean the same wherever they stand: text -> value, for some that were read.
        self.known: dict[str, object] | None = {} if field.codec in _RECURRING else None


class Alias(NamedTuple):
    """What a name stands for that is not spelled as the table spells it."""

    node: "Node | None"
    # The finding that this spelling earns, and the right spelling.
    finding: tuple[Code, str] | None = None


class Node:
    """An element or a property."""

    def __init__(self, name: str = "", path: str = "") -> None:
        self.name = name
        self.path = path
        self.row = Row(path)
        self.binding: Binding | None = None
        self.attributes: dict[str, Binding] = {}
        self.children: dict[str, Node] = {}
        # Other spellings of the children's names, as a parser meets them.
        self.aliases: dict[str, Alias] = {}
        # The same name with a meaning that depends on its attributes.
        self.variants: list[Node] = []
        self.when: dict[str, list[str]] = {}
        # Set if each occurrence is a record of its own, or is gathered whole, under `key`.
        self.record: Field | None = None
        self.key = ""
        self.hook: Hook[Any, Any] | None = None
        # Reads a child that `children` lacks.
        self.foreign: Callable[[Any, Draft, Notes], None] | None = None
        # For a hook that recurs: an element's text and attributes -> the values that they gave.
        self.known: dict[object, dict[str, object]] = {}
        # Its binding, if it is no more than that.
        self.leaf: Binding | None = None

    def descendants(self) -> Iterable["Node"]:
        yield self
        for node in (*self.variants, *self.children.values()):
            yield from node.descendants()

    def bindings(self) -> list[Binding]:
        return [
            binding for node in self.descendants() for binding in (node.binding, *node.attributes.values()) if binding
        ]

    @property
    def is_mapped(self) -> bool:
        return bool(self.binding or self.attributes or self.children or self.hook or self.key)


def public_name(field: str) -> str:
    """The name by which findings know a row's field: prices for prices.amount, but page.lastmod."""
    parts = ["renditions"] if field in FILE_MARKS else field.split(".")
    return ".".join(parts[: 2 if parts[0] in SCOPE_RECORDS.values() else 1])


def build_tree(
    rows: Iterable[Row], hooks: Mapping[str, Hook[S, P]], qualify: Callable[[str], str] = str, writing: bool = False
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


def _attach(node: Node, row: Row, hook: Hook[Any, Any] | None, attribute: str | None) -> None:
    if hook or row.gather or not row.field:
        node.row, node.hook, node.key = row, hook, row.gather
        return
    chain = [FILE_MARKS[row.field]] if row.field in FILE_MARKS else field_chain(row.field)
    # Within a record, a value is kept under its own name; page.lastmod and the like keep the whole.
    key = row.field if row.field == public_name(row.field) else chain[-1].name
    if chain[-1].record:
        node.row, node.record, node.key, node.hook = row, chain[-1], key, None
        if not attribute:
            return
        key = leaf_of(chain[-1]).name
    binding = Binding(row, key, leaf_of(chain[-1]))
    if attribute:
        node.attributes[attribute] = binding
    else:
        node.binding, node.hook = binding, None
        if not node.key:
            node.row = row


def _finish(node: Node) -> None:
    if node.record and node.record.record and not node.bindings():
        # With no rows for its parts, a record is its first field, and that is the element's text.
        first = next(iter(fields_of(node.record.record).values()))
        node.binding = Binding(node.row, first.name, first)
    node.leaf = None if node.key or node.variants or node.children else node.binding


def owner_of(node: Node) -> type[Struct]:
    assert node.record
    assert node.record.record
    return node.record.record
