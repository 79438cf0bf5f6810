"""Each FetchError that a Fetcher raises is one of these four."""

from ..errors import FetchError


class GoneError(FetchError):
    """The server says that there is no such page: 404 or 410."""


class RobotsRefusedError(FetchError):
    """The site's robots.txt does not let vidcross fetch the URL."""


class NotFetchableError(FetchError):
    """The URL, or one that it redirects to, is malformed, is not http or https, or has an address that is refused."""


class UncheckedError(FetchError):
    """No usable answer came, so the page may well be there."""
