"""Gathers the findings of the record at hand, and knows where in the input it is."""

from collections.abc import Callable
from typing import Any

from ..model.fields import is_limit
from ..options import Options
from .redact import show
from .report import EXAMPLES_KEPT, Example, Key, Report

# key, path, value, and a place: an XML element, a line number, or None for the record's own line.
Note = tuple[Key, str | None, object, Any]
Event = tuple[Key, Example]


class Notes:
    """Findings wait in `pending` until `flush`, since those of an item that proves no video are moot."""

    __slots__ = (
        "base",
        "entries",
        "events",
        "input",
        "judging",
        "line",
        "line_offset",
        "namespaces",
        "options",
        "pending",
        "place",
        "postpone_flush",
        "report",
        "site",
    )

    def __init__(self, options: Options, report: Report | None = None, keep_events: bool = False) -> None:
        self.options = options
        self.report = Report() if report is None else report
        self.events: list[Event] | None = [] if keep_events else None
        self.pending: list[Note] = []
        # True in `validate`, which also wants to hear of what does not hinder reading.
        self.judging = False
        # Set while a stage runs ahead of the next one.
        self.postpone_flush: Callable[[str | None], None] | None = None
        self.start(None)

    def start(self, name: str | None, base: str | None = None) -> None:
        """Begin on another input."""
        self.input = name
        self.base = base or self.options.base_url
        # Where the record says that it belongs, for URLs that begin with a slash when there is no base.
        self.site: Callable[[], str | None] = _nowhere
        self.line: int | None = None
        self.line_offset = 0
        # How many <url>, <sitemap> or <item> elements have been met, for the limit on them.
        self.entries = 0
        self.place: Any = None
        # Unusual namespaces are noted once a record, not on each of its elements.
        self.namespaces: set[str] = set()

    def add(
        self,
        code: str,
        field: str | None = None,
        detail: str | None = None,
        value: object = None,
        path: str | None = None,
    ) -> None:
        self.pending.append(((code, field, detail), path, value, self.place))

    def dropped(self, field: str, reason: str, value: object, path: str | None = None) -> None:
        self.add("limit-dropped" if is_limit(field, value) else "field-dropped", field, reason, value, path)

    def shadowed(self, field: str, value: object, path: str | None = None) -> None:
        self.add("limit-shadowed" if is_limit(field, value) else "value-shadowed", field, None, value, path)

    def flush(self, video: str | None = None) -> None:
        """Move the pending findings to the report, as those of the named video."""
        (self.postpone_flush or self.record_pending)(video)

    def record_pending(self, video: str | None) -> None:
        known = self.report.by_key
        events = self.events
        shown = None
        for key, path, value, place in self.pending:
            finding = known.get(key) or self.report.finding_for(key)
            finding.count += 1
            if finding.count <= EXAMPLES_KEPT or events is not None:
                shown = shown or show(video)
                example = Example(self.input, self._line_of(place), shown, show(path), show(value))
                if finding.count <= EXAMPLES_KEPT:
                    finding.examples.append(example)
                if events is not None:
                    events.append((key, example))
        self.pending.clear()
        self.place = None

    def _line_of(self, place: Any) -> int | None:
        if place is None:
            return self.line
        return place if isinstance(place, int) else int(place.sourceline) + self.line_offset


def _nowhere() -> None:
    return None
