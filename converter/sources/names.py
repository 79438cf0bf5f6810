"""Says what inputs are called: in findings, and in the files that `-o DIR/` makes of them."""

import os
import re

from ..findings.redact import is_secret, masked, parameters_of, public_url, remember, show


def name_of(path_or_url: str) -> str | None:
    return show(path_or_url, 1000)


def name_of_path(given: str) -> str | None:
    """Return the name to show for a path. It may be a mistyped URL, whose secrets must not show."""
    if not re.search(r":/|\?.*=|:.*@", given) or os.path.lexists(given):
        return name_of(given)
    remember(given)
    return name_of(masked(given))


class UrlNames:
    """A URL's file is named by the end of its path and the numbers in its query.

    Its other query values may be tokens, which change and must not show. Only where nothing else tells two URLs apart
    does a hash of those that differ.
    """

    def __init__(self) -> None:
        # A URL without its secrets -> the parameters that all such URLs have
        self._shared: dict[str, frozenset[tuple[str, str]]] = {}

    def add(self, url: str) -> None:
        key, query = public_url(url), frozenset(parameters_of(url))
        self._shared[key] = self._shared.get(key, query) & query

    def relative_path(self, url: str) -> str:
        key = public_url(url)
        stem, dot, ending = key.partition("?")[0].rstrip("/").rpartition("/")[2].partition(".")
        parameters = parameters_of(key)
        parts = [re.sub(r"\W+", "-", name + value).strip("-")[:30] for name, value in parameters[:5]]
        own = sorted(pair for pair in set(parameters_of(url)) - self._shared[key] if is_secret(pair[1]))
        if own or parameters[5:]:
            from hashlib import sha256

            parts.append(sha256(ascii(own + parameters[5:]).encode()).hexdigest()[:8])
        return "-".join([stem, *parts]) + dot + ending
