"""The formats that a run knows."""

from collections.abc import Sequence
from datetime import datetime, tzinfo
from functools import cache
from pathlib import Path
from typing import cast

from ..errors import EmptyInputError, ForeignFormatError, FormatError, UsageError
from ..findings.note import Context
from ..options import FilePath, Options, paths_of
from ..tables.load import profile_path, read_toml, user_table, variant_table
from .base import Origin
from .detect import Head
from .exports import JSON, export_formats
from .format import Format
from .mrss import Feed
from .pages import Html
from .schemaorg import JsonLd, JsonLines
from .sitemap import Sitemap, SitemapIndex, UrlList
from .spreadsheet import Csv, Xlsx

# In the order in which they are tried on an input, after the JSON exports.
_BUILT_IN = (Xlsx, SitemapIndex, Sitemap, Feed, JsonLines, JsonLd, Html, UrlList, Csv)
_KNOWN = "a video sitemap, Media RSS, JSON-LD, HTML, CSV, a workbook or a JSON export"


class Formats:
    def __init__(self, mappings: Sequence[FilePath] = (), profile: Path | None = None) -> None:
        documents = {str(path): read_toml(Path(path)) for path in mappings}
        self.platforms = None
        if hosts := [documents.pop(path) for path in list(documents) if documents[path].get("format") == "platforms"]:
            from ..normalize.platforms import Platforms

            self.platforms = Platforms(hosts)
        exports = [(path, documents.pop(path)) for path in list(documents) if documents[path].get("format") == JSON]
        user_tables = [user_table(document, path) for path, document in documents.items()]
        varied = variant_table(profile).format if profile else None
        formats = (kind(user_tables, profile if kind.table_name == varied else None) for kind in _BUILT_IN)
        self.by_name: dict[str, Format] = {format.name: format for format in (*export_formats(exports), *formats)}
        self.page = self.by_name[Html.name]
        self.writable = {name: format for name, format in self.by_name.items() if format.endings}

    def context(self, options: Options, base_url: str | None = None) -> Context:
        zone, now = cast("tzinfo | None", options["timezone"]), cast(datetime, options["as_of"])
        base_url = base_url or options["base_url"]
        return Context(base_url, zone, options["date_order"], now, options["embeds"], platforms=self.platforms)

    def of(self, origin: Origin) -> Format:
        """Videos from a library call can hold as much as a CSV file."""
        return self.by_name[origin.format or Csv.name]

    def named(self, name: str, option: str) -> Format:
        names = [*self.writable, JSON] if option == "--from" else list(self.writable)
        if (key := name.lower().replace("-", "")) not in names:
            raise UsageError(f"{option} must be one of {', '.join(names)}, not {name!r}")
        return self.by_name[key]

    def for_ending(self, name: str) -> Format:
        name = name.lower().removesuffix(".gz")
        return next(
            (each for each in self.writable.values() if name.endswith(each.endings)), self.by_name[Sitemap.name]
        )

    def detect(self, head: Head) -> Format:
        if not head.text:
            raise EmptyInputError("it is empty")
        for format in self.by_name.values():
            if format.detect(head):
                return format
        if head.root:
            name = head.root.name[:40].decode(errors="replace")
            raise ForeignFormatError(f"its root element is <{name}>, so it is not {_KNOWN}")
        if not head.is_markup and head.name.endswith(Csv.input_endings):
            raise ForeignFormatError("it has no header row that names fields such as page_url and title")
        raise FormatError(f"its format is unknown: it is not {_KNOWN}. If it is one of them, name it with --from")


@cache
def built_in_formats() -> Formats:
    """Shared by all calls, so that each reader and writer is built once."""
    return Formats()


def formats_for(options: Options, profile: FilePath | None = None) -> Formats:
    if not (options["mapping"] or profile):
        return built_in_formats()
    return Formats(paths_of(options["mapping"]), profile_path(profile) if profile else None)
