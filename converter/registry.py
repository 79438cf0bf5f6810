"""Every format and table that vidcross knows."""

from typing import Literal, NamedTuple

FormatName = Literal["sitemap", "mrss", "jsonld", "jsonl", "html", "csv"]


class Format(NamedTuple):
    table: str
    # The first is the one that vidcross gives to files it names.
    endings: tuple[str, ...]
    # Each as module:name under formats/, so that it is imported only when it is used.
    cutter: str
    reader: str
    writer: str


class TableKind(NamedTuple):
    # The format that stands for the table in `validate` and `diff`.
    format: FormatName
    # The lists of rows that its file has.
    scopes: tuple[str, ...]


class XmlRoot(NamedTuple):
    format: FormatName
    record: bytes


FORMATS = {
    "sitemap": Format(
        "sitemap", (".xml",), "xml.split:cut", "sitemap.reader:SitemapReader", "sitemap.writer:SitemapWriter"
    ),
    "mrss": Format("mrss", (".rss", ".mrss"), "xml.split:cut", "mrss.reader:FeedReader", "mrss.writer:FeedWriter"),
    "jsonld": Format(
        "schemaorg",
        (".jsonld", ".json"),
        "json.split:cut_document",
        "schemaorg.reader:JsonReader",
        "schemaorg.writer:GraphWriter",
    ),
    "jsonl": Format(
        "schemaorg",
        (".jsonl", ".ndjson"),
        "json.split:cut_lines",
        "schemaorg.reader:JsonReader",
        "schemaorg.writer:LinesWriter",
    ),
    "html": Format(
        "schemaorg",
        (".html", ".htm"),
        "json.split:cut_page",
        "pages.reader:PageReader",
        "schemaorg.writer:ScriptWriter",
    ),
    "csv": Format(
        "csv", (".csv",), "spreadsheet.split:cut", "spreadsheet.reader:CsvReader", "spreadsheet.writer:CsvWriter"
    ),
}
# From the one that holds least to the one that holds most.
TABLES = {
    "sitemap": TableKind("sitemap", ("url", "video")),
    "mrss": TableKind("mrss", ("channel", "item", "media", "content")),
    "schemaorg": TableKind("jsonl", ("video",)),
    "csv": TableKind("csv", ("column",)),
}
# By the root element's local name in lower case.
XML_ROOTS = {
    b"urlset": XmlRoot("sitemap", b"url"),
    b"sitemapindex": XmlRoot("sitemap", b"sitemap"),
    **dict.fromkeys((b"rss", b"rdf", b"channel", b"item"), XmlRoot("mrss", b"item")),
    **dict.fromkeys((b"feed", b"entry"), XmlRoot("mrss", b"entry")),
}
