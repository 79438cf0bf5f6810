"""Combines what two mentions of one video say. The later wins, and the earlier fills its gaps."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import msgspec

from ..model.fields import gap_fillers
from ..normalize.locations import FILE_FIELDS


class Combined(NamedTuple):
    # What the earlier says that is not outdated.
    earlier: dict[str, object]
    values: dict[str, object]
    # Defaults come last: they fill only what neither states.
    defaults: dict[str, object]


def combine(earlier: bytes, its_defaults: Iterable[str], later: bytes, later_defaults: Iterable[str]) -> Combined:
    """Each is a video as JSON, with the fields that only --default has set."""
    old, new = msgspec.json.decode(earlier), msgspec.json.decode(later)
    defaults = {
        name: state.pop(name)
        for names, state in ((its_defaults, old), (later_defaults, new))
        for name in names
        if name in state
    }
    _forget_outdated(old, new)
    values = gap_fillers(old, new) | new
    return Combined(old, values, gap_fillers(defaults, values))


def _forget_outdated(old: dict[str, Any], new: Mapping[str, object]) -> None:
    """Take out what the earlier says only of a file, a title or a value that the later has replaced."""
    if new.get("content_url", old.get("content_url")) != old.get("content_url"):
        for name in {*FILE_FIELDS, "renditions", "hashes"} - {"content_url", "duration", "language"}:
            old.pop(name, None)
    if "title" in new and old.get("description") == old.get("title"):
        old.pop("description", None)
    if unreadable := [entry for entry in old.pop("unreadable", ()) if entry.get("name") not in new]:
        old["unreadable"] = unreadable
