"""An input's bytes: decompressed, and in UTF-8 if their encoding is known from outside them."""

import codecs
import json
from collections.abc import Callable
from typing import IO, Any

from .. import limits
from ..errors import CompressionError, InputError

Read = Callable[[int], bytes]
_CHUNK = 64 * 1024


class ByteStream:
    """Damage ends the stream and is kept in `error`, so that the whole records before it can still be used."""

    def __init__(self, read: Read, inner: "ByteStream | None" = None) -> None:
        self._read = read
        self._inner = inner
        self._buffer = b""
        self._ended = False
        self._error: InputError | None = None
        self.size = 0
        self.encoding: str | None = None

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
                chunk = self._read(max(_CHUNK, size - held))
            except InputError as error:
                chunk, self._error = b"", error
            except OSError as error:
                chunk, self._error = b"", InputError(error.strerror or str(error))
            chunks.append(chunk)
            held += len(chunk)
            self.size += len(chunk)
            self._ended = not chunk
        if len(chunks) > 1:
            self._buffer = b"".join(chunks)
        return self._buffer[:size]

    def read(self, size: int) -> bytes:
        data = self.peek(size)
        self._buffer = self._buffer[size:]
        return data


def open_stream(file: IO[Any], encoding: str | None, limit: int | None = None, errors: str = "strict") -> ByteStream:
    if isinstance(file.read(0), str):
        stream = ByteStream(lambda size: _read_text(file, size))
        stream.encoding = "utf-8"
        return stream
    stream = unpacked(file, limit)
    marked = json.detect_encoding(stream.peek(4))
    encoding = encoding if marked == "utf-8" else None if marked == "utf-8-sig" else marked
    if encoding:
        stream = ByteStream(_recoded(stream, encoding, errors), stream)
        stream.encoding = encoding
    return stream


def unpacked(file: IO[bytes], limit: int | None = None) -> ByteStream:
    raw = stream = ByteStream(file.read)
    # Twice for a .gz file that a server compresses again.
    for _ in range(2):
        if stream.peek(2) == b"\x1f\x8b":
            stream = ByteStream(_gunzipped(stream, raw, limit), stream)
    return stream


def _read_text(file: IO[str], size: int) -> bytes:
    try:
        return file.read(size).encode(errors="replace")
    except UnicodeError as error:
        raise InputError(f"{error}; open it in binary mode") from None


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


def _recoded(source: ByteStream, encoding: str, errors: str) -> Read:
    decoder = codecs.getincrementaldecoder(encoding)(errors)
    line = 1

    def read(wanted: int) -> bytes:
        nonlocal line
        data = source.read(wanted)
        try:
            text = decoder.decode(data, final=source.at_end)
        except UnicodeError as error:
            line += data.count(b"\n", 0, getattr(error, "start", 0))
            raise InputError(
                f"the bytes at line {line} are not {encoding}; name the real encoding with --encoding"
            ) from None
        line += text.count("\n")
        return text.encode(errors="replace")

    return read
