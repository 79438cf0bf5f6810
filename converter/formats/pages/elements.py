"""Small questions about a page's elements and the URLs in them."""

from itertools import islice

from turbohtml import Document, Element

from ...urls import joined

_MOST_STRINGS = 200


class Metas:
    """The contents of the <meta> elements, by their name or property in lower case."""

    def __init__(self, document: Document) -> None:
        self.pairs: list[tuple[str, str]] = []
        for meta in document.select("meta"):
            if content := (meta.attr("content") or "").strip():
                self.pairs += [(name.strip().lower(), content) for name in map(meta.attr, ("property", "name")) if name]
        # It gives the first of each name.
        self.get = dict(reversed(self.pairs)).get

    def all(self, *names: str) -> list[str]:
        return [text for name, text in self.pairs if name in names]


def ancestors_of(element: Element, count: int | None = None) -> list[Element]:
    """Return the elements around it, the nearest first."""
    return [node for node in islice(element.ancestors, count) if isinstance(node, Element)]


def text_of(element: Element | None) -> str:
    """Return the text of a heading or a caption, on one line."""
    return "" if element is None else " ".join("".join(islice(element.strings, _MOST_STRINGS)).split())


def resolved(url: str, base: str | None) -> str:
    """Return the URL, absolute if it can be made so. What is wrong with it is for its codec to report."""
    if url.startswith(("https://", "http://")):
        return url
    if url.startswith("//") and not base:
        base = "https:"
    return joined(base or "", url) or url
