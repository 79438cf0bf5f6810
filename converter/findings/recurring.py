"""Lets the findings that video after video has be counted, without building each of them."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from mypy_extensions import mypyc_attr

from .finding import EXAMPLES_KEPT, Key


@mypyc_attr(serializable=True)
class FindingSet:
    """Findings of severity info that always come together."""

    def __init__(self, keys: list[Key]) -> None:
        self.keys = keys


class Recurring:
    """Counts how often each set of findings has come up."""

    def __init__(self) -> None:
        self._counts: dict[FindingSet, int] = {}
        self._counted: FindingSet | None = None

    def counts(self, findings: FindingSet) -> bool:
        """Count the findings. Return False for the first few, which must become notes to give the report examples."""
        count = self._counts[findings] = self._counts.get(findings, 0) + 1
        self._counted = findings if count > EXAMPLES_KEPT else None
        return count > EXAMPLES_KEPT

    def take_counted(self) -> FindingSet | None:
        """Return the findings of the last video that were only counted."""
        counted, self._counted = self._counted, None
        return counted
