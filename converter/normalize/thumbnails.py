"""Chooses the thumbnail: the first that Google would take, and a poor one only if there is no other."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

import re
from functools import lru_cache

from msgspec.structs import asdict

from ..findings.codes import Code
from ..findings.notes import Notes
from ..findings.reasons import Reason
from ..model.video import Thumbnail, Video
from ..urls import extension_of, is_home_page, parse_url, same_page
from .file_types import IMAGE_ENDINGS, PLAYER_ENDINGS, THUMBNAIL_ENDINGS, VIDEO_ENDINGS, is_too_small
from .platform import Kind
from .platforms import platforms_of

# A rank that is worse than that of any image.
_NO_IMAGE = 4
_NOT_IMAGES = VIDEO_ENDINGS | PLAYER_ENDINGS | {"mp3", "m4a", "pdf", "js"}
_NOT_FOR_GOOGLE = IMAGE_ENDINGS.difference(THUMBNAIL_ENDINGS)
# Whole file names. Plain "default" is none of them: YouTube calls a real frame default.jpg.
# And 1x1.jpg is the square one of the three shapes that Google asks for.
_BLANK = (
    r"blank|spacer|pixel|1x1(?=\.gif|\.png)|transparent|missing|(?:(?:video|image)[-_]?)?placeholder(?:[-_]?(?:image|video))?"
    r"|(?:no|default)[-_]?(?:image|thumb(?:nail)?|poster|photo|preview|video)"
)
_STOCK_NAME = re.compile(
    rf"(?:(?P<blank>{_BLANK})|(?:site[-_]?)?logo|favicon|apple-touch-icon)(?:[-_@]\d+(?:x\d*)?)?\.\w+\Z"
)
_AVATAR = r"gravatar\.com/|/avatars/|//avatars?\d*\.|/avatar/[0-9a-f]{16}|[-_/](?:default|user)[-_]avatar"


@lru_cache(maxsize=64)
def _stock_name_in(url: str) -> re.Match[str] | None:
    return _STOCK_NAME.match(parse_url(url).file_name.lower())


def is_blank(url: str) -> bool:
    """True if it is a stock image that shows nothing."""
    found = _stock_name_in(url)
    return bool(found and found["blank"])


def thumbnail_rank(url: str, width: int | None = None, height: int | None = None) -> int:
    """Return 0 for a thumbnail that Google would take, and more the poorer it is."""
    if _stock_name_in(url):
        return 3 if is_blank(url) else 2
    if "avatar" in url and re.search(_AVATAR, url):
        return 2
    if is_too_small(width, height) or extension_of(url) in _NOT_FOR_GOOGLE:
        return 1
    return 0


def platform_thumbnail(video: Video, notes: Notes) -> str | None:
    """Return the thumbnail that follows from the video's id on its platform."""
    for url in (video.player_url, video.content_url, video.page_url):
        if url and (match := platforms_of(notes.context).identify(url)) and match.thumbnail_url:
            return match.thumbnail_url
    return None


def choose_thumbnail(video: Video, notes: Notes, may_infer: bool) -> None:
    first = Thumbnail(video.thumbnail_url, video.thumbnail_width, video.thumbnail_height, video.thumbnail_time)
    images = _images_among(first, video, notes)
    best = None
    best_rank = _NO_IMAGE
    for url, image in images.items():
        rank = thumbnail_rank(url, image.thumbnail_width, image.thumbnail_height)
        if rank < best_rank:
            best = image
            best_rank = rank
    if best_rank and may_infer and (made := platform_thumbnail(video, notes)) and made not in images:
        # `validate` reports a thumbnail as missing only if the source gives none.
        reason = None if first.thumbnail_url or images else Reason.FROM_PLATFORM
        notes.add(Code.FIELD_INFERRED, "thumbnail_url", "made from the video's id on its platform", made, reason=reason)
        best = Thumbnail(made)
    elif best is None:
        best = Thumbnail() if first.thumbnail_url else first
    elif best is not first:
        notes.add(Code.FIELD_INFERRED, "thumbnail_url", "chosen from the other thumbnails", best.thumbnail_url)
    images.pop(best.thumbnail_url or "", None)
    if best is not first:
        for name, value in asdict(best).items():
            setattr(video, name, value)
    video.extra_thumbnails = tuple(images.values())


def _images_among(first: Thumbnail, video: Video, notes: Notes) -> dict[str, Thumbnail]:
    """Return the thumbnails by URL, without repeats and without those that are no image."""
    by_url: dict[str, Thumbnail] = {}
    if url := first.thumbnail_url:
        if why := _why_no_image(url, video, notes):
            notes.add(Code.VALUE_INVALID, "thumbnail_url", why, url)
        else:
            by_url[url] = first
    for each in video.extra_thumbnails:
        if not (url := each.thumbnail_url):
            why = "it has no URL"
        elif url in by_url:
            why = "it repeats another thumbnail"
        elif not (why := _why_no_image(url, video, notes)):
            by_url[url] = each
            continue
        notes.add(Code.MEDIA_UNUSED, "extra_thumbnails", why, each)
    return by_url


def _why_no_image(url: str, video: Video, notes: Notes) -> str | None:
    ending = extension_of(url)
    if ending in IMAGE_ENDINGS:
        return None
    # An image service may name the video that it takes a frame from, and say the rest in its query.
    if ending in _NOT_IMAGES and not re.search(r"(?i)\?.*(?:jpe?g|png|webp|thumb|snapshot|frame)", url):
        return f"it is a .{ending} file, not an image"
    if is_home_page(url):
        return "it is a site's home page, not an image"
    match = platforms_of(notes.context).identify(url)
    is_own_page = video.page_url and same_page(url, video.page_url)
    if is_own_page or (match and match.kind is Kind.PAGE):
        return "it is a web page, not an image"
    return None
