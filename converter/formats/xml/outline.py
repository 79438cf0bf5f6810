"""Sorts the children of a feed's or sitemap's container into its records and the rest."""

import re
from typing import Any, NamedTuple

from ...findings.notes import Notes
from ...tables.draft import unmapped
from ..base import Batch
from .names import as_written, local_name
from .parse import CUT
from .scan import find_root

# They describe the XML itself, or name a version of the format.
_SYNTAX = r"(?s)(?:\{.*\})?(?:base|schemaLocation)=.*|version=(?:2\.0|0\.9\d|0\.3)"


class Outline(NamedTuple):
    records: list[Any]
    # What is known before the records are, and what came after some had been converted.
    early: list[Any]
    late: list[Any]


def outline(container: Any, record_names: tuple[str, ...], into: Outline | None = None) -> Outline:
    found = into or Outline([], [], [])
    others = found.early
    record_tag = None
    for child in container:
        if child.tag == record_tag or local_name(child) in record_names:
            record_tag = child.tag
            found.records.append(child)
        elif local_name(child) == CUT:
            others = found.late
        else:
            others.append(child)
    return found


def note_stray_text(container: Any, records: list[Any], notes: Notes) -> None:
    for notes.place, text in ((container, container.text), *((record, record.tail) for record in records)):
        if text and not text.isspace():
            unmapped(f"text in {as_written(container)}", text, notes)
    notes.place = None


def note_envelope(batch: Batch, containers: list[Any], notes: Notes) -> None:
    """Report what the prolog and the containers' attributes say, since no output keeps it."""
    opening = batch.head or batch.data
    root = find_root(opening)
    for found in re.findall(rb"<\?xml-stylesheet([^>]*)\?>", opening[: root.start if root else 0]):
        unmapped("xml-stylesheet", found.decode(errors="replace").strip(), notes)
    for notes.place in containers:
        for name, raw in notes.place.items():
            if not re.fullmatch(_SYNTAX, f"{name}={raw}"):
                unmapped(as_written(notes.place, name), raw, notes)
    notes.place = None
