"""Reads a restriction element, which sitemaps and feeds spell alike."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from ...codecs.codec import FieldRef
from ...codecs.regions import LIST_READERS
from ...findings.codes import Code
from ...findings.notes import Notes
from ...findings.reasons import Reason
from ...tables.draft import Draft


def read_restriction(subject: str, relationship: str, text: str, path: str, draft: Draft, notes: Notes) -> None:
    word = relationship.strip().lower()
    ref = FieldRef(f"{'denied' if word == 'deny' else 'allowed'}_{subject}", path)
    if word not in ("allow", "deny"):
        # Either reading could open the video where it is barred.
        whole = f'relationship="{relationship}": {text.strip()}'
        reason = None if relationship else Reason.PART_MISSING
        notes.add(Code.VALUE_INVALID, ref.field, "expected allow or deny", whole, f"{path}/@relationship", reason)
        draft.restrict(subject, True, (), notes)
        return
    if word != relationship:
        notes.add(Code.VALUE_RESPELLED, ref.field, "allow or deny", relationship, f"{path}/@relationship")
    entries = LIST_READERS[subject](text, ref, notes)
    # An empty list is a statement; a word such as "null" is none.
    if entries is not None or not text.strip():
        draft.restrict(subject, word == "allow", entries or (), notes)
