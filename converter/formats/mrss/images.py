"""Lets an item's other images, or the channel's thumbnail, stand in for a thumbnail that is missing or poor."""

from typing import cast

from ...findings.codes import Code
from ...findings.notes import Notes
from ...model.fields import stated
from ...model.video import Thumbnail
from ...normalize.file_types import VIDEO_ENDINGS
from ...normalize.thumbnails import thumbnail_rank
from ...tables.draft import Draft
from ...urls import extension_of

# Poorer than any thumbnail.
_NO_IMAGE = 99


def use_channel_thumbnails(video: Draft, parts: list[Draft], notes: Notes) -> None:
    if "thumbnail_url" not in video.values or min(map(_thumbnail_rank, parts)) < _best_thumbnail_rank(video):
        _put_first(parts, video, notes)
    else:
        notes.shadowed("thumbnail_url", [part.values for part in parts])


def use_images(video: Draft, images: list[Draft], notes: Notes) -> None:
    """An image of the item stands in where the video has no thumbnail that is as good."""
    best = min(images, key=_image_rank)
    if _image_rank(best) < _best_thumbnail_rank(video):
        notes.add(
            Code.FIELD_INFERRED, "thumbnail_url", "taken from an image in the same item", best.text("content_url")
        )
        size = {f"thumbnail_{name}": best.values[name] for name in ("width", "height") if name in best.values}
        _put_first([Draft({"thumbnail_url": best.text("content_url"), **size})], video, notes)
    for image in images:
        if (url := image.text("content_url")) != video.values["thumbnail_url"]:
            notes.add(Code.MEDIA_UNUSED, None, "it is not a video", url)


def _image_rank(image: Draft, url: str = "content_url", prefix: str = "") -> int:
    width, height = (cast("int | None", image.values.get(prefix + name)) for name in ("width", "height"))
    return thumbnail_rank(image.text(url), width, height) if image.text(url) else _NO_IMAGE


def _thumbnail_rank(thumbnail: Draft) -> int:
    if extension_of(thumbnail.text("thumbnail_url")) in VIDEO_ENDINGS:
        return _NO_IMAGE
    return _image_rank(thumbnail, "thumbnail_url", "thumbnail_")


def _thumbnails_of(video: Draft) -> list[Draft]:
    first = {name: video.values[name] for name in Thumbnail.__struct_fields__ if name in video.values}
    extras = cast("list[Thumbnail]", video.values.get("extra_thumbnails", ()))
    return [Draft(values) for values in (first, *map(stated, extras)) if values]


def _best_thumbnail_rank(video: Draft) -> int:
    return min(map(_thumbnail_rank, _thumbnails_of(video)), default=_NO_IMAGE)


def _put_first(thumbnails: list[Draft], video: Draft, notes: Notes) -> None:
    own = _thumbnails_of(video)
    for name in (*Thumbnail.__struct_fields__, "extra_thumbnails"):
        video.values.pop(name, None)
    video.place_thumbnails([Draft(each.values) for each in thumbnails] + own, notes)
