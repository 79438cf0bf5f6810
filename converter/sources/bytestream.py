"""Reads bytes, unpacked, so that they can be looked at before they are taken."""

from collections.abc import Callable
from typing import IO

from .. import limits
from ..errors import CompressionError, InputError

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


def unpacked(file: IO[bytes], limit: int | None = None, is_callers: bool = False) -> ByteStream:
    raw = stream = ByteStream(file.read if is_callers else lambda size: _read_bytes(file, size))
    # Twice for a .gz file that a server compresses again.
    for _ in range(2):
        if stream.peek(2) == b"\x1f\x8b":
            stream = ByteStream(_gunzipped(stream, raw, limit), stream)
    return stream


def _read_bytes(file: IO[bytes], size: int) -> bytes:
    try:
        return file.read(size)
    except OSError as error:
        raise InputError((error.strerror or str(error)).lower()) from None


def _gunzipped(source: ByteStream, raw: ByteStream, limit: int | None) -> Read:
    import gzip
    import zlib

    file = gzip.GzipFile(fileobj=source, mode="rb")  # type: ignore[call-overload]
    size = 0

    def read(wanted: int) -> bytes:
        nonlocal size
        try:
            data: bytes = file.read1(min(wanted, limits.MIB))
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise CompressionError(f"its gzip data is damaged or cut off ({error})") from None
        size += len(data)
        if limit and size > limit:
            raise InputError(f"unpacked, it is larger than the limit of {limit // limits.MIB} MiB")
        if size > max(limits.GZIP_FREE_BYTES, limits.GZIP_RATIO * raw.size):
            raise InputError(
                f"it unpacks past the limit of {limits.GZIP_RATIO} times its size; gunzip it if it is genuine"
            )
        return data

    return read
