"""Makes a freshly read video consistent, whichever format it came from."""

from ..codecs.dates import is_ahead
from ..findings.codes import Code
from ..findings.notes import Notes
from ..model.video import Broadcast, Video
from .locations import sort_locations


def normalize(video: Video, notes: Notes) -> Video:
    sort_locations(video, notes)
    start = video.available_from
    if start and video.published is None and is_ahead(start, notes.context):
        notes.add(Code.FIELD_INFERRED, "published", "taken from the start of its window", start)
        video.published = start
    elif start and video.published in (None, start) and not is_ahead(start, notes.context):
        # Google defines dcterms:valid's start and datePublished as the date of publication.
        notes.add(Code.VALUE_NORMALIZED, "available_from", "it is the publication date", video.available_from)
        video.published, video.available_from = video.published or video.available_from, None
    if video.broadcasts:
        _normalize_live(video)
    if video.rating is not None:
        _normalize_rating(video, video.rating, notes)
    return video


def _normalize_live(video: Video) -> None:
    if video.live is None and (flags := [each.live for each in video.broadcasts if each.live is not None]):
        video.live = any(flags)
    if video.broadcasts == (Broadcast(live=video.live),):
        video.broadcasts = ()  # It says no more than the flag does.


def _normalize_rating(video: Video, rating: float, notes: Notes) -> None:
    low, high = video.rating_min, video.rating_max
    if rating == 0 and video.rating_count == 0:
        notes.add(Code.VALUE_NORMALIZED, "rating", "0 from no votes means that it is unrated")
    elif (low is not None and rating < low) or (high is not None and (rating > high or high == 0)):
        notes.add(Code.VALUE_INVALID, "rating", "it lies outside its own scale", rating)
    else:
        return
    video.rating = video.rating_min = video.rating_max = video.rating_count = None
