"""One quick test for the usual video, in which there is nothing to sort, to choose or to warn of.

It may fail a good video, which then takes the long way. tests/test_mistakes.py checks that it passes no bad one.
"""

import re

from ..codecs.urls import same_place
from ..model.video import Video
from .file_types import is_too_small
from .mistakes import NO_TEXT, text_mistake
from .platforms import Kind, Platforms
from .thumbnails import STOCK_NAME

# The last letters are those of .local, .localhost, .localdomain, .internal, .lan and .home.arpa.
_PUBLIC_SITE = r"https?://[-a-z0-9]++\.[-a-z0-9.]++(?<=[a-z])(?<!cal|ost|ain|nal|lan|rpa)(?=/)"
_DOCUMENT = rf"{_PUBLIC_SITE}[^ ]++(?:(?<!\...)(?<!\....)(?<!\.....)|(?<=\.html)|(?<=\.php))"
_FILE = rf"{_PUBLIC_SITE}[^ ]++(?:(?<=\.mp4|\.mov|\.m4v)|(?<=\.m3u8|\.webm))"
_IMAGE = rf"{_PUBLIC_SITE}(?>.*/)(?!(?i:{STOCK_NAME})).++(?:(?<=\.jpg|\.png)|(?<=\.webp|\.jpeg))"
# Page, file, player and thumbnail, without their queries.
_are_usual = re.compile(rf"(?:{_DOCUMENT}|) (?:{_FILE}|) (?:{_DOCUMENT}|) {_IMAGE}", re.ASCII).fullmatch
_replace_queries = re.compile(r"\?[^ ]*").sub
_has_bracket = re.compile("%(?i:7B|3C|5B)").search


def is_clean(video: Video, platforms: Platforms) -> bool:
    """Further files are not looked at."""
    page, content, player = video.page_url, video.content_url, video.player_url
    urls = f"{page or ''} {content or ''} {player or ''} {video.thumbnail_url}"
    if not _are_usual(_replace_queries("", urls) if "?" in urls else urls) or video.extra_thumbnails:
        return False
    if "#" in urls or "null" in urls or "undefined" in urls or "avatar" in urls:
        return False
    if ("N" in urls and ("NaN" in urls or "None" in urls)) or ("%" in urls and _has_bracket(urls)):
        return False
    if player:
        if platforms.kind_of(player) not in (None, Kind.PLAYER) or (page and same_place(player, page)):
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
