"""What a format brings: its detection, splitter, reader, writer, rules and sink.

A subclass imports each of those where it is first used, since start-up time counts.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from ..model.video import Channel
from ..tables.load import own_table, reading_table, variant_table
from ..tables.rows import Table, TableFile
from .base import Batch, Origin, Reader, Stream
from .detect import Head
from .sinks import FileSink, Sink
from .writer import Writer

if TYPE_CHECKING:
    from .rules import Rules


class Format:
    name: str
    table_name: ClassVar[str]
    # The endings of an output that imply it. The first is given to the files that vidcross names.
    endings: ClassVar[tuple[str, ...]] = ()
    # The format that it is a kind of, and that `--from` may call it by.
    kind_of: ClassVar[str | None] = None
    # What it lists for further reading: other inputs always, or pages under --crawl.
    lists_inputs: ClassVar[bool] = False
    lists_pages: ClassVar[bool] = False
    # Whether an input is a web page, with an address of its own.
    is_page: ClassVar[bool] = False

    def __init__(self, user_tables: Sequence[TableFile] = (), variant: Path | None = None) -> None:
        self.user_tables = user_tables
        self.variant = variant
        self._writers: dict[bool, Writer] = {}

    def __reduce__(self) -> tuple[object, ...]:
        # Readers and writers hold closures, and a worker can build its own.
        return type(self), (self.user_tables, self.variant)

    @cached_property
    def table(self) -> Table:
        return variant_table(self.variant) if self.variant else own_table(self.table_name)

    @cached_property
    def reading_table(self) -> Table:
        return reading_table(self.table, self.user_tables)

    def detect(self, head: Head) -> bool:
        raise NotImplementedError

    def split(self, stream: Stream, origin: Origin) -> Iterator[Batch]:
        raise NotImplementedError

    @cached_property
    def reader(self) -> Reader:
        raise NotImplementedError

    @cached_property
    def rules(self) -> "Rules":
        raise NotImplementedError

    def scope_of_ids(self, channel: Channel | None) -> str | None:
        """The channel or platform within which the ids of its videos count, if that is known."""
        return None

    def writer(self, drop_deprecated: bool = False) -> Writer:
        if drop_deprecated not in self._writers:
            self._writers[drop_deprecated] = self.writer_class()(self.table, drop_deprecated)
        return self._writers[drop_deprecated]

    def writer_class(self) -> type[Writer]:
        """Only a format with `endings` has one."""
        raise NotImplementedError

    def sink(self, in_folder: bool) -> type[Sink]:
        return FileSink
