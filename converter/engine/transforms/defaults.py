"""The transform that fills gaps: --default."""

from collections.abc import Hashable, Mapping

from ...findings.note import Context
from ...formats.base import Record
from ...model.restrictions import SUBJECTS
from ...model.video import Video
from ...normalize.thumbnails import platform_thumbnail
from .base import Transform, assign, option_value, value_of


class Defaults(Transform):
    def __init__(self, given: Mapping[str, object], context: Context) -> None:
        self.values: dict[str, object] = {}
        for name, raw in given.items():
            self.values |= option_value("--default", name, raw, context)

    def change(self, video: Video, record: Record, used: set[Hashable]) -> None:
        gaps = {name: value for name, value in self.values.items() if _is_gap(video, name)}
        if "thumbnail_url" in gaps and platform_thumbnail(video, record.notes):
            del gaps["thumbnail_url"]  # The video's own picture is better, and normalizing fills it in.
        assign(video, gaps, "--default", record.notes)
        record.defaults += tuple(gaps)


def _is_gap(video: Video, name: str) -> bool:
    """An empty allow list is a statement, and so is a restriction that could not be read."""
    value = value_of(video, name)
    if value == () and name.partition("_")[2] in SUBJECTS:
        return False
    return value in (None, ()) and not any(entry.name == name for entry in video.unreadable)
