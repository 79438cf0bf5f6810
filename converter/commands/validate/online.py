"""`validate --online`: asks each of a video's URLs for its first bytes."""

import warnings
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO

from PIL import Image

from ...errors import FetchError
from ...findings.faults import Fault
from ...findings.notes import Note
from ...findings.tally import Tally
from ...normalize.file_types import THUMBNAIL_ENDINGS, is_too_small
from ...sources.http import Fetcher
from ...sources.response import Response
from ...sources.streams import unpacked
from .run import URL_FIELDS, Links

Answer = tuple[Fault, str | None]

_FIRST_BYTES = 1024
# Enough for the size of a JPEG that begins with a colour profile and a preview.
_IMAGE_BYTES = 512 * 1024
# These crawlers answer to their own name first, and then to Googlebot.
_CRAWLERS = {"content_url": ("Googlebot-Video",), "thumbnail_url": ("Googlebot-Image",)}
_FITTING = {
    "page_url": ("html",),
    "player_url": ("html", "shockwave-flash"),
    "content_url": ("video/", "mpegurl", "dash+xml", "octet-stream", "application/mp4", "application/ogg", "realmedia"),
    "thumbnail_url": tuple(f"image/{kind}" for kind in THUMBNAIL_ENDINGS),
}


def check_online(videos: Iterator[Links], fetcher: Fetcher, tally: Tally) -> None:
    # Many videos share a page or a thumbnail.
    @lru_cache(maxsize=10_000)
    def check(field: str, url: str) -> Answer | None:
        return _check(field, url, fetcher)

    def check_all(video: Links) -> tuple[Links, list[tuple[str, str, Answer]]]:
        urls = [(field, url) for field, url in zip(URL_FIELDS, video.urls, strict=True) if url]
        return video, [(field, url, fault) for field, url in urls if (fault := check(field, url))]

    for video, faults in fetcher.in_order(check_all, videos):
        tally.add(
            [Note(code, field, detail, url) for field, url, (code, detail) in faults],
            video.input,
            video.line,
            video.label,
        )
        if video.is_valid and any(code.severity == "error" for _, _, (code, _) in faults):
            tally.videos.update(valid=-1, invalid=1)


def _check(field: str, url: str, fetcher: Fetcher) -> Answer | None:
    if not url.startswith("http"):
        return Fault.NOT_CHECKED, "only http and https URLs are fetched"
    try:
        response = fetcher.get(url, _IMAGE_BYTES if field == "thumbnail_url" else _FIRST_BYTES, partial=True)
        with response.body:
            if not all(fetcher.allows(each, *_CRAWLERS.get(field, ()), "Googlebot") for each in {url, response.url}):
                return Fault.URL_BLOCKED, None
            if not any(kind in response.mime_type for kind in _FITTING[field]):
                return Fault.WRONG_CONTENT_TYPE, response.mime_type[:60] or "no type at all"
            return _check_size(response) if field == "thumbnail_url" and "svg" not in response.mime_type else None
    except FetchError as error:
        return Fault.URL_UNREACHABLE, str(error)


def _check_size(response: Response) -> Answer | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            data = BytesIO(unpacked(response.body).read(_IMAGE_BYTES))
            width, height = Image.open(data, formats=("BMP", "GIF", "JPEG", "PNG", "WEBP", "AVIF")).size
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return Fault.NOT_CHECKED, "the thumbnail's size could not be read from its first bytes"
    return (Fault.THUMBNAIL_TOO_SMALL, None) if is_too_small(width, height) else None
