"""What an opened input is: its bytes, its format, and where it lies."""

from typing import IO, TYPE_CHECKING, Any

from msgspec.structs import replace

from ..errors import EmptyInputError, ForeignFormatError, FormatError
from ..findings.redact import show
from ..formats import Formats
from ..formats.base import Origin
from ..formats.detect import HEAD_BYTES, Head
from ..formats.format import Format
from ..options import Options
from .bytestream import ByteStream
from .files import File, url_under
from .streams import open_stream

if TYPE_CHECKING:
    from .response import Response


def name_of(path_or_url: str) -> str | None:
    """As findings show it, without credentials."""
    return show(path_or_url, 1000)


def stream_of(opened: IO[Any], response: "Response | None", limit: int, options: Options) -> ByteStream:
    return open_stream(opened, options["encoding"], limit if response else None, response.charset if response else None)


def format_of(stream: ByteStream, origin: Origin, file: File | None, options: Options, formats: Formats) -> Format:
    forced = formats.named(name, "--from") if (name := options["from_format"]) else None
    in_folder = file is not None and file.found
    try:
        found = formats.detect(Head(stream.peek(HEAD_BYTES), origin.relative_path))
    except FormatError as error:
        if not forced or isinstance(error, EmptyInputError) or in_folder:
            raise
        return forced
    is_wanted = not forced or forced.name in (found.name, found.kind_of)
    # A list of URLs is no file of videos.
    if in_folder and not (is_wanted and (found.endings or found.kind_of)):
        raise ForeignFormatError
    return forced if forced and not is_wanted and found.endings else found


def described(
    origin: Origin, format: Format, stream: ByteStream, file: File | None, response: "Response | None", options: Options
) -> Origin:
    url = origin.url
    if response:
        url = response.url
    elif format.is_page and file and (base_url := options["base_url"]):
        url = url_under(base_url, file.relative_path)
    return replace(
        origin,
        format=format.name,
        url=url,
        fetched=bool(response),
        encoding=stream.encoding if stream.encoding != "utf-8" else stream.declared or "utf-8",
        canonical=response.canonical if response else None,
        is_listing=format.lists_inputs or (format.lists_pages and options["crawl"]),
        robots="\n".join(response.robots_tags) if response else "",
    )
