"""Reads a batch into settled, transformed videos. Every job begins with this."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..errors import InputError, UsageError
from ..findings.ahead import ahead
from ..findings.notes import Notes
from ..formats import reader_for
from ..formats.base import Batch, Damaged, Reader
from ..model import Page, Video
from ..normalize.video import settle
from ..options import Options
from ..tables.plain import video_from
from ..tables.rows import TableFile


class Intake:
    def __init__(self, options: Options, user_tables: Sequence[TableFile], notes: Notes) -> None:
        self.hook = options.hook
        self.user_tables = user_tables
        self.steps: list[Callable[[Video, set[Any], Notes], None]] = []
        self.rewrite: Any = None
        # The --join keys and --rewrite rules that have matched.
        self.used: set[Any] = set()
        self._readers: dict[str, Reader] = {}
        # A join may be keyed on a URL that a rewrite would move, so it comes first and the rewrite last.
        if options.join or options.default or options.page_url:
            from .transforms.join import Defaults, Join, PageUrl

            self.steps += [Join(options.join, user_tables, notes)] if options.join else []
            self.steps += [Defaults(options.default, options)] if options.default else []
            self.steps += [PageUrl(options.page_url)] if options.page_url else []
        if options.rewrite:
            from .transforms.rewrite import Rewrite

            self.rewrite = Rewrite(options.rewrite)
            self.steps.append(self.rewrite)

    def __getstate__(self) -> dict[str, Any]:
        # Readers hold closures, and a worker can build its own.
        return vars(self) | {"_readers": {}}

    def report_unused(self, used: set[Any], notes: Notes) -> None:
        for step in self.steps:
            if hasattr(step, "report_unused"):
                step.report_unused(used, notes)

    def records(self, batch: Batch, notes: Notes) -> Iterator[Video | Page | Damaged]:
        """Counts each as read. The caller flushes its notes and counts what becomes of it."""
        notes.start(batch.origin.name, batch.origin.url)
        counts = notes.report.videos
        before = counts["read"]
        try:
            for record in ahead(self._read(batch, notes), notes):
                if isinstance(record, Page):
                    if self.rewrite:
                        self.rewrite(record, self.used, notes)
                    yield record
                    continue
                counts["read"] += 1
                if isinstance(record, Damaged):
                    yield record
                elif video := self._transformed(settle(record, notes), notes):
                    yield video
                else:
                    counts["filtered"] += 1
                    notes.pending.clear()
        except InputError as error:
            notes.pending.clear()
            notes.place = notes.line = None
            notes.add(
                "input-unfinished" if counts["read"] > before or not batch.first else "input-unreadable",
                None,
                str(error),
            )
            notes.flush()

    def _read(self, batch: Batch, notes: Notes) -> Iterator[Video | Page | Damaged]:
        origin = batch.origin
        if batch.problem:
            code, detail, value = batch.problem
            notes.add(code, None, detail, value)
            notes.flush()
        elif origin.format:
            if origin.format not in self._readers:
                self._readers[origin.format] = reader_for(origin.format, self.user_tables)
            records = self._readers[origin.format].read(batch, notes)
            yield from _only_listed(records, origin.listing, notes) if origin.listing else records
        else:
            for record in batch.records:
                yield video_from(record, notes)

    def _transformed(self, video: Video, notes: Notes) -> Video | None:
        for step in self.steps:
            step(video, self.used, notes)
        if self.hook:
            changed = self.hook(video)
            if changed is None:
                return None
            if not isinstance(changed, Video):
                raise UsageError(f"the hook must return a Video or None, not {type(changed).__name__}")
            video = video_from(changed, notes)
        return settle(video, notes) if self.steps or self.hook else video


def _only_listed(records: Iterator[Video | Page | Damaged], listing: str, notes: Notes) -> Iterator[Page]:
    """An index or a crawled sitemap is read for its URLs, which the sources have already taken."""
    for record in records:
        if notes.judging and listing == "index" and isinstance(record, Page):
            yield record
            continue
        if isinstance(record, Damaged):
            # A whole sitemap may have gone with it.
            notes.add("input-unfinished", None, "an entry of its list is damaged")
        else:
            notes.pending.clear()
            if not record.page_url and listing == "crawl":
                notes.add("page-unfetched", None, "its URL is missing, malformed or relative (--base-url)")
            if isinstance(record, Video):
                notes.add("entry-recrawled")
        notes.flush()
