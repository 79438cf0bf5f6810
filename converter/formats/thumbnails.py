"""Places the thumbnails that a reader has gathered."""

from operator import itemgetter

from ..findings.notes import Notes
from ..model import Thumbnail
from ..tables.store import RANK
from ..values.statements import Values, restate

_FIELDS = Thumbnail.__struct_fields__


def place_thumbnails(values: Values, notes: Notes) -> None:
    """The first becomes the video's thumbnail. One that is named twice is one."""
    gathered: list[Values] = values.pop("_thumbnails", [])
    if len(gathered) > 1:
        gathered = sorted(gathered, key=itemgetter(RANK))
    by_url: dict[str, Values] = {}
    for part in gathered:
        known = by_url.setdefault(part["thumbnail_url"], {}) if "thumbnail_url" in part else None
        for name, value in part.items():
            if name == RANK:
                continue
            if known is None or name not in _FIELDS:
                notes.add("media-unused", "thumbnail_url", "the thumbnail has no usable URL", value)
            elif name in known:
                restate(known, name, value, name, None, notes)
            else:
                known[name] = value
    if by_url:
        thumbnails = list(by_url.values())
        if "thumbnail_url" not in values:
            values.update(thumbnails.pop(0))
        if thumbnails:
            values["extra_thumbnails"] = [Thumbnail(**thumbnail) for thumbnail in thumbnails]
