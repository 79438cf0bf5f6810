"""Sorts and limits the entries of one output."""

from array import array
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain

from ..output.listing import Entry
from ..scratch import scratch_database
from .judge import Judge
from .store import Column

_ENTRIES_A_BATCH = 1000


class Selection:
    """The numbers of an output's entries, in their order.

    Videos without the field that is sorted by come after the others, and pages without a video come last.
    """

    def __init__(self, batches: Iterable[list[Entry]], judge: Judge) -> None:
        self._numbers = array("I")
        # For each, whether it is past the limit. Another video of its page may still need the page's details.
        self._is_cut = bytearray()
        table = "CREATE TABLE entries (number INTEGER PRIMARY KEY, is_written, value, has_details)"
        direction = "DESC" if judge.order.is_descending else "ASC"
        query = (
            "SELECT number, is_written, has_details FROM entries"
            f" ORDER BY is_written DESC, value IS NULL, value {direction}, number"
        )
        rows = (
            (entry.number, entry.fate == "written", entry.order, entry.details is not None)
            for entry in chain.from_iterable(batches)
            if entry.body or entry.details or entry.keeps_page
        )
        with closing(scratch_database(table)) as database:
            database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", rows)
            for place, (number, is_written, has_details) in enumerate(database.execute(query)):
                is_cut = bool(is_written and judge.limit and place >= judge.limit)
                if has_details or not is_cut:
                    self._numbers.append(number)
                    self._is_cut.append(is_cut)

    def batches(self, column: Column[Entry]) -> Iterator[list[Entry]]:
        for start in range(0, len(self._numbers), _ENTRIES_A_BATCH):
            numbers = self._numbers[start : start + _ENTRIES_A_BATCH]
            # They are read in the order of the file, so that the system can read ahead.
            stored = {number: column[number] for number in sorted(numbers)}
            entries = []
            for place, number in enumerate(numbers, start):
                entry = stored[number]
                if self._is_cut[place]:
                    entry = Entry(entry.page, details=entry.details)
                entry.number = number
                entries.append(entry)
            yield entries
