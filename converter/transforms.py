"""The transforms of `convert`, as plain functions over videos. Each yields changed copies, lazily."""

from collections.abc import Iterator, Mapping

from .api import Videos, read
from .findings.report import Report
from .model.video import Video
from .options import FilePath, Strings

__all__ = ["fill_defaults", "fill_page_url", "join", "rewrite"]


def join(videos: Videos, path: FilePath, *, report: Report | None = None) -> Iterator[Video]:
    """Set fields from another source, as --join does."""
    return read(videos, join=path, report=report)


def fill_defaults(videos: Videos, defaults: Mapping[str, object], *, report: Report | None = None) -> Iterator[Video]:
    """Fill gaps, as --default does."""
    return read(videos, default=defaults, report=report)


def fill_page_url(videos: Videos, template: str, *, report: Report | None = None) -> Iterator[Video]:
    """Give a page to each video that has none, as --page-url does."""
    return read(videos, page_url=template, report=report)


def rewrite(videos: Videos, rules: Strings, *, report: Report | None = None) -> Iterator[Video]:
    """Move URLs by prefix, as --rewrite does."""
    return read(videos, rewrite=rules, report=report)
