"""One quick test for the usual video, in which there is nothing to sort, to choose or to warn of.

It may fail a good video, which then takes the long way. tests/test_mistakes.py checks that it passes no bad one.
"""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

import re
from functools import lru_cache
from typing import Final

from ..model.video import Video
from ..urls import same_page
from .file_types import is_too_small
from .mistakes import NO_TEXT, text_mistake
from .platform import Kind
from .platforms import Platforms
from .thumbnails import STOCK_NAME

# The last letters are those of .local, .localhost, .localdomain, .internal, .lan and .home.arpa.
_PUBLIC_SITE = r"https?://[-a-z0-9]++\.[-a-z0-9.]++(?<=[a-z])(?<!cal|ost|ain|nal|lan|rpa)"
_DOCUMENTS: Final = frozenset({"", "html", "php"})
_FILES: Final = frozenset({"mp4", "mov", "m4v", "m3u8", "webm"})
_IMAGES: Final = frozenset({"jpg", "png", "webp", "jpeg"})
_is_stock_name: Final = re.compile(STOCK_NAME, re.ASCII | re.IGNORECASE).match
_has_bracket = re.compile("%(?i:7B|3C|5B)").search


@lru_cache(maxsize=1024)
def _is_public(site: str) -> bool:
    return bool(re.fullmatch(_PUBLIC_SITE, site))


def _is_usual(url: str | None, endings: frozenset[str]) -> bool:
    """Whether it is absent, or is a path on a public site with one of these endings."""
    if not url:
        return True
    path, query = url.find("/", len("https://")), url.find("?")
    end = len(url) if query < 0 else query
    if not (0 < path < end and _is_public(url[:path])):
        return False
    name = url.rfind("/", path, end) + 1
    dot = url.rfind(".", name, end)
    # Further from the end, a dot is part of the name.
    ending = url[dot + 1 : end] if dot >= max(name, end - len(".jsonp")) else ""
    return ending in endings and not (endings is _IMAGES and _is_stock_name(url, name, end))


def is_clean(video: Video, platforms: Platforms) -> bool:
    """Further files are not looked at."""
    page, content, player, thumbnail = video.page_url, video.content_url, video.player_url, video.thumbnail_url
    if not (thumbnail and _is_usual(thumbnail, _IMAGES)) or video.extra_thumbnails:
        return False
    if not (_is_usual(page, _DOCUMENTS) and _is_usual(content, _FILES) and _is_usual(player, _DOCUMENTS)):
        return False
    urls = f"{page or ''} {content or ''} {player or ''} {thumbnail}"
    if "#" in urls or "null" in urls or "undefined" in urls or "avatar" in urls:
        return False
    if ("N" in urls and ("NaN" in urls or "None" in urls)) or ("%" in urls and _has_bracket(urls)):
        return False
    if player:
        if platforms.kind_of(player) not in (None, Kind.PLAYER) or (page and same_page(player, page)):
            return False
    elif not content:
        return False
    if is_too_small(video.thumbnail_width, video.thumbnail_height):
        return False
    title, description, uploader = video.title or "", video.description or "", video.uploader or ""
    if title in NO_TEXT or uploader in NO_TEXT or (len(description) < 20 and description in NO_TEXT):
        return False
    if ("." in title or "_" in title or "undefined" in title) and text_mistake("title", title):
        return False
    text = f"{title}{description}{uploader}"
    if ("%" in text or "{" in text or "[" in text or "<" in text) and text_mistake("description", text):
        return False
    for moment in (video.published, video.available_from, video.expires, video.modified):
        if moment and moment.year <= 1970:
            return False
    return True
