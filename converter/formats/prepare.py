"""Steps that several writers take before their table writes a video. Each works on the writer's own copy."""

from ..codecs.regions import PLATFORMS
from ..findings.notes import Notes
from ..model import Video
from .base import Rejected

HINTS = {
    "page_url": "Supply it with --page-url or --join.",
    "thumbnail_url": "Supply it with --join or --default thumbnail_url=URL.",
    "title": "Supply it with --join.",
    "description": "Supply it with --join or --default description=TEXT.",
    "content_url": "A file or a player will do; supply content_url or player_url with --join.",
    "published": "Supply it with --join or --default published=DATE.",
}


def missing(video: Video, names: tuple[str, ...]) -> list[str]:
    """Those of the named fields that the video lacks. A player stands in for content_url."""
    return [name for name in names if getattr(video, name) is None and not (name == "content_url" and video.player_url)]


def note_missing(video: Video, names: tuple[str, ...], notes: Notes) -> None:
    for name in missing(video, names):
        notes.add("field-missing", name, HINTS[name])


def describe_by_title(video: Video, notes: Notes) -> None:
    if video.description is None and video.title is not None:
        notes.add("description-inferred", "description")
        video.description = video.title


def combine_lists(video: Video, notes: Notes) -> None:
    """Every format takes an allow list or a deny list, not both."""
    if video.denied_countries or video.denied_platforms or video.denied_distributors:
        for subject in ("countries", "platforms", "distributors"):
            allowed, denied = getattr(video, f"allowed_{subject}"), getattr(video, f"denied_{subject}")
            if allowed is not None and denied:
                for name, value in ((f"allowed_{subject}", allowed), (f"denied_{subject}", denied)):
                    notes.add("value-normalized", name, "the denied were taken out of the allowed", value)
                barred = set(denied)
                setattr(video, f"allowed_{subject}", tuple(entry for entry in allowed if entry not in barred))
                setattr(video, f"denied_{subject}", None)


def reject_if_on_no_platform(video: Video) -> None:
    if video.allowed_platforms == () or (video.denied_platforms and len(video.denied_platforms) == len(PLATFORMS)):
        raise Rejected("video-barred", "allowed_platforms", _NOWHERE.format("on no platform"))


def reject_if_barred(video: Video) -> None:
    """For a format that cannot say "nowhere" or "withdrawn", where writing the video would advertise it."""
    if video.status in ("blocked", "deleted"):
        raise Rejected("video-barred", "status", f"its status is {video.status}")
    if video.allowed_countries == ():
        raise Rejected("video-barred", "allowed_countries", _NOWHERE.format("in no country"))
    if video.allowed_distributors == ():
        raise Rejected("video-barred", "allowed_distributors", _NOWHERE.format("to no distributor"))
    reject_if_on_no_platform(video)


_NOWHERE = "it is allowed {}, or its restriction could not be read"
