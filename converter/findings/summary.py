"""The short account of a run that goes to standard error: worst first, with what to do."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby

from .codes import DIFFERENCES, REJECTIONS, Code
from .counts import Example, InputCounts
from .redact import show
from .report import Finding, Report

_MOST_IN_FULL = 12
_MOST_NAMES = 8
_MOST_DETAILS = 3
_MOST_INPUTS = 5
# A list on standard output that is no longer than this needs no summary.
_SHORT_LIST = 10
_COLOURS = {"error": 31, "warning": 33, "info": 2}
_INDENT = " " * 8
COUNT_NAMES = {"unsupported": "unsupported by the other format", "unchecked": "not checked"}


def headline(report: Report, of_output: Mapping[str, int] | None = None) -> str:
    counts = {name: (of_output or report.videos)[name] for name in report.counts()}
    total = counts.pop("read")
    if report.is_stopped and "written" in counts:
        counts = {"written": 0, "ready to write": counts.pop("written"), **counts}
    main = next(iter(counts))
    parts = [f"{count:,} {COUNT_NAMES.get(name, name)}" for name, count in counts.items() if count or name == main]
    return f"{_several(total, 'video')} {'compared' if report.command == 'diff' else 'read'}: {', '.join(parts)}"


def is_listed(command: str, finding: Finding) -> bool:
    """Whether it is one of the results that the command prints on standard output."""
    if command == "diff":
        return finding.code in DIFFERENCES or finding.code in REJECTIONS
    return command == "validate" and finding.severity != "info"


def summary(report: Report, colour: bool = False) -> str:
    findings = report.findings
    is_short = sum(each.count for each in findings if is_listed(report.command, each)) <= _SHORT_LIST
    serious = [
        each for each in findings if each.severity != "info" and not (is_short and is_listed(report.command, each))
    ]
    minor = [each for each in findings if each.severity == "info" and (each.is_loss or each.kind != "normalized")]
    minor.sort(key=lambda finding: (not finding.is_loss, finding.code))
    lines = [*_top(report), *_serious(report, serious, colour)]
    lines += [f"{_tag('info', colour)} {_in_brief(alike)} [{alike[0].code}]" for alike in _by_code(minor)]
    lines += _worst_inputs(report) if report.command != "diff" else ()
    if report.command not in ("validate", "diff") and not report.has_file and (report.losses or not report.ok):
        lines.append("To see every finding with examples, pass --report report.html")
    return as_plain_text("\n".join(lines))


def as_plain_text(text: str) -> str:
    """GitHub's runner takes a line that begins with :: or holds ##[ as a command, whoever wrote it."""
    return re.sub(r"(?m)^\s*:(?=:)|##(?=\[)", r"\g<0> ", text) if "::" in text or "##[" in text else text


def _top(report: Report) -> list[str]:
    if report.by_output:
        return [f"{headline(report, counts)} -> {name}" for name, counts in report.by_output.items()]
    if not report.outputs:
        return [headline(report)]
    more = len(report.outputs) - 1
    return [
        f"{headline(report)} -> {show(report.outputs[-1], 1000)}" + f" and {_several(more, 'more file')}" * bool(more)
    ]


def _serious(report: Report, findings: list[Finding], colour: bool) -> Iterator[str]:
    """A line for each code and field. Past the worst, a line for each code."""
    groups = [list(alike) for _, alike in groupby(findings, lambda finding: (finding.code, finding.field))]
    for alike in groups[:_MOST_IN_FULL]:
        impact = report.impacts[alike[0].code, alike[0].field]
        share = impact.largest
        shown = Finding(*share.key)
        yield f"{_tag(shown.severity, colour)} {impact.videos:,}x {shown.message} [{shown.code}]"
        if place := place_of(share.example):
            yield _INDENT + place + f"  ({share.videos:,} in this input)" * (1 < share.videos < impact.videos)
        if others := {_clipped(each.detail, 90): each.count for each in alike if each.detail != shown.detail}:
            yield f"{_INDENT}also: {_counted(others, _MOST_DETAILS, '; ')}"
    rest: dict[str, list[Finding]] = {}
    for finding in chain.from_iterable(groups[_MOST_IN_FULL:]):
        rest.setdefault(finding.code, []).append(finding)
    for code, alike in rest.items():
        counts = {_clipped(each.detail, 60): each.count for each in alike if not each.field}
        counts |= {each.field: report.impacts[code, each.field].videos for each in alike if each.field}
        text = f"Also: {_counted(counts)}" if len(alike) > 1 else f"{sum(counts.values()):,}x {alike[0].message}"
        yield f"{_tag(alike[0].severity, colour)} {text} [{code}]"


def _worst_inputs(report: Report) -> Iterator[str]:
    troubled = [pair for pair in report.worst_inputs() if pair[1].cause or not pair[1].videos]
    if len(report.inputs) < 2 or not troubled:
        return
    shown = troubled[:_MOST_INPUTS]
    # Inputs with many rejections must not hide all those that gave nothing.
    if all(counts.videos for _, counts in shown):
        shown += [pair for pair in troubled if not pair[1].videos][:2]
    empty = sum(not counts.videos for _, counts in troubled)
    yield f"The worst of {len(report.inputs):,} inputs" + f" ({empty:,} gave no video)" * bool(empty) + ":"
    for name, counts in shown:
        yield f"{_INDENT}{name}: {_account_of(report, counts)}"


def _account_of(report: Report, input: InputCounts) -> str:
    if not input.videos:
        return "no video" + (f". {_clipped(Finding(*input.cause).message, 120)}" if input.cause else "")
    parts = [
        _several(count, name.removesuffix("s")) if name.endswith("s") else f"{count:,} {name}"
        for name, count in report.counts_of(input).items()
        if count
    ]
    return ", ".join(parts)


def _by_code(findings: list[Finding]) -> Iterable[list[Finding]]:
    return (list(alike) for _, alike in groupby(findings, lambda finding: finding.code))


def _tag(severity: str, colour: bool) -> str:
    return f"\x1b[{_COLOURS[severity]}m{severity:7}\x1b[0m" if colour else f"{severity:7}"


def _several(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _counted(counts: Mapping[str, int], most: int = _MOST_NAMES, separator: str = ", ") -> str:
    names = [f"{name} ({count:,})" for name, count in counts.items()]
    return separator.join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


def _in_brief(alike: list[Finding]) -> str:
    """Findings of one code, in one line."""
    first = alike[0]
    if len(alike) == 1:
        return f"{first.count:,}x {first.message}"
    counts: Counter[str] = Counter()
    if first.code in _TOLD_BY_DETAIL:
        counts.update({_clipped(f"{each.field} {each.detail}", 120): each.count for each in alike})
        return _counted(counts, _MOST_DETAILS, "; ")
    for finding in alike:
        name = finding.field or _clipped(finding.detail, 200)
        counts[name] = max(counts[name], finding.count)
    return f"{_LEADS.get(first.code) or _LEADS.get(first.kind, 'Also')}: {_counted(counts)}"


# A list of their fields would not say what happened.
_TOLD_BY_DETAIL = (Code.LOCATION_CORRECTED, Code.FIELD_INCOMPLETE)
_LEADS = {
    Code.NODE_UNMAPPED: "Not read (--mapping can add tags and keys)",
    Code.VALUE_SHADOWED: "Given with different values, of which one was used",
    Code.PAGE_WITHOUT_VIDEO: "Pages that gave no video",
    Code.MARKUP_REMOVED: "HTML was turned into plain text in",
    Code.DEPRECATED_DROPPED: "Left out, as --drop-deprecated asks",
    "unmapped": "Not used",
    "dropped": "Left out, because the output has no place for them",
    "approximated": "Less exact than in the source",
    "inferred": "Filled in from other fields or options",
    "repaired": "Repaired",
    "unsupported": "In NEW only. The format of OLD cannot take them, because of their",
}


def place_of(example: Example) -> str:
    where = ":".join(str(part) for part in (example.input, example.line) if part)
    return "  ".join(filter(None, (where, subject_of(example, 50, 120))))


def subject_of(example: Example, longest_name: int, longest_value: int) -> str:
    """The video and the value."""
    video = example.video and f'"{_clipped(example.video, longest_name)}"'
    value = example.value if example.value != example.video else None
    return "  ".join(filter(None, (video, value and _clipped(value, longest_value))))


def _clipped(text: str | None, length: int) -> str:
    return show(text, length) or "other"
