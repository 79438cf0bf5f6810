"""`diff`: reads two sides, pairs their videos, and reports how they differ."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import cast

import msgspec

from ...errors import InputError
from ...findings.codes import Code
from ...findings.note import Note
from ...findings.report import Report
from ...formats.base import Batch, Origin
from ...output.spool import scratch_database
from ...output.staging import writing_to_disk
from ...sources.inputs import Source
from ..run import Run, first_failure
from .compare import CompareTask
from .keys import KeyTask, Planner
from .sides import Side, named_in, open_side, options_of_sides
from .store import NEW, OLD, Store

_PAIRS_A_BATCH = 250


def run_diff(old: Source, new: Source, given: Mapping[str, object]) -> Report:
    of_old, of_new = options_of_sides(old, new, given)
    named = cast(Source, named_in(old) + named_in(new))
    with Run("diff", of_new if of_new["join"] else of_old, named) as run, closing(scratch_database()) as database:
        store = Store(database)
        opened = open_side(run, old, of_old, new), open_side(run, new, of_new, old)
        sides = [side for side, _ in opened]
        are_cut_short = [_load(run, store, number, sides, opened[number][1]) for number in (OLD, NEW)]
        if not store.count and not run.report.filtered:
            raise InputError("neither side holds a video, so there is nothing to compare")
        with writing_to_disk():
            _narrow(run.report, store, sides, are_cut_short)
            store.pair()
            _report(run, store, sides)
    return run.report


def _load(run: Run, store: Store, number: int, sides: list[Side], batches: Iterator[Batch]) -> bool:
    """Returns whether an input of the side could not be read to its end."""
    side, report = sides[number], run.report
    task, start, failures = KeyTask(run, side, sides[1 - number]), store.count, _failures_in(report)
    for origin, keyed in run.outcomes(task, batches, side.formats):
        with writing_to_disk():
            store.add(number, keyed)
            if side.options["crawl"] and not origin.is_listing:
                store.add_crawled(number, origin, keyed.problem)
    task.stages.report_unused(run.used, run.tally)
    is_cut_short = _failures_in(report) > failures
    if store.count == start and is_cut_short and (failure := first_failure(report)):
        raise failure
    return is_cut_short


def _failures_in(report: Report) -> int:
    return sum(finding.count for finding in report.unfinished)


def _narrow(report: Report, store: Store, sides: list[Side], are_cut_short: list[bool]) -> None:
    """Leave each side with the videos that the other should have."""
    has_several = [store.has_several_inputs(number) for number in (OLD, NEW)]
    for number, side in enumerate(sides):
        planner = Planner(side, sides[1 - number])
        # Several inputs are merged only on their way into one output.
        store.merge(number, planner, across_inputs=has_several[number] and not has_several[1 - number])
        report.videos["filtered"] += store.drop_filtered(number, side.options["limit"], planner.order.is_descending)
    for number, side in enumerate(sides):
        if side.options["crawl"]:
            report.videos["unchecked"] += store.drop_unchecked(1 - number, are_cut_short[number])


def _report(run: Run, store: Store, sides: list[Side]) -> None:
    counts = run.report.videos
    for number, known, url, objection in store.unpaired():
        side, other = sides[number], sides[1 - number]
        # A video that is there in one format could be there in the same format.
        if objection is not None and side.form_of(side.formats.by_name[known.format]) != other.form:
            note = Note(Code.VIDEO_UNSUPPORTED, objection or None, value=url)
        else:
            note = Note(Code.VIDEO_REMOVED if number == OLD else Code.VIDEO_ADDED, value=url)
        counts[note.code.kind] += 1
        run.tally.add([note], known.input, known.line, known.label)
        run.write_events()
    task = CompareTask(run, sides)
    counts["same"] += store.count_alike()
    for state in store.states_of_alike() if task.counts_fields else ():
        run.report.fields.update((field, "kept") for field in msgspec.json.decode(state))
    batches = (Batch(Origin(None), msgspec.msgpack.encode(pairs)) for pairs in store.unlike(_PAIRS_A_BATCH))
    for _ in run.outcomes(task, batches, sides[OLD].formats):
        pass
    counts["read"] = counts.total()
