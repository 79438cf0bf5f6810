"""The short account of a run that goes to standard error: worst first, with what to do."""

from collections.abc import Mapping
from itertools import groupby
from typing import TYPE_CHECKING

from ..findings.codes import Code

if TYPE_CHECKING:
    from .report import Example, Finding, Report

_MOST_IN_FULL = 12
_MOST_NAMES = 8
_COLOURS = {"error": 31, "warning": 33, "info": 2}


def headline(report: "Report", written: bool, of_output: Mapping[str, int] | None = None) -> str:
    counts = {name: (of_output or report.videos)[name] for name in report.counts()}
    total = counts.pop("read")
    verb = "compared" if report.command == "diff" else "read"
    main = next(iter(counts))
    parts = [f"{count:,} {name}" for name, count in counts.items() if count or name == main]
    text = f"{total:,} video{'s' * (total != 1)} {verb}: {', '.join(parts)}"
    return text if written else text.replace(" written", " fit to write")


def summary(report: "Report", written: bool = True, colour: bool = False) -> str:
    top = headline(report, written)
    if report.by_output:
        tops = [f"{headline(report, written, counts)} -> {name}" for name, counts in report.by_output.items()]
        top = "\n".join(tops)
    elif report.outputs:
        more = len(report.outputs) - 1
        top += f" -> {report.outputs[-1]}" + (f" and {more:,} more file{'s' * (more != 1)}" if more else "")
    findings = report.findings
    serious = [finding for finding in findings if finding.severity != "info"]
    lines = [top]
    most = _MOST_IN_FULL * (1 if report.command == "convert" else 3)
    for finding in serious[:most]:
        lines.append(f"{_tag(finding.severity, colour)} {finding.count:,}x {finding.message} [{finding.code}]")
        examples = finding.examples[: 1 if report.command == "convert" else None]
        lines += [f"        {place}" for example in examples if (place := place_of(example))]
    if len(serious) > most:
        lines.append(f"... and {len(serious) - most} more kinds of error or warning")
    minor = [finding for finding in findings if finding.severity == "info"]
    minor.sort(key=lambda finding: (not finding.is_loss, finding.code))
    for (is_loss, code), group in groupby(minor, key=lambda finding: (finding.is_loss, finding.code)):
        alike = list(group)
        if is_loss or alike[0].kind != "normalized":
            lines.append(f"{_tag('info', colour)} {_in_brief(alike)} [{code}]")
    return "\n".join(lines)


def _tag(severity: str, colour: bool) -> str:
    return f"\x1b[{_COLOURS[severity]}m{severity:7}\x1b[0m" if colour else f"{severity:7}"


def _in_brief(alike: "list[Finding]") -> str:
    """Findings of one code, in one line."""
    if len(alike) == 1:
        return f"{alike[0].count:,}x {alike[0].message}"
    counts: dict[str, int] = {}
    for finding in alike:
        name = finding.field or finding.detail or "other"
        counts[name] = max(counts.get(name, 0), finding.count)
    names = [f"{name} ({count:,})" for name, count in counts.items()]
    rest = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    return f"{_LEADS.get(alike[0].code) or _LEADS[alike[0].kind]}: {', '.join(names[:_MOST_NAMES])}{rest}"


_LEADS = {
    Code.NODE_UNMAPPED: "Not read (--mapping can add tags and keys)",
    Code.VALUE_SHADOWED: "Given twice, differently; one value was used",
    Code.PAGE_WITHOUT_VIDEO: "Pages that gave no video",
    Code.LOCATION_CORRECTED: "Sorted into page, file and player",
    Code.MARKUP_REMOVED: "HTML turned into plain text",
    "unmapped": "Not used",
    "dropped": "No place in the output",
    "approximated": "Less exact than in the source",
    "inferred": "Filled in from other fields or options",
    "repaired": "Mended",
    "incomplete": "Google wants more in",
}


def place_of(example: "Example") -> str:
    where = ":".join(str(part) for part in (example.input, example.line) if part)
    video = example.video and f'"{_clipped(example.video, 50)}"'
    value = example.value if example.value != example.video else None
    return "  ".join(filter(None, (where, video, value and _clipped(value, 120))))


def _clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
