"""JSON that a platform's API or a tool exports. Each kind is one table, and is only read."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from ...model.video import Channel
from ..base import Batch, Origin, Reader, Stream
from ..detect import Head
from ..format import Format
from ..sitemap import Sitemap

if TYPE_CHECKING:
    from ..rules import Rules
    from .table import ExportTable

JSON = "json"
PLAIN = "objects"
# Those of an API's reply when a request fails.
ERROR_KEYS = frozenset({"error", "errors", "error_code"})
# The files of mappings/exports.
BUILT_IN = ("yt-dlp", "youtube", "jwplayer", "brightcove", "vimeo", PLAIN)


class Export(Format):
    table_name = JSON
    kind_of: ClassVar[str | None] = JSON

    def __init__(self, name: str, given: "ExportTable | None" = None) -> None:
        """`name` is that of a built-in table, unless a table is given."""
        super().__init__()
        self.name, self.given = name, given

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.name, self.given)

    @cached_property
    def export(self) -> "ExportTable":
        from .table import built_in_table

        return self.given or built_in_table(self.name)

    def detect(self, head: Head) -> bool:
        if not (keys := head.json_keys) or not self.export.is_told_by(keys):
            return False
        from .table import likeliest_built_in

        return bool(self.given) or likeliest_built_in(keys) == self.name

    def split(self, stream: Stream, origin: Origin) -> Iterator[Batch]:
        from .split import split

        return split(stream, origin, self.export)

    @cached_property
    def reader(self) -> Reader:
        from .reader import ExportReader

        return ExportReader(self.export)

    def scope_of_ids(self, channel: Channel | None) -> str | None:
        return None if self.export.own_names else self.name

    @cached_property
    def rules(self) -> "Rules":
        """Its videos are judged by what a sitemap needs."""
        from ..rules import Rules

        return Rules(Sitemap().writer())


class AnyJson(Export):
    """JSON that bears no table's signs. It is read if the user names it, and passed over in a folder."""

    kind_of = None

    @cached_property
    def export(self) -> "ExportTable":
        from .table import built_in_table

        return self.given or built_in_table(PLAIN)

    def detect(self, head: Head) -> bool:
        signs = self.given.first_steps if self.given else {"id", "title", "page_url"}
        return not head.json_keys.isdisjoint(signs | ERROR_KEYS)


def export_formats(documents: Sequence[tuple[str, dict[str, object]]]) -> list[Format]:
    """`documents` are the user's files, with their paths. Their tables are tried first."""
    tables = []
    if documents:
        from .table import user_table

        tables = [user_table(document, path) for path, document in documents]
    own = [Export(f"{JSON} {number}", table) for number, table in enumerate(tables, 1)]
    return [*own, *map(Export, BUILT_IN), AnyJson(JSON, next((each for each in tables if not each.detect), None))]
