"""Places the thumbnails that a reader has gathered."""

from operator import itemgetter

from ..findings.notes import Notes
from ..model import Thumbnail
from .draft import RANK
from .statements import Values, restate

_FIELDS = frozenset(Thumbnail.__struct_fields__)


def place_thumbnails(values: Values, notes: Notes) -> None:
    """The first becomes the video's thumbnail. One that is named twice is one."""
    gathered: list[Values] | None = values.pop("_thumbnails", None)
    if not gathered:
        return
    if len(gathered) > 1:
        gathered = sorted(gathered, key=itemgetter(RANK))
    by_url: dict[str, Values] = {}
    for part in gathered:
        # A part may serve several videos, so it is not changed.
        own = part.copy()
        del own[RANK]
        usable = _FIELDS if "thumbnail_url" in own else frozenset()
        if not usable.issuperset(own):
            for name in sorted(own.keys() - usable):
                notes.add("media-unused", "thumbnail_url", "the thumbnail has no usable URL", own.pop(name))
        known = by_url.setdefault(own["thumbnail_url"], own) if own else own
        for name, value in own.items() if known is not own else ():
            known.setdefault(name, value)
            restate(known, name, value, name, None, notes)
    if by_url:
        thumbnails = list(by_url.values())
        if "thumbnail_url" not in values:
            values.update(thumbnails.pop(0))
        if thumbnails:
            values["extra_thumbnails"] = [Thumbnail(**thumbnail) for thumbnail in thumbnails]
