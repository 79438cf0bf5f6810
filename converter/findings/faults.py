"""The closed set of findings that `validate` reports. docs/findings.md is generated from it."""

from .codes import Described


class Fault(Described):
    COMPRESSION_ERROR = (
        "compression-error",
        "invalid",
        "error",
        "{detail}. Compress the file again with gzip.",
        "Compression error",
    )
    EMPTY_SITEMAP = (
        "empty-sitemap",
        "invalid",
        "error",
        "The file lists nothing. Add entries, or stop publishing it.",
        "Empty sitemap",
    )
    FILE_TOO_LARGE = (
        "file-too-large",
        "invalid",
        "error",
        "The file is over 52,428,800 bytes uncompressed. `vidcross convert` splits it.",
        "Sitemap file size error",
    )
    TOO_MANY_URLS = (
        "too-many-urls",
        "invalid",
        "error",
        "The file has over {detail}. `vidcross convert` splits it.",
        "Too many URLs",
    )
    TOO_MANY_SITEMAPS = (
        "too-many-sitemaps",
        "invalid",
        "error",
        "The index lists over 50,000 sitemaps. Split it.",
        "Too many sitemaps",
    )
    NESTED_INDEX = (
        "nested-index",
        "invalid",
        "error",
        "An index lists another index. List its sitemaps directly.",
        "Nested indexing",
    )
    INCOMPLETE_INDEX_URL = (
        "incomplete-index-url",
        "invalid",
        "error",
        "An index names a sitemap without its full URL. Add the scheme and host.",
        "Invalid URL in sitemap index file: incomplete URL",
    )
    PARSING_ERROR = "parsing-error", "invalid", "error", "{detail}. Fix the syntax error on this line.", "Parsing error"
    LEADING_WHITESPACE = (
        "leading-whitespace",
        "invalid",
        "warning",
        "There is whitespace before the XML declaration. Remove it.",
        "Leading whitespace",
    )
    INCORRECT_NAMESPACE = ("incorrect-namespace", "invalid", "error", "{detail}.", "Incorrect namespace")
    UNSUPPORTED_FORMAT = "unsupported-format", "invalid", "error", "{detail}.", "Unsupported format"
    NOT_UTF_8 = "not-utf-8", "invalid", "error", "The sitemap is not in UTF-8. Save it in UTF-8."
    MISSING_TAG = "missing-tag", "incomplete", "error", "{detail} is required. Add it.", "Missing XML tag"
    MISSING_ATTRIBUTE = (
        "missing-attribute",
        "incomplete",
        "error",
        "{detail} is required. Add it.",
        "Missing XML attribute",
    )
    MISSING_THUMBNAIL = (
        "missing-thumbnail",
        "incomplete",
        "error",
        "The video has no usable thumbnail. Add one.",
        "Missing thumbnail URL",
    )
    MISSING_TITLE = "missing-title", "incomplete", "error", "The video has no title. Add one.", "Missing video title"
    MISSING_PROPERTY = "missing-property", "incomplete", "error", "{detail} is required. Add it.", "Missing field"
    MISSING_RECOMMENDED = (
        "missing-recommended",
        "incomplete",
        "warning",
        "{detail} is missing, and Google recommends it. Add it.",
    )
    REPEATED_GUID = (
        "repeated-guid",
        "invalid",
        "warning",
        "An earlier item has the same guid, so feed readers will skip this one. Give each item its own.",
    )
    REPEATED_TAG = "repeated-tag", "invalid", "error", "{detail}. Remove the extra ones.", "Invalid XML: too many tags"
    UNKNOWN_TAG = (
        "unknown-tag",
        "invalid",
        "warning",
        "{detail} is not part of the format. Remove it or check its spelling.",
        "Invalid XML tag",
    )
    MISSPELLED_NAME = (
        "misspelled-name",
        "invalid",
        "error",
        "The name has the wrong case, or spaces around it. Write {detail}.",
    )
    INVALID_TAG_VALUE = "invalid-tag-value", "invalid", "error", "{field}: {detail}.", "Invalid tag value"
    INVALID_ATTRIBUTE_VALUE = (
        "invalid-attribute-value",
        "invalid",
        "error",
        "{field}: {detail}.",
        "Invalid attribute value",
    )
    INVALID_PROPERTY_VALUE = (
        "invalid-property-value",
        "invalid",
        "error",
        "{field}: {detail}.",
        "Invalid value in field",
    )
    INVALID_DATE = "invalid-date", "invalid", "error", "{field}: {detail}.", "Invalid date"
    INVALID_URL = "invalid-url", "invalid", "error", "{field}: {detail}.", "Invalid URL"
    INVALID_DURATION = "invalid-duration", "invalid", "error", "{field}: {detail}.", "Date/time not in ISO 8601 format"
    DATE_WITHOUT_ZONE = (
        "date-without-zone",
        "invalid",
        "warning",
        "{field} has no time zone, so Google will assume its own. Give a time and an offset.",
        "Datetime property is missing a timezone",
    )
    LOCATION_IS_PAGE = (
        "location-is-page",
        "invalid",
        "error",
        "{field} {detail}.",
        "Video location and play page location are the same",
    )
    LOCATION_LOOKS_LIKE_PAGE = (
        "location-looks-like-page",
        "invalid",
        "error",
        "{field} {detail}.",
        "Video location URL appears to be a play page URL",
    )
    URL_NOT_ALLOWED = (
        "url-not-allowed",
        "invalid",
        "error",
        "{detail}. Move the sitemap, or submit it in Search Console as the owner of both.",
        "URL not allowed",
    )
    INVALID_FEATURE = "invalid-feature", "invalid", "error", "{field}: {detail}."
    DOUBTFUL_VALUE = "doubtful-value", "invalid", "warning", "{field}: {detail}."
    VIDEO_EXPIRED = (
        "video-expired",
        "invalid",
        "warning",
        "The video has expired, so Google will not show it. Remove it, or give a later date.",
    )
    VIDEO_UNAVAILABLE = (
        "video-unavailable",
        "invalid",
        "warning",
        "The video cannot be shown: {detail}. Remove the video or its restriction.",
    )
    SIGNED_URL = (
        "signed-url",
        "invalid",
        "warning",
        "{field} is signed and will stop working. Give a URL that does not expire.",
    )
    DEPRECATED_TAG = (
        "deprecated-tag",
        "invalid",
        "warning",
        "{detail} has had no effect since 2022. Remove it, or run `vidcross convert --drop-deprecated`.",
    )
    TAG_ORDER = (
        "tag-order",
        "invalid",
        "warning",
        "{detail} is not in the order that the schema requires. `vidcross convert` sorts the tags.",
    )
    NOT_CHECKED = "not-checked", "invalid", "warning", "This was not checked: {detail}."
    URL_UNREACHABLE = "url-unreachable", "invalid", "error", "{field} could not be fetched: {detail}."
    URL_BLOCKED = (
        "url-blocked",
        "invalid",
        "error",
        "robots.txt does not let {detail} fetch {field}. Allow it there.",
        "URL blocked by robots.txt",
    )
    URL_NOINDEX = (
        "url-noindex",
        "invalid",
        "error",
        "{field} is marked noindex, so Google will not show the video. Remove that robots rule.",
    )
    WRONG_CONTENT_TYPE = (
        "wrong-content-type",
        "invalid",
        "error",
        "{field} is served as {detail}. Fix the URL or the server's Content-Type.",
    )
    THUMBNAIL_TOO_SMALL = (
        "thumbnail-too-small",
        "invalid",
        "error",
        "The thumbnail is smaller than 60x30 pixels. Use a larger one.",
        "Thumbnail too small",
    )
    VIDEO_WITHOUT_MARKUP = (
        "video-without-markup",
        "incomplete",
        "warning",
        "The page plays a video that it does not mark up. Add a VideoObject, or run `vidcross inject --embeds`.",
    )
    MARKUP_MISMATCH = (
        "markup-mismatch",
        "invalid",
        "warning",
        "The markup names one video, and the page plays another. Update the markup.",
    )
