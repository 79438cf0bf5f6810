"""Tells which of the videos of one page are the same video."""

from collections import defaultdict, deque
from collections.abc import Mapping

from ...model.video import Video

# The surest first. A generic player or a stock thumbnail does not make two files one video, but a title does.
_SIGNS = ("content_url", "title", "player_url", "thumbnail_url")


def pairs(ours: Mapping[int, Video], theirs: Mapping[int, Video]) -> dict[int, int]:
    """The key in `theirs` for each key in `ours` that has one. No video is in two pairs."""
    found: dict[int, int] = {}
    left = dict(theirs)
    for sign in _SIGNS:
        waiting: dict[str, deque[int]] = defaultdict(deque)
        for key, video in left.items():
            if value := _plain(getattr(video, sign)):
                waiting[value].append(key)
        for key, video in ours.items():
            others = key not in found and waiting.get(_plain(getattr(video, sign)))
            if others and (sign == "title" or not _contradict(video, left[others[0]], sign)):
                del left[found.setdefault(key, others.popleft())]
    if not found and len(ours) == len(theirs) == 1:
        # Markup that names no file and no player can only be about the page's one video.
        ((key, other),) = theirs.items()
        if not (other.content_url or other.player_url):
            return dict.fromkeys(ours, key)
    return found


def _contradict(one: Video, other: Video, sign: str) -> bool:
    surer = [name for name in ("content_url", "player_url") if _SIGNS.index(name) < _SIGNS.index(sign)]
    values = [(_plain(getattr(one, name)), _plain(getattr(other, name))) for name in surer]
    return any(first and second and first != second for first, second in values)


def _plain(value: str | None) -> str:
    return (value or "").removeprefix("https:").removeprefix("http:")
