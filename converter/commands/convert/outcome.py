"""What a worker hands back for a batch."""

from collections import Counter

from msgspec import Struct

from ...engine.titles import Titles
from ...output.spool import Packed
from .rejects import RejectedRow


class InputOutcome(Struct):
    """What became of an input's records, as far as replacing a file depends on it."""

    failed: bool = False
    # Records that are in no output, though nobody asked for that. Those that --rejects can hold are counted apart.
    skipped: int = 0
    damaged: int = 0
    rejected: int = 0
    # Records that were filtered out, and rejected ones with parts that no field holds.
    unkept: int = 0

    def add(self, other: "InputOutcome") -> None:
        for name in self.__struct_fields__:
            setattr(self, name, getattr(self, name) + getattr(other, name))


class Rendered(Struct):
    # For each output.
    entries: list[Packed | None]
    videos: list[Counter[str]]
    outcome: InputOutcome
    titles: Titles
    rejects: list[RejectedRow] = []
    # A file in a folder that is in none of the formats.
    is_skipped: bool = False
    # A crawled page that could not be checked.
    is_unchecked: bool = False
