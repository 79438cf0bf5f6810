"""What a page says about itself, for a video that says too little."""

import re
from itertools import islice
from typing import NamedTuple
from urllib.parse import urljoin

from turbohtml import Document, Element

_MOST_HEADINGS = 20
_MOST_STRINGS = 200
_LOGO_WORDS = "logos?|favicon|icons?|avatar|gravatar|placeholder|blank|fallback|default"
# YouTube calls a video's own picture "default.jpg".
_LOGO = re.compile(rf"(?i)^(?!.*/vi/).*(?:(?<![a-z])(?:{_LOGO_WORDS})(?![a-z])|logo\.|\.(?:svg|ico)$)")
_SMALLEST_PICTURE = 200


class PageFacts(NamedTuple):
    # The main heading, else the Open Graph title, else <title>.
    title: str | None
    description: str | None
    image_url: str | None
    image_is_logo: bool


def page_facts(document: Document, base: str | None = None) -> PageFacts:
    metas = metas_of(document)
    heading = main_heading(document, metas)
    image = metas.get("og:image") or metas.get("og:image:url") or metas.get("twitter:image")
    width = metas.get("og:image:width", "")
    is_small = bool(re.fullmatch(r"[1-9]\d{0,4}", width)) and int(width) < _SMALLEST_PICTURE
    return PageFacts(
        text_of(heading) or metas.get("og:title") or text_of(document.select_one("head > title")) or None,
        metas.get("og:description") or metas.get("description") or metas.get("twitter:description"),
        resolved(image, base) if image else None,
        bool(image and (is_small or looks_like_logo(image))),
    )


def looks_like_logo(url: str) -> bool:
    """Whether an image's name, or its folder's, says that it stands for the site and shows nothing of the page."""
    path = re.sub(r"^(?:https?:)?//[^/]*", "", url.partition("?")[0])
    # Drupal keeps every upload under /sites/default/.
    return bool(_LOGO.match("/".join(path.replace("/sites/default/", "/").split("/")[-3:])))


def metas_of(document: Document) -> dict[str, str]:
    """The first value of each <meta>, by its name or property in lower case."""
    metas: dict[str, str] = {}
    for meta in document.select("meta[content]"):
        name = meta.attr("property") or meta.attr("name")
        if name and (content := " ".join((meta.attr("content") or "").split())):
            metas.setdefault(name.lower(), content)
    return metas


def main_heading(document: Document, metas: dict[str, str]) -> Element | None:
    """The <h1> that names the page. Others name the site, a widget or a section."""
    headings = [
        (heading, text.casefold())
        for heading in document.select("h1")[:_MOST_HEADINGS]
        if (text := text_of(heading)) and text != metas.get("og:site_name") and not _names_something_else(heading)
    ]
    titles = f"{metas.get('og:title', '')} {text_of(document.select_one('head > title'))}".casefold()
    ranked = [((text in titles, heading.closest("article, main") is not None), heading) for heading, text in headings]
    return max(ranked, key=lambda entry: entry[0])[1] if ranked else None


def _names_something_else(heading: Element) -> bool:
    return (
        heading.closest("aside, nav, footer, .site-title, .widget-title, .site-branding, .logo, #logo") is not None
        or heading.select_one("a[href='/'], a[rel~=home]") is not None
    )


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(islice(element.strings, _MOST_STRINGS)).split())


def resolved(url: str, base: str | None) -> str:
    """Absolute where it can be made so. What is wrong with a URL is for its reader to report."""
    if url.startswith(("https://", "http://")):
        return url
    try:
        return urljoin(base or ("https:" if url.startswith("//") else ""), url)
    except ValueError:
        return url
