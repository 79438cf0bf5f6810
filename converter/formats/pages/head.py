"""What a page says about itself: its URL, its title and image, and the video of its Open Graph tags."""

import re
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
from ...normalize.file_types import VIDEO_ENDINGS
from ...normalize.thumbnails import thumbnail_rank
from ...urls import extension_of, page_key, same_site
from ..base import Origin
from ..pending import PageSummary
from .elements import Metas, resolved, text_of
from .players import Source, is_audio

# Google passes over a link with one of these attributes, as it names an alternative.
_CANONICAL = "[rel~=canonical i][href]:not([hreflang], [lang], [media], [type])"
# How far into a page without videos its canonical link is looked for.
_HEAD_BYTES = 65_536
NOT_CANONICAL = "taken from where the page is, as its canonical link names a page that {}"
ELSEWHERE = "is on another site"
_MOST_HEADINGS = 20
# A page's image is a weaker witness than a stated thumbnail, so these words count anywhere in its name.
_LOGO_WORDS = "logos?|icons?|avatar|placeholder|fallback|default"
# YouTube calls a video's own picture "default.jpg".
_LOGO = rf"(?i)^(?!.*/vi/).*(?:(?<![a-z])(?:{_LOGO_WORDS})(?![a-z])|logo\.|\.svg$)"
_SMALLEST_PICTURE = 200
_ROOT = "og:video"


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


class SharedVideo(NamedTuple):
    file_url: str | None
    player_url: str | None
    image_url: str | None
    # The further files and players.
    others: list[str]


def shared_video(metas: Metas, base: str | None) -> SharedVideo | None:
    # Each URL after whether it is Flash, which is the last resort.
    files: list[tuple[bool, str]] = []
    players: list[tuple[bool, str]] = []
    images: list[str] = []
    for root in _roots(metas):
        url = root.get("secure_url") or root.get("url")
        kind = root.get("type", "").lower()
        if not url or is_audio(Source(url, kind)):
            continue
        url = resolved(url, base)
        is_file = extension_of(url) in VIDEO_ENDINGS or kind.startswith("video") or "mpegurl" in kind
        (files if is_file else players).append(("flash" in kind, url))
        images += filter(None, [root.get("image")])
    if not (files or players):
        return None
    file, player = (min(urls, key=lambda entry: entry[0])[1] if urls else None for urls in (files, players))
    others = [url for _, url in files + players if url not in (file, player)]
    return SharedVideo(file, player, next(iter(images), None), list(dict.fromkeys(others)))


def _roots(metas: Metas) -> list[dict[str, str]]:
    """A property such as og:video:type belongs to the og:video before it."""
    roots: list[dict[str, str]] = [{}]
    for name, content in metas.pairs:
        if name == _ROOT or name.startswith(f"{_ROOT}:"):
            part = name[len(_ROOT) + 1 :] or "url"
            if part in ("url", "secure_url") and roots[-1].get(part, content) != content:
                roots.append({})
            roots[-1].setdefault(part, content)
    return roots
