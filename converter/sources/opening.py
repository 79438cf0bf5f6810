"""What an opened input is: its bytes, its format, and where it lies."""

import re
from typing import IO, TYPE_CHECKING, Any

from msgspec.structs import replace

from ..errors import EmptyInputError, ForeignFormatError, FormatError
from ..findings.codes import Code
from ..findings.note import Note
from ..findings.redact import public_url, redact
from ..formats import Formats
from ..formats.base import Batch, Origin
from ..formats.detect import HEAD_BYTES, Head
from ..formats.exports import JSON
from ..formats.format import Format
from ..options import Options
from .bytestream import ByteStream
from .decode import Decoded
from .files import File, is_named_as_data, url_under
from .streams import open_stream

if TYPE_CHECKING:
    from .response import Response


class ErrorPageError(FormatError):
    """What should be a feed or an export is a web page, as a server sends when something has gone wrong."""


def stream_of(
    opened: IO[Any], response: "Response | None", limit: int, options: Options, is_callers: bool = False
) -> Decoded:
    if response:
        return open_stream(opened, options["encoding"], limit, response.charset)
    return open_stream(opened, options["encoding"], is_callers=is_callers)


def format_of(stream: ByteStream, origin: Origin, file: File | None, options: Options, formats: Formats) -> Format:
    """An origin that has a format already is a feed's next page."""
    forced = formats.named(name, "--from") if (name := options["from_format"]) else None
    in_folder = file is not None and file.found
    head = Head(stream.peek(HEAD_BYTES), origin.relative_path)
    is_data = bool(origin.format or origin.listed_as) or is_named_as_data(origin.relative_path)
    is_data = is_data or bool(not file and re.match(r"(?:feed|m?rss|atom)(?:$|-\w+-\d)", origin.relative_path))
    # Object stores answer with <Error>.
    if is_data and head.root_name == b"error":
        raise ErrorPageError("it is a server's error message")
    try:
        found = formats.detect(head)
    except FormatError as error:
        if not forced or isinstance(error, EmptyInputError) or in_folder:
            raise
        return forced
    if found.is_page and found is not forced and (is_data or (forced and not in_folder)):
        raise ErrorPageError("it is an HTML page, perhaps a server's error page. If a page is meant, pass --from html")
    if origin.format and found.name != origin.format and not forced:
        raise FormatError("it is not in the format of the feed's first page")
    # A site's own data files are no exports.
    if file and in_folder and file.in_site and found.kind_of == JSON and not forced:
        raise ForeignFormatError
    is_wanted = not forced or forced.name in (found.name, found.kind_of)
    # A list of URLs is no file of videos.
    if in_folder and not (is_wanted and (found.endings or found.kind_of)):
        raise ForeignFormatError
    return forced if forced and not is_wanted and found.endings else found


def described(
    origin: Origin, format: Format, stream: Decoded, file: File | None, response: "Response | None", options: Options
) -> Origin:
    url = origin.url
    if response:
        # Relative URLs inherit its query. A page's own is public if its site lists it, or redirects to it unasked.
        is_public = format.is_page and (origin.listed_as or redact(response.url) == response.url)
        url = response.url if is_public else public_url(response.url)
    elif format.is_page and file and not origin.first_page_file and (base_url := options["base_url"]):
        url = url_under(base_url, file.relative_path)
    return replace(
        origin,
        format=format.name,
        url=url,
        fetched=bool(response),
        encoding=stream.encoding,
        canonical=response.canonical if response else None,
        is_listing=format.lists_inputs or (format.lists_pages and options["crawl"]),
        robots="\n".join(response.robots_tags) if response else "",
    )


def query_withheld(page: Batch, fetched_from: str) -> Note | None:
    """Nothing tells a token from an id, so a page that does not say where it is may now have the wrong address."""
    origin = page.origin
    if origin.url == fetched_from or origin.canonical or re.search(rb"(?i)rel\s*=\W*canonical", page.data):
        return None
    why = (
        "the query of the page's URL may hold a token, so it is not published. If it is part of the address, give the "
        "page a canonical link, or list the URL in a text file and pass --crawl"
    )
    return Note(Code.VALUE_UNFIT, None, why, fetched_from)
