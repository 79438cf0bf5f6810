"""Open Graph, as a stand-in for what a page's markup lacks."""

from ...codecs import CODECS
from ...codecs.codec import FieldRef, read_or_note
from ...codecs.urls import extension_of
from ...findings.codes import Code
from ...findings.notes import Notes
from ...model.video import Video
from ...normalize.file_types import VIDEO_ENDINGS

# field -> codec, and the properties that can give it, best first
_PROPERTIES = {
    "title": ("title", "og:title"),
    "description": ("prose", "og:description"),
    "thumbnail_url": ("url", "og:image", "og:image:secure_url", "og:image:url"),
    "duration": ("seconds", "video:duration", "og:video:duration"),
    "published": ("date", "video:release_date", "og:video:release_date"),
}
_VIDEO = ("og:video:secure_url", "og:video", "og:video:url")


def tags_of(metas: list[tuple[str, str]]) -> dict[str, str]:
    """The first of each property."""
    return {name: content for name, content in reversed(metas) if content and name.startswith(("og:", "video:"))}


def has_video(tags: dict[str, str]) -> bool:
    return any(name in tags for name in _VIDEO)


def fill_gaps(video: Video, tags: dict[str, str], notes: Notes) -> None:
    for field, (codec, *names) in _PROPERTIES.items():
        if getattr(video, field) is None:
            _fill(video, field, codec, names, tags, notes)
    if {video.content_url, video.player_url} <= {None, video.page_url} and has_video(tags):
        url = next(tags[name] for name in _VIDEO if name in tags)
        is_file = extension_of(url) in VIDEO_ENDINGS or tags.get("og:video:type", "").startswith("video/")
        _fill(video, "content_url" if is_file else "player_url", "url", list(_VIDEO), tags, notes)


def _fill(video: Video, field: str, codec: str, names: list[str], tags: dict[str, str], notes: Notes) -> None:
    name = next((name for name in names if name in tags), None)
    if name and (value := read_or_note(CODECS[codec].read, tags[name], FieldRef(field, name), notes)) is not None:
        notes.add(Code.FIELD_INFERRED, field, "taken from Open Graph", value, name)
        setattr(video, field, value)
