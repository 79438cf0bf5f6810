"""The report of a run: counts, and findings with a few examples each, so that its size is bounded."""

from collections import Counter
from copy import deepcopy
from typing import Any

import msgspec
from msgspec import Struct

from ..model.restrictions import RESTRICTIONS
from .codes import LOSS_KINDS, SEVERITIES, UNFINISHED, Code, Described
from .faults import Fault
from .summary import summary

EXAMPLES_KEPT = 3
# Details name source nodes and parser errors, of which an input can have any number.
DETAILED_FINDINGS = 500
OTHER_DETAIL = "(various)"

ALL_CODES: dict[str, Described] = {code: code for code in (*Code, *Fault)}
Key = tuple[str, str | None, str | None]  # code, field, detail


class Example(Struct, gc=False):
    """Where one finding arose."""

    input: str | None = None
    line: int | None = None
    video: str | None = None
    path: str | None = None
    value: str | None = None


class Finding(Struct):
    """Every time that one thing happened to one field."""

    code: str
    field: str | None = None
    detail: str | None = None
    count: int = 0
    examples: list[Example] = []

    @property
    def kind(self) -> str:
        return ALL_CODES[self.code].kind

    @property
    def severity(self) -> str:
        return ALL_CODES[self.code].severity

    @property
    def is_loss(self) -> bool:
        return self.kind in LOSS_KINDS

    @property
    def message(self) -> str:
        code = ALL_CODES[self.code]
        text = code.message.format(field=self.field or "A value", detail=self.detail or "").strip()
        return f"{code.console}: {text}" if code.console else text

    @property
    def narrowest_name(self) -> str:
        """What `--accept` calls this finding and as few others as it can."""
        is_named = self.code == Code.NODE_UNMAPPED and self.detail != OTHER_DETAIL
        name = self.field or (self.detail if is_named else None)
        return f"{self.code}:{name}" if name else self.code

    def describe(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("code", "kind", "severity", "field", "message")}


class Report:
    """What a run did. Reports pickle, and add up with `+` or `sum`."""

    def __init__(self, command: str = "convert") -> None:
        self.command = command
        self.videos: Counter[str] = Counter()
        # (field, "kept" | "changed" | "lost") -> videos. Counted only for an HTML report.
        self.fields: Counter[tuple[str, str]] = Counter()
        self.outputs: list[str] = []
        # Whether a warning is enough to make `ok` false.
        self.strict = False
        # The losses and rejections that the user has accepted, as CODE or CODE:FIELD.
        self.accepted: frozenset[str] = frozenset()
        # With several outputs, the counts of each. The report's own are those of the first.
        self.by_output: dict[str, Counter[str]] = {}
        self.by_key: dict[Key, Finding] = {}

    @property
    def read(self) -> int:
        return self.videos["read"]

    @property
    def written(self) -> int:
        return self.videos["written"]

    @property
    def merged(self) -> int:
        return self.videos["merged"]

    @property
    def rejected(self) -> int:
        return self.videos["rejected"]

    @property
    def filtered(self) -> int:
        return self.videos["filtered"]

    @property
    def findings(self) -> list[Finding]:
        """Worst first."""
        return sorted(self.by_key.values(), key=_worst_first)

    @property
    def losses(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_loss]

    @property
    def unfinished(self) -> list[Finding]:
        """The inputs that were not read to their end."""
        return [finding for finding in self.by_key.values() if finding.code in UNFINISHED]

    @property
    def ok(self) -> bool:
        """Nothing was rejected, no error was found, and no difference."""
        failing = ("error", "warning") if self.strict else ("error",)
        return not any(
            finding.severity in failing or finding.kind in ("rejected", "added", "changed")
            for finding in self.by_key.values()
            if not self.accepts(finding)
        )

    def accepts(self, finding: Finding) -> bool:
        return finding.code in self.accepted or finding.narrowest_name in self.accepted

    def summary(self) -> str:
        """The text that the command line prints."""
        return summary(self)

    def finding_for(self, key: Key) -> Finding:
        if key not in self.by_key and len(self.by_key) >= DETAILED_FINDINGS and key[2]:
            key = (key[0], key[1], OTHER_DETAIL)
        if key not in self.by_key:
            self.by_key[key] = Finding(str(key[0]), key[1], key[2])
        return self.by_key[key]

    def absorb(self, other: "Report") -> None:
        self.videos.update(other.videos)
        self.fields.update(other.fields)
        self.outputs += other.outputs
        self.accepted |= other.accepted
        for key, theirs in other.by_key.items():
            ours = self.finding_for(key)
            ours.count += theirs.count
            ours.examples += theirs.examples[: EXAMPLES_KEPT - len(ours.examples)]

    def __add__(self, other: "Report") -> "Report":
        total = deepcopy(self)
        total.absorb(other)
        return total

    def __radd__(self, zero: int) -> "Report":
        return deepcopy(self) if zero == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Report) and vars(self) == vars(other)

    def __repr__(self) -> str:
        counts = ", ".join(f"{count} {name}" for name, count in self.counts().items())
        return f"<Report: {counts}; {len(self.by_key)} findings>"

    def counts(self) -> dict[str, int]:
        """`read` first; it is the sum of the others."""
        return {name: self.videos[name] for name in _COUNTS[self.command]}

    def to_dict(self) -> dict[str, Any]:
        findings = [
            finding.describe() | {"count": finding.count, "examples": msgspec.to_builtins(finding.examples)}
            for finding in self.findings
        ]
        outputs = {name: {key: counts[key] for key in self.counts()} for name, counts in self.by_output.items()}
        return {"videos": self.counts(), **({"outputs": outputs} if outputs else {}), "findings": findings}


_COUNTS = {
    "convert": ("read", "written", "merged", "rejected", "filtered"),
    "validate": ("read", "valid", "invalid"),
    # A pair of matched videos counts once.
    "diff": ("read", "same", "changed", "added", "removed"),
}


def _worst_first(finding: Finding) -> tuple[int, bool, bool, int, str, str, str]:
    severity = SEVERITIES.index(finding.severity)
    return (
        severity,
        finding.field not in RESTRICTIONS or finding.severity == "info",
        not finding.is_loss,
        -finding.count,
        finding.code,
        finding.field or "",
        finding.detail or "",
    )
