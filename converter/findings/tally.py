"""Adds the notes of records to a report."""

from collections.abc import Iterable

from .notes import Note
from .redact import show
from .report import EXAMPLES_KEPT, Example, Key, Report

Event = tuple[Key, Example]


class Tally:
    def __init__(self, report: Report | None = None, keep_events: bool = False) -> None:
        self.report = Report() if report is None else report
        self.videos = self.report.videos
        # Every single finding, for the reports that list them all.
        self.events: list[Event] | None = [] if keep_events else None

    def add(
        self, notes: Iterable[Note], input: str | None = None, line: int | None = None, video: str | None = None
    ) -> None:
        known, events = self.report.by_key, self.events
        shown = None
        for note in notes:
            key = (note.code, note.field, note.detail)
            finding = known.get(key) or self.report.finding_for(key)
            finding.count += 1
            if finding.count <= EXAMPLES_KEPT or events is not None:
                shown = shown or show(video)
                example = Example(input, note.line or line, shown, show(note.path), show(note.value))
                if finding.count <= EXAMPLES_KEPT:
                    finding.examples.append(example)
                if events is not None:
                    events.append((key, example))
