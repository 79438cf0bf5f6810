"""Adds the notes of records to a report."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from collections.abc import Callable, Iterable
from sys import maxsize
from typing import Final

from .codes import REJECTIONS, Code
from .counts import EXAMPLES_KEPT, Example, Impact, InputCounts, Key, RejectedVideo, Share
from .note import Note
from .redact import SHOWN_CHARACTERS, show
from .report import REJECTED_KEPT, Report

Event = tuple[Key, Example]

# A change holds two values, which `diff` has cut to this already.
CHANGE_CHARACTERS = 1000
_MOST_EVENTS = 1000
SERIOUS: Final = frozenset(code for code in Code if code.severity != "info")


class Tally:
    def __init__(self, report: Report | None = None, keep_events: bool = False) -> None:
        self.report = Report() if report is None else report
        self.videos = self.report.videos
        # Every single finding, for the reports that list them all.
        self.events: list[Event] | None = [] if keep_events else None
        # It is to take the events away, so that they do not fill the memory.
        self.on_many_events: Callable[[], None] | None = None

    def add(
        self,
        notes: Iterable[Note],
        input: str | None = None,
        line: int | None = None,
        video: str | None = None,
        videos: int = 1,
        is_source: bool = True,
    ) -> None:
        """The notes of one record, unless `videos` says that they stand for more.

        A file that is no source, such as a --join file, is not counted among the inputs.
        """
        known, events = self.report.by_key, self.events
        serious, last_shown = None, EXAMPLES_KEPT if events is None else maxsize
        for note in notes:
            key = (note.code, note.field, note.detail)
            finding = known.get(key) or self.report.finding_for(key)
            finding.count += 1
            if finding.count <= last_shown:
                example = _example(note, input, line, video)
                if finding.count <= EXAMPLES_KEPT:
                    finding.examples.append(example)
                if events is not None:
                    events.append((key, example))
            if note.code in SERIOUS:
                serious = serious or []
                serious.append(note)
        if events and self.on_many_events and len(events) >= _MOST_EVENTS:
            self.on_many_events()
        if serious:
            counts = self._counts_of(input) if input and is_source else InputCounts()
            self._add_serious(serious, counts, input, line, video, videos)

    def count_input(self, input: str | None, videos: int, failed: int = 0) -> None:
        if input:
            counts = self._counts_of(input)
            counts.videos += videos
            counts.failed += failed

    def _counts_of(self, input: str) -> InputCounts:
        inputs = self.report.inputs
        return inputs.get(input) or inputs.setdefault(input, InputCounts())

    def _add_serious(
        self,
        notes: list[Note],
        counts: InputCounts,
        input: str | None,
        line: int | None,
        video: str | None,
        videos: int,
    ) -> None:
        report, seen = self.report, []
        reasons: list[Key] = []
        for note in notes:
            code = note.code
            key, group = (code, note.field, note.detail), (code, note.field)
            is_error = code.severity == "error"
            if not counts.cause or (is_error and not counts.errors):
                counts.cause = key
            counts.errors += is_error
            counts.warnings += not is_error
            if code in REJECTIONS:
                reasons.append(key)
            if group in seen:
                continue
            seen.append(group)
            impact = report.impacts.get(group) or report.impacts.setdefault(group, Impact())
            impact.videos += videos
            if impact.shares and impact.shares[-1].example.input == input:
                impact.shares[-1].videos += videos
            else:
                impact.add_share(Share(videos, key, _example(note, input, line, video)))
        if reasons and len(report.first_rejected) < REJECTED_KEPT:
            report.first_rejected.append(RejectedVideo(Example(input, line, show(video)), reasons))


def _example(note: Note, input: str | None, line: int | None, video: str | None) -> Example:
    limit = 3 * CHANGE_CHARACTERS if note.code is Code.FIELD_CHANGED else SHOWN_CHARACTERS
    return Example(input, note.line or line, show(video), show(note.path), show(note.value, limit))
