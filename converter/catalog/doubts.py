"""Reports where merging may not have done what the inputs meant: a notice without its video, or a shared page."""

import sys
from collections import defaultdict
from operator import attrgetter
from typing import TYPE_CHECKING

from ..findings.codes import Code
from ..findings.note import Note
from ..findings.tally import Tally
from ..scratch import scratch_database
from .identity import Group, Identified, is_notice, statements_of
from .rows import Keys, Tables

if TYPE_CHECKING:
    import sqlite3

_NO_IDS = "an earlier input holds no ids, as a sitemap does not. Give the notice the video's"
_SEVERAL = "it fits several videos. Give the notice the video's file or player"
_TABLE = "CREATE TABLE entries (number, page, first_input, last_input, is_templated, may_be_outdated)"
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
        self._tables = tables
        self._tally = tally
        self._has_several_inputs = len({each.input for each in tables.outlines}) > 1
        without_ids = [each.input for each in tables.outlines if each.has_video_without_id]
        self._first_input_without_ids = min(without_ids, default=sys.maxsize)
        # Most runs never need it.
        self._database: sqlite3.Connection | None = None

    def check_notices(self, videos: list[Identified]) -> None:
        """Report the notices that may have missed their video. If that is simply not there, all is well."""
        groups = [statements_of(video) for video in videos]
        notices = [group[-1] for group in groups if is_notice(group)]
        if not notices:
            return
        by_id: dict[str | None, list[Keys]] = defaultdict(list)
        pages: set[str | None] = set()
        pages_without_ids: set[str | None] = set()
        for group in groups:
            if any(keys.is_withdrawn for keys in group):
                continue
            for keys in group:
                by_id[keys.id].append(keys)
            own_pages = {keys.page for keys in group} - {None}
            pages |= own_pages
            if not any(keys.id for keys in group):
                pages_without_ids |= own_pages
        for notice in notices:
            if not notice.id:
                if notice.page in pages:
                    self._report(Code.NOTICE_UNMATCHED, _SEVERAL, notice)
            elif any(None in (keys.scope, notice.scope) or keys.scope == notice.scope for keys in by_id[notice.id]):
                self._report(Code.NOTICE_UNMATCHED, _SEVERAL, notice)
            elif notice.page in pages_without_ids:
                self._report(Code.NOTICE_UNMATCHED, f"{_NO_IDS} file", notice)
            elif not notice.page and self._first_input_without_ids < notice.input:
                self._report(Code.NOTICE_UNMATCHED, f"{_NO_IDS} page or file", notice)
            elif by_id[notice.id]:
                self._report(Code.NOTICE_OF_OTHER_CHANNEL, None, notice)

    def add_entry(self, entry: Group) -> None:
        """Take in an entry whose page may have others."""
        last = max(entry, key=attrgetter("input"))
        if any(keys.is_withdrawn for keys in entry) or not (last.has_templated_page or self._has_several_inputs):
            return
        # A row of a rejects file is no new video, and with an id a new version would have been known.
        first_input = None if last.is_reject else min(keys.input for keys in entry)
        may_be_outdated = not any(keys.id or keys.is_from_page for keys in entry)
        row = (last.number, last.page, first_input, last.input, last.has_templated_page, may_be_outdated)
        self._database = self._database or scratch_database(_TABLE)
        self._database.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", row)

    def check_pages(self) -> None:
        """Report the entries that a template gave one page, and those that may be meant to replace an earlier one."""
        if not self._database:
            return
        for code, query in ((Code.PAGE_SHARED, _GIVEN_ONE_PAGE), (Code.VIDEO_BESIDE_EARLIER, _ADDED_BESIDE_EARLIER)):
            for (number,) in self._database.execute(query):
                self._add(Note(code, "page_url", None, self._tables.entries[0][number].page or None), number)

    def _report(self, code: Code, why: str | None, notice: Keys) -> None:
        self._add(Note(code, None, why, notice.id), notice.number)

    def _add(self, note: Note, number: int) -> None:
        statement = self._tables.statements[number]
        self._tally.add([note], statement.input, statement.line, self._tables.keys[number].label)

    def close(self) -> None:
        if self._database:
            self._database.close()
