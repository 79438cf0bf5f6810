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
    VALUE_RESPELLED = "value-respelled", "normalized", "info", "{field} was read, although the format expects {detail}."
    VALUE_NORMALIZED = "value-normalized", "normalized", "info", "{field} was normalized: {detail}."
    VALUE_EMPTY = "value-empty", "normalized", "info", "{field} was empty, so it counts as missing."
    NAME_RESPELLED = "name-respelled", "normalized", "info", "A misspelled name was read as {detail}."
    NAMESPACE_RESPELLED = (
        "namespace-respelled",
        "normalized",
        "info",
        "A missing or wrong namespace was read as {detail}.",
    )
    VIDEO_MERGED = "video-merged", "normalized", "info", "A video that was listed more than once was written once."
    MARKUP_REPEATED = "markup-repeated", "normalized", "info", "A video that its page marks up twice was read once."
    INPUT_REPEATED = (
        "input-repeated",
        "normalized",
        "info",
        "A sitemap or feed page that is listed twice was read once.",
    )
    SYNTAX_REPAIRED = (
        "syntax-repaired",
        "repaired",
        "info",
        "A syntax error was repaired: {detail}. Fix it in the source.",
    )
    VALUE_REPAIRED = "value-repaired", "repaired", "info", "{field} was repaired: {detail}."
    FIELD_INFERRED = "field-inferred", "inferred", "info", "{field} was {detail}."
    DESCRIPTION_INFERRED = (
        "description-inferred",
        "inferred",
        "info",
        "description is missing, so the title was used in its place. Supply one with --join.",
    )
    LOCATION_CORRECTED = "location-corrected", "inferred", "info", "{field} {detail}."
    URL_RESOLVED = (
        "url-resolved",
        "inferred",
        "warning",
        "{field} is a relative URL, and was completed from {detail}. If that is wrong, pass --base-url.",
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
        "The index says that its sitemaps are at the root of the first page's site. "
        "If they are not, pass --sitemap-url.",
    )
    FIELD_MISSING = (
        "field-missing",
        "incomplete",
        "warning",
        "{field} is missing, and Google requires it. The video was written without it. {detail}",
    )
    FIELD_INCOMPLETE = "field-incomplete", "incomplete", "info", "{field} was written, but {detail}."
    PUBDATE_OMITTED = (
        "pubdate-omitted",
        "incomplete",
        "warning",
        "{field} has no time, so it was written in dcterms:valid and not as pubDate. Pass --timezone.",
    )
    SHEET_SKIPPED = "sheet-skipped", "unmapped", "warning", "A sheet of the workbook was not read: {detail}."
    NODE_UNMAPPED = (
        "node-unmapped",
        "unmapped",
        "info",
        "{detail} was not read, because no field matches it. To read a tag or a key, pass --mapping.",
    )
    VALUE_SHADOWED = (
        "value-shadowed",
        "unmapped",
        "info",
        "The source gives different values for {field}. The value shown was not used.",
    )
    LIMIT_SHADOWED = (
        "limit-shadowed",
        "unmapped",
        "warning",
        "The source gives different values for {field}. The value shown was not used. Check the restriction.",
    )
    MEDIA_UNUSED = "media-unused", "unmapped", "info", "A media entry was left out: {detail}."
    ITEM_WITHOUT_VIDEO = "item-without-video", "unmapped", "info", "An item was skipped, because it has no video."
    PAGE_WITHOUT_VIDEO = "page-without-video", "unmapped", "info", "A page gave no video: {detail}."
    FILE_SKIPPED = "file-skipped", "unmapped", "info", "A file in a folder was skipped: {detail}."
    ENTRY_RECRAWLED = (
        "entry-recrawled",
        "unmapped",
        "info",
        "A video entry of the crawled sitemap was not used, because --crawl reads the page's own markup.",
    )
    NEXT_PAGE_UNREAD = (
        "next-page-unread",
        "unmapped",
        "warning",
        "The feed has a next page, which was not fetched. Unless you gave that page too, give the feed's URL.",
    )
    JOIN_ROW_UNUSED = "join-row-unused", "unmapped", "warning", "A row of the --join file was not used: {detail}."
    REWRITE_UNUSED = "rewrite-unused", "unmapped", "warning", "--rewrite {detail} matched no URL. Check its prefix."
    FIELD_DROPPED = "field-dropped", "dropped", "info", "{field} was left out: {detail}."
    LIMIT_DROPPED = (
        "limit-dropped",
        "dropped",
        "warning",
        "{field} was left out: {detail}. Readers of the output will not know of this restriction.",
    )
    VALUE_UNFIT = "value-unfit", "dropped", "warning", "{field} was left out: {detail}."
    DEPRECATED_DROPPED = "deprecated-dropped", "dropped", "info", "{field} was left out, as --drop-deprecated asks."
    MERGE_CONFLICT = (
        "merge-conflict",
        "dropped",
        "warning",
        "Two statements on one video differ in {field}. The value shown was not used.",
    )
    TEXT_SHORTENED = (
        "text-shortened",
        "approximated",
        "warning",
        "{field} was cut to {detail} characters. Shorten it in the source.",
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
    VIDEO_INCOMPLETE = "video-incomplete", "rejected", "error", "Skipped: {field} is missing. {detail}"
    VIDEO_BARRED = "video-barred", "rejected", "error", "Skipped: {detail}."
    PAGE_NOINDEX = (
        "page-noindex",
        "rejected",
        "warning",
        "Skipped: the video's page is marked noindex, so a sitemap must not list it.",
    )
    PAGE_UNUSABLE = (
        "page-unusable",
        "rejected",
        "error",
        "A page without videos was skipped, because its URL is missing or invalid.",
    )
    RECORD_UNREADABLE = (
        "record-unreadable",
        "rejected",
        "error",
        "A damaged record was skipped: {detail}. Fix the error on this line.",
    )
    PAGE_UNFETCHED = "page-unfetched", "rejected", "error", "A page could not be checked: {detail}."
    INPUT_UNREADABLE = "input-unreadable", "rejected", "error", "An input could not be read: {detail}."
    INPUT_UNFINISHED = "input-unfinished", "rejected", "error", "An input could not be read to its end: {detail}."
    OUTPUT_KEPT = (
        "output-kept",
        "rejected",
        "error",
        "An existing output was not replaced, because {detail}. To replace it, pass --force.",
    )
    PAGE_GONE = "page-gone", "unmapped", "warning", "A page gave no video, because {detail}."
    PLAYER_UNMARKED = (
        "player-unmarked",
        "unmapped",
        "info",
        "A page plays a video that it does not mark up. To convert it, pass --embeds.",
    )
    EMBED_FOUND = "embed-found", "inferred", "info", "A video without markup was read from its player."
    INPUT_EXCLUDED = "input-excluded", "filtered", "info", "A URL or a file was skipped, as --exclude asks."
    VIDEO_PRIVATE = "video-private", "filtered", "warning", "Skipped: the video is {detail}."
    VIDEO_WITHDRAWN = "video-withdrawn", "filtered", "info", "A video was left out, because it is {detail}."
    NOTICE_UNMATCHED = (
        "notice-unmatched",
        "doubtful",
        "error",
        "A notice that a video is withdrawn took none down, because {detail}.",
    )
    NOTICE_OF_OTHER_CHANNEL = (
        "notice-of-other-channel",
        "doubtful",
        "warning",
        "A notice that a video is withdrawn took none down, because only another channel has its id. "
        "If that is the same video, give the notice its page or file.",
    )
    VIDEO_BESIDE_EARLIER = (
        "video-beside-earlier",
        "doubtful",
        "warning",
        "A later input adds a video to a page that has another, and both were kept. "
        "If it replaces that one, send a notice that deletes the old file.",
    )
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
    URL_EXPIRES = (
        "url-expires",
        "doubtful",
        "warning",
        "{field} is signed and will stop working. Give a URL that does not expire.",
    )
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
        "The page is not under {detail}, the folder of --sitemap-url. Publish the sitemap in a folder above it.",
    )
    PROFILE_BROKEN = "profile-broken", "rejected", "error", "Skipped: {field} breaks a rule of the profile: {detail}."
    PROFILE_ADVICE = "profile-advice", "incomplete", "warning", "{field} may not suit the partner: {detail}."
    PAGE_NOT_FOUND = "page-not-found", "rejected", "error", "Skipped: {detail}."
    PAGE_OUTDATED = "page-outdated", "changed", "warning", "A page would change: {detail}. Run inject without --check."
    MARKUP_DIFFERS = (
        "markup-differs",
        "doubtful",
        "warning",
        "The page has its own markup for this video, with a different {field}. That markup was not changed.",
    )
    ENTRY_KEPT = (
        "entry-kept",
        "inferred",
        "warning",
        "A video was kept from the old output, because its page could not be checked.",
    )
    REJECTS_KEPT = (
        "rejects-kept",
        "doubtful",
        "warning",
        "The --rejects file was kept, because it has rows that are in no output. "
        "Convert it too, or delete it. {detail}",
    )
    VIDEO_ADDED = "video-added", "added", "warning", "The video is in NEW, but not in OLD."
    VIDEO_REMOVED = "video-removed", "removed", "error", "The video is in OLD, but not in NEW."
    VIDEO_UNSUPPORTED = (
        "video-unsupported",
        "unsupported",
        "info",
        "A video is in NEW only. The format of OLD cannot take it, because of its {field}.",
    )
    FIELD_CHANGED = "field-changed", "changed", "warning", "{field} {detail}."


# After one of these, videos may be missing without having been counted.
UNFINISHED = frozenset({Code.INPUT_UNREADABLE, Code.INPUT_UNFINISHED})
DIFFERENCES = frozenset({Code.VIDEO_ADDED, Code.VIDEO_REMOVED, Code.FIELD_CHANGED})
# The reasons for which an output rejects a video.
REJECTIONS = frozenset(
    {Code.VIDEO_INCOMPLETE, Code.VIDEO_BARRED, Code.PAGE_NOINDEX, Code.RECORD_UNREADABLE, Code.PROFILE_BROKEN}
)
