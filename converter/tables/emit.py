"""Turns rows into functions that write a record, and that report what they cannot write."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct

from ..codecs.codec import FieldRef, Unfit, Write
from ..codecs.numbers import within
from ..codecs.text import shorten
from ..findings.codes import Code
from ..findings.counts import Key
from ..findings.notes import Notes
from ..findings.reasons import Reason
from ..findings.recurring import FindingSet
from ..model.restrictions import RESTRICTIONS
from ..model.shape import Shape
from ..model.video import Video
from .rows import Row, Table, is_declined
from .tree import Binding, Hook, Node, build_tree, public_name

P = TypeVar("P")
# Appends the pieces that stand for (part of) a record to a list.
Unit = Callable[[Struct, list[P], Notes], None]


class Syntax(Protocol[P]):
    """How a format spells the pieces: XML as strings, JSON as pairs of key and value."""

    # Codecs whose values the syntax holds as they are, not as text.
    native: frozenset[str]

    def text(self) -> Callable[[Any], P]: ...
    def attribute(self, name: str) -> Callable[[Any], P]: ...
    def leaf(self, node: Node, depth: int) -> Callable[[Any], P]: ...
    def branch(self, node: Node, depth: int) -> Callable[[list[P], list[P], list[P]], P]: ...


class Declined:
    """The fields that a format has no place for."""

    def __init__(self, table: Table, drop_deprecated: bool) -> None:
        rows = [row for _, row in table.written() if drop_deprecated and row.deprecated]
        self._deprecated = [name for row in rows for name in (row.field, *row.also)]
        # field -> why it is not written
        self.fields = table.declined | dict.fromkeys(
            self._deprecated, "Google has deprecated it, and --drop-deprecated was given"
        )
        self._among = lru_cache(maxsize=4096)(self._find)

    def code_for(self, name: str) -> Code:
        return Code.DEPRECATED_DROPPED if name in self._deprecated else Code.FIELD_DROPPED

    def _find(self, shape: Shape) -> "_Unwritten":
        names = [name for name in shape if name in self.fields]
        others = [name for name in names if name in RESTRICTIONS or name == "extensions"]
        keys: list[Key] = [(self.code_for(name), name, self.fields[name]) for name in names if name not in others]
        return _Unwritten(FindingSet(keys), names, others)

    def report(self, video: Video, shape: Shape, notes: Notes) -> None:
        unwritten = self._among(shape)
        is_counted = notes.recurring is not None and notes.recurring.counts(unwritten.usual)
        for name in unwritten.others if is_counted else unwritten.names:
            if name == "extensions":
                for extension in video.extensions:
                    if not extension.reported:
                        notes.add(Code.NODE_UNMAPPED, name, extension.name[:100], extension.xml)
            elif name in RESTRICTIONS:
                notes.dropped(name, self.fields[name], getattr(video, name))
            else:
                notes.add(self.code_for(name), name, self.fields[name], getattr(video, name))


class _Unwritten:
    """The declined fields of one shape."""

    def __init__(self, usual: FindingSet, names: list[str], others: list[str]) -> None:
        self.usual = usual
        self.names = names
        # Those whose finding depends on the value, and so is not among the usual.
        self.others = others


class Emitter(Generic[P]):
    """Writes the rows of one scope, in their order."""

    def __init__(
        self,
        rows: Iterable[Row],
        hooks: Mapping[str, Hook[Any, P]],
        syntax: Syntax[P],
        declined: Declined,
        depth: int = 0,
    ) -> None:
        self._syntax = syntax
        self._declined = declined
        self._depth = depth
        kept = [row for row in rows if not is_declined(row.field, declined.fields)]
        root = build_tree(kept, hooks, writing=True)
        self._attributes = self._attribute_units(root)
        self._nodes = [(_fields_under(node), node) for node in _children(root)]
        self._compiled: dict[Node, Unit[P]] = {}
        self._units_for = lru_cache(maxsize=4096)(self._choose_units)

    def elements(self, record: Struct, notes: Notes, shape: Shape | None = None) -> list[P]:
        """With the shape of a Video, only the rows for its stated fields are run."""
        pieces: list[P] = []
        for unit in self._units_for(shape):
            unit(record, pieces, notes)
        return pieces

    def attributes(self, record: Struct, notes: Notes) -> list[P]:
        pieces: list[P] = []
        for unit in self._attributes:
            unit(record, pieces, notes)
        return pieces

    def _choose_units(self, shape: Shape | None) -> list[Unit[P]]:
        names = None if shape is None else set(shape)
        nodes = [node for fields, node in self._nodes if names is None or not names.isdisjoint(fields)]
        for node in nodes:
            if node not in self._compiled:
                self._compiled[node] = self._top_unit(node)
        return [self._compiled[node] for node in nodes]

    def _top_unit(self, node: Node) -> Unit[P]:
        unit = self._unit(node, self._depth)
        if node.record or not any(binding.row.required for binding in node.bindings()):
            return unit
        guarded = _dropping_whole(unit, node)
        if not node.row.repeat:
            return guarded

        def repeated(record: Struct, out: list[P], notes: Notes) -> None:
            for each in (record, *getattr(record, node.row.repeat)):
                guarded(each, out, notes)

        return repeated

    def _unit(self, node: Node, depth: int) -> Unit[P]:
        if node.hook and node.hook.write:
            return node.hook.write
        if node.binding and not (node.attributes or node.children):
            unit = self._binding_unit(node.binding, self._syntax.leaf(node, depth))
        else:
            unit = self._branch_unit(node, depth)
        return self._record_unit(node, unit) if node.record else unit

    def _attribute_units(self, node: Node) -> list[Unit[P]]:
        return [self._binding_unit(binding, self._syntax.attribute(name)) for name, binding in node.attributes.items()]

    def _branch_unit(self, node: Node, depth: int) -> Unit[P]:
        text = node.binding and self._binding_unit(node.binding, self._syntax.text())
        attribute_units = self._attribute_units(node)
        child_units = [self._unit(child, depth + 1) for child in _children(node)]
        assemble = self._syntax.branch(node, depth)

        def write(record: Struct, out: list[P], notes: Notes) -> None:
            texts: list[P] = []
            attributes: list[P] = []
            children: list[P] = []
            if text:
                text(record, texts, notes)
            for unit in attribute_units:
                unit(record, attributes, notes)
            for unit in child_units:
                unit(record, children, notes)
            if texts or attributes or children:
                out.append(assemble(texts, attributes, children))

        return write

    def _record_unit(self, node: Node, unit: Unit[P]) -> Unit[P]:
        assert node.record
        name, many, row = node.record.name, node.record.many, node.row
        ref = FieldRef(public_name(row.field), node.path)
        prefix = row.field + "."
        lost = [(key.removeprefix(prefix), why) for key, why in self._declined.fields.items() if key.startswith(prefix)]
        lost = [(part, why) for part, why in lost if "." not in part]

        def write(owner: Struct, out: list[P], notes: Notes) -> None:
            if not (value := getattr(owner, name)):
                return
            records = value if many else (value,)
            for part, wanted in row.implies.items():
                records = [record for record in records if getattr(record, part) == wanted]
            for record in _at_most(row.max_count, records, ref, notes):
                said = len(out) + len(notes.found)
                try:
                    unit(record, out, notes)
                except Unfit as error:
                    _note_unfit(ref, error, record, notes)
                for part, why in lost:
                    if (unwritten := getattr(record, part)) is not None:
                        notes.add(self._declined.code_for(prefix + part), ref.field, why, unwritten, prefix + part)
                if said == len(out) + len(notes.found):
                    notes.dropped(ref.field, "it says too little to be written", record, ref.path)

        return write

    def _binding_unit(self, binding: Binding, spell: Callable[[Any], P]) -> Unit[P]:
        name, ref, row = binding.field.name, binding.ref, binding.row
        convert = _within_limits(
            None if binding.codec in self._syntax.native and not row.values else binding.write, row
        )
        required, longest, most = row.required, row.max_length, row.max_count
        drops_parent = required or row.binding

        def write(record: Struct, out: list[P], notes: Notes) -> None:
            value = getattr(record, name)
            if value is None:
                if required and getattr(record, row.unless, None) is None:
                    raise Unfit(f"it needs {ref.path}", ref.path)
                return
            try:
                text = convert(value, ref, notes) if convert else value
            except Unfit as error:
                if drops_parent:
                    raise
                _note_unfit(ref, error, value, notes)
                return
            if text is None:
                return
            if longest and len(text) > longest:
                notes.add(Code.TEXT_SHORTENED, ref.field, str(longest), text, ref.path)
                text = shorten(text, longest)
            out.append(spell(text))

        def write_each(record: Struct, out: list[P], notes: Notes) -> None:
            for value in _at_most(most, getattr(record, name), ref, notes):
                out.append(spell(value))

        return write_each if binding.field.many and not convert else write


def _children(node: Node) -> list[Node]:
    return [each for child in node.children.values() for each in (*child.variants, child) if each.is_mapped]


def _fields_under(node: Node) -> set[str]:
    rows = [each.row for each in node.descendants()] + [binding.row for binding in node.bindings()]
    return {name.partition(".")[0] for row in rows for name in (row.field, row.repeat, *row.also)}


def _within_limits(write: Write | None, row: Row) -> Write | None:
    if row.range and write:
        return within(*row.range, write)
    if not row.pattern:
        return write

    def write_matching(text: str, ref: FieldRef, notes: Notes) -> str:
        if not re.fullmatch(row.pattern, text):
            raise Unfit(f"{row.path} must match {row.pattern}")
        return text

    return write_matching


def _at_most(limit: int, values: Sequence[P], ref: FieldRef, notes: Notes) -> Sequence[P]:
    if limit and len(values) > limit:
        notes.add(Code.LIST_SHORTENED, ref.field, str(limit), values[limit:], ref.path)
        return values[:limit]
    return values


def _dropping_whole(unit: Unit[P], node: Node) -> Unit[P]:
    """An element that lacks a required part is left out, with a finding for each field it would have held."""
    # The record's attribute -> the name by which findings know it
    names = {each.record.name: public_name(each.row.field) for each in node.descendants() if each.record}
    names |= {binding.field.name: binding.ref.field for binding in node.bindings() if binding.key == binding.ref.field}

    def write(record: Struct, out: list[P], notes: Notes) -> None:
        try:
            unit(record, out, notes)
        except Unfit as error:
            for name in sorted(names):
                if (value := getattr(record, name, None)) not in (None, ()):
                    _note_unfit(FieldRef(names[name], node.path), error, value, notes)

    return write


def _note_unfit(ref: FieldRef, error: Unfit, value: object, notes: Notes) -> None:
    path, reason = (error.missing, Reason.PART_MISSING) if error.missing else (ref.path, None)
    if isinstance(value, bool) or ref.field in RESTRICTIONS:
        notes.dropped(ref.field, str(error), value, path, reason)
    else:
        notes.add(Code.VALUE_UNFIT, ref.field, str(error), value, path, reason)
