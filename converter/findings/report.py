"""The report of a run. It keeps a few examples of each finding, so that its size does not follow the videos."""

from collections import Counter
from copy import deepcopy
from typing import Any

import msgspec
from msgspec import Struct

from ..model.restrictions import RESTRICTIONS
from .codes import ALL_CODES as ALL_CODES
from .codes import LOSS_KINDS, SEVERITIES, UNFINISHED, Code, Fault
from .counts import EXAMPLES_KEPT, Impact, InputCounts, Key, RejectedVideo
from .counts import Example as Example
from .redact import show

REJECTED_KEPT = 50
# Details name source nodes and parser errors, of which an input can have any number.
DETAILED_FINDINGS = 500
OTHER_DETAIL = "(various)"


class Finding(Struct):
    """Every time that one thing happened to one field."""

    code: str
    field: str | None = None
    detail: str | None = None
    count: int = 0
    examples: list[Example] = []

    @property
    def kind(self) -> str:
        """What sort of thing happened, such as `dropped` or `rejected`."""
        return ALL_CODES[self.code].kind

    @property
    def severity(self) -> str:
        """`error`, `warning` or `info`."""
        return ALL_CODES[self.code].severity

    @property
    def is_loss(self) -> bool:
        """Whether `strict` counts it as a loss."""
        return self.kind in LOSS_KINDS

    @property
    def message(self) -> str:
        """What happened, and what to do. Its wording may change."""
        code = ALL_CODES[self.code]
        # A detail may quote the input.
        detail = show(self.detail, 1000) or ""
        text = code.message.format(field=self.field or "A value", detail=detail).strip()
        if isinstance(code.in_validate, Fault) and code.in_validate.console:
            return f"{code.in_validate.console}: {text}"
        return text

    @property
    def narrowest_name(self) -> str:
        """What `--accept` calls this finding and as few others as it can."""
        is_named = self.code == Code.NODE_UNMAPPED and self.detail != OTHER_DETAIL
        name = self.field or (self.detail if is_named else None)
        return f"{self.code}:{name}" if name else self.code

    def describe(self) -> dict[str, object]:
        """Its code, kind, severity, field and message."""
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
        # For each error and warning, by its code and field.
        self.impacts: dict[tuple[str, str | None], Impact] = {}
        self.inputs: dict[str, InputCounts] = {}
        self.first_rejected: list[RejectedVideo] = []
        # Whether the run ended without writing, and whether it writes a report file.
        self.is_stopped = self.has_file = False

    @property
    def read(self) -> int:
        """The number of videos read, which is the sum of the other counts."""
        return self.videos["read"]

    @property
    def written(self) -> int:
        """The number of videos written."""
        return self.videos["written"]

    @property
    def merged(self) -> int:
        """The number of videos that were merged into another entry of the same video."""
        return self.videos["merged"]

    @property
    def rejected(self) -> int:
        """The number of videos that could not be written."""
        return self.videos["rejected"]

    @property
    def filtered(self) -> int:
        """The number of videos that were left out on purpose."""
        return self.videos["filtered"]

    @property
    def findings(self) -> list[Finding]:
        """Worst first: by severity, and then by the videos affected."""
        return sorted(self.by_key.values(), key=self._rank)

    def _rank(self, finding: Finding) -> tuple[object, ...]:
        impact = self.impacts.get((finding.code, finding.field))
        return (
            SEVERITIES.index(finding.severity),
            -impact.videos if impact else not finding.is_loss,
            finding.field not in RESTRICTIONS or not impact,
            not finding.is_loss,
            0 if impact else -finding.count,
            finding.code,
            finding.field or "",
            -finding.count,
            finding.detail or "",
        )

    def examples_of(self, finding: Finding) -> list[Example]:
        """A finding's examples. The first is from the input that has the most of it."""
        impact = self.impacts.get((finding.code, finding.field))
        if not impact or (share := impact.largest).key[2] != finding.detail:
            return finding.examples
        return [share.example, *(each for each in finding.examples if each != share.example)][:EXAMPLES_KEPT]

    def worst_inputs(self) -> list[tuple[str, InputCounts]]:
        """Each input with its counts. One that could not be read comes first, since it may hold many videos."""

        def rank(pair: tuple[str, InputCounts]) -> tuple[object, ...]:
            each = pair[1]
            is_read = not (each.cause and each.cause[0] in UNFINISHED)
            return is_read, -each.failed, -each.errors, bool(each.videos), -each.warnings

        return sorted(self.inputs.items(), key=rank)

    @property
    def losses(self) -> list[Finding]:
        """The findings in which a value or a video was lost, worst first."""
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
        """Whether `accept` names the finding."""
        return finding.code in self.accepted or finding.narrowest_name in self.accepted

    def summary(self, colour: bool = False) -> str:
        """The text that the command line prints on standard error."""
        from .summary import summary

        return summary(self, colour)

    def finding_for(self, key: Key) -> Finding:
        """The finding with this code, field and detail, which is added if it is new."""
        if key not in self.by_key and len(self.by_key) >= DETAILED_FINDINGS and key[2]:
            key = (key[0], key[1], OTHER_DETAIL)
        if key not in self.by_key:
            self.by_key[key] = Finding(str(key[0]), key[1], key[2])
        return self.by_key[key]

    def absorb(self, other: "Report") -> None:
        """Add another report to this one."""
        self.videos.update(other.videos)
        self.fields.update(other.fields)
        self.outputs += other.outputs
        self.accepted |= other.accepted
        for key, theirs in other.by_key.items():
            ours = self.finding_for(key)
            ours.count += theirs.count
            ours.examples += theirs.examples[: EXAMPLES_KEPT - len(ours.examples)]
        for group, impact in other.impacts.items():
            self.impacts.setdefault(group, Impact()).add(impact)
        for name, counts in other.inputs.items():
            self.inputs.setdefault(name, InputCounts()).add(counts)
        self.first_rejected += other.first_rejected[: REJECTED_KEPT - len(self.first_rejected)]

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
        """What a `.json` report holds."""
        findings = [
            finding.describe() | {"count": finding.count, "examples": msgspec.to_builtins(self.examples_of(finding))}
            for finding in self.findings
        ]
        outputs = {name: {key: counts[key] for key in self.counts()} for name, counts in self.by_output.items()}
        return {
            "videos": self.counts(),
            **({"outputs": outputs} if outputs else {}),
            "findings": findings,
            "inputs": [{"input": name} | self.counts_of(counts) for name, counts in self.worst_inputs()],
        }

    def counts_of(self, input: InputCounts) -> dict[str, int]:
        """An input's counts, under the names that this command has for them."""
        failed: dict[str, int] = {
            name: input.failed for name in _COUNTS[self.command] if name in ("rejected", "invalid")
        }
        return {"videos": input.videos, **failed, "errors": input.errors, "warnings": input.warnings}


_COUNTS = {
    "convert": ("read", "written", "merged", "rejected", "filtered"),
    # A video is unchanged if its page has its block already, or marks it up itself.
    "inject": ("read", "written", "unchanged", "merged", "rejected", "filtered"),
    "validate": ("read", "valid", "invalid"),
    # A pair of matched videos counts once.
    "diff": ("read", "same", "changed", "added", "removed", "unsupported", "filtered", "unchecked"),
}
