"""A page's own URL, and the base of the relative URLs in it."""

from typing import NamedTuple
from urllib.parse import urljoin

import turbohtml
from msgspec.structs import replace
from turbohtml import Document, Element

from ...codecs.codec import FieldRef, read_or_note
from ...codecs.urls import read_url
from ...findings.codes import Code
from ...findings.note import Context
from ...findings.notes import Notes
from ...urls import page_key, same_site
from ..base import Origin
from .elements import Metas

# Google passes over a link with one of these attributes, as it names an alternative.
_CANONICAL = "[rel~=canonical i][href]:not([hreflang], [lang], [media], [type])"
# How far into a page without videos its canonical link is looked for.
_HEAD_BYTES = 65_536
NOT_CANONICAL = "taken from where the page is, as its canonical link names a page that {}"
ELSEWHERE = "is on another site"


class Address(NamedTuple):
    url: str | None
    # Whether the page itself gives that URL.
    is_stated: bool
    # Their context has the base of the page's relative URLs, as in a browser.
    notes: Notes


def locate(document: Document, data: bytes, metas: Metas, origin: Origin, context: Context) -> Address:
    notes, links, shared = Notes(), _canonical_links(document, data), metas.get("og:url", "")
    canonical = next(iter(links), "")
    # For a saved page, the place that it names is better evidence than the folder that it was saved in.
    base = canonical if canonical.startswith("http") and not origin.fetched else origin.url
    base = base or (shared if shared.startswith("http") else context.base_url)
    for href in [href for element in document.select("base") if (href := element.attr("href")) is not None][:1]:
        try:
            base = urljoin(base or "", href.strip())
        except ValueError:
            notes.add(Code.VALUE_INVALID, "page_url", "it is not a well-formed URL", href, "base")
    notes.context = replace(context, base_url=base)

    def read(url: str | None, path: str | None = None) -> str | None:
        return read_or_note(read_url, url, FieldRef("page_url", path), notes) if url else None

    named = list(filter(None, [*(read(link, "link rel=canonical") for link in links), read(origin.canonical, "Link")]))
    if len(set(map(page_key, named))) > 1:
        notes.add(Code.VALUE_INVALID, "page_url", "the canonical links differ, so none counts", named, "link")
    elif named and origin.fetched and origin.url and not same_site(named[0], origin.url):
        notes.add(Code.FIELD_INFERRED, "page_url", NOT_CANONICAL.format(ELSEWHERE), named[0])
    elif named:
        return Address(named[0], True, notes)
    return Address(read(origin.url) or read(shared, "og:url"), not origin.url, notes)


def glimpse_canonical(data: bytes, origin: Origin) -> str | None:
    """Where a page that is not worth parsing seems to say that it is."""
    if (found := data.find(b"canonical", 0, _HEAD_BYTES)) < 0:
        return None
    tag = data[max(data.rfind(b"<", 0, found), 0) : data.find(b">", found, _HEAD_BYTES) + 1]
    links = _hrefs(turbohtml.parse(tag, encoding="utf-8").select(f"link{_CANONICAL}"))
    return read_or_note(read_url, links[0], FieldRef("page_url"), Notes(Context(origin.url))) if links else None


def _canonical_links(document: Document, data: bytes) -> list[str]:
    links = [link for link in document.select("link") if link.matches(_CANONICAL)]
    if all(link.matches("head > *") for link in links):
        return _hrefs(links)
    # Without scripts, a tracking pixel in <noscript> ends the head. Google runs scripts.
    head = data[: max(data.find(b"</head>"), 0) or None]
    return _hrefs(turbohtml.parse(head, encoding="utf-8", scripting=True).select(f"head > link{_CANONICAL}"))


def _hrefs(links: list[Element]) -> list[str]:
    return [href for link in links if (href := (link.attr("href") or "").strip())]
