"""Says which fields of a record have a value."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from functools import cache

from msgspec import Struct
from msgspec.structs import astuple

# Many videos have the same shape, so work that depends only on it is done once.
Shape = tuple[str, ...]


@cache
def _defaults(owner: type[Struct]) -> tuple[object, ...]:
    return astuple(owner())


def shape_of(record: Struct) -> Shape:
    """Return the names of the fields that have a value."""
    names: Shape = record.__struct_fields__
    values: tuple[object, ...] = astuple(record)
    defaults = _defaults(type(record))
    return tuple([names[index] for index, value in enumerate(values) if value is not defaults[index]])


def stated(record: Struct) -> dict[str, object]:
    """Return the fields that have a value."""
    return {name: getattr(record, name) for name in shape_of(record)}
