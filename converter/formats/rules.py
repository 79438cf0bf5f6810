"""Says which fault, if any, each finding of `convert` stands for when a file is judged as written."""

from functools import lru_cache

from ..findings.faults import FAULTS
from ..findings.notes import Notes
from ..findings.report import Key
from ..normalize import locations as media
from ..tables.check import field_chain, leaf_of
from .xml.repair import LEADING_SPACE

_SYNTAX = ("syntax-repaired", "record-unreadable", "script-unreadable", "input-unfinished")
_UNCHANGED = ("input-unreadable", "page-unfetched", "file-skipped", "page-without-video", "input-repeated")
_UNCHANGED += ("next-page-unread", "encoding-assumed", "item-without-video")  # type: ignore[assignment]
_LOCATIONS = {
    media.IS_FILE: "location-is-page",
    media.IS_PAGE: "location-is-page",
    media.IS_WATCH_URL: "location-looks-like-page",
    media.IS_PLAYER: "location-looks-like-page",
}
# Of a VideoObject, Google reads only these. A flaw elsewhere does not cost the video its place.
_GOOGLE_PROPERTIES = frozenset(
    "name description thumbnailUrl uploadDate contentUrl embedUrl duration expires hasPart interactionStatistic "
    "publication regionsAllowed ineligibleRegion potentialAction".split()
)
_FEATURES = ("chapters", "broadcasts", "seek_template")
_SITEMAP_TAGS = {
    "page_url": "loc",
    "description": "video:description",
    "content_url": "video:content_loc or video:player_loc",
}
_FEED_TAGS = {"page_url": "link", "content_url": "The url of media:content, or a media:player,"}


class Judge(Notes):
    """Notes that turn into faults as they are flushed."""

    __slots__ = ("errors", "syntax")

    def begin(self, syntax: str) -> None:
        """`syntax` is the name of the input's table, or "index"."""
        self.judging = True
        self.syntax = syntax
        self.errors = 0

    def record_pending(self, video: str | None) -> None:
        if self.pending:
            judged = [(fault_for(note[0], note[1], not note[2], self.syntax), *note[1:]) for note in self.pending]
            self.pending[:] = [note for note in judged if note[0]]  # type: ignore[misc]
            self.errors += any(key[0] in FAULTS and FAULTS[key[0]].severity == "error" for key, *_ in self.pending)
        super().record_pending(video)


@lru_cache(maxsize=4096)
def fault_for(key: Key, path: str | None, is_empty: bool, syntax: str) -> Key | None:
    code, field, detail = key
    text = detail or ""
    is_sitemap = syntax in ("sitemap", "index")
    if code == "input-unreadable" and " line " in text and syntax:
        code = "input-unfinished"
    if code in FAULTS or code in _UNCHANGED:
        return key
    if code in _SYNTAX:
        return ("leading-whitespace", None, None) if text == LEADING_SPACE else ("parsing-error", None, text)
    if code in ("value-invalid", "value-respelled", "value-unfit", "url-resolved", "time-without-zone"):
        return _value_fault(code, field or "", text, path, is_empty, syntax)
    if code in ("video-incomplete", "field-missing") or (code == "description-inferred" and is_sitemap):
        return _missing(field or "", text, syntax)
    match code:
        case "namespace-respelled":
            return "incorrect-namespace", None, text
        case "name-respelled":
            return "misspelled-name", None, text
        case "node-unmapped" if text != "xml-stylesheet" and (is_sitemap or text.startswith("media:")):
            return "unknown-tag", None, text
        case "location-corrected" if text in _LOCATIONS:
            return _LOCATIONS[text], field, None
        case "location-corrected":
            return "invalid-url", field, "Google cannot fetch the video from a stream, a torrent or a sample"
        case "field-inferred" if field == "player_url" and syntax != "schemaorg":
            return _missing("content_url", "", syntax)
        case "field-inferred" if field == "prices" and syntax == "mrss":
            return "doubtful-value", field, "Google wants a type with each"
        case "video-barred":
            return "video-unavailable", field, text
        case "list-shortened":
            return "repeated-tag", field, f"{path} may occur only {text} times"
        case "text-shortened" if syntax == "mrss":
            return "invalid-tag-value", field, f"it is longer than {text} characters"
        case "field-incomplete" if "--timezone" in text:
            return "date-without-zone", field, None
        case "field-incomplete":
            return "invalid-feature" if field in _FEATURES else "doubtful-value", field, text
        case "value-repaired":
            return "doubtful-value", field, "it has control characters, or entities that are escaped twice"
        case "markup-removed" if is_sitemap:
            return "doubtful-value", field, "it holds HTML, which Google shows as text or ignores"
        case "value-empty" if is_sitemap:
            return "doubtful-value", field, "it is empty; fill it or leave it out"
        case "value-approximated" if is_sitemap:
            return "doubtful-value", field, text
        case "value-normalized" if field == "denied_countries":
            return "doubtful-value", field, "give the allowed countries or the denied, not both"
        case "limit-shadowed":
            return "doubtful-value", field, "it is given more than once, differently"
        case "field-dropped" | "limit-dropped" if is_sitemap and field not in ("id", "categories"):
            return _value_fault("value-unfit", field or "", text, path, False, syntax)
    return None


def _missing(field: str, detail: str, syntax: str) -> Key | None:
    if "2047" in detail:
        return "invalid-url", field, "a sitemap takes http(s) URLs of 12 to 2047 characters"
    if field == "thumbnail_url" and syntax != "schemaorg":
        return "missing-thumbnail", field, None
    if syntax in ("sitemap", "index", "csv"):
        return ("missing-title", field, None) if field == "title" else ("missing-tag", field, _SITEMAP_TAGS[field])
    # The readers of these formats check the rest themselves, before anything stands in.
    return ("missing-tag", field, _FEED_TAGS[field]) if syntax == "mrss" and field in _FEED_TAGS else None


def _value_fault(code: str, field: str, detail: str, path: str | None, is_empty: bool, syntax: str) -> Key | None:
    advice = {
        "value-respelled": f"expected {detail}",
        "url-resolved": "expected an absolute URL",
        "time-without-zone": "a time needs its zone",
    }.get(code, detail.partition("; pass --")[0])
    is_attribute = "@" in (path or "")
    if advice.startswith("it needs "):
        return ("missing-attribute" if "@" in advice else "missing-tag", field, advice.removeprefix("it needs "))
    if is_attribute and is_empty and code == "value-invalid":
        return "missing-attribute", field, path
    codec = leaf_of(field_chain(field)[-1]).codec
    is_url = codec in ("url", "uri") and (code != "value-respelled" or "URL" in advice)
    if syntax == "index" and field == "page_url":
        return "incomplete-index-url", field, None
    step = (path or "").partition("/")[0]
    if syntax == "schemaorg":
        # JSON-LD resolves relative URLs and allows any letter in them.
        if is_url and code != "value-invalid":
            return None
        if "--base-url" in detail:
            return "not-checked", field, "a relative URL, since the page's address is unknown; pass --base-url"
        if step and step not in _GOOGLE_PROPERTIES:
            return "doubtful-value", field, advice
    elif syntax == "mrss" and (
        field.startswith("channel.") or (":" in step and not step.startswith(("media:", "dcterms:", "atom:")))
    ):
        return "doubtful-value", field, advice
    if is_url:
        return "invalid-url", field, advice
    if codec == "date" or "date" in advice:
        return "invalid-date", field, advice
    if syntax == "schemaorg":
        return (
            "invalid-duration"
            if field == "duration"
            else "invalid-feature"
            if field in _FEATURES
            else "invalid-property-value",
            field,
            advice,
        )
    return "invalid-attribute-value" if is_attribute else "invalid-tag-value", field, advice
