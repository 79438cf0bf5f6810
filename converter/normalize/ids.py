"""Makes a guid for a video that has no id, and knows such a guid when it is read back."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

import re
from hashlib import blake2b

from ..model.video import Video
from ..urls import extension_of
from .file_types import VIDEO_ENDINGS

# What is added to a guid that several videos would share.
_SUFFIX = r"#[0-9a-f]{12}(?:-\d+)?$"


def derived_guid(video: Video) -> str | None:
    """Return a guid that depends on this video alone, and not on its texts, which get corrected."""
    media = video.content_url or video.player_url or ""
    if not (media or video.title):
        return None  # Nothing tells it from another video of its page.
    if extension_of(media) in VIDEO_ENDINGS and media.count("/") > 2 and video.page_url:
        # Within a page a file is known by its path. Its host and its signature may change.
        # Published guids depend on exactly this text.
        media = media.partition("?")[0].split("/", 3)[-1]
    known = f"{video.page_url or ''} {media}".strip() or str(video.title)
    return blake2b(known.encode(), digest_size=16).hexdigest()


def own_id(video: Video) -> str | None:
    """Return the video's id, without what a feed's writer has made up for it."""
    given = re.sub(_SUFFIX, "", video.id) if video.id and "#" in video.id else video.id
    return None if given and len(given) == 32 and given == derived_guid(video) else given
