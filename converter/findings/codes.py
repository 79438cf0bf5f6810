"""The closed set of findings that `convert` and `diff` report. docs/findings.md is generated from it.

A message may use {field}, and {detail}, which is part of what tells one finding from another.
"""

from typing import NamedTuple

LOSS_KINDS = frozenset({"unmapped", "dropped", "approximated", "invalid", "rejected"})
SEVERITIES = ("error", "warning", "info")


class Code(NamedTuple):
    kind: str
    severity: str
    message: str
    # Search Console's name for the fault, where it has one.
    console: str = ""


CODES = {
    "value-respelled": Code("normalized", "info", "{field} was not written as {detail}, but could be read."),
    "value-normalized": Code("normalized", "info", "{field} was put another way: {detail}."),
    "value-empty": Code("normalized", "info", "{field} was empty, and counts as not stated."),
    "name-respelled": Code("normalized", "info", "A name in an unusual spelling was read as {detail}."),
    "namespace-respelled": Code("normalized", "info", "A missing or unusual namespace was read as {detail}."),
    "video-merged": Code("normalized", "info", "A video that was listed more than once was written once."),
    "markup-repeated": Code("normalized", "info", "A video marked up twice on its page was read once."),
    "input-repeated": Code("normalized", "info", "A sitemap or feed page that was named again was read once."),
    "syntax-repaired": Code("repaired", "info", "Damaged syntax was mended: {detail}. Fix it at the source."),
    "value-repaired": Code("repaired", "info", "{field} was mended: {detail}."),
    "field-inferred": Code("inferred", "info", "{field} was {detail}."),
    "description-inferred": Code(
        "inferred", "info", "There was no description, so the title stands in. Supply one with --join."
    ),
    "location-corrected": Code("inferred", "info", "{field} {detail}."),
    "url-resolved": Code(
        "inferred", "warning", "{field} was relative and was completed from {detail}. --base-url overrides that."
    ),
    "open-graph-only": Code(
        "inferred", "info", "The page has no VideoObject, so its video was read from Open Graph tags."
    ),
    "encoding-assumed": Code("inferred", "warning", "{detail}. If the text looks wrong, pass --encoding."),
    "index-url-inferred": Code(
        "inferred",
        "warning",
        "The index places its parts at the root of the first page's site. If they will be elsewhere, "
        "pass --sitemap-url.",
    ),
    "field-missing": Code("incomplete", "warning", "Written without {field}, which Google requires. {detail}"),
    "field-incomplete": Code("incomplete", "info", "{field} was written, but {detail}."),
    "node-unmapped": Code(
        "unmapped", "info", "{detail} has no place in the model. --mapping can give one to a tag or key."
    ),
    "value-shadowed": Code(
        "unmapped", "info", "The source gives {field} more than once, differently. The values shown were not used."
    ),
    "limit-shadowed": Code(
        "unmapped",
        "warning",
        "The source gives {field} more than once, differently. The values shown were not used; check the limit.",
    ),
    "media-unused": Code("unmapped", "info", "A media entry was left out: {detail}."),
    "item-without-video": Code("unmapped", "info", "An item holds no video and was passed over."),
    "page-without-video": Code("unmapped", "info", "A page gave no video: {detail}."),
    "file-skipped": Code("unmapped", "info", "A file in a folder was passed over: {detail}."),
    "entry-recrawled": Code(
        "unmapped", "info", "A video entry of the crawled sitemap was not used: its page's own markup was."
    ),
    "next-page-unread": Code(
        "unmapped",
        "warning",
        "The feed has a next page, which was not read. Give the feed's URL as the input, or add its saved pages.",
    ),
    "join-row-unused": Code("unmapped", "warning", "A row of the --join file was not used: {detail}."),
    "rewrite-unused": Code("unmapped", "warning", "--rewrite {detail} matched no URL. Check its prefix."),
    "field-dropped": Code("dropped", "info", "{field} was left out: {detail}."),
    "limit-dropped": Code(
        "dropped", "warning", "{field} was left out: {detail}. Readers of the output will not know of this limit."
    ),
    "value-unfit": Code("dropped", "warning", "{field} was left out: {detail}."),
    "deprecated-dropped": Code("dropped", "info", "{field} was left out, as --drop-deprecated asks."),
    "merge-conflict": Code(
        "dropped", "warning", "Repeats of one video differ in {field}. The later won over the values shown."
    ),
    "text-shortened": Code(
        "approximated", "warning", "{field} was cut to {detail} characters. Shorten it at the source."
    ),
    "list-shortened": Code("approximated", "warning", "{field} was cut to its first {detail} entries."),
    "markup-removed": Code("approximated", "info", "HTML in {field} was turned into plain text."),
    "time-without-zone": Code(
        "approximated", "warning", "{field} has a time but no zone, so only its date was kept. Pass --timezone."
    ),
    "value-approximated": Code("approximated", "info", "{field} is less exact than in the source: {detail}."),
    "value-invalid": Code("invalid", "warning", "{field} could not be read: {detail}."),
    "script-unreadable": Code(
        "invalid", "warning", "A JSON-LD script could not be read: {detail}. The rest of the page was read."
    ),
    "video-incomplete": Code("rejected", "error", "Left out for want of {field}. {detail}"),
    "video-barred": Code("rejected", "error", "Left out, because {detail}."),
    "page-noindex": Code("rejected", "warning", "Left out of the sitemap, because its page is marked noindex."),
    "page-unusable": Code("rejected", "error", "A page without videos was left out: its URL is missing or unfit."),
    "record-unreadable": Code("rejected", "error", "A damaged record was left out: {detail}. Mend it at its line."),
    "page-unfetched": Code("rejected", "error", "A page was not fetched: {detail}."),
    "input-unreadable": Code("rejected", "error", "An input could not be read: {detail}."),
    "input-unfinished": Code("rejected", "error", "An input could not be read to its end: {detail}."),
    "output-kept": Code(
        "rejected", "error", "An existing output was left as it was, as its input broke off. --force replaces it."
    ),
    "video-added": Code("added", "warning", "A video is in NEW only."),
    "video-removed": Code("removed", "error", "A video is in OLD only."),
    "field-changed": Code("changed", "warning", "{field} {detail}."),
}

# After one of these, videos may be missing without having been counted.
UNFINISHED = frozenset({"input-unreadable", "input-unfinished"})
