"""Renders a video that its writer would reject, for the jobs that must still look at the rest of it."""

from copy import copy

from ..findings.notes import Notes
from ..findings.report import Key
from ..formats.base import Rejected, Writer
from ..model import Video

_NOWHERE = "https://stand-in.invalid/"
STAND_INS = {"page_url": _NOWHERE, "thumbnail_url": _NOWHERE + "t", "content_url": _NOWHERE + "c", "title": _NOWHERE}


def render_regardless(writer: Writer, video: Video, notes: Notes) -> tuple[bytes, list[Key]]:
    """The video with stand-ins for what it lacks and without its bars, and each reason for rejecting it."""
    reasons: list[Key] = []
    known = len(notes.pending)
    while True:
        try:
            return writer.render(video, notes), reasons
        except Rejected as rejection:
            del notes.pending[known:]
            reasons.append(rejection.args)
            field = rejection.args[1]
            video = copy(video)
            setattr(video, field, STAND_INS.get(field))
            setattr(video, field.replace("allowed_", "denied_"), STAND_INS.get(field))
