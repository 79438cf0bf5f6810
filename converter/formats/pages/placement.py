"""Decides what depends on the other pages of a run: which page a video belongs to, and what is only a template."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from enum import IntEnum
from itertools import groupby
from operator import itemgetter

from ...findings.codes import Code
from ...findings.note import Note
from ...model.restrictions import is_restriction
from ...model.shape import stated
from ...model.video import Video
from ...normalize.platforms import Platforms
from ...normalize.sameness import key_of, keys_of
from ...scratch import scratch_database
from ...urls import page_key, same_page, same_site, site_of
from ..base import Origin, Record
from ..pending import Pending, SeenPage
from .completion import Gaps
from .head import ELSEWHERE, NOT_CANONICAL
from .page import reject_if_undecodable

# The key of a video of which nothing is known but its page, and the key of the row that every page has.
_ANY_VIDEO = ""
_PAGE_ITSELF = "\n"
_TABLES = """
CREATE TABLE videos (page TEXT, key TEXT, by_canonical INT, status INT, PRIMARY KEY (page, key, by_canonical, status))
    WITHOUT ROWID;
-- Every page has a row with an empty signature, which counts the pages of its site.
CREATE TABLE players (site TEXT, signature TEXT, page TEXT, PRIMARY KEY (site, signature, page)) WITHOUT ROWID;
"""
_COUNTS = """
CREATE TABLE counts AS SELECT site, signature, count(*) AS pages FROM players GROUP BY site, signature;
CREATE INDEX by_signature ON counts (site, signature);
"""
_STATUSES = "SELECT status FROM videos WHERE page = ? AND key = ? AND by_canonical <= ?"
_PAGE_COUNTS = """
SELECT player.pages, every.pages FROM counts AS player JOIN counts AS every USING (site)
WHERE site = ? AND player.signature = ? AND every.signature = ''
"""
_TEMPLATE = "its player is part of the site's template"


class _Status(IntEnum):
    """What the run knows of a video on a page. Of several, the highest counts."""

    PAGE_NOT_READ = 0
    ABSENT = 1
    NAMED = 2
    DESCRIBED = 3
    PAGE_GONE = 4


_WHY_NOT = {_Status.PAGE_GONE: "is gone", _Status.ABSENT: "does not hold the video"}


def keys_sought(video: Video, platforms: Platforms) -> list[str]:
    """Return the keys of which another page must have one to hold this video."""
    keys = keys_of(video, platforms)
    if video.content_url and video.player_url and not platforms.identify(video.player_url):
        # One player may serve all the files of a site.
        keys = {key_of(video.content_url, platforms)}
    if not keys:
        # A title alone counts only where there is nothing better.
        return [video.title or _ANY_VIDEO]
    if video.title:
        keys.add(f"{video.title}\n{video.thumbnail_url}")
    return list(keys)


def keys_offered(video: Video, platforms: Platforms) -> list[str]:
    """Return all the keys under which another page may seek this video."""
    keys = [_ANY_VIDEO, *keys_of(video, platforms)]
    if video.title:
        keys += [video.title, f"{video.title}\n{video.thumbnail_url}"]
    return keys


def names_other_page(page_url: str | None, origin: Origin) -> bool:
    return bool(page_url and origin.url and not same_page(page_url, origin.url))


def is_template(pages_with_player: int, pages_of_site: int) -> bool:
    """True if a player that is on so many of a site's pages belongs to the site's template."""
    # The fewer the pages, the larger their share must be. On a large site, one section's template is a small share.
    return any(
        pages_with_player >= pages and pages_with_player >= share * pages_of_site
        for pages, share in ((2, 0.8), (5, 0.25), (25, 0))
    )


class _SeenPages:
    """What a run has seen of each page. It is kept on disk, as a site may have millions."""

    def __init__(self, seen_pages: Iterable[tuple[Origin, SeenPage]]) -> None:
        self.database = scratch_database(_TABLES, page_size=4096)
        pages = at_home = away = 0
        for origin, seen in seen_pages:
            self._add(origin, seen)
            if not seen.is_gone:
                pages += 1
            if seen.url and origin.url:
                if same_site(seen.url, origin.url):
                    at_home += 1
                else:
                    away += 1
        self.database.executescript(_COUNTS)
        # Whether the files are the site at --base-url, and not pages saved from elsewhere or built for elsewhere.
        self.is_one_site = at_home >= away or pages >= 5 * away

    def _add(self, origin: Origin, seen: SeenPage) -> None:
        if not (url := seen.url or origin.url):
            return
        own = page_key(url)
        if seen.is_gone:
            rows = [(own, _PAGE_ITSELF, False, _Status.PAGE_GONE)]
        else:
            rows = []
            found_at = {page_key(each) for each in (origin.url, origin.listed_as) if each}
            for page in found_at | {own}:
                by_canonical = page not in found_at
                status = _Status.DESCRIBED if page == own else _Status.NAMED
                rows.append((page, _PAGE_ITSELF, by_canonical, _Status.ABSENT))
                rows += [(page, key, by_canonical, status) for key in seen.described]
                rows += [(page, key, by_canonical, _Status.NAMED) for key in seen.named]
            players = [(site_of(url), signature, own) for signature in ("", *seen.signatures)]
            self.database.executemany("INSERT OR IGNORE INTO players VALUES (?, ?, ?)", players)
        self.database.executemany("INSERT OR IGNORE INTO videos VALUES (?, ?, ?, ?)", rows)

    def status(self, url: str, keys: list[str], by_canonical: bool) -> _Status:
        """Look for a video on a page. `by_canonical` counts the pages too that name this URL as their own."""
        status = _Status.PAGE_NOT_READ
        for key in (_PAGE_ITSELF, *keys):
            for (found,) in self.database.execute(_STATUSES, (page_key(url), key, by_canonical)):
                status = max(status, _Status(found))
        return status

    def is_template(self, signature: str, page_url: str | None) -> bool:
        counts = page_url and self.database.execute(_PAGE_COUNTS, (site_of(page_url), signature)).fetchone()
        return is_template(*counts) if counts else False


def place_all(
    held: Iterable[tuple[Origin, Record]], seen_pages: Iterable[tuple[Origin, SeenPage]]
) -> Iterator[tuple[Origin, Record]]:
    """Yield the records that were held back, each on its final page."""
    seen = _SeenPages(seen_pages)
    with closing(seen.database):
        for origin, pairs in groupby(held, key=itemgetter(0)):
            waiting = [(record, record.pending) for _, record in pairs if record.pending]
            for record, pending in waiting:
                if pending.signatures and all(seen.is_template(each, pending.page_url) for each in pending.signatures):
                    _drop_template(record, pending)
            is_alone = len([pending for _, pending in waiting if pending.summary]) == 1
            for record, pending in waiting:
                if isinstance(video := record.item, Video):
                    if pending.summary:
                        Gaps(video, record.notes).take_summary(pending.summary, is_alone and pending.lacks_markup)
                    _place(record, video, pending, origin, seen)
                if pending.undecodable_line:
                    reject_if_undecodable(record, pending.undecodable_line)
                yield origin, record


def _drop_template(record: Record, pending: Pending) -> None:
    if isinstance(video := record.item, Video):
        record.notes.found = [Note(Code.MEDIA_UNUSED, None, _TEMPLATE, video.player_url or video.content_url)]
    else:
        record.notes.found = [Note(Code.PAGE_WITHOUT_VIDEO, None, _TEMPLATE, pending.page_url)]
    record.item = pending.summary = None


def _place(record: Record, video: Video, pending: Pending, origin: Origin, seen: _SeenPages) -> None:
    """File the video under the page that a list or a canonical link names, unless the run knows better."""
    notes = record.notes
    if pending.listed_page:
        status = seen.status(pending.listed_page, pending.keys, by_canonical=True)
        if status not in _WHY_NOT:
            video.page_url = pending.listed_page
            notes.add(Code.FIELD_INFERRED, "page_url", "taken from the list that the video is in", video.page_url)
            if status is _Status.DESCRIBED:
                _drop_copy(record, video)
            return
        why = f"taken from the list's page, as the page that the list names {_WHY_NOT[status]}"
        notes.add(Code.FIELD_INFERRED, "page_url", why, pending.listed_page)
    if pending.page_url and origin.url and not same_page(pending.page_url, origin.url):
        status = seen.status(pending.page_url, pending.keys, by_canonical=False)
        why_not = _WHY_NOT.get(status)
        if seen.is_one_site and not same_site(pending.page_url, origin.url):
            why_not = ELSEWHERE
        if why_not:
            notes.add(Code.FIELD_INFERRED, "page_url", NOT_CANONICAL.format(why_not), pending.page_url)
            video.page_url = origin.url
        elif status is _Status.DESCRIBED:
            _drop_copy(record, video)


def _drop_copy(record: Record, video: Video) -> None:
    """Drop a video that its own page describes, unless the copy states a restriction, which must still reach it."""
    # That is said of the copy's page, and not of the video.
    video.noindex = None
    if not video.unreadable and not any(is_restriction(name, value) for name, value in stated(video).items()):
        record.name = record.label
        record.item = None
        record.notes.found = [Note(Code.VIDEO_MERGED, value=video.page_url)]
