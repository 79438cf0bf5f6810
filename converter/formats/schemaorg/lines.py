"""Finds line numbers in JSON text, since the decoder keeps none."""

from collections.abc import Iterator
from typing import NamedTuple

from ...findings.note import Note

_MARK = "VideoObject"
_REACH = 20_000


class Position(NamedTuple):
    """Where in a text a video is."""

    text: str
    previous: int
    offset: int
    line: int

    def line_of(self, note: Note) -> int | None:
        """That of a finding's own value, or else of its key."""
        needles = [note.value[:60]] if isinstance(note.value, str) and len(note.value) > 2 else []
        for needle in (*needles, f'"{(note.path or "?").partition("/")[0]}"'):
            if (found := self.text.find(needle, self.offset, self.offset + _REACH)) >= 0:
                return self.line + self.text.count("\n", self.offset, found)
            if (found := self.text.rfind(needle, max(self.previous, self.offset - _REACH), self.offset)) >= 0:
                return self.line - self.text.count("\n", found, self.offset)
        return None


def positions(text: str, line: int) -> Iterator[Position]:
    """Without end. The videos of a text are taken to be in the order of their @type's."""
    position, start = Position(text, 0, 0, line), 0
    while True:
        if (found := text.find(_MARK, start)) >= 0:
            line = position.line + text.count("\n", position.offset, found)
            position, start = Position(text, position.offset, found, line), found + 1
        else:
            start = len(text)
        yield position
