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
from ..findings.finding import Key
from ..findings.notes import Notes
from ..findings.reasons import Reason
from ..findings.recurring import FindingSet
from ..model.fields import Field
from ..model.restrictions import RESTRICTIONS
from ..model.shape import Shape
from ..model.video import Video
from .draft import Binding
from .rows import Row, Table, is_declined, public_name
from .tree import Hook, Node, build_tree

P = TypeVar("P")
# Appends the pieces that stand for (part of) a record to a list.
Unit = Callable[[Struct, list[P], Notes], None]


class Syntax(Protocol[P]):
    """A syntax spells the pieces of an output: XML as strings, JSON as pairs of key and value."""

    # Codecs whose values the syntax holds as they are, not as text.
    native: frozenset[str]

    def text(self) -> Callable[[Any], P]: ...
    def attribute(self, name: str) -> Callable[[Any], P]: ...
    def leaf(self, node: Node, depth: int) -> Callable[[Any], P]: ...
    def branch(self, node: Node, depth: int) -> Callable[[list[P], list[P], list[P]], P]: ...


class Declined:
    """Reports the fields of a video that a format has no place for."""

    def __init__(self, table: Table, drop_deprecated: bool) -> None:
        rows = [row for _, row in table.written() if drop_deprecated and row.deprecated]
        why = "Google has deprecated it, and --drop-deprecated was given"
        self._deprecated = {name: why for row in rows for name in (row.field, *row.also)}
        # field -> why it is not written
        self.fields = table.declined | self._deprecated
        self._in_shape = lru_cache(maxsize=4096)(self._find)

    def code_for(self, name: str) -> Code:
        return Code.DEPRECATED_DROPPED if name in self._deprecated else Code.FIELD_DROPPED

    def _find(self, shape: Shape) -> tuple[list[str], list[str], FindingSet]:
        """Return the declined fields, those of them whose finding depends on the value, and the others' findings."""
        names = [name for name in shape if name in self.fields]
        varying = [name for name in names if name in RESTRICTIONS or name == "extensions"]
        keys: list[Key] = [(self.code_for(name), name, self.fields[name]) for name in names if name not in varying]
        return names, varying, FindingSet(keys)

    def report(self, video: Video, shape: Shape, notes: Notes) -> None:
        names, varying, usual = self._in_shape(shape)
        if notes.recurring is not None and notes.recurring.counts(usual):
            names = varying
        for name in names:
            if name == "extensions":
                for extension in video.extensions:
                    if not extension.reported:
                        notes.add(Code.NODE_UNMAPPED, name, extension.name[:100], extension.xml)
            elif name in RESTRICTIONS:
                notes.dropped(name, self.fields[name], getattr(video, name))
            else:
                notes.add(self.code_for(name), name, self.fields[name], getattr(video, name))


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
        kept = [row for row in rows if not is_declined(row.field, declined.fields)]
        root = build_tree(kept, hooks, writing=True)
        self._attributes = self._attribute_units(root)
        self._elements = [(node.fields(), self._top_unit(node, depth)) for node in _children(root)]
        self._units_for = lru_cache(maxsize=4096)(self._choose_units)

    def elements(self, record: Struct, notes: Notes, shape: Shape | None = None) -> list[P]:
        """Return the record's elements. With a shape, only the rows for those fields are run."""
        pieces: list[P] = []
        for unit in self._units_for(shape):
            unit(record, pieces, notes)
        return pieces

    def attributes(self, record: Struct, notes: Notes) -> list[P]:
        """Return the attributes that the scope's own element has for this record."""
        pieces: list[P] = []
        for unit in self._attributes:
            unit(record, pieces, notes)
        return pieces

    def _choose_units(self, shape: Shape | None) -> list[Unit[P]]:
        return [unit for fields, unit in self._elements if shape is None or not fields.isdisjoint(shape)]

    def _top_unit(self, node: Node, depth: int) -> Unit[P]:
        unit = self._unit(node, depth)
        if node.record or not any(row.required for row in node.rows()):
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
        return self._record_unit(node, node.record, unit) if node.record else unit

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

    def _record_unit(self, node: Node, field: Field, unit: Unit[P]) -> Unit[P]:
        """Run `unit` for each record of a field, and report the parts of a record that are declined."""
        row = node.row
        ref = FieldRef(public_name(row.field), node.path)
        # Each part's own name, its whole name, and why it is declined.
        lost = [
            (name.rpartition(".")[2], name, why)
            for name, why in self._declined.fields.items()
            if name.rpartition(".")[0] == row.field
        ]

        def write(owner: Struct, out: list[P], notes: Notes) -> None:
            if not (value := getattr(owner, field.name)):
                return
            records = value if field.many else (value,)
            for part, wanted in row.implies.items():
                records = [record for record in records if getattr(record, part) == wanted]
            for record in _at_most(row.max_count, records, ref, notes):
                count_before = len(out) + len(notes.found)
                try:
                    unit(record, out, notes)
                except Unfit as error:
                    _note_unfit(ref, error, record, notes)
                for part, name, why in lost:
                    if (unwritten := getattr(record, part)) is not None:
                        notes.add(self._declined.code_for(name), ref.field, why, unwritten, name)
                if count_before == len(out) + len(notes.found):
                    notes.dropped(ref.field, "it says too little to be written", record, ref.path)

        return write

    def _binding_unit(self, binding: Binding, spell: Callable[[Any], P]) -> Unit[P]:
        """Write one field's value within the limits of its row."""
        name = binding.field.name
        ref = binding.ref
        row = binding.row
        is_native = binding.codec in self._syntax.native and not row.values
        convert = _within_limits(None if is_native else binding.write, row)
        longest = row.max_length

        def write(record: Struct, out: list[P], notes: Notes) -> None:
            value = getattr(record, name)
            if value is None:
                if row.required and getattr(record, row.unless, None) is None:
                    raise Unfit(f"it needs {ref.path}", ref.path)
                return
            try:
                text = convert(value, ref, notes) if convert else value
            except Unfit as error:
                if row.required or row.binding:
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
            for value in _at_most(row.max_count, getattr(record, name), ref, notes):
                out.append(spell(value))

        return write_each if binding.field.many and not convert else write


def _children(node: Node) -> list[Node]:
    return [each for child in node.children.values() for each in (*child.variants, child) if each.is_mapped]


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
    """Leave out an element that lacks a required part, and report each field that it would have held."""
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
    path = error.missing or ref.path
    reason = Reason.PART_MISSING if error.missing else None
    if isinstance(value, bool) or ref.field in RESTRICTIONS:
        notes.dropped(ref.field, str(error), value, path, reason)
    else:
        notes.add(Code.VALUE_UNFIT, ref.field, str(error), value, path, reason)
