"""The faults of XML names that a sitemap and a feed share."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from functools import lru_cache

from ...findings.codes import Code
from ...findings.note import Note
from ...findings.notes import Notes
from ..rules import as_fault
from .names import Element, split_tag

# How like the right namespace a wrong one is, if it is a typo.
_TYPO = 0.85


def is_mistyped(element: Element, prefix: str, namespace: str) -> bool:
    """True if an element with one of the format's names is meant as the format's own, and is no vendor's."""
    written = split_tag(element.tag)[0]
    return bool(written) and written != namespace and (element.prefix == prefix or _is_like(written[:200], namespace))


@lru_cache(maxsize=64)
def _is_like(written: str, namespace: str) -> bool:
    return SequenceMatcher(None, written.lower(), namespace).ratio() >= _TYPO


def note_namespace(element: Element, namespace: str, notes: Notes) -> bool:
    """Note a wrong namespace once a record. Return False if the reader has taken the element in spite of it."""
    codes = {note.code for note in notes if note.path == namespace}
    if not codes:
        why = f"The namespace must be exactly {namespace}"
        notes.add(
            Code.INCORRECT_NAMESPACE, None, why, split_tag(element.tag)[0], namespace, line=notes.line_of(element)
        )
    return Code.NAMESPACE_RESPELLED not in codes


def prefix_fault(note: Note, name: str) -> Note:
    return as_fault(note, Code.INCORRECT_NAMESPACE, f"The tag's prefix is missing. Write {name}")


def namespace_fault(note: Note, namespaces: Mapping[str, str]) -> Note | None:
    """Return the fault of a tag that was read in spite of its namespace, if all that it lacks is its prefix."""
    written, local = split_tag(note.value)
    prefix = next((prefix for prefix, uri in namespaces.items() if uri == note.path), "")
    return prefix_fault(note, f"{prefix}:{local}") if prefix and written in ("", namespaces.get("")) else None
