"""Whether two mentions of a video mean the same one."""

import re

from ...model.video import Video
from ...normalize.file_types import VIDEO_ENDINGS
from ...normalize.platforms import Platforms
from ...urls import extension_of, page_key

_QUALITY = r"(?i)[-_.@](?:\d{3,4}[pk]?|\d+x\d+|hd|sd|hq|lq|high|low|mobile)$"
# They say which rendition a file is, and its folder says which video.
_COMMON_NAMES = r"(?i)index|master|playlist|manifest|video|source|original|stream|\d{3,4}p|hd|sd|high|low|"


def key_of(url: str, platforms: Platforms) -> str:
    """Equal for the URLs of one video that differ only in how they play it."""
    if (match := platforms.identify(url)) and match.key:
        return match.key
    return page_key(url)


def urls_of(video: Video) -> list[str]:
    """Its files and its player."""
    urls = (video.content_url, video.player_url, *(file.content_url for file in video.renditions))
    return [url for url in urls if url and url != video.page_url]


def keys_of(video: Video, platforms: Platforms) -> set[str]:
    return {key_of(url, platforms) for url in urls_of(video)}


def kind_of(url: str, platforms: Platforms) -> str | None:
    """Two URLs of one kind with different names are two videos. Those of two kinds may be copies of one."""
    if (match := platforms.identify(url)) and match.key:
        return match.platform
    return "file" if extension_of(url) in VIDEO_ENDINGS else None


def name_of(url: str, platforms: Platforms) -> str:
    """As the key, but equal for the renditions of one file too, wherever they are served from."""
    return _file_name(url) if kind_of(url, platforms) == "file" else key_of(url, platforms)


def are_forms_of_one_file(one: str, other: str) -> bool:
    return extension_of(one) != extension_of(other) and _file_name(one) == _file_name(other)


def _file_name(url: str) -> str:
    *folders, name = url.partition("?")[0].partition("#")[0].split("/")
    stem = re.sub(_QUALITY, "", name.rpartition(".")[0] or name)
    return folders[-1] if folders and re.fullmatch(_COMMON_NAMES, stem) else stem


def shared_words(one: str, other: str) -> float:
    """The share of the shorter title's words that the other has too."""
    fewer, more = sorted((set(re.findall(r"\w+", title.casefold())) for title in (one, other)), key=len)
    # Chinese, Japanese and Thai put no spaces between words.
    is_inside = not one.isascii() and (one in other or other in one)
    return 1 if is_inside else len(fewer & more) / (len(fewer) or 1)


def titles_agree(one: str | None, other: str | None) -> bool:
    return bool(one and other and shared_words(one, other) > 0.6)
