"""Tells whether a URL is a media file or something that a browser shows, and which of several files is best."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

import re

from ..model.video import Rendition
from ..urls import WEB_SCHEMES, extension_of, parse_url, same_page
from .file_types import GOOGLE_ENDINGS, PLAYER_ENDINGS, PLAYER_TYPES, VIDEO_ENDINGS
from .platform import Kind
from .platforms import Platforms

_PLAYER_PATH = r"\w/(?:embed[/?]|player\?|iframe[/?])"
# Paths that end where the id should be, or have a word or a URL in its place.
_NO_ID = (
    r"(?i)(?:(?<!\d)/embed|/(?:videos?|iframe|player\.html|index\.html|video\.php)|\A[^/]*|/(?:undefined|null|none|nan|false"
    r"|shorts|watch|playlist|videoseries|live_stream|placeholder|(?:video_?)?id))/*\Z|/https?(?::|%3A)"
)
_NAMES_A_LIST = r"(?i)(?:\A|&)(?:list|playlist(?:id)?|channel|collection|href)=[^&]"


def is_file(url: str, platforms: Platforms) -> bool:
    """True if the URL alone shows that it is a video file or a stream."""
    if match := platforms.identify(url):
        return match.kind is Kind.FILE
    return extension_of(url) in VIDEO_ENDINGS


def is_player(url: str, mime_type: str | None, platforms: Platforms) -> bool:
    """True if a URL that was given as the media file is really a player or a page."""
    if (ending := extension_of(url)) in VIDEO_ENDINGS:
        return False
    if match := platforms.identify(url):
        return match.kind is not Kind.FILE
    if ending in PLAYER_ENDINGS or (mime_type or "").lower().startswith(PLAYER_TYPES):
        return True
    return not ending and bool(re.search(_PLAYER_PATH, url))


def is_file_as_player(url: str, platforms: Platforms) -> bool:
    """True if a URL that was given as the player is really a file.

    Some sites name a true player after its file: /embed/clip.mp4, or /File:Clip.webm?embedplayer=yes.
    """
    if not is_file(url, platforms):
        return False
    return bool(platforms.identify(url)) or not re.search(rf"{_PLAYER_PATH}|[?&]embed", url)


def may_play(url: str) -> bool:
    """True if a platform's URL that names no known video may yet be a player: of a playlist, an event or a new id."""
    place = _host_and_path(url)
    if not re.search(r"(?:\A|/)(?:embed|players?|plugins)\b", place):
        return False
    return bool(re.search(_NAMES_A_LIST, parse_url(url).query)) or not re.search(_NO_ID, place)


def is_fetchable(url: str, mime_type: str | None = None) -> bool:
    """True if Google could fetch the video from it: it is no torrent, and not RTMP or the like."""
    return url.startswith(WEB_SCHEMES) and "torrent" not in (mime_type or "") and extension_of(url) != "torrent"


def is_copy_of(url: str, file: str) -> bool:
    """True if a URL that ends like a file is that file, a redirect to it, or another file in its folder."""
    one = _host_and_path(url)
    other = _host_and_path(file)
    return (
        same_page(url, file)
        or one.rpartition("/")[0] == other.rpartition("/")[0]
        or one.endswith(f"/{other}")
        or other.endswith(f"/{one}")
    )


def _host_and_path(url: str) -> str:
    parts = parse_url(url)
    return parts.authority + parts.path


def file_rank(file: Rendition, is_default: bool, platforms: Platforms) -> tuple[float, ...]:
    """Return a key that sorts the best main file first."""
    url = file.content_url or ""
    ending = extension_of(url)
    # A file that Google can fetch is better than a player, and that is better than a stream or a torrent.
    if not url or is_player(url, file.mime_type, platforms):
        tier = 1
    elif is_fetchable(url, file.mime_type):
        tier = 0
    else:
        tier = 2
    if ending in VIDEO_ENDINGS:
        suits_google = ending in GOOGLE_ENDINGS
    else:
        suits_google = bool(re.search("(?i)mp4|webm|mpegurl", file.mime_type or ""))
    return (
        tier,
        file.expression == "sample",
        not is_default,
        not suits_google,
        -(file.height or 0),
        -(file.width or 0),
        -(file.bitrate or 0),
        -(file.file_size or 0),
    )
