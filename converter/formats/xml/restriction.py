"""Reads a restriction element, which sitemaps and feeds spell alike."""

from ...codecs import CODECS
from ...codecs.codec import Spot
from ...findings.notes import Notes
from ...tables.statements import Values, state_limit


def read_restriction(subject: str, relationship: str, text: str, path: str, values: Values, notes: Notes) -> None:
    word = relationship.strip().lower()
    spot = Spot(f"{'denied' if word == 'deny' else 'allowed'}_{subject}", path)
    if word not in ("allow", "deny"):
        # Either reading could open the video where it is barred.
        notes.add("value-invalid", spot.field, "expected allow or deny", relationship, f"{path}/@relationship")
        state_limit(values, subject, True, (), notes)
        return
    if word != relationship:
        notes.add("value-respelled", spot.field, "allow or deny", relationship, f"{path}/@relationship")
    state_limit(values, subject, word == "allow", CODECS[subject].read(text, spot, notes) or (), notes)
