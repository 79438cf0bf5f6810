"""Finds line numbers in JSON text, since the decoder keeps none."""

from ...findings.notes import Notes

_MARK = "VideoObject"
_REACH = 20_000


class LineFinder:
    """Takes the videos of a text to be in the order of their @type's."""

    def __init__(self, text: str, first_line: int) -> None:
        self.text = text
        self.count = 0
        self._previous = self._position = 0
        self._line = first_line

    def next_video(self) -> int:
        found = self.text.find(_MARK, self._position + bool(self.count))
        self.count += 1
        if found >= 0:
            self._line += self.text.count("\n", self._position, found)
            self._previous, self._position = self._position, found
        return self._line

    def refine(self, notes: Notes) -> None:
        """For `validate`: move each finding from its video's line to that of its own value or key."""
        for index, (key, path, value, place) in enumerate(notes.pending if notes.judging else ()):
            if place is None:
                needles = [value[:60]] if isinstance(value, str) and len(value) > 2 else []
                line = next(filter(None, map(self._line_of, [*needles, f'"{(path or "?").partition("/")[0]}"'])), None)
                notes.pending[index] = (key, path, value, line)

    def _line_of(self, needle: str) -> int | None:
        if (found := self.text.find(needle, self._position, self._position + _REACH)) >= 0:
            return self._line + self.text.count("\n", self._position, found)
        if (found := self.text.rfind(needle, max(self._previous, self._position - _REACH), self._position)) >= 0:
            return self._line - self.text.count("\n", found, self._position)
        return None
