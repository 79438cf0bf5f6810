"""The report as one HTML file that makes no request."""

import re
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from ..findings.codes import SEVERITIES
from ..findings.redact import show
from ..findings.report import Report
from ..findings.summary import headline
from ..model.video import Video
from ..version import VERSION

_TITLES = {"convert": "Conversion report", "validate": "Validation report", "diff": "Comparison report"}
# What kept, changed and lost mean for each command.
_FATES = {
    "convert": ("Kept", "Changed", "Lost"),
    "validate": ("Fine", "Warning", "Error"),
    "diff": ("Same", "Changed", "Lost"),
}


class Bar(NamedTuple):
    field: str
    kept: int
    changed: int
    lost: int


def render_page(report: Report, error: BaseException | None) -> str:
    bars = [Bar(name, *(report.fields[name, fate] for fate in Bar._fields[1:])) for name in Video.__struct_fields__]
    bars = [bar for bar in bars if any(bar[1:])]
    findings = report.findings
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["number"] = "{:,}".format
    return environment.from_string(Path(__file__).with_name("page.html.jinja").read_text("utf-8")).render(
        # Every second piece is an option, which must not be broken at its hyphens.
        pieces_of=re.compile(r"(?<![\w-])(--[a-z][a-z-]{1,20})").split,
        title=_TITLES[report.command],
        headline=headline(report, written=error is None),
        verdict=_verdict(report, error),
        counts=report.counts(),
        outputs=[show(path) for path in report.outputs[-1:]],
        bars=bars,
        longest=max((sum(bar[1:]) for bar in bars), default=1),
        fates=_FATES[report.command],
        findings=findings,
        severities={name: sum(finding.severity == name for finding in findings) for name in SEVERITIES},
        kinds=sorted({finding.kind for finding in findings}),
        version=VERSION,
    )


def _verdict(report: Report, error: BaseException | None) -> tuple[str, str]:
    """A severity, and one sentence."""
    if error:
        return "error", f"The run stopped: {show(str(error), 500)}"
    has_warnings = any(finding.severity == "warning" for finding in report.findings)
    bad, doubtful, good = {
        "convert": (
            "Some videos or inputs were left out. The errors below say how to bring them back.",
            "Every video was written. Check the warnings before you publish.",
            "Every video was written.",
        ),
        "validate": (
            "There are faults to fix before you publish.",
            "No errors, but some warnings.",
            "No faults were found.",
        ),
        "diff": (
            "The two sides differ.",
            "No differences, but see the warnings.",
            "The two sides hold the same videos.",
        ),
    }[report.command]
    return ("error", bad) if not report.ok else ("warning", doubtful) if has_warnings else ("ok", good)
