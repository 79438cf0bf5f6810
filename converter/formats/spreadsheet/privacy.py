"""Tells from a row or an object whether its video is public."""

from collections.abc import Iterable
from functools import cache, lru_cache

import msgspec
from msgspec import Struct

from ...findings.codes import Code
from ...findings.note import Note
from ...model.video import Video
from ...normalize.restrictions import mark_unreadable
from ...tables.load import directory, read_toml
from ..base import Record
from .header import key_of

# The values that a finding may quote. Any other could be a password.
_STATES = frozenset("private unlisted draft inactive pending deleted".split())


class Check(Struct, forbid_unknown_fields=True):
    """A check has the only values with which a video is public, or those with which it is not, in lower case."""

    public: frozenset[str] = frozenset()
    private: frozenset[str] = frozenset()
    names: tuple[str, ...] = ()


class _Table(Struct, forbid_unknown_fields=True):
    prefixes: list[str]
    check: list[Check]


@cache
def _checks_by_key() -> dict[str, list[Check]]:
    table = msgspec.convert(read_toml(directory() / "rows" / "privacy.toml"), _Table)
    checks: dict[str, list[Check]] = {}
    for check in table.check:
        for name in check.names:
            for prefix in ("", *table.prefixes):
                checks.setdefault(key_of(prefix + name), []).append(check)
    return checks


@lru_cache(maxsize=1024)
def checks_for(label: str) -> list[Check]:
    """Return the checks for a column or a key of this name."""
    return _checks_by_key().get(key_of(label), [])


def is_privacy_label(label: str) -> bool:
    """True if a column or a key of this name can only be about privacy."""
    return any(check.public for check in checks_for(label))


def judge_privacy(record: Record, values: Iterable[tuple[str, str, Check]]) -> None:
    """Set `is_private`, unless no value says whether the video is public. Each value is a name, a text and a check."""
    for name, raw, check in values:
        text = raw.strip().lower()
        if not text:
            continue
        if text in check.private or (check.public and text not in check.public):
            state = text if text in _STATES else f"held back by its {name}"
            if isinstance(record.item, Video):
                # A later input may make it public, and the notes are all that tell of a limit that could not be read.
                mark_unreadable(record.item, record.notes)
            record.notes.found = [Note(Code.VIDEO_PRIVATE, None, state)]
            record.is_private = True
            return
        if check.public:
            record.is_private = False
