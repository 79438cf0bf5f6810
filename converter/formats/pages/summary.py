"""What a page says about itself, for a video that says too little."""

import re

from turbohtml import Document, Element

from ...normalize.thumbnails import thumbnail_rank
from ..pending import PageSummary
from .elements import Metas, text_of

_MOST_HEADINGS = 20
# A page's image is a weaker witness than a stated thumbnail, so these words count anywhere in its name.
_LOGO_WORDS = "logos?|icons?|avatar|placeholder|fallback|default"
# YouTube calls a video's own picture "default.jpg".
_LOGO = rf"(?i)^(?!.*/vi/).*(?:(?<![a-z])(?:{_LOGO_WORDS})(?![a-z])|logo\.|\.svg$)"
_SMALLEST_PICTURE = 200


def summary_of(document: Document, metas: Metas, heading: Element | None) -> PageSummary:
    return PageSummary(
        text_of(heading) or metas.get("og:title") or text_of(_title_element(document)) or None,
        metas.get("og:description") or metas.get("description") or metas.get("twitter:description"),
        page_image(metas),
    )


def page_image(metas: Metas) -> str | None:
    image = next(filter(None, map(metas.get, ("og:image", "og:image:secure_url", "og:image:url", "twitter:image"))), "")
    width = metas.get("og:image:width", "")
    is_small = bool(re.fullmatch(r"[1-9][0-9]{0,4}", width)) and int(width) < _SMALLEST_PICTURE
    return None if not image or is_small or looks_like_logo(image) else image


def looks_like_logo(url: str) -> bool:
    """Whether an image's name, or its folder's, says that it stands for the site and shows nothing of the page."""
    path = re.sub(r"^(?:https?:)?//[^/]*", "", url.partition("?")[0])
    # Drupal keeps every upload under /sites/default/.
    name = "/".join(path.replace("/sites/default/", "/").split("/")[-3:])
    return thumbnail_rank(url) > 0 or bool(re.match(_LOGO, name))


def main_heading(document: Document, metas: Metas) -> Element | None:
    """The <h1> that names the page. Others name the site, a widget or a section."""
    headings = [
        (heading, text.casefold())
        for heading in document.select("h1")[:_MOST_HEADINGS]
        if (text := text_of(heading)) and text != metas.get("og:site_name") and not _names_something_else(heading)
    ]
    titles = f"{metas.get('og:title', '')} {text_of(_title_element(document))}".casefold()
    ranked = [((text in titles, heading.closest("article, main") is not None), heading) for heading, text in headings]
    return max(ranked, key=lambda entry: entry[0])[1] if ranked else None


def _title_element(document: Document) -> Element | None:
    # An icon in SVG may have a <title> too.
    return next((title for title in document.select("title") if title.closest("svg") is None), None)


def _names_something_else(heading: Element) -> bool:
    return (
        heading.closest("aside, nav, footer, .site-title, .widget-title, .site-branding, .logo, #logo") is not None
        or heading.select_one("a[href='/'], a[rel~=home]") is not None
    )
