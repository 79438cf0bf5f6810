"""Runs one stage of the work on many records in a row, while each record keeps its own findings."""

from collections.abc import Iterator
from typing import Any, TypeVar

from .notes import Notes

T = TypeVar("T")
# Past about this many, there is nothing more to gain.
RECORDS_AHEAD = 64
_RECORD, _FLUSH, _END = range(3)


def ahead(records: Iterator[T], notes: Notes) -> Iterator[T]:
    """The same records, findings and errors in the same order, only sooner.

    A processor's caches and branch predictor favour code that has just run.
    """
    held: list[tuple[Any, ...]] = []

    def hold(kind: int, what: object) -> None:
        held.append((kind, what, notes.pending, notes.line, notes.line_offset, notes.place, notes.base, notes.site))
        notes.pending = []

    def hold_flush(video: str | None) -> None:
        hold(_FLUSH, video)
        notes.place = None

    while True:
        outer, notes.postpone_flush = notes.postpone_flush, hold_flush
        try:
            for record in records:
                hold(_RECORD, record)
                if len(held) >= RECORDS_AHEAD:
                    break
            else:
                hold(_END, None)
        except Exception as error:
            # The records before it are whole, and are handed over first.
            hold(_END, error)
        finally:
            notes.postpone_flush = outer
        for kind, what, pending, notes.line, notes.line_offset, notes.place, notes.base, notes.site in held:
            notes.pending += pending
            if kind == _RECORD:
                yield what
            elif kind == _FLUSH:
                notes.flush(what)
            elif what:
                raise what
            else:
                return
        held.clear()
