"""The lines of a stream, which can be put back to be read again."""

import io
from collections import deque
from collections.abc import Sequence

from ... import limits
from ...errors import InputError, ParseError
from ..base import Stream

# Each stray quote has the lines after it read again. This keeps the time linear.
_MOST_READINGS = 8


class Lines:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._waiting: deque[str] = deque()
        self._rest = b""
        self._allowance = limits.MIB
        # The lines of the row that is being read, and the number of the first.
        self.taken: list[str] = []
        self.number = 1
        self._size = 0
        # Whether that row asked for a line after the last.
        self.ran_out = False

    def __iter__(self) -> "Lines":
        return self

    def __next__(self) -> str:
        if not self._waiting and not self._fill():
            self.ran_out = True
            raise StopIteration
        line = self._waiting.popleft()
        self.taken.append(line)
        self._size += len(line)
        if self._size > limits.RECORD_BYTES:
            raise self._too_large()
        return line

    def begin_row(self) -> None:
        self.number += len(self.taken)
        self.taken, self._size, self.ran_out = [], 0, False

    def keep_only(self, count: int) -> None:
        """Put back the other lines that were taken."""
        others: Sequence[str] = self.taken[count:]
        del self.taken[count:]
        self._waiting.extendleft(reversed(others))
        size = sum(map(len, others))
        self._size -= size
        self._allowance -= size
        if self._allowance < 0:
            raise ParseError(f"from line {self.number}, too many quotes do not match to tell its rows apart")

    def _fill(self) -> bool:
        data, stream = self._rest, self._stream
        while not stream.at_end:
            if len(data) > limits.RECORD_BYTES:
                raise self._too_large()
            data += stream.read(max(limits.MIB // 4, min(len(data), limits.RECORD_BYTES + 1 - len(data))))
            # A last CR may be half of a line end.
            if end := max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1:
                break
        else:
            # A line that the stream's error cut short could pass for a whole one.
            end = 0 if stream.error else len(data)
        self._rest = data[end:]
        self._allowance += _MOST_READINGS * end
        self._waiting.extend(io.StringIO(data[:end].decode(), newline=""))
        return bool(end)

    def _too_large(self) -> InputError:
        return InputError(f"at line {self.number}, {limits.RECORD_TOO_LARGE}")
