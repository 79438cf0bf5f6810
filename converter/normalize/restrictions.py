"""Keeps a restriction that could not be read with its video, so that no output takes the video for unrestricted."""

from collections.abc import Iterable

from ..findings.codes import Code
from ..findings.note import Note
from ..model.restrictions import is_restriction
from ..model.video import Named, Video

# An allow or deny list narrows itself, and an age rating is any text. A price that is lost is reported as such.
_MARKED = frozenset(
    {"available_from", "expires", "family_friendly", "requires_subscription", "allow_embed", "status", "noindex"}
)


def unreadable_in(notes: Iterable[Note]) -> tuple[Named, ...]:
    invalid = (note for note in notes if note.code is Code.VALUE_INVALID and note.field in _MARKED)
    return tuple(Named(str(note.value).strip(), note.field) for note in invalid)


def mark_unreadable(video: Video, notes: Iterable[Note]) -> None:
    if found := video.unreadable + unreadable_in(notes):
        video.unreadable = tuple(entry for entry in dict.fromkeys(found) if not _is_at_its_strictest(video, entry.name))


def _is_at_its_strictest(video: Video, field: str | None) -> bool:
    """Then whatever else the source meant cannot hold the video back more."""
    value = getattr(video, field or "", None)
    return isinstance(value, bool | str) and is_restriction(field, value)
