"""Tells which of the videos of one page are the same video."""

from collections import defaultdict, deque
from collections.abc import Mapping
from typing import NamedTuple

from ...formats.pages.sameness import key_of, titles_agree
from ...model.video import Video
from ...normalize.platforms import Platforms


class _Signs(NamedTuple):
    """The surest first."""

    file: str | None
    title: str | None
    player: str | None
    thumbnail: str | None

    def contradict(self, other: "_Signs", names: tuple[str, ...]) -> bool:
        return any(len({getattr(self, name), getattr(other, name)} - {None}) > 1 for name in names)


# A generic player or a stock thumbnail does not make two files one video, but a title does.
_OVERRULED_BY = {"player": ("file",), "thumbnail": ("file", "player")}


def pairs(ours: Mapping[int, Video], theirs: Mapping[int, Video], platforms: Platforms) -> dict[int, int]:
    """The key in `theirs` for each key in `ours` that has one. No video is in two pairs."""
    own, left = ({key: _signs(video, platforms) for key, video in side.items()} for side in (ours, theirs))
    found: dict[int, int] = {}
    for name in _Signs._fields:
        waiting: dict[str, deque[int]] = defaultdict(deque)
        for key, signs in left.items():
            if value := getattr(signs, name):
                waiting[value].append(key)
        for key, signs in own.items():
            others = key not in found and waiting.get(getattr(signs, name))
            if others and not signs.contradict(left[others[0]], _OVERRULED_BY.get(name, ())):
                found[key] = others.popleft()
                del left[found[key]]
    if not found and len(own) == len(left) == 1:
        # With one video on each side, less is enough.
        (one,), ((key, other),) = own.values(), left.items()
        is_alike = titles_agree(one.title, other.title) or not (other.file or other.player)
        if is_alike and not one.contradict(other, ("file", "player")):
            return dict.fromkeys(ours, key)
    return found


def _signs(video: Video, platforms: Platforms) -> _Signs:
    file, player = (url and key_of(url, platforms) for url in (video.content_url, video.player_url))
    return _Signs(file, video.title, player, video.thumbnail_url)
