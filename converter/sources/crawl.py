"""Fetches one page of a crawl. A page that fails is a finding, not an error."""

from typing import TYPE_CHECKING

from .. import limits
from ..errors import InputError
from ..formats import cutter_for
from ..formats.base import Batch, Origin
from ..options import Options
from .opening import described, name_of, stream_of

if TYPE_CHECKING:
    from .http import Fetcher


def fetch_page(url: str, listing: Origin, fetcher: "Fetcher", options: Options) -> Batch:
    origin = Origin(name_of(url), relative_path=listing.relative_path, number=listing.number)
    try:
        response = fetcher.get(url, limits.RECORD_BYTES, crawling=True)
        with response.body:
            if response.mime_type and "html" not in response.mime_type:
                return Batch(origin, problem=("page-without-video", "it is not HTML", response.mime_type))
            stream = stream_of(response.body, response, limits.RECORD_BYTES, options)
            batches = list(cutter_for("html")(stream, described(origin, "html", stream, None, response, options)))
        if stream.error:
            raise stream.error
    except InputError as error:
        return Batch(origin, problem=("page-unfetched", str(error), None))
    return batches[0]
