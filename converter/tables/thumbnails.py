"""Places the thumbnails that a reader has gathered."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from operator import attrgetter

from ..findings.codes import Code
from ..findings.notes import Notes
from ..model.video import Thumbnail
from .draft import Draft, build

_FIELDS = frozenset(Thumbnail.__struct_fields__)


def place_thumbnails(gathered: list[Draft], video: Draft, notes: Notes) -> None:
    """The first becomes the video's thumbnail. One that is named twice is one."""
    if len(gathered) > 1:
        gathered = sorted(gathered, key=attrgetter("rank"))
    elif (
        gathered
        and "thumbnail_url" in (only := gathered[0].values)
        and _FIELDS.issuperset(only)
        and "thumbnail_url" not in video.values
    ):
        video.values.update(only)
        return
    by_url: dict[object, Draft] = {}
    for part in gathered:
        # A part may serve several videos, so it is not changed.
        own = part.values.copy()
        usable = _FIELDS if "thumbnail_url" in own else frozenset()
        if not usable.issuperset(own):
            for name in sorted(own.keys() - usable):
                notes.add(Code.MEDIA_UNUSED, "thumbnail_url", "the thumbnail has no usable URL", own.pop(name))
        if own and (known := by_url.setdefault(own["thumbnail_url"], Draft(own))).values is not own:
            for name, value in own.items():
                known.state(name, value, notes)
    thumbnails = list(by_url.values())
    if thumbnails and "thumbnail_url" not in video.values:
        video.values.update(thumbnails.pop(0).values)
    if thumbnails:
        video.values["extra_thumbnails"] = [build(Thumbnail, thumbnail.values) for thumbnail in thumbnails]
