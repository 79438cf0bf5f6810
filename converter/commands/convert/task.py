"""The part of `convert` that workers do: from a batch to the entries of an output."""

from collections import Counter

from msgspec.structs import replace
from mypy_extensions import mypyc_attr

from ...engine.held import Gathered
from ...engine.stages import FATES, Stages, page_left_out
from ...engine.titles import Titles
from ...findings.codes import UNFINISHED, Code
from ...findings.notes import Notes
from ...findings.reasons import Reason
from ...findings.recurring import Recurring
from ...findings.report import Report
from ...findings.tally import Tally
from ...formats import Formats
from ...formats.base import Batch, Damaged, Filtered, Origin, Record
from ...model.shape import shape_of
from ...model.video import Page, Video
from ...output.spool import Entry, Fate, pack
from ..run import BatchTask, Run
from .outcome import InputOutcome, Rendered
from .rejects import rejected_row
from .render import Renderer

# After one of these, something of the input is in no output.
_SKIPPED = frozenset(
    {Code.ITEM_WITHOUT_VIDEO, Code.PAGE_UNUSABLE, Code.RECORD_UNREADABLE, Code.VIDEO_EMBARGOED, Code.PAGE_WITHOUT_VIDEO}
)


@mypyc_attr(serializable=True)
class RenderTask(BatchTask[Rendered]):
    def __init__(self, run: Run, formats: Formats, renderers: list[Renderer]) -> None:
        # Each output filters for itself, since a later input may change what passes.
        super().__init__(run, {**run.options, "where": (), "drop_expired": False})
        is_written = any("extensions" not in renderer.writer.declined.fields for renderer in renderers)
        keeps_extensions = is_written or bool(run.options["hook"])
        self.stages = Stages(self.options, formats, run.tally, keeps_extensions)
        self.renderers = renderers

    def handle(self, batch: Batch, tally: Tally, gathered: Gathered) -> Rendered:
        origin = batch.origin
        rendered = Rendered([], [Counter() for _ in self.renderers], InputOutcome(), Titles())
        if problem := batch.problem:
            rendered.is_skipped = problem.code in (Code.FILE_SKIPPED, Code.INPUT_EXCLUDED) and not problem.reason
            rendered.is_unchecked = problem.reason is Reason.UNCHECKED
        are_extensions_written = all(renderer.writer.holds_extensions for renderer in self.renderers)
        entries: list[list[Entry]] = [[] for _ in self.renderers]
        is_each_wanted = self.counts_fields or self.keeps_events or len(self.renderers) > 1
        recurring = Recurring()
        for records in self.stages.records(batch, gathered):
            rendered.titles.add_records(records)
            for record in () if is_each_wanted else records:
                record.notes.recurring = recurring
            fates = [
                self._render(records, origin, renderer, own, counts, tally.report)
                for renderer, own, counts in zip(self.renderers, entries, rendered.videos, strict=True)
            ]
            for record in records if are_extensions_written else ():
                record.notes.found = [note for note in record.notes if note.reason is not Reason.IN_EXTENSION]
            for record, own_fates in zip(records, zip(*fates, strict=True), strict=True):
                if own_fates[0] != "written" or len(own_fates) > 1:
                    self._note_outcome(record, own_fates, origin, rendered)
                if record.notes.found:
                    tally.add(record.notes.found, origin.name, record.line, record.label)
        tally.add_recurring(recurring)
        for renderer, own in zip(self.renderers, entries, strict=True):
            rendered.entries.append(pack(own, renderer.channels) if own else None)
            renderer.channels = {}
        tally.count_input(batch.counted_input, rendered.videos[0].total(), rendered.videos[0]["rejected"])
        return rendered

    def _render(
        self,
        records: list[Record],
        origin: Origin,
        renderer: Renderer,
        entries: list[Entry],
        counts: Counter[str],
        report: Report,
    ) -> list[Fate | None]:
        """For one output. Returns what became of each record."""
        keeps_pages = origin.keeps_pages and self.stages.formats.of(origin).lists_pages and renderer.format.lists_pages
        is_first = renderer is self.renderers[0]
        fates: list[Fate | None] = []
        for record in records:
            item, entry = record.item, None
            notes = record.notes if is_first else Notes(record.notes.context)
            if isinstance(item, Video):
                entry = renderer.entry(item, notes, keeps_pages)
                entry.defaults, entry.is_page_from_template = record.defaults, record.is_page_from_template
                if self.counts_fields and is_first and entry.body:
                    _count_fields(item, notes, report)
            elif isinstance(item, Page) and keeps_pages:
                entry = renderer.page_entry(item, notes)
            elif isinstance(item, Page):
                notes.found = page_left_out(item)
            elif isinstance(item, Filtered) and isinstance(record.source, Video):
                # A video that its source has withdrawn takes its earlier entry with it.
                entry = replace(renderer.entry(record.source, Notes(), False), fate="filtered", body=None)
            fates.append(entry.fate if entry else FATES.get(type(item)))
            if entry and (entry.video or entry.head):
                entry.input, entry.input_number, entry.line = origin.name, origin.number, record.line
                entries.append(entry)
            if not is_first:
                known = {(note.code, note.field, note.detail) for note in record.notes}
                record.notes.found += [note for note in notes if (note.code, note.field, note.detail) not in known]
        counts.update(filter(None, fates))
        return fates

    def _note_outcome(self, record: Record, fates: tuple[Fate | None, ...], origin: Origin, rendered: Rendered) -> None:
        outcome, codes = rendered.outcome, {note.code for note in record.notes}
        outcome.failed |= not codes.isdisjoint(UNFINISHED)
        if "rejected" not in fates:
            outcome.skipped += not codes.isdisjoint(_SKIPPED)
            outcome.unkept += set(fates) == {"filtered"}
            return
        is_damaged = isinstance(record.item, Damaged)
        outcome.damaged += is_damaged
        outcome.rejected += not is_damaged
        outcome.unkept += Code.NODE_UNMAPPED in codes
        _sharpen_remedies(record.notes, self.stages.formats.of(origin).is_page)
        if self.options["rejects"]:
            rendered.rejects.append(rejected_row(record, origin))


def _sharpen_remedies(notes: Notes, is_page: bool) -> None:
    """Where a required value is there but unreadable, the remedy is to fix it and not to supply another."""
    remedies = {"page_url": "Say where the pages are published with --base-url."} if is_page else {}
    for note in notes:
        if note.code is Code.VALUE_INVALID and note.field:
            remedies[note.field] = f"The source's value could not be read: {note.detail}."
            if note.field == "player_url":
                remedies.setdefault("content_url", f"The source's player could not be read: {note.detail}.")
    for note in notes:
        if note.code is Code.VIDEO_INCOMPLETE and not note.reason:
            note.detail = remedies.get(note.field or "", note.detail)


def _count_fields(video: Video, notes: Notes, report: Report) -> None:
    fates = dict.fromkeys(shape_of(replace(video, extensions=())), "kept")
    for note in notes:
        name, kind = (note.field or "").partition(".")[0], note.code.kind
        if name in Video.__struct_fields__ and fates.get(name) != "lost":
            if kind == "dropped" or (kind == "invalid" and name not in fates):
                fates[name] = "lost"
            elif kind in ("approximated", "inferred", "invalid") and (name in fates or kind == "inferred"):
                fates[name] = "changed"
    report.fields.update(fates.items())
