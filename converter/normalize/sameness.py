"""Decides whether two mentions of a video mean the same one."""

import re

from ..findings.codes import Code
from ..findings.notes import Notes
from ..model.fields import gap_fillers
from ..model.shape import stated
from ..model.video import Rendition, Video
from ..tables.draft import Draft
from ..urls import extension_of, page_key, parse_url
from .file_types import VIDEO_ENDINGS
from .platforms import Platforms

_QUALITY = r"(?i)[-_.@](?:\d{3,4}[pk]?|\d+x\d+|hd|sd|hq|lq|high|low|mobile)$"
# They say which rendition a file is, and its folder says which video.
_COMMON_NAMES = r"(?i)index|master|playlist|manifest|video|source|original|stream|\d{3,4}p|hd|sd|high|low|"
_COMPARED_FIELDS = ("title", "thumbnail_url", "description", "duration", "published")
# Among more candidates than this, a URL or a title is a template's and identifies nothing.
_MOST_CANDIDATES = 20


def key_of(url: str, platforms: Platforms) -> str:
    """Return a key that is equal for the URLs of one video that differ only in how they play it."""
    if (match := platforms.identify(url)) and match.key:
        return match.key
    return page_key(url)


def urls_of(video: Video) -> list[str]:
    """Return the video's files and its player."""
    urls = (video.content_url, video.player_url, *(file.content_url for file in video.renditions))
    return [url for url in urls if url and url != video.page_url]


def keys_of(video: Video, platforms: Platforms) -> set[str]:
    return {key_of(url, platforms) for url in urls_of(video)}


def _kind_of(url: str, platforms: Platforms) -> str | None:
    """Return its platform or "file". URLs of one kind with different names are two videos, and others may be copies."""
    if (match := platforms.identify(url)) and match.key:
        return match.platform
    return "file" if extension_of(url) in VIDEO_ENDINGS else None


def kinds_of(urls: list[str], platforms: Platforms) -> set[str]:
    return {kind for url in urls if (kind := _kind_of(url, platforms))}


def names_of(urls: list[str], platforms: Platforms) -> set[str]:
    """Return their keys, but with one name for all renditions of a file, wherever they are served from."""
    return {_file_name(url) if _kind_of(url, platforms) == "file" else key_of(url, platforms) for url in urls}


def _file_name(url: str) -> str:
    parts = parse_url(url)
    *folders, name = f"{parts.host}{parts.path}".split("/")
    stem = re.sub(_QUALITY, "", name.rpartition(".")[0] or name)
    return folders[-1] if folders and re.fullmatch(_COMMON_NAMES, stem) else stem


def shared_words(one: str, other: str) -> float:
    """Return the share of the shorter title's words that the other has too."""
    fewer, more = sorted((set(re.findall(r"\w+", title.casefold())) for title in (one, other)), key=len)
    # Chinese, Japanese and Thai put no spaces between words.
    if not one.isascii() and (one in other or other in one):
        return 1
    return len(fewer & more) / (len(fewer) or 1)


def titles_agree(one: str | None, other: str | None) -> bool:
    return bool(one and other and shared_words(one, other) > 0.6)


class Distinct:
    """The distinct videos of one page, which may mark one up twice, as two plug-ins or two syntaxes will."""

    def __init__(self, platforms: Platforms) -> None:
        self._platforms = platforms
        # By each of their keys, and by their title.
        self._candidates: dict[str, list[tuple[Video, set[str]]]] = {}

    def earlier_copy_of(self, video: Video, implied_urls: list[str]) -> Video | None:
        """Return the video that this one repeats, or else remember it as a new one."""
        keys = keys_of(video, self._platforms) | {key_of(url, self._platforms) for url in implied_urls}
        lookups = sorted(keys)
        if video.title:
            lookups.append(video.title)
        for lookup in lookups:
            for candidate, its_keys in self._candidates.get(lookup, ())[-_MOST_CANDIDATES:]:
                if self._is_same(candidate, its_keys, video, keys):
                    its_keys |= keys
                    return candidate
        for lookup in lookups:
            self._candidates.setdefault(lookup, []).append((video, keys))
        return None

    def _is_same(self, one: Video, keys: set[str], other: Video, other_keys: set[str]) -> bool:
        """True if they share a URL or a title, and a second fact. Either alone proves nothing."""
        pages = {page_key(video.page_url) for video in (one, other) if video.page_url and urls_of(video)}
        if len(pages) > 1:
            return False  # A file of script blocks, which has no address of its own, may hold those of many pages.
        agreeing = [name for name in _COMPARED_FIELDS if getattr(one, name) == getattr(other, name) is not None]
        if shared := keys & other_keys:
            files = {key_of(video.content_url, self._platforms) for video in (one, other) if video.content_url}
            if len(files - shared) > 1:
                # Two files behind one generic player.
                return "title" in agreeing and len(agreeing) > 2
            return bool(agreeing) or len(shared) > 1 or not one.title or not other.title
        if "title" not in agreeing or len(agreeing) < 2:
            return False
        if not (keys and other_keys):
            return True
        if not (urls_of(one) and urls_of(other)):
            return False
        if one.content_url and other.content_url:
            has_other_type = extension_of(one.content_url) != extension_of(other.content_url)
            return len(agreeing) > 2 and has_other_type and _file_name(one.content_url) == _file_name(other.content_url)
        return not (one.player_url and other.player_url)


def absorb(kept: Video, repeat: Video, notes: Notes) -> None:
    """Fill the gaps of a video from a second markup of it."""
    notes.add(Code.MARKUP_REPEATED)
    if kept.content_url and extension_of(repeat.content_url or "") in VIDEO_ENDINGS - {extension_of(kept.content_url)}:
        # Another form of the file, which may be the only one that is a file at all.
        if extension_of(kept.content_url) in VIDEO_ENDINGS:
            kept.renditions += (Rendition(repeat.content_url, repeat.mime_type),)
            repeat.content_url = repeat.mime_type = None
        else:
            kept.content_url, repeat.content_url = repeat.content_url, kept.content_url
    draft = Draft(stated(kept))
    said = stated(repeat)
    gaps = gap_fillers(said, draft.values)
    for name, value in said.items():
        if name in gaps or name in draft.values or name.startswith(("allowed_", "denied_")):
            draft.state(name, value, notes)
            setattr(kept, name, draft.values[name])
        else:
            notes.shadowed(name, value)
