"""Reports what a feed or a sitemap has around its records."""

import re

from ...findings.notes import Notes
from ...findings.reasons import Reason
from ...tables.draft import Draft
from ...tables.tree import Node
from ..base import Batch
from .names import Element, as_written
from .parse import Document
from .pieces import Role
from .scan import find_root
from .walk import Walker

# They describe the XML itself, or name a version of the format.
_SYNTAX = r"(?s)(?:\{.*\})?(?:base|schemaLocation)=.*|version=(?:2\.0|0\.9\d|0\.3)"


def records_of(document: Document, walker: Walker, notes: Notes) -> list[Element]:
    """Return a sitemap's records. Whatever else the document holds is reported."""
    if document.piece.role is Role.RECORDS:
        return list(document.container)
    note_stray_text(document.container, notes)
    walker.children(document.container, Node(), Draft(), notes)
    return []


def note_stray_text(container: Element, notes: Notes) -> None:
    if container.text and not container.text.isspace():
        notes.element = container
        notes.unmapped(f"text in {as_written(container)}", container.text)
        notes.element = None


def note_envelope(batch: Batch | None, containers: list[Element], notes: Notes) -> None:
    """Report what the prolog and the containers' attributes say, since no output keeps it."""
    opening = batch.head if batch else b""
    root = find_root(opening)
    for found in re.findall(rb"<\?xml-stylesheet([^>]*)\?>", opening[: root.start if root else 0]):
        notes.unmapped("xml-stylesheet", found.decode(errors="replace").strip(), Reason.STYLESHEET)
    for container in containers:
        notes.element = container
        for name, raw in container.items():
            if not re.fullmatch(_SYNTAX, f"{name}={raw}"):
                notes.unmapped(as_written(container, name), raw)
    notes.element = None
