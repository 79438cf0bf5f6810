"""The part of `convert` that workers do: from a batch to the entries of an output."""

from msgspec import Struct

from ...engine.held import Gathered
from ...engine.stages import FATES, Stages, page_left_out
from ...findings.codes import UNFINISHED, Code
from ...findings.notes import Notes
from ...findings.report import Report
from ...findings.tally import Tally
from ...formats import Formats
from ...formats.base import Batch
from ...model.fields import shape_of
from ...model.video import Page, Video
from ...output.spool import Entry, Packed, pack
from ..run import BatchTask, Run
from .rejects import reject_row
from .render import Renderer


class Rendered(Struct):
    entries: Packed | None
    rejects: list[bytes]
    # Pages without video, which only a sitemap keeps.
    pages: int
    is_whole: bool


class RenderTask(BatchTask[Rendered]):
    def __init__(self, run: Run, formats: Formats, renderer: Renderer) -> None:
        super().__init__(run)
        self.stages = Stages(self.options, formats, run.tally)
        self.renderer = renderer

    def handle(self, batch: Batch, tally: Tally, gathered: Gathered) -> Rendered:
        origin, renderer = batch.origin, self.renderer
        format = self.stages.formats.of(origin)
        keeps_pages = origin.keeps_pages and format.lists_pages and renderer.format.lists_pages
        entries: list[Entry] = []
        videos: list[Video | None] = []
        rendered = Rendered(None, [], 0, is_whole=True)
        for records in self.stages.records(batch, gathered):
            for record in records:
                item, notes, entry = record.item, record.notes, None
                fate = FATES.get(type(item))
                if isinstance(item, Video):
                    entry = renderer.entry(item, notes, keeps_pages)
                    fate = entry.fate
                    if self.counts_fields and entry.body:
                        _count_fields(item, notes, tally.report)
                elif isinstance(item, Page) and keeps_pages:
                    entry = renderer.page_entry(item, notes)
                    rendered.pages += bool(entry)
                elif isinstance(item, Page):
                    notes.found = page_left_out(item)
                elif any(note.code in UNFINISHED for note in notes):
                    rendered.is_whole = False
                if entry and (entry.video or entry.head):
                    entry.input, entry.input_number, entry.line = origin.name, origin.number, record.line
                    entries.append(entry)
                    videos.append(item if isinstance(item, Video) else None)
                if fate == "rejected":
                    _sharpen_remedies(notes, format.is_page)
                    if self.options["rejects"]:
                        rendered.rejects.append(reject_row(record, origin))
                if fate:
                    tally.videos["read"] += 1
                    tally.videos[fate] += 1
                if notes.found:
                    tally.add(notes.found, origin.name, record.line, record.label)
        if entries:
            rendered.entries, renderer.channels = pack(entries, videos, renderer.channels), {}
        return rendered


def _sharpen_remedies(notes: Notes, is_page: bool) -> None:
    """Where a required value is there but unreadable, the remedy is to fix it and not to supply another."""
    remedies = {"page_url": "Say where the pages are published with --base-url."} if is_page else {}
    for note in notes:
        if note.code is Code.VALUE_INVALID and note.field:
            remedies[note.field] = f"It could not be read: {note.detail}."
            if note.field == "player_url":
                remedies.setdefault("content_url", f"Its player could not be read: {note.detail}.")
    for note in notes:
        if note.code is Code.VIDEO_INCOMPLETE and not note.reason:
            note.detail = remedies.get(note.field or "", note.detail)


def _count_fields(video: Video, notes: Notes, report: Report) -> None:
    fates = dict.fromkeys(shape_of(video), "kept")
    for note in notes:
        name, kind = (note.field or "").partition(".")[0], note.code.kind
        if name in Video.__struct_fields__ and fates.get(name) != "lost":
            if kind == "dropped" or (kind == "invalid" and name not in fates):
                fates[name] = "lost"
            elif kind in ("approximated", "inferred", "invalid") and (name in fates or kind == "inferred"):
                fates[name] = "changed"
    report.fields.update(fates.items())
