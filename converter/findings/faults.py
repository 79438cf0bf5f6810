"""The closed set of findings that `validate` reports. docs/findings.md is generated from it."""

from .codes import Code


def _error(message: str, console: str = "") -> Code:
    return Code("invalid", "error", message, console)


def _warning(message: str, console: str = "") -> Code:
    return Code("invalid", "warning", message, console)


def _missing(message: str, console: str = "") -> Code:
    return Code("incomplete", "error", message, console)


FAULTS = {
    "compression-error": _error("{detail}. Compress the file again with gzip.", "Compression error"),
    "empty-sitemap": _error("The file lists nothing. Add entries or withdraw it.", "Empty sitemap"),
    "file-too-large": _error(
        "The file is over 52,428,800 bytes uncompressed. `vidcross convert` splits it.", "Sitemap file size error"
    ),
    "too-many-urls": _error("The file has over {detail}. `vidcross convert` splits it.", "Too many URLs"),
    "too-many-sitemaps": _error("The index lists over 50,000 sitemaps. Split it.", "Too many sitemaps"),
    "nested-index": _error("An index lists another index. List its sitemaps directly.", "Nested indexing"),
    "incomplete-index-url": _error(
        "An index names a sitemap without its full URL. Add the scheme and host.",
        "Invalid URL in sitemap index file: incomplete URL",
    ),
    "parsing-error": _error("{detail}. Mend the syntax at this line.", "Parsing error"),
    "leading-whitespace": _warning("There is whitespace before the XML declaration. Remove it.", "Leading whitespace"),
    "incorrect-namespace": _error("The namespace must be exactly {detail}.", "Incorrect namespace"),
    "unsupported-format": _error("{detail}.", "Unsupported format"),
    "not-utf-8": _error("A sitemap must be in UTF-8. Save it again in that encoding."),
    "missing-tag": _missing("{detail} is required. Add it.", "Missing XML tag"),
    "missing-attribute": _missing("{detail} is required. Add it.", "Missing XML attribute"),
    "missing-thumbnail": _missing("The video has no usable thumbnail. Add one.", "Missing thumbnail URL"),
    "missing-title": _missing("The video has no title. Add one.", "Missing video title"),
    "missing-property": _missing("{detail} is required. Add it.", "Missing field"),
    "repeated-tag": _error("{detail}. Remove the extra ones.", "Invalid XML: too many tags"),
    "unknown-tag": _warning("{detail} is not part of the format. Remove it or check its spelling.", "Invalid XML tag"),
    "misspelled-name": _error("Names are case-sensitive and take no padding. Write {detail}."),
    "invalid-tag-value": _error("{field}: {detail}.", "Invalid tag value"),
    "invalid-attribute-value": _error("{field}: {detail}.", "Invalid attribute value"),
    "invalid-property-value": _error("{field}: {detail}.", "Invalid value in field"),
    "invalid-date": _error("{field}: {detail}.", "Invalid date"),
    "invalid-url": _error("{field}: {detail}.", "Invalid URL"),
    "invalid-duration": _error("{field}: {detail}.", "Date/time not in ISO 8601 format"),
    "date-without-zone": _warning(
        "{field} has no time zone, so Google will assume its own. Give a time and an offset.",
        "Datetime property is missing a timezone",
    ),
    "location-is-page": _error(
        "{field} is the page itself. Give the video's own file or player.",
        "Video location and play page location are the same",
    ),
    "location-looks-like-page": _error(
        "{field} is a web page or a Flash player. Give the media file, or an embed URL as the player.",
        "Video location URL appears to be a play page URL",
    ),
    "url-not-allowed": _error("{detail}. Move the file, or prove that you own both places.", "URL not allowed"),
    "invalid-feature": _error("{field}: {detail}."),
    "doubtful-value": _warning("{field}: {detail}."),
    "video-expired": _warning("The video has expired, so Google drops it. Remove it or move the date."),
    "video-unavailable": _warning("The video cannot be shown: {detail}. Remove it, or lift the bar."),
    "signed-url": _warning("{field} is signed and will stop working. Give a lasting URL."),
    "deprecated-tag": _warning("{detail} has had no effect since 2022. --drop-deprecated removes it."),
    "tag-order": _warning("{detail} is out of the schema's order. `vidcross convert` sorts the tags."),
    "not-checked": _warning("This was not checked: {detail}."),
    "url-unreachable": _error("{field} does not answer: {detail}."),
    "url-blocked": _error("robots.txt bars Googlebot from {field}. Allow it.", "URL blocked by robots.txt"),
    "wrong-content-type": _error("{field} is served as {detail}. Fix the URL or the server's Content-Type."),
    "thumbnail-too-small": _error(
        "The thumbnail is smaller than 60x30 pixels. Use a larger one.", "Thumbnail too small"
    ),
}
