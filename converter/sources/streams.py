"""Opens an input as a stream: decompressed, and in UTF-8."""

from typing import IO, Any

from .. import limits
from ..errors import CompressionError, InputError
from .bytestream import ByteStream, Read
from .decode import Decoded


def open_stream(
    file: IO[Any], encoding: str | None, limit: int | None = None, charset: str | None = None, is_callers: bool = False
) -> Decoded:
    """Open a file as a stream of UTF-8. `encoding` is --encoding, and `charset` is that of the Content-Type header.

    What the caller's own file object raises is not a fault of the input, and comes through as it is.
    """
    if is_callers and isinstance(file.read(0), str):
        return Decoded(ByteStream(lambda size: _read_text(file, size)), "utf-8", None)
    return Decoded(unpacked(file, limit, is_callers), encoding, charset)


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


def _read_text(file: IO[str], size: int) -> bytes:
    try:
        # A lone surrogate becomes bytes that are not UTF-8, which are then refused with their line.
        return file.read(size).encode(errors="surrogatepass")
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
