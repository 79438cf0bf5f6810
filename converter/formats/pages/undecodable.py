"""Rejects a video that holds bytes which did not fit its page's encoding."""

from urllib.parse import quote

from msgspec import json
from msgspec.structs import replace

from ...findings.codes import Code
from ...findings.note import Note
from ...model.video import Video
from ..base import Damaged, Record
from ..marks import UNREADABLE

_MARK = UNREADABLE.encode()
_IN_URL = quote(UNREADABLE)
_WHY = "its text has bytes that do not fit the page's encoding (name the real one with --encoding)"


def lines_with_marks(data: bytes) -> list[int]:
    # One byte is found many times as fast as three, and this one is rare.
    if _MARK[:1] not in data or _MARK not in data:
        return []
    return [number for number, text in enumerate(data.split(b"\n"), 1) if _MARK in text]


def reject_if_undecodable(record: Record, line: int) -> None:
    notes = record.notes
    if isinstance(record.item, Video):
        text = json.encode(record.item).decode()
        unread = (note.value for note in notes if note.code is Code.VALUE_INVALID)
        if UNREADABLE in text or _IN_URL in text or any(map(_has_mark, unread)):
            record.name, record.item, record.line = _shown(record.label or ""), Damaged(text), line
            notes.found = [Note(Code.RECORD_UNREADABLE, None, _WHY)]
    if isinstance(record.item, Damaged):
        record.item.text = _shown(record.item.text)
    notes.found = list(map(_without_marks, notes.found))


def _has_mark(value: object) -> bool:
    # repr() spells the mark out, and is what a list or a node shows.
    return ascii(UNREADABLE)[1:-1] in repr(value) or _IN_URL in str(value)


def _shown(text: str) -> str:
    return text.replace(UNREADABLE, "?").replace(_IN_URL, "?")


def _without_marks(note: Note) -> Note:
    if not _has_mark(note):
        return note
    value = note.value if isinstance(note.value, str) else json.encode(note.value, enc_hook=str).decode()
    detail, path = (text and _shown(text) for text in (note.detail, note.path))
    return replace(note, detail=detail, path=path, value=_shown(value) if _has_mark(value) else note.value)
