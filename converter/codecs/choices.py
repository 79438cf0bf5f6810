"""Values from a closed list, and yes or no."""

from collections.abc import Mapping
from typing import Any

from ..findings.notes import Notes
from .codec import Codec, Spot, Unfit, Unreadable

_FLAGS = dict.fromkeys(("yes", "true", "1", "y", "on"), True) | dict.fromkeys(("no", "false", "0", "n", "off"), False)


def choice(standard: Mapping[str, Any], tolerated: Mapping[str, Any] | None = None) -> Codec:
    """Maps spellings to values. A value is written in its first spelling."""
    lenient = {fold(spelling): value for spelling, value in {**(tolerated or {}), **standard}.items()}
    spellings = {value: spelling for spelling, value in reversed(list(standard.items()))}
    expects = " or ".join(reversed(spellings.values()))

    def read(raw: str, spot: Spot, notes: Notes) -> Any:
        if raw in standard:
            return standard[raw]
        if not raw.strip():
            return None
        if fold(raw) not in lenient:
            raise Unreadable(f"expected {expects}")
        notes.add("value-respelled", spot.field, expects, raw, spot.path)
        return lenient[fold(raw)]

    def write(value: Any, spot: Spot, notes: Notes) -> Any:
        if value not in spellings:
            raise Unfit(f"the format can only say {expects}")
        return spellings[value]

    return Codec(read, write)


def fold(spelling: str) -> str:
    """Without case, and without the vocabulary's address: https://schema.org/True is true."""
    return spelling.strip().lower().rpartition("/")[2].rpartition("#")[2]


def _read_agent(raw: str, spot: Spot, notes: Notes) -> str | None:
    """Person or Organization, from the name of a schema.org type."""
    name = fold(raw)
    if name.endswith("person"):
        return "Person"
    if name.endswith(("organization", "group", "corporation", "business", "team")):
        return "Organization"
    notes.add("node-unmapped", None, spot.path, raw, spot.path)
    return None


_SCHEMA_FLAGS = {f"{site}{flag}": flag for flag in (True, False) for site in ("", "https://schema.org/")}

CODECS = {
    "agent": Codec(_read_agent),
    "boolean": choice({"true": True, "false": False, **_SCHEMA_FLAGS}, _FLAGS),
    "yesno": choice({"yes": True, "Yes": True, "YES": True, "no": False, "No": False, "NO": False}, _FLAGS),
}
