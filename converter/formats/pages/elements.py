"""Small questions about a page's elements and the URLs in them."""

from itertools import islice
from urllib.parse import urljoin

from turbohtml import Document, Element

_MOST_STRINGS = 200


class Metas:
    """The <meta> elements, by their name or property in lower case."""

    def __init__(self, document: Document) -> None:
        self.pairs: list[tuple[str, str]] = []
        for meta in document.select("meta"):
            if content := (meta.attr("content") or "").strip():
                self.pairs += [(name.strip().lower(), content) for name in map(meta.attr, ("property", "name")) if name]
        self._first = dict(reversed(self.pairs))
        self.get = self._first.get

    def all(self, *names: str) -> list[str]:
        return [] if self._first.keys().isdisjoint(names) else [text for name, text in self.pairs if name in names]


def text_of(element: Element | None) -> str:
    """On one line, for a heading or a caption."""
    return "" if element is None else " ".join("".join(islice(element.strings, _MOST_STRINGS)).split())


def resolved(url: str, base: str | None) -> str:
    """Absolute where it can be made so. What is wrong with a URL is for its reader to report."""
    if url.startswith(("https://", "http://")):
        return url
    try:
        return urljoin(base or ("https:" if url.startswith("//") else ""), url)
    except ValueError:
        return url
