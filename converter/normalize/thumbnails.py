"""Chooses the thumbnail: the first that Google would take, and a poor one only if there is no other."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

import re

from ..findings.codes import Code
from ..findings.notes import Notes
from ..findings.reasons import Reason
from ..model.video import Thumbnail, Video
from ..urls import extension_of, is_home_page, same_page
from .file_types import IMAGE_ENDINGS, PLAYER_ENDINGS, THUMBNAIL_ENDINGS, VIDEO_ENDINGS, is_too_small
from .platform import Kind
from .platforms import platforms_of

_FIELDS = Thumbnail.__struct_fields__
_NOT_IMAGES = VIDEO_ENDINGS | PLAYER_ENDINGS | {"mp3", "m4a", "pdf", "js"}
_NOT_FOR_GOOGLE = IMAGE_ENDINGS.difference(THUMBNAIL_ENDINGS)
# Whole file names. Plain "default" is none of them: YouTube calls a real frame default.jpg.
# And 1x1.jpg is the square one of the three shapes that Google asks for.
_BLANK = (
    r"blank|spacer|pixel|1x1(?=\.gif|\.png)|transparent|missing|(?:(?:video|image)[-_]?)?placeholder(?:[-_]?(?:image|video))?"
    r"|(?:no|default)[-_]?(?:image|thumb(?:nail)?|poster|photo|preview|video)"
)
_NAME_END = r"(?:[-_@]\d+(?:x\d*)?)?\.\w+(?:[?#]|\Z)"
STOCK_NAME = rf"(?:{_BLANK}|(?:site[-_]?)?logo|favicon|apple-touch-icon){_NAME_END}"
_AVATAR = r"gravatar\.com/|/avatars/|//avatars?\d*\.|/avatar/[0-9a-f]{16}|[-_/](?:default|user)[-_]avatar"


def is_blank(url: str) -> bool:
    """Whether it is a stock image that shows nothing."""
    return _is_named(url, rf"(?:{_BLANK}){_NAME_END}")


def _is_named(url: str, name: str) -> bool:
    return bool(re.match(name, url.partition("?")[0].rpartition("/")[2].lower()))


def thumbnail_rank(url: str, width: int | None = None, height: int | None = None) -> int:
    """0 for a thumbnail that Google would take, and more the poorer it is."""
    if _is_named(url, STOCK_NAME):
        return 3 if is_blank(url) else 2
    if "avatar" in url and re.search(_AVATAR, url):
        return 2
    return int(is_too_small(width, height) or extension_of(url) in _NOT_FOR_GOOGLE)


def platform_thumbnail(video: Video, notes: Notes) -> str | None:
    """The thumbnail that follows from the video's id on its platform."""
    platforms = platforms_of(notes.context)
    matches = (platforms.identify(url) for url in (video.player_url, video.content_url, video.page_url) if url)
    return next((match.thumbnail_url for match in matches if match and match.thumbnail_url), None)


def choose_thumbnail(video: Video, notes: Notes, may_infer: bool) -> None:
    first = Thumbnail(video.thumbnail_url, *_size_of(video), video.thumbnail_time)
    thumbnails = _images_among(first, video, notes)
    ranks = [thumbnail_rank(url, *_size_of(each)) for url, each in thumbnails.items()]
    ordered = list(thumbnails.values())
    if may_infer and 0 not in ranks and (url := platform_thumbnail(video, notes)) and url not in thumbnails:
        # `validate` reports a thumbnail as missing only if the source gives none.
        reason = None if first.thumbnail_url or ordered else Reason.FROM_PLATFORM
        notes.add(Code.FIELD_INFERRED, "thumbnail_url", "made from the video's id on its platform", url, reason=reason)
        best = Thumbnail(url)
    elif ordered:
        best = ordered.pop(ranks.index(min(ranks)))
        if best is not first:
            notes.add(Code.FIELD_INFERRED, "thumbnail_url", "chosen from the other thumbnails", best.thumbnail_url)
    else:
        best = Thumbnail() if first.thumbnail_url else first
    if best is not first:
        for name in _FIELDS:
            setattr(video, name, getattr(best, name))
    video.extra_thumbnails = tuple(ordered)


def _size_of(thumbnail: Thumbnail | Video) -> tuple[int | None, int | None]:
    return thumbnail.thumbnail_width, thumbnail.thumbnail_height


def _images_among(first: Thumbnail, video: Video, notes: Notes) -> dict[str, Thumbnail]:
    """By URL, without those that are no image and without repeats."""
    by_url: dict[str, Thumbnail] = {}
    for each in (first, *video.extra_thumbnails):
        url = each.thumbnail_url
        why = _why_no_image(url, video, notes) if url else "it has no URL"
        if url and not why:
            if by_url.setdefault(url, each) is not each:
                notes.add(Code.MEDIA_UNUSED, "extra_thumbnails", "it repeats another thumbnail", each)
        elif each is not first:
            notes.add(Code.MEDIA_UNUSED, "extra_thumbnails", why, each)
        elif url:
            notes.add(Code.VALUE_INVALID, "thumbnail_url", why, url)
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
    return "it is a web page, not an image" if is_own_page or (match and match.kind is Kind.PAGE) else None
