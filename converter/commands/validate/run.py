"""`validate`: reads and renders as `convert` does, and reports as faults what that would have mended."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime
from itertools import groupby
from typing import Any, NamedTuple

from ... import limits
from ...codecs.urls import extension_of, host_of
from ...findings.notes import Notes
from ...findings.report import ALL_CODES, Report
from ...formats import table_of, writer_for
from ...formats.base import Batch, Origin
from ...formats.rules import Judge, fault_for
from ...formats.sitemap.writer import is_fit_page
from ...model import Page, Video
from ...model.fields import shape_of
from ...normalize.locations import IMAGE_ENDINGS
from ...options import FilePath, Options
from ...registry import TABLES
from ...sources.inputs import Source
from ..convert.task import label_of
from ..regardless import render_regardless
from ..run import BatchTask, Run, first_failure

URL_FIELDS = ("page_url", "content_url", "player_url", "thumbnail_url")
_SIGNED = (
    r"(?i)[?&~](?:expires?|exp|x-amz-expires|x-goog-expires|se|validto|hdnts|hdnea|policy|key-pair-id)=|[?&]e=\d{10}"
)
_UNSUPPORTED_IMAGES = IMAGE_ENDINGS - {"bmp", "gif", "jpg", "jpeg", "png", "webp", "svg", "avif"}


class Links(NamedTuple):
    """A video's URLs, for --online."""

    urls: tuple[str | None, ...]
    label: str | None
    input: str | None
    line: int | None
    is_valid: bool


class Judged(NamedTuple):
    entries: int
    news: int
    hosts: set[str]
    links: list[Links]
    has_errors: bool


def run_validate(source: Source, options: Options, report_path: FilePath | None) -> Report:
    with Run("validate", options, report_path, source) as run:
        inputs = run.open_inputs(judging=True)
        links = _judge_files(run, run.outcomes(JudgeTask(run), inputs.batches(source)))
        if options.online:
            from .online import check_online

            check_online(links, inputs.fetcher, run.notes)
        else:
            for _ in links:
                pass
        report = run.report
        if (failure := first_failure(report)) and not report.read and len(report.unfinished) == len(report.by_key):
            raise failure
    return report


def _judge_files(run: Run, outcomes: Iterator[tuple[Origin, Judged]]) -> Iterator[Links]:
    """The rules about a file as a whole."""
    notes = run.notes
    for origin, batches in groupby(outcomes, key=lambda outcome: outcome[0]):
        entries = news = 0
        hosts: set[str] = set()
        has_errors = False
        for _, judged in batches:
            entries, news, has_errors = (entries + judged.entries, news + judged.news, has_errors or judged.has_errors)
            hosts |= judged.hosts if len(hosts) < 2 else set()
            yield from judged.links
        notes.start(origin.name)
        if entries > limits.SITEMAP_URLS:
            notes.add(
                "too-many-sitemaps" if origin.listing == "index" else "too-many-urls", None, "50,000 URLs", entries
            )
        if news > limits.SITEMAP_NEWS:
            notes.add("too-many-urls", None, "1,000 news entries", news)
        if not entries and not has_errors and origin.format in ("sitemap", "mrss"):
            notes.add("empty-sitemap")
        if len(hosts) > 1 and origin.format == "sitemap":
            notes.add(
                "doubtful-value", "page_url", "the file lists several hosts, each of which you must own", sorted(hosts)
            )
        notes.flush()


class JudgeTask(BatchTask):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.now = datetime.now(UTC)

    def new_notes(self) -> Notes:
        return Judge(self.options, None, self.keeps_events)

    def handle(self, batch: Batch, notes: Notes) -> Judged:
        assert isinstance(notes, Judge)
        origin = batch.origin
        table = table_of(origin)
        notes.begin(
            ""
            if batch.problem and batch.problem[0] == "input-unreadable"
            else "index"
            if origin.listing == "index"
            else table
        )
        # A spreadsheet's rows are judged by what a sitemap needs.
        writer: Any = writer_for("sitemap" if table == "csv" else TABLES[table].format)
        scope = _scope_of(origin, self.options) if table in ("sitemap", "mrss") else None
        hosts, links = set(), []
        news, last_page = 0, None
        for record in self.intake.records(batch, notes):
            errors = notes.errors
            page = record if isinstance(record, Page) else record.page if isinstance(record, Video) else None
            if page and page is not last_page and table == "sitemap":
                writer.render_page("", page, notes)
                news, last_page = news + bool(page.news), page
            if isinstance(record, Video | Page) and record.page_url:
                hosts.add(host_of(record.page_url))
                if scope and not (record.page_url + "/").lower().startswith(scope.lower()):
                    notes.add(
                        "url-not-allowed",
                        "page_url",
                        f"The URL is not under {scope}, where its sitemap is",
                        record.page_url,
                    )
            if isinstance(record, Page):
                _judge_page(record, notes)
                notes.flush(record.page_url)
                continue
            if isinstance(record, Video):
                self._judge_video(record, writer, notes)
            notes.flush(label_of(record) if isinstance(record, Video) else None)
            notes.report.videos["valid" if notes.errors == errors else "invalid"] += 1
            if isinstance(record, Video) and self.options.online:
                urls = tuple(getattr(record, name) for name in URL_FIELDS)
                links.append(Links(urls, label_of(record), notes.input, notes.line, notes.errors == errors))
        return Judged(notes.entries, news, hosts, links, bool(notes.errors or batch.problem))

    def _judge_video(self, video: Video, writer: Any, notes: Judge) -> None:
        unread = {key[1] for key, *_ in notes.pending if key[0] in ("value-invalid", "location-corrected")}
        for reason in render_regardless(writer, video, notes)[1]:
            # A value that is there but wrong has its fault already.
            if reason[1] not in unread:
                notes.add(*reason)
        if video.noindex:
            notes.add("video-unavailable", "noindex", "its page is marked noindex")
        if notes.syntax == "mrss" and (video.allowed_countries == () or video.status in ("blocked", "deleted")):
            notes.add("video-unavailable", None, "it is barred everywhere or withdrawn")
        if video.expires and _has_passed(video.expires, self.now):
            notes.add("video-expired", "expires", None, video.expires)
        for name in URL_FIELDS[1:]:
            if (url := getattr(video, name)) and "=" in url and re.search(_SIGNED, url):
                notes.add("signed-url", name, None, url)
        if video.thumbnail_url and extension_of(video.thumbnail_url) in _UNSUPPORTED_IMAGES:
            notes.add(
                "doubtful-value",
                "thumbnail_url",
                "Google takes BMP, GIF, JPEG, PNG, WebP, SVG and AVIF",
                video.thumbnail_url,
            )
        if (video.thumbnail_width or 60) < 60 or (video.thumbnail_height or 30) < 30:
            notes.add("thumbnail-too-small", "thumbnail_url", None, video.thumbnail_url)
        if self.counts_fields:
            _count_fields(video, notes)


def _judge_page(page: Page, notes: Notes) -> None:
    if page.page_url and not is_fit_page(page.page_url):
        notes.add("invalid-url", "page_url", "a sitemap takes http(s) URLs of 12 to 2047 characters", page.page_url)
    elif not page.page_url and not any(key[:2] == ("value-invalid", "page_url") for key, *_ in notes.pending):
        notes.add("missing-tag", "page_url", "loc")


def _scope_of(origin: Origin, options: Options) -> str | None:
    """The folder that a sitemap's URLs must be in. A staging copy is judged only if its public URL is given."""
    if not options.sitemap_url:
        return None
    url = origin.url if origin.url and not origin.fetched else options.sitemap_url
    folder = url.partition("?")[0]
    return folder.rpartition("/")[0] + "/" if folder.count("/") > 2 else folder + "/"


def _has_passed(moment: date, now: datetime) -> bool:
    if isinstance(moment, datetime) and moment.tzinfo:
        return moment < now
    return moment.isoformat()[:10] < now.isoformat()[:10]


def _count_fields(video: Video, notes: Judge) -> None:
    fates = dict.fromkeys(shape_of(video), "kept")
    for key, path, value, _ in notes.pending:
        fault = fault_for(key, path, not value, notes.syntax)
        if fault and (name := (fault[1] or "").partition(".")[0]) and fates.get(name) != "lost":
            fates[name] = "lost" if ALL_CODES[fault[0]].severity == "error" else "changed"
    notes.report.fields.update(fates.items())
