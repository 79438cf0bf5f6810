"""Counts the findings that video after video has, without building each of them."""

from .counts import EXAMPLES_KEPT, Key


class FindingSet:
    """Findings of severity info that always come together."""

    def __init__(self, keys: list[Key]) -> None:
        self.keys = keys


class Recurring:
    def __init__(self) -> None:
        self._counts: dict[FindingSet, int] = {}

    def counts(self, findings: FindingSet) -> bool:
        """False for the first few, which must be built as notes so that the report has its examples."""
        count = self._counts[findings] = self._counts.get(findings, 0) + 1
        return count > EXAMPLES_KEPT

    def counted(self) -> list[tuple[Key, int]]:
        pairs = self._counts.items()
        return [(key, count - EXAMPLES_KEPT) for each, count in pairs if count > EXAMPLES_KEPT for key in each.keys]
