"""The formats, by the names that --from and --to take. Each is imported when it is first used."""

from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from typing import Any, NamedTuple

from ..options import Options
from ..tables.rows import TableFile
from .base import Batch, Origin, Reader, Stream, Writer


class Format(NamedTuple):
    table: str
    # The first is the one that vidcross gives to files it names.
    endings: tuple[str, ...]
    cutter: str
    reader: str
    writer: str


FORMATS = {
    "sitemap": Format(
        "sitemap", (".xml",), "xmltools.cut:cut", "sitemap.reader:SitemapReader", "sitemap.writer:SitemapWriter"
    ),
    "mrss": Format("mrss", (".rss", ".mrss"), "xmltools.cut:cut", "mrss.reader:FeedReader", "mrss.writer:FeedWriter"),
    "jsonld": Format(
        "schemaorg",
        (".jsonld", ".json"),
        "schemaorg.cut:cut_document",
        "schemaorg.reader:JsonReader",
        "schemaorg.writer:GraphWriter",
    ),
    "jsonl": Format(
        "schemaorg",
        (".jsonl", ".ndjson"),
        "schemaorg.cut:cut_lines",
        "schemaorg.reader:JsonReader",
        "schemaorg.writer:LinesWriter",
    ),
    "html": Format(
        "schemaorg",
        (".html", ".htm"),
        "schemaorg.cut:cut_page",
        "schemaorg.page:PageReader",
        "schemaorg.writer:ScriptWriter",
    ),
    "csv": Format("csv", (".csv",), "spreadsheet:cut", "spreadsheet:CsvReader", "spreadsheet:CsvWriter"),
}
# For each table, the format that stands for it in `validate` and `diff`: from the one that holds least to most.
FORMAT_OF_TABLE = {"sitemap": "sitemap", "mrss": "mrss", "schemaorg": "jsonl", "csv": "csv"}


def table_of(origin: Origin) -> str:
    """Videos from a library call can hold as much as a CSV file."""
    return FORMATS[origin.format].table if origin.format in FORMATS else "csv"


def _load(place: str) -> Any:
    module, _, name = place.partition(":")
    return getattr(import_module(f".{module}", __name__), name)


def cutter_for(name: str) -> Callable[[Stream, Origin], Iterator[Batch]]:
    return _load(FORMATS[name].cutter)  # type: ignore[no-any-return]


def reader_for(name: str, user_tables: Sequence[TableFile] = ()) -> Reader:
    return _load(FORMATS[name].reader)(user_tables)  # type: ignore[no-any-return]


def writer_for(name: str, options: Options) -> Writer:
    return _load(FORMATS[name].writer)(options)  # type: ignore[no-any-return]
