"""Writes a video as a sitemap holds it. output/sitemaps.py groups the pieces by page."""

from copy import copy

from ...codecs.urls import host_of
from ...findings.notes import Notes
from ...model import Category, Named, Page, Price, Video
from ...model.fields import shape_of
from ...tables.emit import Declined, Emitter, declined_by
from ...tables.load import own_table
from ..base import Rejected
from ..prepare import HINTS, combine_lists, describe_by_title, missing, reject_if_barred
from ..xml.syntax import DECLARATION, XmlSyntax, escape
from .hooks import HOOKS, VIDEO_DEPTH, is_own_id

REQUIRED = ("page_url", "thumbnail_url", "title", "content_url")
# The XSD's lower bound, and the protocol's "under 2048".
PAGE_URL_LENGTHS = range(12, 2048)
URL_END = b"  </url>\n"
_ID_ROW = next(row for row in own_table("sitemap").rows["video"] if row.field == "external_ids.name")
_ID_TYPES = _ID_ROW.pattern.split("|")
_FIXED_TYPES = "a sitemap's ids are of a few fixed types"


class SitemapWriter:
    separator = b""

    def __init__(self, drop_deprecated: bool) -> None:
        table = own_table("sitemap")
        declined = declined_by(table, drop_deprecated)
        self.namespaces = table.namespaces
        self.declined = Declined(declined)
        self.page_rows = Emitter(table.rows["url"][1:], HOOKS, XmlSyntax(), declined, VIDEO_DEPTH - 1)
        self.video_rows = Emitter(table.rows["video"], HOOKS, XmlSyntax(), declined, VIDEO_DEPTH)

    def render(self, video: Video, notes: Notes) -> bytes:
        video = copy(video)
        combine_lists(video, notes)
        reject_if_barred(video)
        if video.noindex:
            raise Rejected("page-noindex", "noindex", None)
        if not (video.page_url and video.thumbnail_url and video.title and (video.content_url or video.player_url)):
            first, *others = missing(video, REQUIRED)
            for name in others:
                notes.add("video-incomplete", name, HINTS[name])
            raise Rejected("video-incomplete", first, HINTS[first])
        if not is_fit_page(video.page_url):
            raise Rejected("video-incomplete", "page_url", "A sitemap takes http(s) URLs of 12 to 2047 characters.")
        describe_by_title(video, notes)
        _fit(video, video.page_url, notes)
        shape = shape_of(video)
        self.declined.report(video, shape, notes)
        body = "".join(self.video_rows.elements(video, notes, shape))
        return f"    <video:video>\n{body}    </video:video>\n".encode()

    def render_page(self, url: str, page: Page | None, notes: Notes) -> bytes:
        """The start of a <url>, which URL_END closes after its videos."""
        details = "".join(self.page_rows.elements(page, notes)) if page else ""
        return f"  <url>\n    <loc>{escape(url)}</loc>\n{details}".encode()

    def envelope_with(self, prefixes: set[str]) -> tuple[bytes, bytes]:
        declarations = [
            f'xmlns{":" * bool(prefix)}{prefix}="{spellings[0]}"'
            for prefix, spellings in self.namespaces.items()
            if prefix in {"", "video", *prefixes}
        ]
        joined = "\n        ".join(declarations)
        return f"{DECLARATION}<urlset {joined}>\n".encode(), b"</urlset>\n"

    def envelope(self, first: Video, notes: Notes) -> tuple[bytes, bytes]:
        return self.envelope_with(set(self.namespaces))


def is_fit_page(url: str | None) -> bool:
    return url is not None and len(url) in PAGE_URL_LENGTHS and url.startswith("http")


def _fit(video: Video, page_url: str, notes: Notes) -> None:
    """The limits that concern more than one field, and so are not in the table."""
    if video.rating is not None or video.rating_max is not None or video.rating_min is not None:
        _fit_rating(video, notes)
    if video.id or video.external_ids:
        _fit_ids(video, page_url, notes)
    if video.categories:
        first, *others = video.categories
        if others:
            notes.dropped("categories", "a sitemap takes one category", others)
        if first.label:
            notes.add("value-approximated", "categories", "its label stands for its name", first)
        video.categories = (Category(first.label or first.name, first.scheme),)
    if video.prices:
        video.prices = tuple(price for price in video.prices if _is_whole_price(price, notes))
    if video.uploader_url and not _same_domain(video.uploader_url, page_url):
        notes.add("field-dropped", "uploader_url", "in a sitemap it must be on the page's domain", video.uploader_url)
        video.uploader_url = None
    if video.segments and not video.player_url:
        notes.dropped("segments", "a sitemap takes them only beside a player", video.segments)
        video.segments = ()


def _fit_rating(video: Video, notes: Notes) -> None:
    rating, low, high = video.rating, video.rating_min, video.rating_max
    if rating is not None and (low, high) == (0, 5):
        return
    for name, bound, own in (("rating_min", low, 0), ("rating_max", high, 5)):
        if bound is not None and (bound != own or rating is None):
            notes.dropped(name, "a sitemap's scale is always 0 to 5", bound)
    if rating is not None and high is None:
        notes.add("field-inferred", "rating_max", "taken to be 5, as the source gives no scale")
    elif rating and high and high != 5:
        notes.add("value-approximated", "rating", "it was rescaled to a maximum of 5", rating)
        video.rating = round(rating * 5 / high, 2)
    elif rating is not None and low is None:
        notes.add("field-inferred", "rating_min", "taken to be 0, as the source gives no minimum")


def _fit_ids(video: Video, page_url: str, notes: Notes) -> None:
    # A vendor's id is no fault in the source, so losing it is not worth a warning.
    foreign = video.external_ids and [each for each in video.external_ids if each.name and each.name not in _ID_TYPES]
    if foreign and not notes.judging:
        notes.dropped("external_ids", _FIXED_TYPES, foreign)
        video.external_ids = tuple(each for each in video.external_ids if not each.name or each.name in _ID_TYPES)
    if is_own_id(video.id, "url", page_url):
        video.external_ids = (Named(video.id, "url"), *video.external_ids)
        return
    if video.id:
        notes.add("field-dropped", "id", _FIXED_TYPES, video.id)
    if video.external_ids and is_own_id(video.external_ids[0].value, video.external_ids[0].name, page_url):
        for name in ("id", "external_ids"):
            notes.add("value-normalized", name, "in a sitemap, the first id of type url is the video's own")


def _is_whole_price(price: Price, notes: Notes) -> bool:
    if price.currency if price.amount is not None else price.kind:
        return True
    notes.dropped("prices", "a sitemap's price needs an amount with a currency, or else a type", price, "video:price")
    return False


def _same_domain(one: str, other: str) -> bool:
    first, second = (f".{host_of(url).removeprefix('www.')}" for url in (one, other))
    return first.endswith(second) or second.endswith(first)
