"""Holds the videos of both sides in a scratch database, where they are merged, limited and paired."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing

import msgspec

from ...engine.combining import combine
from ...findings.codes import Code
from ...findings.note import Note
from ...findings.notes import Notes
from ...findings.reasons import Reason
from ...formats.base import Origin
from ...output.matching import COLUMNS, OF_REPEATS, REPEATS, UPDATES, Key, Matcher, identity_of
from ...output.spool import scratch_database
from ...tables.plain import video_from
from .keys import Keyed, Known, Plan, Planner, page_key

OLD, NEW = 0, 1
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
_KNOWN, _PLAN, _IDENTITY = (", ".join(names) for names in (Known._fields, Plan._fields, COLUMNS))
_ROW = ", ".join("?" * (2 + len(Known._fields) + len(Plan._fields) + len(COLUMNS)))
_PAIRS = "FROM pairs CROSS JOIN videos AS old ON old.seq = old_seq CROSS JOIN videos AS new ON new.seq = new_seq"
_ALIKE = "old.fingerprint = new.fingerprint"


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._run = database, database.execute
        self._run(f"CREATE TABLE videos (seq INTEGER PRIMARY KEY, side, {_KNOWN}, {_PLAN}, {_IDENTITY})")
        self._run("CREATE TABLE pairs (old_seq INTEGER PRIMARY KEY, new_seq)")
        self._run("CREATE TABLE crawled (side, page, is_unchecked, has_failed)")
        self._matcher = Matcher(database)
        self.count = 0

    def add(self, side: int, keyed: Keyed) -> None:
        rows = ((seq, side, *known, *plan, *keys) for seq, (known, plan, keys) in enumerate(keyed.videos, self.count))
        self._database.executemany(f"INSERT INTO videos VALUES ({_ROW})", rows)
        self.count += len(keyed.videos)

    def add_crawled(self, side: int, origin: Origin, problem: Note | None) -> None:
        has_failed = bool(problem and problem.reason is Reason.UNCHECKED)
        is_unchecked = has_failed or bool(problem and problem.code is Code.INPUT_EXCLUDED)
        for url in {origin.url, origin.listed_as}:
            if url:
                self._run("INSERT INTO crawled VALUES (?, ?, ?, ?)", (side, page_key(url), is_unchecked, has_failed))

    def known(self, seq: int) -> Known:
        return Known(*self._run(f"SELECT {_KNOWN} FROM videos WHERE seq = ?", (seq,)).fetchone())

    def has_several_inputs(self, side: int) -> bool:
        query = "SELECT min(input_number) < max(input_number) FROM videos WHERE side = ?"
        return bool(self._run(query, (side,)).fetchone()[0])

    def merge(self, side: int, planner: Planner, across_inputs: bool) -> None:
        """The repeats of a video count once and fill each other's gaps, as they do in `convert`."""
        # A restriction on one entry reaches the others only where `convert` would merge them.
        other = planner.other
        is_merged = across_inputs or other.holder_of(other.format).sink(in_folder=False).merges_repeats
        apart = "is_incomplete" if is_merged else "(objection IS NOT NULL)"
        for are_apart in (False, True):
            with closing(scratch_database()) as database:
                matcher = Matcher(database)
                columns = f"seq, input_number, input_number, {_IDENTITY}"
                rows = f"FROM videos WHERE side = ?1 AND {apart} = ?2"
                # Most videos have no repeat, and need not be copied.
                shared = f"({OF_REPEATS}) IN (SELECT {OF_REPEATS} {rows} GROUP BY {OF_REPEATS} HAVING count(*) > 1)"
                matcher.add(
                    self._run(f"SELECT {columns} {rows} AND {1 if across_inputs else shared}", (side, are_apart))
                )
                for key in REPEATS + UPDATES * across_inputs:
                    for members in matcher.matches(key):
                        numbers = [member.seq for member in members]
                        identity = self._merge(side, numbers, planner)
                        matcher.add([(min(numbers), members[0].first_side, members[-1].side, *identity)])

    def _merge(self, side: int, numbers: list[int], planner: Planner) -> tuple[str | None, ...]:
        known = self.known(numbers[0])
        for later in map(self.known, numbers[1:]):
            if later.state != known.state or later.defaults:
                both = combine(known.state, known.defaults.split(), later.state, later.defaults.split())
                state = msgspec.json.encode(both.values | both.defaults)
                # This fingerprint is equal to no other.
                later = later._replace(fingerprint=bytes([side]), state=state, defaults=" ".join(both.defaults))
            known = later
        video = video_from(msgspec.json.decode(known.state), Notes(planner.context))
        plan, identity = planner.plan(video), identity_of(video)
        was_filtered = self._run("SELECT is_filtered FROM videos WHERE seq = ?", (numbers[-1],)).fetchone()[0]
        if was_filtered and (video.status or not planner.filter.is_used):
            plan = Plan(is_filtered=True)
        self._database.executemany("DELETE FROM videos WHERE seq = ?", [(seq,) for seq in numbers])
        # The video stays where it was first mentioned.
        self._run(f"INSERT INTO videos VALUES ({_ROW})", (min(numbers), side, *known, *plan, *identity))
        return identity

    def drop_filtered(self, side: int, limit: int | None, is_descending: bool) -> int:
        count = self._run("DELETE FROM videos WHERE side = ? AND is_filtered", (side,)).rowcount
        if limit:
            ordered = f"objection IS NULL ORDER BY place IS NULL, place {'DESC' * is_descending}, seq"
            beyond = f"SELECT seq FROM videos WHERE side = ? AND {ordered} LIMIT -1 OFFSET ?"
            count += self._run(f"DELETE FROM videos WHERE seq IN ({beyond})", (side, limit)).rowcount
        return count

    def drop_unchecked(self, side: int, is_crawl_cut_short: bool) -> int:
        """Take out the videos whose pages the other side's crawl may have but could not check."""
        crawled = f"SELECT page FROM crawled WHERE side != {side} AND"
        own = f"SELECT page FROM videos WHERE side = {side} AND page IS NOT NULL"
        found = f"SELECT page FROM videos WHERE side != {side} AND page IS NOT NULL"
        # A page that is not here under its own URL may be here under its canonical one.
        are_all_known = not self._run(f"{crawled} has_failed AND page NOT IN ({own}) LIMIT 1").fetchone()
        doubtful = f"page IN ({crawled} is_unchecked)" if are_all_known and not is_crawl_cut_short else "1"
        answered = f"page IN ({crawled} NOT is_unchecked UNION {found})"
        return self._run(f"DELETE FROM videos WHERE side = {side} AND {doubtful} AND NOT {answered}").rowcount

    def pair(self) -> None:
        """A video that the other format cannot take comes last, so that it takes no other's partner."""
        for condition in ("objection IS NULL", "objection IS NOT NULL"):
            if self._matcher.add_selected(f"SELECT seq, side, side, {_IDENTITY} FROM videos WHERE {condition}"):
                for key in _KEYS:
                    pairs = ((old.seq, new.seq) for old, new in self._matcher.matches(key))
                    self._database.executemany("INSERT INTO pairs VALUES (?, ?)", pairs)

    def unpaired(self) -> Iterator[tuple[int, Known, str | None, str | None]]:
        """The side, the video, a URL of it, and the other format's objection to it."""
        query = "SELECT coalesce(file, player, page), objection FROM videos WHERE seq = ?"
        for seq, side in self._matcher.unmatched():
            url, objection = self._run(query, (seq,)).fetchone()
            yield side, self.known(seq), url, objection

    def count_alike(self) -> int:
        return int(self._run(f"SELECT count(*) {_PAIRS} WHERE {_ALIKE}").fetchone()[0])

    def states_of_alike(self) -> Iterator[bytes]:
        return (state for (state,) in self._run(f"SELECT new.state {_PAIRS} WHERE {_ALIKE}"))

    def unlike(self, size: int) -> Iterator[list[list[Known]]]:
        """The other pairs, a few at a time."""
        numbers = self._run(f"SELECT old_seq, new_seq {_PAIRS} WHERE NOT {_ALIKE} ORDER BY old_seq")
        while rows := numbers.fetchmany(size):
            yield [[self.known(seq) for seq in pair] for pair in rows]
