"""Opens an input as a stream: decompressed, and in UTF-8."""

from typing import IO, Any

from .. import limits
from ..errors import CompressionError, InputError
from .bytestream import ByteStream, Read
from .decode import decoded

__all__ = ["ByteStream", "open_stream", "unpacked"]


def open_stream(
    file: IO[Any],
    encoding: str | None,
    limit: int | None = None,
    charset: str | None = None,
    *,
    marks_pages: bool = False,
) -> ByteStream:
    """`encoding` is --encoding, and `charset` is that of the Content-Type header. For the rest, see `decoded`."""
    if isinstance(file.read(0), str):
        stream, encoding = ByteStream(lambda size: _read_text(file, size)), "utf-8"
    else:
        stream = unpacked(file, limit)
    return decoded(stream, forced=encoding, charset=charset, marks_pages=marks_pages)


def unpacked(file: IO[bytes], limit: int | None = None) -> ByteStream:
    raw = stream = ByteStream(file.read)
    # Twice for a .gz file that a server compresses again.
    for _ in range(2):
        if stream.peek(2) == b"\x1f\x8b":
            stream = ByteStream(_gunzipped(stream, raw, limit), stream)
    return stream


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
