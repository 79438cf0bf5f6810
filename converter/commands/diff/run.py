"""`diff`: matches the videos of two sides in a scratch database, and reports how they differ."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from typing import cast

import msgspec

from ...findings.codes import Code
from ...findings.notes import Note
from ...findings.report import Report
from ...formats import Formats, formats_for
from ...formats.base import Batch, Origin
from ...formats.format import Format
from ...model.fields import gap_fillers
from ...options import Changing, Options, flags_of
from ...output.matching import REPEATS, Key, Matcher, identity_of
from ...output.spool import scratch_database
from ...output.staging import writing_to_disk
from ...sources.inputs import Source, each_source
from ...tables.plain import video_of
from ..run import Run, first_failure
from .compare import CompareTask, KeyTask, Known

_OLD, _NEW = 0, 1
# What pairs two videos, best first. An id or a URL that several videos share does not say which is which.
_KEYS = (
    Key(tuple(f"coalesce({part}, '')" for part in ("page", "short, id", "file", "player")), sharing="in turn"),
    Key(("id",)),
    Key(("file",)),
    Key(("player",)),
    Key(("page", "short"), sharing="in turn"),
    # A title with the file or player, or alone for videos that have no URL at all.
    Key(("short", "coalesce(file, player, iif(page IS NULL, '', NULL))"), sharing="in turn"),
)
_PAIRS_A_BATCH = 250


def run_diff(old: Source, new: Source, options: Options) -> Report:
    named = [each for side in map(each_source, (old, new)) if isinstance(side, list | tuple) for each in side]
    formats = formats_for(options)
    with Run("diff", options, named) as run, closing(scratch_database()) as database:
        database.execute(f"CREATE TABLE videos (seq INTEGER PRIMARY KEY, {', '.join(Known._fields)})")
        database.execute("CREATE TABLE pairs (old_seq INTEGER PRIMARY KEY, new_seq)")
        matcher = Matcher(database)
        _load(run, formats, database, matcher, (old, new))
        with writing_to_disk():
            _merge_repeats(database, matcher)
            for key in _KEYS:
                database.executemany(
                    "INSERT INTO pairs VALUES (?, ?)", ((a.seq, b.seq) for a, b in matcher.matches(key))
                )
            _report(run, formats, database, matcher)
    return run.report


def _load(
    run: Run, formats: Formats, database: sqlite3.Connection, matcher: Matcher, sources: tuple[Source, Source]
) -> None:
    # The planned changes apply to the old side, and a crawl to the new.
    unchanged = cast(Options, dict.fromkeys(flags_of(Changing), ()))
    side_options: tuple[Options, Options] = ({**run.options, "crawl": False}, {**run.options, **unchanged})
    sides = [
        _peeked(run.open_inputs(formats, options).batches(source), formats)
        for options, source in zip(side_options, sources, strict=True)
    ]
    count = 0
    for side, options, (_, batches) in zip((_OLD, _NEW), side_options, sides, strict=True):
        task, start = KeyTask(run, options, formats, [format for format, _ in sides]), count
        for _, rows in run.outcomes(task, batches, formats):
            with writing_to_disk():
                matcher.add((seq, side, side, *identity) for seq, (identity, _) in enumerate(rows, count))
                database.executemany(
                    f"INSERT INTO videos VALUES (?{', ?' * len(Known._fields)})",
                    ((seq, *known) for seq, (_, known) in enumerate(rows, count)),
                )
            count += len(rows)
        task.stages.report_unused(run.used, run.tally)
        if count == start and (failure := first_failure(run.report)):
            raise failure


def _peeked(batches: Iterator[Batch], formats: Formats) -> tuple[Format, Iterator[Batch]]:
    """The format of a side's first videos, and all its batches."""
    seen = []
    for batch in batches:
        seen.append(batch)
        if not batch.problem and not batch.origin.is_listing:
            break
    return formats.of(seen[-1].origin if seen else Origin(None)), chain(seen, batches)


def _known(database: sqlite3.Connection, seq: int) -> Known:
    return Known(*database.execute("SELECT * FROM videos WHERE seq = ?", (seq,)).fetchone()[1:])


def _merge_repeats(database: sqlite3.Connection, matcher: Matcher) -> None:
    """The repeats of a video count once and fill each other's gaps, as they do in a sitemap."""
    for key in REPEATS:
        for members in matcher.matches(key._replace(parts=(*key.parts, "coalesce(player, '')")), within_side=True):
            merged: dict[str, object] = {}
            for member in members:
                later = msgspec.json.decode(_known(database, member.seq).state)
                merged = gap_fillers(merged, later) | later
            side, _, seq = members[-1]
            state = msgspec.json.encode(merged)
            if merged != later:
                # This fingerprint is equal to no other.
                database.execute(
                    "UPDATE videos SET state = ?, fingerprint = ? WHERE seq = ?", (state, bytes([side]), seq)
                )
            matcher.add([(seq, side, side, *identity_of(video_of(state)))])


def _report(run: Run, formats: Formats, database: sqlite3.Connection, matcher: Matcher) -> None:
    counts = run.report.videos
    for seq, side in matcher.unmatched():
        known, code = _known(database, seq), Code.VIDEO_REMOVED if side == _OLD else Code.VIDEO_ADDED
        counts[code.kind] += 1
        run.tally.add([Note(code, value=known.url)], known.input, known.line, known.label)
        run.write_events()
    task = CompareTask(run, formats)
    pairs = "FROM pairs CROSS JOIN videos AS old ON old.seq = old_seq CROSS JOIN videos AS new ON new.seq = new_seq"
    alike = "old.fingerprint = new.fingerprint"
    counts["same"] += database.execute(f"SELECT count(*) {pairs} WHERE {alike}").fetchone()[0]
    if task.counts_fields:
        for (state,) in database.execute(f"SELECT new.state {pairs} WHERE {alike}"):
            run.report.fields.update((field, "kept") for field in msgspec.json.decode(state))
    numbers = database.execute(f"SELECT old_seq, new_seq {pairs} WHERE NOT {alike} ORDER BY old_seq")
    batches = (
        Batch(Origin(None), msgspec.msgpack.encode([[_known(database, seq) for seq in pair] for pair in rows]))
        for rows in iter(lambda: numbers.fetchmany(_PAIRS_A_BATCH), [])
    )
    for _ in run.outcomes(task, batches, formats):
        pass
    counts["read"] = sum(counts[name] for name in ("same", "changed", "added", "removed"))
