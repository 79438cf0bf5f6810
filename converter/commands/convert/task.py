"""The part of `convert` that workers do: from a batch to the entries of an output."""

from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from ...codecs.text import shorten
from ...findings.codes import CODES
from ...findings.notes import Notes
from ...findings.report import Finding
from ...formats import writer_for
from ...formats.base import Batch, Damaged, Origin, Rejected
from ...formats.prepare import HINTS
from ...model import Page, Video
from ...model.fields import shape_of
from ..run import BatchTask, Run

_encode = msgspec.json.Encoder().encode
_TITLE_LENGTH = 100


class Rendered(NamedTuple):
    entries: list[Any]
    first: Video | None
    rejects: list[bytes]
    # Pages without video, which only a sitemap keeps.
    pages: int
    is_whole: bool


def label_of(video: Video) -> str | None:
    return video.title or video.id or video.page_url or video.content_url or video.player_url


class RenderTask(BatchTask):
    def __init__(self, run: Run, per_page: bool) -> None:
        super().__init__(run)
        self.per_page = per_page
        self.to_sitemap = self.options.to == "sitemap"
        self._last_page: Page | None = None

    @property
    def writer(self) -> Any:
        return writer_for(self.options.to or "sitemap", self.options.drop_deprecated)

    def handle(self, batch: Batch, notes: Notes) -> Rendered:
        entries: list[Any] = []
        rejects: list[bytes] = []
        first = None
        written = pages = 0
        failures = sum(finding.count for finding in notes.report.unfinished)
        entry_for = self._sitemap_entry if self.to_sitemap else self._entry
        for record in self.intake.records(batch, notes):
            if isinstance(record, Video):
                try:
                    entries.append(entry_for(record, notes))
                except Rejected as rejection:
                    notes.add(*rejection.args)
                    _sharpen_remedies(notes, batch.origin)
                    if self.to_sitemap:
                        entries += self._what_remains(record, rejection.args[0], batch, notes)
                    rejects += self._reject(record, notes)
                    continue
                first = first or record
                written += 1
                if self.counts_fields:
                    _count_fields(record, notes)
                notes.flush(record.title or label_of(record))
            elif isinstance(record, Damaged):
                rejects += self._reject(Video(), notes)
            else:
                kept = self._page_entries(record, batch, notes)
                entries += kept
                pages += len(kept)
                notes.flush(record.page_url)
        notes.report.videos["written"] += written
        if entries and (self.to_sitemap or self.per_page):
            from ...output.spool import pack

            entries = [pack(entries)]
        return Rendered(entries, first, rejects, pages, failures == sum(each.count for each in notes.report.unfinished))

    def _entry(self, video: Video, notes: Notes) -> Any:
        if self.per_page and not video.page_url:
            raise Rejected("video-incomplete", "page_url", HINTS["page_url"])
        body = self.writer.render(video, notes)
        if self.per_page:
            return (video.page_url, None, None, body, *[None] * 6)
        return (body, video.channel) if self.options.to == "mrss" else body

    def _sitemap_entry(self, video: Video, notes: Notes) -> tuple[Any, ...]:
        """In the order of spool.Entry."""
        body = self.writer.render(video, notes)
        head, details = self._head(video, notes)
        state = _encode(replace(video, page=None, channel=None))
        return (
            video.page_url,
            head,
            details,
            body,
            short_title(video.title),
            video.content_url,
            video.player_url,
            state,
            notes.input,
            notes.line,
        )

    def _head(self, video: Video, notes: Notes) -> tuple[bytes, bytes | None]:
        # The videos of one <url> share its details, which only the first need carry.
        page = None if video.page is self._last_page else video.page
        self._last_page = video.page
        return self.writer.render_page(video.page_url, page, notes), _encode(page) if page else None

    def _what_remains(self, video: Video, code: str, batch: Batch, notes: Notes) -> list[tuple[Any, ...]]:
        """A rejected video's page stays in its own sitemap, and a bar on it reaches its earlier repeats."""
        from ...formats.sitemap.writer import is_fit_page

        if not is_fit_page(video.page_url):
            return []
        keeps_page = batch.origin.format == "sitemap" and batch.origin.keeps_pages
        head, details = self._head(video, notes) if keeps_page else (None, None)
        title = None if code == "video-incomplete" else short_title(video.title)
        if not (head or title):
            return []
        return [
            (
                video.page_url,
                head,
                details,
                None,
                title,
                video.content_url,
                video.player_url,
                None,
                notes.input,
                notes.line,
            )
        ]

    def _page_entries(self, page: Page, batch: Batch, notes: Notes) -> list[tuple[Any, ...]]:
        from ...formats.sitemap.writer import is_fit_page

        if not (self.to_sitemap and batch.origin.keeps_pages):
            note_page_left_out(page, notes)
        elif is_fit_page(page.page_url):
            details = replace(page, page_url=None)
            head = self.writer.render_page(page.page_url, details, notes)
            return [(page.page_url, head, None if details == Page() else _encode(details), *[None] * 7)]
        else:
            notes.add("page-unusable", "page_url", None, page.page_url)
        return []

    def _reject(self, video: Video, notes: Notes) -> list[bytes]:
        notes.report.videos["rejected"] += 1
        rows = []
        if self.options.rejects:
            from ...formats.spreadsheet.cells import safe_cell

            keys = [key for key, *_ in notes.pending if CODES[key[0]].kind in ("rejected", "invalid")]
            place = ":".join(str(part) for part in (notes.input, notes.line) if part)
            reason = " ".join(Finding(*key).message for key in keys) + (f" ({place})" if place else "")
            rows.append(safe_cell(reason).encode() + b"," + writer_for("csv").render(video, Notes(self.options)))
        notes.flush(label_of(video))
        return rows


def _sharpen_remedies(notes: Notes, origin: Origin) -> None:
    """Where a required value is there but unreadable, the remedy is to mend it and not to supply another."""
    remedies = {"page_url": "Say where the pages are published with --base-url."} if origin.format == "html" else {}
    for (code, field, why), *_ in notes.pending:
        if code == "value-invalid" and field:
            remedies[field] = f"It could not be read: {why}."
            if field == "player_url":
                remedies.setdefault("content_url", f"Its player could not be read: {why}.")
    for index, ((code, field, _), path, value, place) in enumerate(notes.pending):
        if code == "video-incomplete" and field in remedies:
            notes.pending[index] = ((code, field, remedies[field]), path, value, place)


def note_page_left_out(page: Page, notes: Notes) -> None:
    notes.pending.clear()
    notes.add("page-without-video", None, "its sitemap lists it without one", page.page_url)


def short_title(title: str | None) -> str | None:
    """As a sitemap holds it, so that a video matches its entry from an earlier run."""
    return shorten(title, _TITLE_LENGTH) if title and len(title) > _TITLE_LENGTH else title


def _count_fields(video: Video, notes: Notes) -> None:
    fates = dict.fromkeys(shape_of(video), "kept")
    for (code, field, _), *_ in notes.pending:
        name = (field or "").partition(".")[0]
        if name in Video.__struct_fields__ and fates.get(name) != "lost":
            kind = CODES[code].kind
            if kind == "dropped" or (kind == "invalid" and name not in fates):
                fates[name] = "lost"
            elif kind in ("approximated", "inferred", "invalid") and (name in fates or kind == "inferred"):
                fates[name] = "changed"
    notes.report.fields.update(fates.items())
