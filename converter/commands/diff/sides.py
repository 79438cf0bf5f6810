"""The two sides of a `diff`: the options that apply to each, and what each is read from."""

import os
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from ...findings.codes import Code
from ...findings.note import Note
from ...formats import Formats, formats_for
from ...formats.base import Batch, Origin
from ...formats.format import Format
from ...formats.writer import Writer
from ...options import Changing, DiffOptions, Filtering, Options, Ordering, Output, flags_of
from ...sources.inputs import Source, each_source
from ..job import read_job
from ..run import Run, real_paths
from ..settings import options_from

# What is planned for the source. The other side is taken as it is.
_PLANNED = (*flags_of(Changing), *flags_of(Filtering), *flags_of(Ordering))
# In a job file, these describe the job's source and not its outputs.
_OF_SOURCE = ("from_format", "encoding", "date_order", "crawl", "exclude", "embeds")
_OF_OUTPUT = ("profile", "drop_deprecated")


def options_of_sides(old: Source, new: Source, given: Mapping[str, object]) -> tuple[Options, Options]:
    """OLD is the source of the planned changes, unless it is an output of the job and NEW is not."""
    options_from(given, DiffOptions)
    given = {name: value for name, value in given.items() if value is not None}
    job: dict[str, object] = {}
    is_reversed = False
    if config := given.get("config"):
        _, outputs, settings = read_job(cast(str, config), {})
        of_old, of_new = (next((each for each in outputs if _is_at(side, each)), None) for side in (old, new))
        is_reversed = bool(of_old and (not of_new or given.get("crawl")))
        own = cast("dict[str, object]", (of_old if is_reversed else of_new) or {})
        # The job's report is that of its conversion.
        keys = {*flags_of(DiffOptions), *_OF_OUTPUT} - {"report"}
        job = {name: value for name, value in (settings | own).items() if name in keys}
        # An output's filters add to those of the run.
        shared = options_from({"where": given.pop("where", settings.get("where"))}, Options)["where"]
        job["where"] = [*shared, *cast("list[str]", own.get("where", []))]
    source = {name: value for name, value in job.items() if name not in _OF_OUTPUT} | given
    result = {name: value for name, value in job.items() if name not in _OF_SOURCE} | given
    result = {name: value for name, value in result.items() if name not in _PLANNED}
    if given.get("crawl") and not is_reversed:
        source["crawl"] = job.get("crawl")
    elif is_reversed:
        result["crawl"] = False
    planned = options_from(source, Options)
    actual = options_from(result | {"as_of": planned["as_of"]}, Options)
    return (actual, planned) if is_reversed else (planned, actual)


def _is_at(side: Source, output: Output) -> bool:
    """Whether a side names an output, by its path or by where it is published."""
    if not isinstance(side, str | os.PathLike):
        return False
    return side == output.get("sitemap_url") or real_paths([side]) == real_paths([output["path"]])


class Side(Struct):
    options: Options
    formats: Formats
    # That of its first videos.
    format: Format
    # Whether it is a folder with a file for each page.
    is_page_files: bool = False

    def for_workers(self) -> "Side":
        """Without the caller's functions, which need not pickle."""
        return replace(self, options={**self.options, "progress": None, "on_finding": None, "hook": None})

    def holder_of(self, format: Format) -> Format:
        """The format that says what an input can hold. One that is never written is taken to hold everything."""
        return format if format.endings else self.formats.of(Origin(None))

    def writer_of(self, format: Format) -> Writer:
        return self.holder_of(format).writer(self.options["drop_deprecated"])

    def form_of(self, format: Format) -> tuple[object, ...]:
        """Inputs of one form can hold the same."""
        holder = self.holder_of(format)
        return holder.table_name, holder.variant, self.options["drop_deprecated"]

    @property
    def writer(self) -> Writer:
        return self.writer_of(self.format)

    @property
    def needs_page(self) -> bool:
        return self.holder_of(self.format).sink(self.is_page_files).by_page

    @property
    def form(self) -> tuple[object, ...]:
        return self.form_of(self.format)


def named_in(source: Source) -> list[object]:
    sources = each_source(source)
    return list(sources) if isinstance(sources, list | tuple) else []


def open_side(run: Run, source: Source, options: Options, other: Source) -> tuple[Side, Iterator[Batch]]:
    formats, others = formats_for(options, options["profile"]), real_paths(named_in(other))
    # A file is never compared with itself by way of the folder that it is in.
    inputs = run.open_inputs(formats, options, lambda real: real in others or run.is_own_file(real))
    batches = inputs.batches(source)
    if not options["from_format"]:
        batches = _pages_of_sites(batches, formats)
    seen = []
    for batch in batches:
        seen.append(batch)
        if not batch.problem and not batch.origin.is_listing:
            break
    is_crawl = options["crawl"] and any(each.origin.is_listing for each in seen)
    format = formats.page if is_crawl else formats.of(seen[-1].origin if seen else Origin(None))
    return Side(options, formats, format, bool(seen and seen[-1].origin.first_page_file)), chain(seen, batches)


def _pages_of_sites(batches: Iterator[Batch], formats: Formats) -> Iterator[Batch]:
    """A site's folder holds copies of its sitemap and its feed, which would stand in for markup that is missing."""
    for batch in batches:
        origin = batch.origin
        is_in_site = not origin.keeps_pages
        if not is_in_site or not origin.format or origin.is_listing or formats.of(origin).is_page:
            yield batch
        elif batch.first and not batch.problem:
            why = "of a site's folder only the pages are compared. Pass --from to compare its other files"
            yield Batch(origin, problem=Note(Code.FILE_SKIPPED, None, why))
