"""What a worker hands back for a batch."""

from msgspec import Struct

from ..catalog.rows import Rows
from ..engine.titles import Titles
from ..findings.codes import Code
from ..findings.note import Note
from ..findings.reasons import Reason


class InputOutcome(Struct):
    """What became of an input's records, as far as replacing a file depends on it."""

    failed: bool = False
    # Records that are in no output, though nobody asked for that. Those that --rejects can hold are counted apart.
    skipped: int = 0
    damaged: int = 0
    rejected: int = 0
    # Records that were filtered out, and rejected ones with parts that no field holds.
    left_out: int = 0

    def add(self, other: "InputOutcome") -> None:
        for name in self.__struct_fields__:
            setattr(self, name, getattr(self, name) + getattr(other, name))


class BatchOutcome(Struct):
    """The rows of a batch, and what the main process must know of its records."""

    rows: Rows | None
    input: InputOutcome
    titles: Titles
    problem: Note | None
    # In a crawl, the keys of its videos' pages.
    pages: set[str]

    @property
    def is_skipped(self) -> bool:
        """True for a file in a folder that is in none of the formats, or that --exclude names."""
        problem = self.problem
        return bool(problem and problem.code in (Code.FILE_SKIPPED, Code.INPUT_EXCLUDED) and not problem.reason)

    @property
    def is_unchecked(self) -> bool:
        """True for a crawled page that could not be checked."""
        return bool(self.problem and self.problem.reason is Reason.UNCHECKED)
