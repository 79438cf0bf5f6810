"""Holds bytes that can be looked at before they are read."""

from collections.abc import Callable

from ..errors import InputError

Read = Callable[[int], bytes]
CHUNK = 64 * 1024


class ByteStream:
    """Damage ends the stream and is kept in `error`, so that its reader can name the line where it ends."""

    def __init__(self, read: Read, inner: "ByteStream | None" = None) -> None:
        self._read = read
        self._inner = inner
        self._buffer = b""
        self._ended = False
        self._error: InputError | None = None
        self.size = 0

    @property
    def error(self) -> InputError | None:
        return (self._inner and self._inner.error) or self._error

    @property
    def at_end(self) -> bool:
        return not self.peek(1)

    def peek(self, size: int) -> bytes:
        chunks, held = [self._buffer], len(self._buffer)
        while held < size and not self._ended:
            try:
                chunk = self._read(max(CHUNK, size - held))
            except InputError as error:
                chunk, self._error = b"", error
            chunks.append(chunk)
            held += len(chunk)
            self.size += len(chunk)
            self._ended = not chunk
        if len(chunks) > 1:
            # One chunk is not copied, unless an empty one is joined to it.
            self._buffer = b"".join(filter(None, chunks))
        return self._buffer[:size]

    def read(self, size: int) -> bytes:
        data = self.peek(size)
        self._buffer = self._buffer[size:]
        return data
