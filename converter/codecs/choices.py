"""Values from a closed list, and yes or no."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from collections.abc import Mapping

from ..findings.codes import Code
from ..findings.notes import Notes
from .codec import NULL_WORDS, Codec, FieldRef, Unfit, Unreadable

_FLAGS = dict.fromkeys(("yes", "true", "1", "y", "on"), True) | dict.fromkeys(("no", "false", "0", "n", "off"), False)


def choice(standard: Mapping[str, object], tolerated: Mapping[str, object] | None = None) -> Codec:
    """Return a codec that maps spellings to values. A value is written in its first spelling."""
    lenient = {_folded(spelling): value for spelling, value in {**(tolerated or {}), **standard}.items()}
    spellings = {value: spelling for spelling, value in reversed(list(standard.items()))}
    expects = " or ".join(reversed(spellings.values()))

    def read(raw: str, ref: FieldRef, notes: Notes) -> object:
        if raw in standard:
            return standard[raw]
        if not raw.strip():
            return None
        if _folded(raw) not in lenient and not _is_null(raw, ref):
            raise Unreadable(f"expected {expects}")
        notes.add(Code.VALUE_RESPELLED, ref.field, expects, raw, ref.path)
        return lenient.get(_folded(raw))

    def write(value: object, ref: FieldRef, notes: Notes) -> str:
        if value not in spellings:
            raise Unfit(f"the format can only say {expects}")
        return spellings[value]

    return Codec(read, write)


def _is_null(raw: str, ref: FieldRef) -> bool:
    word = raw.strip().lower()
    # "Embedding allowed: none" may well be a refusal.
    return word in NULL_WORDS or (word == "none" and ref.field != "allow_embed")


def _folded(spelling: str) -> str:
    """Return it without case, and without the vocabulary's address: https://schema.org/True is true."""
    return spelling.strip().lower().removeprefix("schema:").rpartition("/")[2].rpartition("#")[2]


def _read_agent(raw: str, ref: FieldRef, notes: Notes) -> str | None:
    """Return Person or Organization, from the name of a schema.org type."""
    name = _folded(raw)
    if name.endswith("person"):
        return "Person"
    if name.endswith(("organization", "group", "corporation", "business", "team")):
        return "Organization"
    notes.unmapped(ref.path or "", raw)
    return None


_SCHEMA_FLAGS = {f"{site}{flag}": flag for flag in (True, False) for site in ("", "https://schema.org/")}

CODECS = {
    "agent": Codec(_read_agent),
    "boolean": choice({"true": True, "false": False, **_SCHEMA_FLAGS}, _FLAGS),
    "yesno": choice({"yes": True, "Yes": True, "YES": True, "no": False, "No": False, "NO": False}, _FLAGS),
}
