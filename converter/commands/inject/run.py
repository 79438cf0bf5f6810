"""`inject`: renders the videos as `convert` does, sorts them by page, and replaces the pages that change."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from ...errors import UsageError
from ...findings.codes import Code
from ...findings.note import Note
from ...findings.report import Report
from ...formats import Formats, formats_for
from ...formats.base import Batch, Origin, label_of
from ...options import FilePath, Options
from ...output.spool import Spool
from ...output.staging import Staging, writing_to_disk
from ...sources.exclude import Exclusions
from ...sources.files import File, url_under
from ...sources.inputs import Source
from ...sources.names import name_of
from ...tables.plain import video_of
from ..convert.merge import merge
from ..convert.render import Renderer
from ..convert.run import refuse_losses
from ..convert.task import RenderTask
from ..run import Run, first_failure
from .blocks import HtmlFile, has_mark
from .site import Site
from .task import Change, PageJob, PageTask

if TYPE_CHECKING:
    import sqlite3

# Staged files take memory, and each commit waits for the disk.
_PAGES_A_COMMIT = 2000


def run_inject(source: Source, folder: FilePath, options: Options) -> Report:
    if not options["base_url"]:
        raise UsageError("inject needs --base-url, the URL at which the site's folder is published")
    formats = formats_for(options)
    site = Site(folder, options["base_url"], Exclusions(options["exclude"]))
    with Run("inject", options, source) as run, ExitStack() as stack:
        for real_path in list(site.pages.keys() & run.report_files.keys()):
            # It refuses a report that would overwrite a page.
            if run.is_own_file(real_path):
                del site.pages[real_path]
        if not options["check"]:
            stack.callback((holder := Staging()).discard)
            with writing_to_disk():
                holder.lock(Path(site.folder))
        spool = stack.enter_context(closing(Spool()))
        is_complete = _render(run, source, formats, site, spool)
        with writing_to_disk():
            has_pages = _place_on_pages(run, site, spool)
        run.report.videos["read"] = run.report.videos.total()
        if not run.report.read and (failure := first_failure(run.report)):
            raise failure
        if options["strict"]:
            refuse_losses(run.report)
        why_kept = None
        if not (options["force"] or (is_complete and has_pages)):
            why_kept = "no video has its page in the folder" if is_complete else "an input could not be read in full"
        outcomes = run.outcomes(PageTask(run, formats, why_kept), _pages(site, spool.database, formats), formats)
        _replace((change for _, change in outcomes if change), run.report)
    return run.report


def _render(run: Run, source: Source, formats: Formats, site: Site, spool: Spool) -> bool:
    """Returns whether all inputs were read in full."""
    renderer = Renderer(formats.page, formats.page.sink(in_folder=True), run.options, formats.context(run.options))
    task = RenderTask(run, formats, [renderer])
    batches = (_without_own_blocks(batch, site) for batch in run.open_inputs(formats).batches(source))
    counts: Counter[str] = Counter()
    numbers, is_complete = set(), True
    for origin, rendered in run.outcomes(task, batches, formats):
        counts.update(rendered.videos[0])
        is_complete &= not (rendered.is_unchecked or rendered.outcome.failed or rendered.outcome.damaged)
        if entries := rendered.entries[0]:
            numbers.add(origin.number)
            with writing_to_disk():
                spool.add(entries)
    task.stages.report_unused(run.used, run.tally)
    with writing_to_disk():
        merge(spool, renderer, run.tally, counts, merges_repeats=True, across_inputs=len(numbers) > 1)
    run.report.videos.update(counts)
    return is_complete


def _without_own_blocks(batch: Batch, site: Site) -> Batch:
    """Where the site is a source, what an earlier run wrote must not be taken for what its pages say."""
    if batch.origin.name and has_mark(batch.data) and os.path.realpath(batch.origin.name) in site.pages:
        with suppress(UnicodeError):
            batch.data = HtmlFile(batch.data).blanked()
    return batch


def _place_on_pages(run: Run, site: Site, spool: Spool) -> bool:
    """Fills the table `placed`. Returns whether any video has a page in the site."""
    database = spool.database
    database.execute("CREATE TABLE placed (page, entry)")
    for entries in spool.batches():
        rows = []
        for entry in entries:
            if not (entry.video and entry.page):
                continue
            page = site.page_at(entry.page)
            if isinstance(page, File) and not site.is_excluded(page):
                rows.append((os.fsencode(page.real_path), msgspec.msgpack.encode(entry)))
            elif entry.body:
                code, why = (Code.PAGE_NOT_FOUND, page) if isinstance(page, str) else (Code.INPUT_EXCLUDED, None)
                run.report.videos.update({"written": -1, "rejected" if why else "filtered": 1})
                run.tally.add(
                    [Note(code, None, why, entry.page)], entry.input, entry.line, label_of(video_of(entry.video))
                )
        database.executemany("INSERT INTO placed VALUES (?, ?)", rows)
    database.execute("CREATE INDEX placed_by_page ON placed (page)")
    return bool(database.execute("SELECT 1 FROM placed").fetchone())


def _pages(site: Site, database: "sqlite3.Connection", formats: Formats) -> Iterator[PageJob]:
    """A page without a video may still have a block."""
    for real_path, file in site.pages.items():
        if site.is_excluded(file):
            continue
        rows = database.execute("SELECT entry FROM placed WHERE page = ? ORDER BY rowid", (os.fsencode(real_path),))
        origin = Origin(name_of(file.path), formats.page.name, url_under(site.base_url, file.relative_path))
        size = 0
        with suppress(OSError):  # Reading it gives the reason.
            size = os.path.getsize(real_path)
        # It counts in full, since all of it may come back changed.
        yield PageJob(origin, file=file, weight=size, entries=[entry for (entry,) in rows])


def _replace(changes: Iterable[Change], report: Report) -> None:
    changes = iter(changes)
    while True:
        staging = Staging()
        try:
            for change in islice(changes, _PAGES_A_COMMIT):
                with writing_to_disk():
                    file = staging.begin(Path(change.path))
                    file.write(change.data)
                    file.close()
            if not staging.files:
                return
            with writing_to_disk():
                staging.commit()
            report.outputs += map(str, staging.paths())
        finally:
            staging.discard()
