"""The catalog: a row for each statement of a run. Its counts and each output's entries are queries."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial

from ..findings.counts import EXAMPLES_KEPT
from ..findings.note import Note
from ..findings.report import ALL_CODES
from ..findings.tally import Tally
from ..output.listing import Entry, Fate, Listing
from .clusters import Clusters
from .review import Reviewer
from .rows import KeptNote, Outcome, Remarks, Rows
from .select import entries_in_order
from .settle import Settler
from .tables import Tables


class Catalog:
    """Call `add` for each batch, then `merge`, then read `account` to its end. After that it can be queried."""

    def __init__(self, reviewer: Reviewer, tally: Tally) -> None:
        self._reviewer, self._tally = reviewer, tally
        self._tables = Tables(len(reviewer.views))
        self._clusters = Clusters(self._tables.keys)
        self._may_share_page = bytearray()
        self._has_prefixes = False
        # Only an output with a file for each input needs these apart. Otherwise all are under None.
        self._is_split = any(view.is_per_input for view in reviewer.views)
        self._batches: dict[int | None, list[int]] = defaultdict(list)
        self._fates: dict[int | None, Counter[tuple[Fate, ...]]] = defaultdict(Counter)

    def add(self, input: int, rows: Rows) -> None:
        self._clusters.add(len(self._tables.store), rows.outline)
        batch = self._tables.add(input, rows)
        self._has_prefixes |= rows.has_prefixes
        if self._is_split:
            self._batches[input].append(batch)

    def merge(self) -> None:
        settler = Settler(self._tables, self._reviewer, self._tally, self._clusters.shares_page.copy())
        settler.settle_all(self._clusters)
        self._may_share_page = settler.may_share_page

    def account(self) -> Iterator[tuple[tuple[Fate, ...], Remarks]]:
        """Count each statement and report its findings. Yields those that some output does not write."""
        tables, tally = self._tables, self._tally
        counted: Counter[int] = Counter()
        # The sets of findings for which the report has its examples.
        shown = {0}
        for batch, (first, outcomes) in enumerate(tables.outcomes.batches()):
            self._fates[tables.inputs[batch] if self._is_split else None].update([each.fates for each in outcomes])
            for number, outcome in enumerate(outcomes, first):
                if outcome.counted not in shown and self._has_examples(outcome.counted):
                    shown.add(outcome.counted)
                if outcome.counted not in shown:
                    self._build_counted(outcome, number)
                if remarks := outcome.remarks:
                    self._report(outcome.fates, remarks)
                    if "rejected" in outcome.fates or "filtered" in outcome.fates:
                        yield outcome.fates, remarks
            counted.update([each.counted for each in outcomes])
        for set_key, count in counted.items():
            for key in tables.finding_sets.get(set_key, ()):
                tally.report.finding_for(key).count += count

    def _has_examples(self, set_key: int) -> bool:
        findings = map(self._tally.report.finding_for, self._tables.finding_sets[set_key])
        return all(len(finding.examples) >= EXAMPLES_KEPT for finding in findings)

    def _build_counted(self, outcome: Outcome, number: int) -> None:
        """The examples that its batch had were merged away, so this entry has to give one."""
        tables = self._tables
        statement, keys = tables.statements[number], tables.keys[number]
        self._reviewer.begin_batch()
        fresh = self._reviewer.review(tables.video_of(statement), statement, keys, [])[1].remarks
        built = {(note.code, note.field, note.detail): note for note in fresh.notes} if fresh else {}
        remarks = outcome.remarks or Remarks(statement.input, statement.line, fresh.label if fresh else None, [])
        remarks.notes += [built.get(key) or KeptNote(*key, None, None) for key in tables.finding_sets[outcome.counted]]
        outcome.counted, outcome.remarks = 0, remarks

    def _report(self, fates: tuple[Fate, ...], remarks: Remarks) -> None:
        notes = [Note(ALL_CODES[each.code], each.field, each.detail, each.value, each.path) for each in remarks.notes]
        self._tally.add(notes, remarks.input, remarks.line, remarks.label)
        if remarks.fields:
            self._tally.report.fields.update(remarks.fields.items())
        if fates[0] == "rejected":
            self._tally.count_input(remarks.input, 0, 1)

    def counts(self, view: int, input: int | None = None) -> Counter[str]:
        """The fates of the statements in one output, or in its file for one input."""
        own = self._reviewer.views[view]
        if input is None and own.is_per_input:
            return sum((self.counts(view, number) for number in self._fates), Counter())
        counts: Counter[str] = Counter()
        for of_input in self._fates.values() if input is None else [self._fates.get(input, Counter())]:
            for fates, count in of_input.items():
                if fates:
                    counts[fates[view]] += count
        if (limit := own.judge.limit) and counts["written"] > limit:
            counts["written"], counts["filtered"] = limit, counts["filtered"] + counts["written"] - limit
        return counts

    def listing(self, view: int, input: int | None = None) -> Listing:
        """The entries of one output, or of its file for one input, sorted and limited."""
        tables, judge = self._tables, self._reviewer.views[view].judge
        batches = tables.store.batches if input is None else self._batches[input]
        entries = partial(_entries, tables, view, batches)
        if (judge.order.chain or judge.limit) and self.counts(view, input)["written"]:
            entries = partial(entries_in_order(entries(), judge).batches, tables.entries[view])
        return Listing(
            entries,
            self._may_share_page if self._may_share_page.find(True) >= 0 else None,
            tables.channels,
            lambda entry: tables.video_of(tables.statements[entry.number]),
            self._has_prefixes,
        )

    def close(self) -> None:
        self._tables.store.close()


def _entries(tables: Tables, view: int, batches: "range | list[int]") -> Iterator[list[Entry]]:
    for first, entries in tables.entries[view].batches(batches):
        for number, entry in enumerate(entries, first):
            entry.number = number
        yield entries
