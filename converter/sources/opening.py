"""What an opened input is: its bytes, its format, and where it lies."""

from collections.abc import Sequence
from typing import IO, TYPE_CHECKING, Any

from msgspec.structs import replace

from ..errors import EmptyInputError, FormatError
from ..findings.redact import show
from ..formats.base import Origin
from ..options import Options
from ..tables.rows import TableFile
from .detect import INDEX, SNIFF_BYTES, URL_LIST, ForeignFormat, sniff
from .files import File, url_under
from .streams import ByteStream, open_stream

if TYPE_CHECKING:
    from .http import Response


def name_of(path_or_url: str) -> str | None:
    """As findings show it, without credentials."""
    return show(path_or_url, 1000)


def stream_of(opened: IO[Any], response: "Response | None", limit: int, options: Options) -> ByteStream:
    if not response:
        return open_stream(opened, options.encoding)
    from webencodings import lookup

    # A label means what browsers take it to: ISO-8859-1 is Windows-1252.
    known = lookup(response.charset or "")
    encoding = options.encoding or (known.codec_info.name if known else None)
    return open_stream(opened, encoding, limit, "replace" if "html" in response.mime_type else "strict")


def format_of(
    stream: ByteStream, origin: Origin, file: File | None, options: Options, user_tables: Sequence[TableFile]
) -> str:
    forced = options.from_format
    try:
        kind = sniff(stream.peek(SNIFF_BYTES), origin.relative_path, user_tables)
    except FormatError as error:
        if not forced or isinstance(error, EmptyInputError) or (file and file.found):
            raise
        return forced
    if file and file.found and (kind == URL_LIST or (forced and forced != ("sitemap" if kind == INDEX else kind))):
        raise ForeignFormat
    if kind == URL_LIST and not options.crawl:
        raise FormatError("it is a list of URLs; pass --crawl to fetch them")
    return kind if not forced or kind in (INDEX, URL_LIST) or (forced, kind) == ("jsonld", "jsonl") else forced


def described(
    origin: Origin, kind: str, stream: ByteStream, file: File | None, response: "Response | None", options: Options
) -> Origin:
    url = origin.url
    if response:
        url = response.url
    elif kind == "html" and file and options.base_url:
        url = url_under(options.base_url, file.relative_path)
    return replace(
        origin,
        format="sitemap" if kind == INDEX else kind,
        url=url,
        fetched=bool(response),
        encoding=stream.encoding,
        listing=INDEX if kind == INDEX else "crawl" if options.crawl and kind == "sitemap" else "",
        robots="\n".join(response.headers.get_list("x-robots-tag")) if response else "",
    )
