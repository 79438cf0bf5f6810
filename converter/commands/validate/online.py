"""`validate --online`: asks each of a video's URLs for its first bytes."""

import warnings
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO

from PIL import Image

from ...errors import FetchError
from ...findings.faults import FAULTS
from ...findings.notes import Notes
from ...sources.http import Fetcher, Response
from ...sources.streams import unpacked
from .run import URL_FIELDS, Links

Fault = tuple[str, str | None]

_FIRST_BYTES = 1024
# Enough for the size of a JPEG that begins with a colour profile and a preview.
_IMAGE_BYTES = 512 * 1024
_SMALLEST = (60, 30)
# These crawlers answer to two names. Of the groups in robots.txt that match, protego takes the longest name's.
_CRAWLERS = {"content_url": "Googlebot-Video Googlebot", "thumbnail_url": "Googlebot-Image Googlebot"}
_FITTING = {
    "page_url": ("html",),
    "player_url": ("html", "shockwave-flash"),
    "content_url": ("video/", "mpegurl", "dash+xml", "octet-stream", "application/mp4", "application/ogg", "realmedia"),
    "thumbnail_url": tuple(f"image/{kind}" for kind in ("bmp", "gif", "jpeg", "jpg", "png", "webp", "svg", "avif")),
}


def check_online(videos: Iterator[Links], fetcher: Fetcher, notes: Notes) -> None:
    # Many videos share a page or a thumbnail.
    @lru_cache(maxsize=10_000)
    def check(field: str, url: str) -> Fault | None:
        return _check(field, url, fetcher)

    def check_all(video: Links) -> tuple[Links, list[tuple[str, str, Fault]]]:
        urls = [(field, url) for field, url in zip(URL_FIELDS, video.urls, strict=True) if url]
        return video, [(field, url, fault) for field, url in urls if (fault := check(field, url))]

    for video, faults in fetcher.in_order(check_all, videos):
        notes.start(video.input)
        notes.line = video.line
        for field, url, (code, detail) in faults:
            notes.add(code, field, detail, url)
        notes.flush(video.label)
        if video.is_valid and any(FAULTS[code].severity == "error" for _, _, (code, _) in faults):
            notes.report.videos.update(valid=-1, invalid=1)


def _check(field: str, url: str, fetcher: Fetcher) -> Fault | None:
    if not url.startswith("http"):
        return "not-checked", "only http and https URLs are fetched"
    try:
        response = fetcher.get(url, _IMAGE_BYTES if field == "thumbnail_url" else _FIRST_BYTES, partial=True)
        with response.body:
            if not all(fetcher.allows(each, _CRAWLERS.get(field, "Googlebot")) for each in {url, response.url}):
                return "url-blocked", None
            if not any(kind in response.mime_type for kind in _FITTING[field]):
                return "wrong-content-type", response.mime_type[:60] or "no type at all"
            return _check_size(response) if field == "thumbnail_url" and "svg" not in response.mime_type else None
    except FetchError as error:
        return "url-unreachable", str(error)


def _check_size(response: Response) -> Fault | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            data = BytesIO(unpacked(response.body).read(_IMAGE_BYTES))
            width, height = Image.open(data, formats=("BMP", "GIF", "JPEG", "PNG", "WEBP", "AVIF")).size
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return "not-checked", "the thumbnail's size could not be read from its first bytes"
    return ("thumbnail-too-small", None) if width < _SMALLEST[0] or height < _SMALLEST[1] else None
