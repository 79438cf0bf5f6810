"""Reports where merging may not have done what the inputs meant: a notice without its video, or a shared page."""

from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from ..findings.codes import Code
from ..findings.note import Note
from ..findings.tally import Tally
from ..scratch import scratch_database
from .identity import Group, Identified, is_notice, statements_of
from .rows import Keys
from .tables import Tables

if TYPE_CHECKING:
    import sqlite3

_NO_IDS = "an earlier input holds no ids, as a sitemap does not. Give the notice the video's page or file"
_SEVERAL = "it fits several videos. Give the notice the video's file or player"
_GIVEN_ONE_PAGE = """
    SELECT number FROM (
        SELECT number, row_number() OVER (PARTITION BY page ORDER BY number) AS place FROM entries WHERE is_templated
    ) WHERE place > 1 ORDER BY number
"""
_ADDED_BESIDE_EARLIER = """
    SELECT number FROM entries JOIN (
        SELECT page, min(last_input) AS earliest FROM entries WHERE may_be_outdated GROUP BY page
    ) USING (page) WHERE first_input > earliest ORDER BY number
"""


class Doubts:
    def __init__(self, tables: Tables, tally: Tally) -> None:
        self._tables, self._tally = tables, tally
        self._has_several_inputs = len(set(tables.inputs)) > 1

    def check_notices(self, videos: list[Identified]) -> None:
        """A notice whose video is simply not there is routine: an earlier run may have taken it down."""
        groups = [statements_of(video) for video in videos]
        notices = [group[-1] for group in groups if is_notice(group)]
        if not notices:
            return
        by_id: dict[str | None, list[Keys]] = defaultdict(list)
        pages_without_ids: set[str] = set()
        for group in groups:
            if not any(keys.is_withdrawn for keys in group):
                for keys in group:
                    by_id[keys.id].append(keys)
                if not any(keys.id for keys in group):
                    pages_without_ids.update(keys.page for keys in group if keys.page)
        pages = {keys.page for holders in by_id.values() for keys in holders if keys.page}
        for notice in notices:
            holders = by_id[notice.id] if notice.id else []
            if any(None in (keys.scope, notice.scope) or keys.scope == notice.scope for keys in holders):
                self._report(Note(Code.NOTICE_UNMATCHED, None, _SEVERAL, notice.id), notice.number)
            elif notice.page in (pages_without_ids if notice.id else pages):
                why = _NO_IDS.replace("page or file", "file") if notice.id else _SEVERAL
                self._report(Note(Code.NOTICE_UNMATCHED, None, why, notice.id), notice.number)
            elif notice.id and not notice.page and self._lacks_ids_before(notice.input):
                self._report(Note(Code.NOTICE_UNMATCHED, None, _NO_IDS, notice.id), notice.number)
            elif holders:
                self._report(Note(Code.NOTICE_OF_OTHER_CHANNEL, value=notice.id), notice.number)

    def _lacks_ids_before(self, input: int) -> bool:
        first = self._tables.first_input_without_ids
        return first is not None and first < input

    @cached_property
    def _database(self) -> "sqlite3.Connection":
        database = scratch_database()
        database.execute("CREATE TABLE entries (number, page, first_input, last_input, is_templated, may_be_outdated)")
        return database

    def add_entry(self, entry: Group) -> None:
        """Take in an entry whose page may have others."""
        last = max(entry, key=lambda keys: keys.input)
        if any(keys.is_withdrawn for keys in entry) or not (last.has_templated_page or self._has_several_inputs):
            return
        # A row of a rejects file is no new video, and with an id a new version would have been known.
        first_input = None if last.is_reject else min(keys.input for keys in entry)
        may_be_outdated = not any(keys.id or keys.is_from_page for keys in entry)
        row = (last.number, last.page, first_input, last.input, last.has_templated_page, may_be_outdated)
        self._database.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", row)

    def check_pages(self) -> None:
        if "_database" not in vars(self):
            return
        for code, query in ((Code.PAGE_SHARED, _GIVEN_ONE_PAGE), (Code.VIDEO_BESIDE_EARLIER, _ADDED_BESIDE_EARLIER)):
            for (number,) in self._database.execute(query):
                self._report(Note(code, "page_url", None, self._tables.entries[0][number].page or None), number)

    def _report(self, note: Note, number: int) -> None:
        statement, keys = self._tables.statements[number], self._tables.keys[number]
        self._tally.add([note], statement.input, statement.line, keys.id if keys.is_private else keys.title or keys.id)

    def close(self) -> None:
        if "_database" in vars(self):
            self._database.close()
