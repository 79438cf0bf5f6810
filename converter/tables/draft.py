"""Puts what a parser finds into a dict of values, and builds model records from such dicts."""

from functools import cache
from typing import Any, TypeVar

from ..codecs.codec import Read, Unreadable
from ..findings.notes import Notes
from ..model import Record
from ..model.fields import fields_of
from .statements import Values, restate, state_limit
from .tree import Node, Slot, owner_of

R = TypeVar("R", bound=Record)
# Values from rows with a rank wait here until the whole record is known.
RANKED = "_ranked"
# The rank of the row that gathered a part.
RANK = "_rank"


def store(slot: Slot, raw: str, values: Values, notes: Notes, read: Read | None = None) -> None:
    try:
        value = (read or slot.read)(raw, slot.spot, notes)
    except Unreadable as error:
        notes.add("value-invalid", slot.spot.field, str(error), raw, slot.spot.path)
        return
    if value is None:
        notes.add("value-empty", slot.spot.field, None, None, slot.spot.path)
    elif slot.plain and slot.key not in values:
        values[slot.key] = value
    elif slot.row.rank:
        values.setdefault(RANKED, []).append((slot, value, notes.place))
    else:
        _put(slot, value, values, notes)


def _put(slot: Slot, value: Any, values: Values, notes: Notes) -> None:
    key = slot.key
    if slot.field.many:
        values.setdefault(key, []).extend(value if isinstance(value, tuple) else (value,))
    elif key.startswith(("allowed_", "denied_")):
        state_limit(values, key.partition("_")[2], key.startswith("allowed"), value, notes)
    elif key in values:
        restate(values, key, value, slot.spot.field, slot.spot.path, notes)
    else:
        values[key] = value
        for name, implied in slot.row.implies.items():
            values.setdefault(name, implied)


def use_ranked(values: Values, notes: Notes) -> None:
    """Let values of positive rank fill the gaps, and those of negative rank take over."""
    waiting = values.pop(RANKED, None)
    if not waiting:
        return
    if len(waiting) > 1:
        waiting.sort(key=_rank)
    preferred: set[str] = set()
    lists: dict[str, list[Any]] = {}
    for slot, value, notes.place in waiting:
        key = slot.key
        if slot.field.many:
            lists.setdefault(key, []).extend(value if isinstance(value, tuple) else (value,))
        elif values.get(key) != value:
            if slot.row.rank < 0 and key not in preferred and values.get(key) is not None:
                values[key], value = value, values[key]
            _put(slot, value, values, notes)
        if slot.row.rank < 0:
            preferred.add(key)
    for key, added in lists.items():
        values[key] = list(dict.fromkeys((*values.get(key, ()), *added)))
    notes.place = None


def _rank(entry: tuple[Slot, Any, Any]) -> int:
    return entry[0].row.rank


def keep_part(node: Node, part: Values, values: Values, notes: Notes) -> None:
    """Keep the values of one occurrence of a node that is gathered, or is a record."""
    if RANKED in part:
        place = notes.place
        use_ranked(part, notes)
        notes.place = place
    if not node.record:
        part[RANK] = node.row.rank
        if node.row.implies:
            part = node.row.implies | part
        values.setdefault(node.key, []).append(part)
        return
    if not part:
        return
    record = build(owner_of(node), node.row.implies | part)
    if node.record.many:
        values.setdefault(node.key, []).append(record)
    elif node.key in values:
        restate(values, node.key, record, node.key, node.path, notes)
    else:
        values[node.key] = record


def build(owner: type[R], values: Values) -> R:
    for name in _lists_of(owner).intersection(values):
        values[name] = tuple(values[name])
    return owner(**values)


@cache
def _lists_of(owner: type[Record]) -> frozenset[str]:
    return frozenset(name for name, field in fields_of(owner).items() if field.many)


def take_prefixed(values: Values, prefix: str) -> Values:
    """Remove and return the values of the page or the channel, under their own names."""
    return {key[len(prefix) :]: values.pop(key) for key in list(values) if key.startswith(prefix)}


def unmapped(path: str, value: object, notes: Notes) -> None:
    notes.add("node-unmapped", None, path[:100], value, path)
