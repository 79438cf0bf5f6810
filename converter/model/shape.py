"""The shape of a video: the names of its stated fields. Work that depends only on that is done once for each."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from typing import Final

from msgspec.structs import astuple

from .video import Video

Shape = tuple[str, ...]

_NAMES: Final[Shape] = Video.__struct_fields__
_UNSTATED: Final[tuple[object, ...]] = astuple(Video())


def shape_of(video: Video) -> Shape:
    values: tuple[object, ...] = astuple(video)
    return tuple([_NAMES[index] for index, value in enumerate(values) if value is not _UNSTATED[index]])
