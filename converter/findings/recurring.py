"""Lets the findings that video after video has be counted, without building each of them."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from mypy_extensions import mypyc_attr

from .counts import EXAMPLES_KEPT, Key


@mypyc_attr(serializable=True)
class FindingSet:
    """Findings of severity info that always come together."""

    def __init__(self, keys: list[Key]) -> None:
        self.keys = keys


class Recurring:
    def __init__(self) -> None:
        self._counts: dict[FindingSet, int] = {}
        self._counted: FindingSet | None = None

    def counts(self, findings: FindingSet) -> bool:
        """False for the first few, which must be built as notes so that the report has its examples."""
        count = self._counts[findings] = self._counts.get(findings, 0) + 1
        self._counted = findings if count > EXAMPLES_KEPT else None
        return count > EXAMPLES_KEPT

    def take_counted(self) -> FindingSet | None:
        """The findings of the last video that were not built."""
        counted, self._counted = self._counted, None
        return counted
