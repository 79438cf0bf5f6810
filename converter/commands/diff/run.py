"""`diff`: matches the videos of two sides in a scratch database, and reports how they differ."""

import sqlite3
from collections.abc import Iterator
from itertools import chain

import msgspec
from msgspec.structs import replace

from ...findings.report import Report
from ...formats import table_of
from ...formats.base import Batch, Origin
from ...model.fields import gap_fillers
from ...options import FilePath, Options
from ...output.spool import scratch_database
from ...sources.inputs import Source, each_source
from ..run import Run, first_failure
from .compare import CompareTask, KeyTask

_SIDES = ("old", "new")
# What pairs two videos, best first. An id or a URL that several videos share does not say which is which.
_KEYS = {
    "id": True,
    "file": True,
    "player": True,
    "named": False,
    # A title with the file or player, or alone for videos that have no URL at all.
    "label || ' ' || coalesce(file, player, iif(named IS NULL, '', NULL))": False,
}
_COLUMNS = ("exact", "fingerprint", "id", "file", "player", "named", "label", "state", "format", "input", "line")
_PAIRS_A_BATCH = 250


def run_diff(old: Source, new: Source, options: Options, report_path: FilePath | None) -> Report:
    named = [each for side in map(each_source, (old, new)) if isinstance(side, list | tuple) for each in side]
    with Run("diff", options, report_path, named) as run:
        database = scratch_database()
        try:
            _load(run, database, old, new)
            _match(database)
            _report(run, database)
        finally:
            database.close()
    return run.report


def _load(run: Run, database: sqlite3.Connection, old: Source, new: Source) -> None:
    # A planned move applies to the old side, and a crawl to the new.
    side_options = (replace(run.options, crawl=False), replace(run.options, rewrite=()))
    sides = [
        _peeked(run.open_inputs(options).batches(source))
        for options, source in zip(side_options, (old, new), strict=True)
    ]
    tables = [table for table, _ in sides]
    for side, options, (_, batches) in zip(_SIDES, side_options, sides, strict=True):
        database.execute(f"CREATE TABLE {side} (seq INTEGER PRIMARY KEY, {', '.join(_COLUMNS)})")
        task = KeyTask(run, options, tables)
        for _, rows in run.outcomes(task, batches):
            database.executemany(f"INSERT INTO {side} VALUES (NULL{', ?' * len(_COLUMNS)})", rows)
        task.intake.report_unused(run.used, run.notes)
        if not database.execute(f"SELECT 1 FROM {side}").fetchone() and (failure := first_failure(run.report)):
            raise failure


def _peeked(batches: Iterator[Batch]) -> tuple[str, Iterator[Batch]]:
    """The table of a side's first videos, and all its batches."""
    seen = []
    for batch in batches:
        seen.append(batch)
        if not batch.problem and not batch.origin.listing:
            break
    return table_of(seen[-1].origin if seen else Origin(None)), chain(seen, batches)


def _match(database: sqlite3.Connection) -> None:
    """Fills `pairs`, and leaves in `old_rest` and `new_rest` the videos that have no match."""
    run = database.execute
    for side in _SIDES:
        run(f"CREATE TABLE {side}_left (exact PRIMARY KEY, seq, fingerprint, repeats) WITHOUT ROWID")
        run(
            f"INSERT INTO {side}_left SELECT exact, max(seq), fingerprint, iif(count(*) > 1, group_concat(seq), NULL)"
            f" FROM {side} GROUP BY exact"
        )
        _merge_repeats(database, side)
    run("CREATE TABLE pairs (old_seq, new_seq, alike)")
    run(
        "INSERT INTO pairs SELECT o.seq, n.seq, o.fingerprint = n.fingerprint"
        " FROM old_left o JOIN new_left n USING (exact)"
    )
    for side, other in (_SIDES, _SIDES[::-1]):
        run(f"CREATE TABLE {side}_rest (seq INTEGER PRIMARY KEY)")
        run(
            f"INSERT INTO {side}_rest SELECT seq FROM {side}_left"
            f" WHERE exact NOT IN (SELECT exact FROM {other}_left) ORDER BY 1"
        )
    for number, (key, must_be_unique) in enumerate(_KEYS.items()):
        for side in _SIDES:
            run(f"CREATE TABLE {side}_{number} (key, turn, seq, PRIMARY KEY (key, turn)) WITHOUT ROWID")
            run(
                f"INSERT INTO {side}_{number} SELECT key, turn, seq FROM (SELECT {key} AS key, seq,"
                f" row_number() OVER (PARTITION BY {key} ORDER BY seq) AS turn,"
                f" count(*) OVER (PARTITION BY {key}) AS sharing"
                f" FROM {side}_rest JOIN {side} USING (seq) WHERE {key} IS NOT NULL)"
                + " WHERE sharing = 1"
                * must_be_unique
            )
        matched = f"FROM old_{number} AS old JOIN new_{number} AS new USING (key, turn)"
        run(f"INSERT INTO pairs SELECT old.seq, new.seq, 0 {matched}")
        for side in _SIDES:
            run(f"DELETE FROM {side}_rest WHERE seq IN (SELECT {side}.seq {matched})")


def _merge_repeats(database: sqlite3.Connection, side: str) -> None:
    """The repeats of a video count once and fill each other's gaps, as they do in a sitemap."""
    run = database.execute
    for exact, last, repeats in run(f"SELECT exact, seq, repeats FROM {side}_left WHERE repeats IS NOT NULL"):
        merged: dict[str, object] = {}
        state = b""
        for seq in sorted(map(int, repeats.split(","))):
            (state,) = run(f"SELECT state FROM {side} WHERE seq = ?", (seq,)).fetchone()
            later = msgspec.json.decode(state)
            merged = gap_fillers(merged, later) | later
        if merged != msgspec.json.decode(state):
            run(f"UPDATE {side} SET state = ? WHERE seq = ?", (msgspec.json.encode(merged), last))
            run(f"UPDATE {side}_left SET fingerprint = ? WHERE exact = ?", (side, exact))  # Equal to no other.


def _report(run: Run, database: sqlite3.Connection) -> None:
    counts, notes = run.report.videos, run.notes
    for side, name in zip(_SIDES, ("removed", "added"), strict=True):
        query = (
            f"SELECT label, coalesce(file, player), input, line FROM {side}_rest JOIN {side} USING (seq) ORDER BY seq"
        )
        for label, url, notes.input, notes.line in database.execute(query):
            counts[name] += 1
            notes.add(f"video-{name}", None, None, url)
            notes.flush(label)
            run.write_events()
    task = CompareTask(run)
    counts["same"] += database.execute("SELECT count(*) FROM pairs WHERE alike").fetchone()[0]
    if task.counts_fields:
        for (state,) in database.execute("SELECT state FROM pairs JOIN new ON seq = new_seq WHERE alike ORDER BY seq"):
            run.report.fields.update((field, "kept") for field in msgspec.json.decode(state))
    pairs = database.execute(
        "SELECT old.state, old.format, new.state, new.format, new.input, new.line"
        " FROM (SELECT * FROM pairs WHERE NOT alike ORDER BY old_seq LIMIT -1)"
        " CROSS JOIN old ON old.seq = old_seq CROSS JOIN new ON new.seq = new_seq"
    )
    for _ in run.outcomes(
        task, (Batch(Origin(None), records=rows) for rows in iter(lambda: pairs.fetchmany(_PAIRS_A_BATCH), []))
    ):
        pass
    counts["read"] = sum(counts[name] for name in ("same", "changed", "added", "removed"))
