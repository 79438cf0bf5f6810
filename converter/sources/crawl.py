"""Fetches one page of a crawl. A page that fails is a finding, not an error."""

from typing import TYPE_CHECKING

from .. import limits
from ..errors import InputError
from ..findings.codes import Code
from ..findings.notes import Note
from ..formats.base import Batch, Origin
from ..formats.format import Format
from ..options import Options
from .opening import described, name_of, stream_of

if TYPE_CHECKING:
    from .http import Fetcher


def fetch_page(url: str, listing: Origin, fetcher: "Fetcher", format: Format, options: Options) -> Batch:
    origin = Origin(name_of(url), relative_path=listing.relative_path, number=listing.number)
    try:
        response = fetcher.get(url, limits.RECORD_BYTES, crawling=True)
        with response.body:
            if response.mime_type and "html" not in response.mime_type:
                return Batch(origin, problem=Note(Code.PAGE_WITHOUT_VIDEO, None, "it is not HTML", response.mime_type))
            stream = stream_of(response.body, response, limits.RECORD_BYTES, options)
            batches = list(format.split(stream, described(origin, format, stream, None, response, options)))
        if stream.error:
            raise stream.error
    except InputError as error:
        return Batch(origin, problem=Note(Code.PAGE_UNFETCHED, None, str(error)))
    return batches[0]
