"""Finds a site's sitemaps, for a crawl that starts at its home page or its robots.txt."""

import re
from contextlib import suppress
from typing import IO, TYPE_CHECKING
from urllib.parse import urljoin

from .. import limits
from ..errors import FetchError, InputError
from .streams import unpacked

if TYPE_CHECKING:
    from .http import Fetcher

_USUAL_PATHS = ("/sitemap.xml", "/sitemap_index.xml", "/wp-sitemap.xml")
_ENOUGH_TO_TELL = 8192


def sitemaps_in(robots_file: IO[bytes]) -> list[str]:
    from .robots import Robots

    if sitemaps := Robots(unpacked(robots_file).read(limits.MIB)).sitemaps:
        return sitemaps
    raise InputError("it names no sitemap")


def sitemaps_of_site(url: str, fetcher: "Fetcher") -> list[str]:
    """Those that its robots.txt names, or else the first that is at a usual place."""
    if named := fetcher.sitemaps_of(url):
        return named
    for path in _USUAL_PATHS:
        # Many sites answer an unknown path with a page, or with 403.
        with suppress(FetchError), fetcher.get(guess := urljoin(url, path), _ENOUGH_TO_TELL, partial=True).body as body:
            if re.search(rb"<(?:\w+:)?(?:urlset|sitemapindex)\b", unpacked(body).read(_ENOUGH_TO_TELL)):
                return [guess]
    raise InputError(
        f"its site's robots.txt names no sitemap, and none is at {', '.join(_USUAL_PATHS)}; "
        "give the URL of a sitemap, or a text file of URLs"
    )
