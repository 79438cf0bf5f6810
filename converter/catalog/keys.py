"""Takes from a video the keys that tell it from others. identity.py decides by these alone."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from collections.abc import Callable

from ..formats.base import Origin, Record
from ..model.restrictions import is_withdrawn
from ..model.video import Video
from ..normalize.ids import own_id
from ..normalize.platforms import Platforms
from .rows import Keys

# What a rejects file calls the source of videos that were given in Python.
UNNAMED_INPUT = "(videos)"
# An id that is a URI is the same in every feed.
_URI_SCHEMES = ("http://", "https://", "tag:", "urn:")


def keys_of(
    video: Video,
    record: Record,
    origin: Origin,
    scope: str | None,
    platforms: Platforms,
    page_key: Callable[[str], str],
) -> Keys:
    match = platforms.identify(video.player_url) if video.player_url else None
    platform_key = match.key if match else None
    is_from_page = origin.kind == "page" and not origin.first_page_file
    page = page_key(video.page_url) if video.page_url else None
    if page is None and is_from_page:
        # A page whose address is not known is still a page of its own.
        page = f"input {origin.number}"
    return Keys(
        origin.first_page_file or origin.number,
        page,
        video.content_url,
        platform_key or video.player_url,
        own_id(video),
        scope if video.id and not video.id.startswith(_URI_SCHEMES) else None,
        video.title,
        video.thumbnail_url,
        (origin.name or UNNAMED_INPUT) if record.rejected_from is None else record.rejected_from,
        True,
        platform_key is not None,
        is_from_page,
        record.rejected_from is not None,
        record.is_page_from_template,
        bool(record.is_private) or is_withdrawn(video),
        bool(record.is_private),
    )


def has_media(keys: Keys) -> bool:
    return keys.file is not None or keys.player is not None


def is_bare(keys: Keys) -> bool:
    """True if only its title can tell which video it is about."""
    return not (keys.page or keys.id or has_media(keys))
