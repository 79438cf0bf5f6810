"""The closed set of findings that `convert` and `diff` report. docs/findings.md is generated from it.

A message may use {field}, and {detail}, which is text for display: nothing is decided by it.
"""

from enum import StrEnum
from typing import Self

LOSS_KINDS = frozenset({"unmapped", "dropped", "approximated", "invalid", "rejected"})
SEVERITIES = ("error", "warning", "info")


class Described(StrEnum):
    """A public code, with what is known of it."""

    kind: str
    severity: str
    message: str
    # Search Console's name for the fault, where it has one.
    console: str

    def __new__(cls, code: str, kind: str, severity: str, message: str, console: str = "") -> Self:
        member = str.__new__(cls, code)
        member._value_ = code
        member.kind, member.severity, member.message, member.console = kind, severity, message, console
        return member


class Code(Described):
    VALUE_RESPELLED = "value-respelled", "normalized", "info", "{field} was not written as {detail}, but could be read."
    VALUE_NORMALIZED = "value-normalized", "normalized", "info", "{field} was put another way: {detail}."
    VALUE_EMPTY = "value-empty", "normalized", "info", "{field} was empty, and counts as not stated."
    NAME_RESPELLED = "name-respelled", "normalized", "info", "A name in an unusual spelling was read as {detail}."
    NAMESPACE_RESPELLED = (
        "namespace-respelled",
        "normalized",
        "info",
        "A missing or unusual namespace was read as {detail}.",
    )
    VIDEO_MERGED = "video-merged", "normalized", "info", "A video that was listed more than once was written once."
    MARKUP_REPEATED = "markup-repeated", "normalized", "info", "A video marked up twice on its page was read once."
    INPUT_REPEATED = (
        "input-repeated",
        "normalized",
        "info",
        "A sitemap or feed page that was named again was read once.",
    )
    SYNTAX_REPAIRED = (
        "syntax-repaired",
        "repaired",
        "info",
        "Damaged syntax was mended: {detail}. Fix it at the source.",
    )
    VALUE_REPAIRED = "value-repaired", "repaired", "info", "{field} was mended: {detail}."
    FIELD_INFERRED = "field-inferred", "inferred", "info", "{field} was {detail}."
    DESCRIPTION_INFERRED = (
        "description-inferred",
        "inferred",
        "info",
        "There was no description, so the title stands in. Supply one with --join.",
    )
    LOCATION_CORRECTED = "location-corrected", "inferred", "info", "{field} {detail}."
    URL_RESOLVED = (
        "url-resolved",
        "inferred",
        "warning",
        "{field} was relative and was completed from {detail}. --base-url overrides that.",
    )
    OPEN_GRAPH_ONLY = (
        "open-graph-only",
        "inferred",
        "info",
        "The page has no VideoObject, so its video was read from Open Graph tags.",
    )
    ENCODING_ASSUMED = "encoding-assumed", "inferred", "warning", "{detail}. If the text looks wrong, pass --encoding."
    INDEX_URL_INFERRED = (
        "index-url-inferred",
        "inferred",
        "warning",
        "The index places its parts at the root of the first page's site. If they will be elsewhere, "
        "pass --sitemap-url.",
    )
    FIELD_MISSING = "field-missing", "incomplete", "warning", "Written without {field}, which Google requires. {detail}"
    FIELD_INCOMPLETE = "field-incomplete", "incomplete", "info", "{field} was written, but {detail}."
    PUBDATE_OMITTED = (
        "pubdate-omitted",
        "incomplete",
        "warning",
        "{field} is a date without a time, so the item has no pubDate, only dcterms:valid. Pass --timezone.",
    )
    SHEET_SKIPPED = "sheet-skipped", "unmapped", "warning", "A sheet of the workbook was not read: {detail}."
    NODE_UNMAPPED = (
        "node-unmapped",
        "unmapped",
        "info",
        "{detail} has no place in the model. --mapping can give one to a tag or key.",
    )
    VALUE_SHADOWED = (
        "value-shadowed",
        "unmapped",
        "info",
        "The source gives {field} more than once, differently. The values shown were not used.",
    )
    LIMIT_SHADOWED = (
        "limit-shadowed",
        "unmapped",
        "warning",
        "The source gives {field} more than once, differently. The values shown were not used; check the limit.",
    )
    MEDIA_UNUSED = "media-unused", "unmapped", "info", "A media entry was left out: {detail}."
    ITEM_WITHOUT_VIDEO = "item-without-video", "unmapped", "info", "An item holds no video and was passed over."
    PAGE_WITHOUT_VIDEO = "page-without-video", "unmapped", "info", "A page gave no video: {detail}."
    FILE_SKIPPED = "file-skipped", "unmapped", "info", "A file in a folder was passed over: {detail}."
    ENTRY_RECRAWLED = (
        "entry-recrawled",
        "unmapped",
        "info",
        "A video entry of the crawled sitemap was not used: its page's own markup was.",
    )
    NEXT_PAGE_UNREAD = (
        "next-page-unread",
        "unmapped",
        "warning",
        "The feed has a next page, which was not read. Give the feed's URL as the input, or add its saved pages.",
    )
    JOIN_ROW_UNUSED = "join-row-unused", "unmapped", "warning", "A row of the --join file was not used: {detail}."
    REWRITE_UNUSED = "rewrite-unused", "unmapped", "warning", "--rewrite {detail} matched no URL. Check its prefix."
    FIELD_DROPPED = "field-dropped", "dropped", "info", "{field} was left out: {detail}."
    LIMIT_DROPPED = (
        "limit-dropped",
        "dropped",
        "warning",
        "{field} was left out: {detail}. Readers of the output will not know of this limit.",
    )
    VALUE_UNFIT = "value-unfit", "dropped", "warning", "{field} was left out: {detail}."
    DEPRECATED_DROPPED = "deprecated-dropped", "dropped", "info", "{field} was left out, as --drop-deprecated asks."
    MERGE_CONFLICT = (
        "merge-conflict",
        "dropped",
        "warning",
        "Repeats of one video differ in {field}. The later won over the values shown.",
    )
    TEXT_SHORTENED = (
        "text-shortened",
        "approximated",
        "warning",
        "{field} was cut to {detail} characters. Shorten it at the source.",
    )
    LIST_SHORTENED = "list-shortened", "approximated", "warning", "{field} was cut to its first {detail} entries."
    MARKUP_REMOVED = "markup-removed", "approximated", "info", "HTML in {field} was turned into plain text."
    TIME_WITHOUT_ZONE = (
        "time-without-zone",
        "approximated",
        "warning",
        "{field} has a time but no zone, so only its date was kept. Pass --timezone.",
    )
    VALUE_APPROXIMATED = (
        "value-approximated",
        "approximated",
        "info",
        "{field} is less exact than in the source: {detail}.",
    )
    VALUE_INVALID = "value-invalid", "invalid", "warning", "{field} could not be read: {detail}."
    SCRIPT_UNREADABLE = (
        "script-unreadable",
        "invalid",
        "warning",
        "A JSON-LD script could not be read: {detail}. The rest of the page was read.",
    )
    VIDEO_INCOMPLETE = "video-incomplete", "rejected", "error", "Left out for want of {field}. {detail}"
    VIDEO_BARRED = "video-barred", "rejected", "error", "Left out, because {detail}."
    PAGE_NOINDEX = "page-noindex", "rejected", "warning", "Left out of the sitemap, because its page is marked noindex."
    PAGE_UNUSABLE = (
        "page-unusable",
        "rejected",
        "error",
        "A page without videos was left out: its URL is missing or unfit.",
    )
    RECORD_UNREADABLE = (
        "record-unreadable",
        "rejected",
        "error",
        "A damaged record was left out: {detail}. Mend it at its line.",
    )
    PAGE_UNFETCHED = "page-unfetched", "rejected", "error", "A page was not fetched: {detail}."
    INPUT_UNREADABLE = "input-unreadable", "rejected", "error", "An input could not be read: {detail}."
    INPUT_UNFINISHED = "input-unfinished", "rejected", "error", "An input could not be read to its end: {detail}."
    OUTPUT_KEPT = (
        "output-kept",
        "rejected",
        "error",
        "An existing output was left as it was, because {detail}. --force replaces it.",
    )
    PAGE_GONE = "page-gone", "unmapped", "warning", "A page gave no video, because {detail}."
    PLAYER_UNMARKED = (
        "player-unmarked",
        "unmapped",
        "info",
        "A page plays a video that it does not mark up. Pass --embeds to take it.",
    )
    EMBED_FOUND = "embed-found", "inferred", "info", "A video without markup was taken from its player."
    INPUT_EXCLUDED = "input-excluded", "filtered", "info", "A URL or a file was skipped, as --exclude asks."
    VIDEO_PRIVATE = "video-private", "filtered", "warning", "Skipped: the video is {detail}."
    VIDEO_EMBARGOED = (
        "video-embargoed",
        "filtered",
        "warning",
        "Skipped: the video is not available yet, and this format cannot say so. Convert it again later.",
    )
    EXPIRY_PASSED = (
        "expiry-passed",
        "doubtful",
        "warning",
        "The video has expired. Pass --drop-expired to leave it out.",
    )
    VALUE_SUSPICIOUS = "value-suspicious", "doubtful", "warning", "{field} looks like a mistake: {detail}."
    URL_EXPIRES = "url-expires", "doubtful", "warning", "{field} is signed and will stop working. Give a lasting URL."
    TEMPLATE_UNUSED = "template-unused", "doubtful", "warning", "{detail}."
    JOIN_UNMATCHED = "join-unmatched", "doubtful", "warning", "No row of the --join file matched the video."
    PAGE_SHARED = (
        "page-shared",
        "doubtful",
        "warning",
        "A template gave two videos the same page. Add a field such as {{id}} to it.",
    )
    PAGE_OUT_OF_SCOPE = (
        "page-out-of-scope",
        "doubtful",
        "warning",
        "The page is not under {detail}, where --sitemap-url puts the sitemap. Move one of them.",
    )
    PROFILE_BROKEN = "profile-broken", "rejected", "error", "Skipped: {field} breaks a rule of the profile: {detail}."
    PROFILE_ADVICE = "profile-advice", "incomplete", "warning", "{field} may not suit the partner: {detail}."
    PAGE_NOT_FOUND = "page-not-found", "rejected", "error", "Skipped: {detail}."
    PAGE_OUTDATED = "page-outdated", "changed", "warning", "A page would change: {detail}. Run inject without --check."
    MARKUP_DIFFERS = (
        "markup-differs",
        "doubtful",
        "warning",
        "The page marks this video up itself, with another {field}. It was left as it is.",
    )
    ENTRY_KEPT = (
        "entry-kept",
        "inferred",
        "warning",
        "A video was kept from the old output, since its page may be one that could not be checked.",
    )
    REJECTS_KEPT = (
        "rejects-kept",
        "doubtful",
        "warning",
        "The file of rejects has rows that are in no output, so it was kept. Feed it back or delete it. {detail}",
    )
    VIDEO_ADDED = "video-added", "added", "warning", "A video is in NEW only."
    VIDEO_REMOVED = "video-removed", "removed", "error", "A video is in OLD only."
    VIDEO_UNSUPPORTED = (
        "video-unsupported",
        "unsupported",
        "info",
        "A video is on one side only, because the other side's format cannot take it. See its {field}.",
    )
    FIELD_CHANGED = "field-changed", "changed", "warning", "{field} {detail}."


# After one of these, videos may be missing without having been counted.
UNFINISHED = frozenset({Code.INPUT_UNREADABLE, Code.INPUT_UNFINISHED})
DIFFERENCES = frozenset({Code.VIDEO_ADDED, Code.VIDEO_REMOVED, Code.FIELD_CHANGED})
