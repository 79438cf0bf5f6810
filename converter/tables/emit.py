"""Turns rows into functions that write a record, and that report what they cannot write."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, Protocol

from ..codecs.codec import Spot, Unfit, Write
from ..codecs.numbers import within
from ..codecs.text import shorten
from ..findings.notes import Notes
from ..model import Video
from ..model.fields import LIMITS, Shape
from .load import Table
from .rows import Row
from .tree import Hook, Node, Slot, build_tree, public_name

# Appends the pieces that stand for (part of) a record to a list.
Unit = Callable[[Any, list[Any], Notes], None]
DEPRECATED = "Google has deprecated it, and --drop-deprecated was given"


class Syntax(Protocol):
    """How a format spells the pieces: XML as strings, JSON as pairs of key and value."""

    # Codecs whose values the syntax holds as they are, not as text.
    native: frozenset[str]

    def text(self) -> Callable[[Any], Any]: ...
    def attribute(self, name: str) -> Callable[[Any], Any]: ...
    def leaf(self, node: Node, depth: int) -> Callable[[Any], Any]: ...
    def branch(self, node: Node, depth: int) -> Callable[[list[Any], list[Any], list[Any]], Any]: ...


def declined_by(table: Table, drop_deprecated: bool) -> dict[str, str]:
    """field -> why it will not be written."""
    rows = [row for rows in table.rows.values() for row in rows if drop_deprecated and row.deprecated]
    return table.declined | {name: DEPRECATED for row in rows for name in (row.field, *row.also)}


class Declined:
    """Reports the fields of a video that a format has no place for."""

    def __init__(self, reasons: Mapping[str, str]) -> None:
        self.reasons = reasons
        self._among = lru_cache(maxsize=4096)(self._find)

    def _find(self, shape: Shape) -> list[tuple[str, Any]]:
        names = [name for name in shape if name in self.reasons]
        return [(name, None if name in LIMITS else self._key(name)) for name in names]

    def _key(self, name: str) -> tuple[str, str, str | None]:
        if self.reasons[name] == DEPRECATED:
            return "deprecated-dropped", name, None
        return "field-dropped", name, self.reasons[name]

    def report(self, video: Video, shape: Shape, notes: Notes) -> None:
        for name, key in self._among(shape):
            if key:
                notes.pending.append((key, None, getattr(video, name), None))
            else:
                notes.dropped(name, self.reasons[name], getattr(video, name))


class Emitter:
    """Writes the rows of one scope, in their order."""

    def __init__(
        self,
        rows: Iterable[Row],
        hooks: Mapping[str, Hook],
        syntax: Syntax,
        declined: Mapping[str, str],
        depth: int = 0,
    ) -> None:
        self._syntax = syntax
        self._declined = declined
        self._depth = depth
        kept = [row for row in rows if not _is_declined(row.field, declined)]
        root = build_tree(kept, hooks, writing=True)
        self._attributes = self._attribute_units(root)
        self._nodes = [(_fields_under(node), node) for node in _children(root)]
        self._compiled: dict[Node, Unit] = {}
        self._units_for = lru_cache(maxsize=4096)(self._choose_units)

    def elements(self, record: Any, notes: Notes, shape: Shape | None = None) -> list[Any]:
        """With the shape of a Video, only the rows for its stated fields are run."""
        pieces: list[Any] = []
        for unit in self._units_for(shape):
            unit(record, pieces, notes)
        return pieces

    def attributes(self, record: Any, notes: Notes) -> list[Any]:
        pieces: list[Any] = []
        for unit in self._attributes:
            unit(record, pieces, notes)
        return pieces

    def _choose_units(self, shape: Shape | None) -> list[Unit]:
        names = None if shape is None else set(shape)
        nodes = [node for fields, node in self._nodes if names is None or not names.isdisjoint(fields)]
        for node in nodes:
            if node not in self._compiled:
                self._compiled[node] = self._top_unit(node)
        return [self._compiled[node] for node in nodes]

    def _top_unit(self, node: Node) -> Unit:
        unit = self._unit(node, self._depth)
        if node.record or not any(slot.row.required for slot in node.slots()):
            return unit
        guarded = _dropping_whole(unit, node)
        if not node.row.repeat:
            return guarded

        def repeated(record: Any, out: list[Any], notes: Notes) -> None:
            for each in (record, *getattr(record, node.row.repeat)):
                guarded(each, out, notes)

        return repeated

    def _unit(self, node: Node, depth: int) -> Unit:
        if node.hook and node.hook.write:
            return node.hook.write
        if node.slot and not (node.attributes or node.children):
            unit = self._slot_unit(node.slot, self._syntax.leaf(node, depth))
        else:
            unit = self._branch_unit(node, depth)
        return self._record_unit(node, unit) if node.record else unit

    def _attribute_units(self, node: Node) -> list[Unit]:
        return [self._slot_unit(slot, self._syntax.attribute(name)) for name, slot in node.attributes.items()]

    def _branch_unit(self, node: Node, depth: int) -> Unit:
        text = node.slot and self._slot_unit(node.slot, self._syntax.text())
        attribute_units = self._attribute_units(node)
        child_units = [self._unit(child, depth + 1) for child in _children(node)]
        assemble = self._syntax.branch(node, depth)

        def write(record: Any, out: list[Any], notes: Notes) -> None:
            texts: list[Any] = []
            attributes: list[Any] = []
            children: list[Any] = []
            if text:
                text(record, texts, notes)
            for unit in attribute_units:
                unit(record, attributes, notes)
            for unit in child_units:
                unit(record, children, notes)
            if texts or attributes or children:
                out.append(assemble(texts, attributes, children))

        return write

    def _record_unit(self, node: Node, unit: Unit) -> Unit:
        assert node.record
        name, many, row = node.record.name, node.record.many, node.row
        spot = Spot(public_name(row.field), node.path)
        prefix = row.field + "."
        lost = [(key.removeprefix(prefix), why) for key, why in self._declined.items() if key.startswith(prefix)]
        lost = [(part, why) for part, why in lost if "." not in part]

        def write(owner: Any, out: list[Any], notes: Notes) -> None:
            if not (value := getattr(owner, name)):
                return
            records = value if many else (value,)
            for part, wanted in row.implies.items():
                records = [record for record in records if getattr(record, part) == wanted]
            for record in _at_most(row.max_count, records, spot, notes):
                said = len(out) + len(notes.pending)
                try:
                    unit(record, out, notes)
                except Unfit as error:
                    _note_unfit(spot, error, record, notes)
                for part, why in lost:
                    if (unwritten := getattr(record, part)) is not None:
                        code = "deprecated-dropped" if why == DEPRECATED else "field-dropped"
                        notes.add(code, spot.field, why, unwritten, prefix + part)
                if said == len(out) + len(notes.pending):
                    notes.dropped(spot.field, "it says too little to be written", record, spot.path)

        return write

    def _slot_unit(self, slot: Slot, spell: Callable[[Any], Any]) -> Unit:
        name, spot, row = slot.field.name, slot.spot, slot.row
        convert = _within_limits(None if slot.codec in self._syntax.native and not row.values else slot.write, row)
        required, longest = row.required, row.max_length
        drops_parent = required or row.binding

        def write(record: Any, out: list[Any], notes: Notes) -> None:
            value = getattr(record, name)
            if value is None:
                if required:
                    raise Unfit(f"it needs {spot.path}")
                return
            try:
                text = convert(value, spot, notes) if convert else value
            except Unfit as error:
                if drops_parent:
                    raise
                _note_unfit(spot, error, value, notes)
                return
            if longest and len(text) > longest:
                notes.add("text-shortened", spot.field, str(longest), text, spot.path)
                text = shorten(text, longest)
            if text is not None:
                out.append(spell(text))

        def write_each(record: Any, out: list[Any], notes: Notes) -> None:
            out += map(spell, _at_most(row.max_count, getattr(record, name), spot, notes))

        return write_each if slot.field.many and not convert else write


def _children(node: Node) -> list[Node]:
    return [each for child in node.children.values() for each in (*child.variants, child) if each.is_mapped]


def _is_declined(field: str, declined: Mapping[str, str]) -> bool:
    return field in declined or field.partition(".")[0] in declined


def _fields_under(node: Node) -> set[str]:
    rows = [each.row for each in node.descendants()] + [slot.row for slot in node.slots()]
    return {name.partition(".")[0] for row in rows for name in (row.field, row.repeat, *row.also)}


def _within_limits(write: Write | None, row: Row) -> Write | None:
    if row.range and write:
        return within(*row.range, write)
    if not row.pattern:
        return write

    def write_matching(text: str, spot: Spot, notes: Notes) -> str:
        if not re.fullmatch(row.pattern, text):
            raise Unfit(f"{row.path} must match {row.pattern}")
        return text

    return write_matching


def _at_most(limit: int, values: Any, spot: Spot, notes: Notes) -> Any:
    if limit and len(values) > limit:
        notes.add("list-shortened", spot.field, str(limit), values[limit:], spot.path)
        return values[:limit]
    return values


def _dropping_whole(unit: Unit, node: Node) -> Unit:
    """An element that lacks a required part is left out, with a finding for each field it would have held."""
    # The record's attribute -> the name by which findings know it
    names = {each.record.name: public_name(each.row.field) for each in node.descendants() if each.record}
    names |= {slot.field.name: slot.spot.field for slot in node.slots() if slot.key == slot.spot.field}

    def write(record: Any, out: list[Any], notes: Notes) -> None:
        try:
            unit(record, out, notes)
        except Unfit as error:
            for name in sorted(names):
                if (value := getattr(record, name, None)) not in (None, ()):
                    _note_unfit(Spot(names[name], node.path), error, value, notes)

    return write


def _note_unfit(spot: Spot, error: Unfit, value: Any, notes: Notes) -> None:
    if isinstance(value, bool) or spot.field in LIMITS:
        notes.dropped(spot.field, str(error), value, spot.path)
    else:
        notes.add("value-unfit", spot.field, str(error), value, spot.path)
