"""What is kept of a web page and its videos until all the pages of a run have been read."""

from typing import NamedTuple

from msgspec import Struct


class PageSummary(NamedTuple):
    """What a page says about itself."""

    # The main heading, else the Open Graph title, else <title>.
    title: str | None
    description: str | None
    # None if it is a logo.
    image_url: str | None


class Pending(Struct):
    """What is needed to place a record whose fate depends on the other pages of the run."""

    # Another page holds the same video if it has any of these.
    keys: list[str] = []
    page_url: str | None = None
    # The page that the video belongs to, if its own page only lists it.
    listed_page: str | None = None
    # The signatures of the players that the record stands for.
    signatures: list[str] = []
    # Only for a video without markup: what its page says, and whether that page has no marked-up video either.
    summary: PageSummary | None = None
    lacks_markup: bool = False
    # The nearest line with bytes that could not be decoded, if the page has any.
    undecodable_line: int | None = None


class SeenPage(Struct):
    """What the run has learned of one page."""

    # The URL that the page gives itself, if it gives one.
    url: str | None = None
    # The keys of the videos that it describes in full, and of those that it only names or plays.
    described: list[str] = []
    named: list[str] = []
    # The signatures of its own players.
    signatures: list[str] = []
    # True if its server answered 404 or 410.
    is_gone: bool = False
