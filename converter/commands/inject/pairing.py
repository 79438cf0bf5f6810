"""Tells which videos a page has already, in its own markup or in an earlier run's blocks."""

from ...catalog.identity import agree, pair
from ...catalog.keys import has_media
from ...catalog.rows import Keys
from ...formats.pages.sameness import key_of, titles_agree
from ...model.video import Video
from ...normalize.platforms import Platforms


def pairs(ours: list[Video], theirs: list[Video], platforms: Platforms) -> dict[int, int]:
    """The index in `theirs` for each index in `ours` that has one. No video is in two pairs."""
    statements = []
    for side, videos in enumerate((theirs, ours)):
        for index, video in enumerate(videos):
            file, player = (url and key_of(url, platforms) for url in (video.content_url, video.player_url))
            statements.append(
                Keys(side, "", file, player, title=video.title, thumbnail=video.thumbnail_url, number=index)
            )
    if found := pair(statements):
        return {own.number: other.number for other, own in found}
    if len(ours) == len(theirs) == 1:
        # With one video on each side, less is enough.
        other, own = statements
        is_alike = titles_agree(own.title, other.title) or not has_media(other)
        if is_alike and agree([[own], [other]], "file") and agree([[own], [other]], "player"):
            return {0: 0}
    return {}
