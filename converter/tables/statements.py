"""What to do when a source states one field more than once."""

from datetime import date
from typing import Any

from ..codecs.regions import limit_from
from ..findings.notes import Notes
from ..model.fields import is_limit

Values = dict[str, Any]


def restate(values: Values, key: str, value: Any, field: str, path: str | None, notes: Notes) -> None:
    """Keep the first statement and report the other, unless the other holds the video back more."""
    kept = values[key]
    if value == kept:
        return
    if key == field and _is_stricter(field, value, kept):
        values[key], value = value, kept
    notes.shadowed(field, value, path)


def _is_stricter(field: str, value: Any, than: Any) -> bool:
    if field == "expires" and isinstance(value, date) and isinstance(than, date):
        return value.isoformat() < than.isoformat()
    return is_limit(field, value) and not is_limit(field, than)


def state_limit(values: Values, subject: str, allowed: bool, entries: tuple[str, ...], notes: Notes) -> None:
    """Record an allow or deny list of countries, platforms or distributors."""
    allowed, limit = limit_from(allowed, entries)
    field = f"{'allowed' if allowed else 'denied'}_{subject}"
    earlier = values.get(field)
    if earlier is None:
        # None is stored too: "allow all" on an item overrides a limit on its channel.
        values[field] = limit
    elif not allowed:
        values[field] = tuple(dict.fromkeys(earlier + (limit or ())))
    elif limit != earlier:
        # One allow list counts. "Nowhere" is never overruled.
        values[field], unused = (limit, earlier) if limit == () else (earlier, limit)
        notes.add("limit-shadowed", field, None, "all" if unused is None else unused)
