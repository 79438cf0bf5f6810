"""`validate`: reads and renders as `convert` does, and reports as faults what that would have repaired."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ...codecs.dates import has_passed
from ...codecs.urls import extension_of, host_of
from ...engine.held import Gathered
from ...engine.reading import read_batch
from ...engine.stages import as_listing, normalize_all
from ...findings.faults import Fault
from ...findings.notes import Note, Notes
from ...findings.report import Report
from ...findings.tally import Tally
from ...formats import Formats, formats_for
from ...formats.base import Batch, Damaged, Origin
from ...formats.rules import Totals
from ...model.fields import shape_of
from ...model.video import Page, Video
from ...normalize.file_types import IMAGE_ENDINGS, THUMBNAIL_ENDINGS, is_too_small
from ...options import Options
from ...sources.inputs import Source
from ..run import BatchTask, Run, first_failure

URL_FIELDS = ("page_url", "content_url", "player_url", "thumbnail_url")
_SIGNED = (
    r"(?i)[?&~](?:expires?|exp|x-amz-expires|x-goog-expires|se|validto|hdnts|hdnea|policy|key-pair-id)=|[?&]e=\d{10}"
)


class Links(NamedTuple):
    """A video's URLs, for --online."""

    urls: tuple[str | None, ...]
    label: str | None
    input: str | None
    line: int | None
    is_valid: bool


class Checked(NamedTuple):
    totals: Totals
    links: list[Links]


def run_validate(source: Source, options: Options) -> Report:
    formats = formats_for(options, options["profile"])
    with Run("validate", options, source) as run:
        run.report.strict = options["strict"]
        inputs = run.open_inputs(formats)
        links = _check_files(run, formats, run.outcomes(CheckTask(run, formats), inputs.batches(source), formats))
        if options["online"]:
            from .online import check_online

            check_online(links, inputs.fetcher, run.tally)
        else:
            for _ in links:
                pass
        report = run.report
        if (failure := first_failure(report)) and not report.read and len(report.unfinished) == len(report.by_key):
            raise failure
    return report


def _check_files(run: Run, formats: Formats, outcomes: Iterator[tuple[Origin, Checked]]) -> Iterator[Links]:
    for origin, batches in groupby(outcomes, key=itemgetter(0)):
        totals, notes = Totals(), Notes()
        for _, checked in batches:
            totals.add(checked.totals)
            yield from checked.links
        if totals.size:
            formats.of(origin).rules.check_file(origin, totals, notes)
        run.tally.add(notes, origin.name)


class CheckTask(BatchTask[Checked]):
    def __init__(self, run: Run, formats: Formats) -> None:
        super().__init__(run)
        self.formats = formats

    def handle(self, batch: Batch, tally: Tally, gathered: Gathered) -> Checked:
        origin, format = batch.origin, self.formats.of(batch.origin)
        rules = format.rules
        scope = _scope_of(origin, self.options) if rules.is_submitted else None
        totals, links = Totals(len(batch.data) + len(batch.head) * batch.first, has_errors=bool(batch.problem)), []
        for records in read_batch(batch, self.formats, self.options):
            if origin.is_listing:
                # The entries of an index are checked as pages.
                records = [
                    each
                    if format.lists_inputs and isinstance(each.item, Page)
                    else as_listing(each, not format.lists_inputs)
                    for each in records
                ]
            normalize_all(records)
            for record in records:
                item, notes = record.item, record.notes
                rules.inspect(record, origin, totals)
                if isinstance(item, Video | Page) and item.page_url:
                    totals.hosts.add(host_of(item.page_url))
                    if scope and not (item.page_url + "/").lower().startswith(scope.lower()):
                        why = f"The URL is not under {scope}, where its sitemap is"
                        notes.add(Fault.URL_NOT_ALLOWED, "page_url", why, item.page_url)
                if isinstance(item, Video):
                    rules.check_video(item, notes)
                    self._check_video(item, notes)
                faults = [fault for note in notes.found if (fault := rules.fault_for(note))]
                is_valid = not any(isinstance(each.code, Fault) and each.code.severity == "error" for each in faults)
                totals.has_errors |= not is_valid
                tally.add(faults, origin.name, record.line, record.label)
                if isinstance(item, Video | Damaged):
                    tally.videos["read"] += 1
                    tally.videos["valid" if is_valid else "invalid"] += 1
                if isinstance(item, Video) and self.counts_fields:
                    _count_fields(item, faults, tally.report)
                if isinstance(item, Video) and self.options["online"]:
                    urls = tuple(getattr(item, name) for name in URL_FIELDS)
                    links.append(Links(urls, record.label, origin.name, record.line, is_valid))
        return Checked(totals, links)

    def _check_video(self, video: Video, notes: Notes) -> None:
        """The rules that are the same in every format."""
        if video.noindex:
            notes.add(Fault.VIDEO_UNAVAILABLE, "noindex", "its page is marked noindex")
        if video.expires and has_passed(video.expires, notes.context):
            notes.add(Fault.VIDEO_EXPIRED, "expires", None, video.expires)
        for name in URL_FIELDS[1:]:
            if (url := getattr(video, name)) and "=" in url and re.search(_SIGNED, url):
                notes.add(Fault.SIGNED_URL, name, None, url)
        if (ending := extension_of(video.thumbnail_url or "")) in IMAGE_ENDINGS and ending not in THUMBNAIL_ENDINGS:
            why = f"Google takes only {', '.join(THUMBNAIL_ENDINGS)}"
            notes.add(Fault.DOUBTFUL_VALUE, "thumbnail_url", why, video.thumbnail_url)
        if is_too_small(video.thumbnail_width, video.thumbnail_height):
            notes.add(Fault.THUMBNAIL_TOO_SMALL, "thumbnail_url", None, video.thumbnail_url)


def _scope_of(origin: Origin, options: Options) -> str | None:
    """The folder that a sitemap's URLs must be in. A staging copy is judged only if its public URL is given."""
    if not (url := options["sitemap_url"]):
        return None
    if origin.listed_as and not origin.fetched:
        url = origin.listed_as
    folder = url.partition("?")[0]
    return folder.rpartition("/")[0] + "/" if folder.count("/") > 2 else folder + "/"


def _count_fields(video: Video, faults: list[Note], report: Report) -> None:
    fates = dict.fromkeys(shape_of(video), "kept")
    for fault in faults:
        if (name := (fault.field or "").partition(".")[0]) and fates.get(name) != "lost":
            fates[name] = "lost" if fault.code.severity == "error" else "changed"
    report.fields.update(fates.items())
