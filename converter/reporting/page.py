"""The report as one HTML file that makes no request."""

import re
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from ..findings.codes import SEVERITIES
from ..findings.finding import Finding
from ..findings.redact import show
from ..findings.report import Report
from ..findings.summary import COUNT_NAMES, headline
from ..model.video import Video
from ..version import VERSION

_TITLES = {"convert": "Conversion", "inject": "Injection", "validate": "Validation", "diff": "Comparison"}
# What kept, changed and lost mean for each command.
_FATES = {"validate": ("Fine", "Warning", "Error"), "diff": ("Same", "Changed", "Lost")}
# The verdict after an error, after a warning, and after neither.
_VERDICTS = {
    "convert": (
        "Some videos or inputs were left out. The errors below say what to do.",
        "Every video was written. Check the warnings before you publish.",
        "Every video was written.",
    ),
    "inject": (
        "Some videos are not on their pages.",
        "Every video is on its page, but see the warnings.",
        "Every video is on its page.",
    ),
    "validate": (
        "There are faults to fix before you publish.",
        "No errors, but some warnings.",
        "No faults were found.",
    ),
    "diff": ("The two sides differ.", "No differences, but see the warnings.", "The two sides hold the same videos."),
}
# A browser is slow to sort and draw more.
_MOST_INPUTS = 10_000


class Bar(NamedTuple):
    """The numbers of videos that kept, changed and lost one field."""

    field: str
    kept: int
    changed: int
    lost: int


def render_page(report: Report, error: BaseException | None) -> str:
    bars = []
    for name in Video.__struct_fields__:
        numbers = [report.fields[name, fate] for fate in ("kept", "changed", "lost")]
        if any(numbers):
            bars.append(Bar(name, *numbers))
    findings = report.findings
    inputs = [
        (name, counts.named_for(report.command), counts.cause and Finding(*counts.cause))
        for name, counts in report.worst_inputs()[:_MOST_INPUTS]
    ]
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["number"] = "{:,}".format
    return environment.from_string(Path(__file__).with_name("page.html.jinja").read_text("utf-8")).render(
        # Every second piece is an option, which must not be broken at its hyphens.
        pieces_of=re.compile(r"(?<![\w-])(--[a-z][a-z-]{1,20})").split,
        title=f"{_TITLES[report.command]} report",
        headline=headline(report.command, report.videos, report.is_stopped),
        verdict=_verdict(report, error),
        counts={name: count for name, count in report.counts().items() if count or name not in COUNT_NAMES},
        outputs=[show(path) for path in report.outputs[-1:]],
        bars=bars,
        longest=max((sum(bar[1:]) for bar in bars), default=1),
        fates=_FATES.get(report.command, ("Kept", "Changed", "Lost")),
        examples_of=report.examples_of,
        rejected=[(each.example, [Finding(*key) for key in each.reasons]) for each in report.first_rejected],
        inputs=inputs if len(inputs) > 1 else [],
        input_count=len(report.inputs),
        findings=findings,
        severities={name: sum(finding.severity == name for finding in findings) for name in SEVERITIES},
        kinds=sorted({finding.kind for finding in findings}),
        version=VERSION,
    )


def _verdict(report: Report, error: BaseException | None) -> tuple[str, str]:
    """Return a severity, and one sentence on the result of the run."""
    if error:
        return "error", f"The run stopped: {show(str(error), 500)}"
    bad, doubtful, good = _VERDICTS[report.command]
    if not report.ok:
        return "error", bad
    if any(finding.severity == "warning" for finding in report.findings):
        return "warning", doubtful
    return "ok", good
