"""Decides what depends on the other pages of a run: which page a video belongs to, and what is only a template."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import groupby
from operator import itemgetter
from typing import Self

from ...findings.codes import Code
from ...findings.note import Note
from ...model.fields import stated
from ...model.restrictions import is_restriction
from ...model.video import Video
from ...normalize.platforms import Platforms
from ...scratch import scratch_database
from ...urls import page_key, same_site, site_of
from ..base import Origin, Record
from ..pending import Pending, SeenPage
from .head import ELSEWHERE, NOT_CANONICAL
from .page import reject_if_undecodable
from .sameness import key_of, keys_of
from .unmarked import take_summary

# The sign of a video of which nothing is known but its page.
_ANY_VIDEO = ""
_TABLES = """
CREATE TABLE pages (place TEXT, by_canonical INT, is_gone INT, PRIMARY KEY (place, by_canonical)) WITHOUT ROWID;
CREATE TABLE signs (place TEXT, sign TEXT, by_canonical INT, gives INT, PRIMARY KEY (place, sign, by_canonical, gives))
    WITHOUT ROWID;
-- Every page has a row with an empty signature, which counts the pages of its host.
CREATE TABLE players (host TEXT, signature TEXT, place TEXT, PRIMARY KEY (host, signature, place)) WITHOUT ROWID;
"""
_COUNTS = """
CREATE TABLE counts AS SELECT host, signature, count(*) AS pages FROM players GROUP BY host, signature;
CREATE INDEX by_signature ON counts (host, signature);
"""
_TEMPLATE = "its player is part of the site's template"


class Holding(Enum):
    """What the run knows of a page and a video."""

    UNSEEN = auto()
    GONE = auto()
    LACKS = auto()
    NAMES = auto()
    GIVES = auto()


_WHY_NOT = {Holding.GONE: "is gone", Holding.LACKS: "does not hold the video"}


def signs_of(video: Video, platforms: Platforms) -> list[str]:
    """What another page must have to hold this video. A title alone counts only where there is nothing better."""
    keys = keys_of(video, platforms)
    if video.content_url and video.player_url and not platforms.identify(video.player_url):
        # One player may serve all the files of a site.
        keys = {key_of(video.content_url, platforms)}
    if not video.title:
        return [*keys] or [_ANY_VIDEO]
    return [*keys, f"{video.title}\n{video.thumbnail_url}"] if keys else [video.title]


def all_signs_of(video: Video, platforms: Platforms) -> list[str]:
    titles = [video.title, f"{video.title}\n{video.thumbnail_url}"] if video.title else []
    return [_ANY_VIDEO, *keys_of(video, platforms), *titles]


def is_template(pages_with_player: int, pages_of_site: int) -> bool:
    """Whether a signature that was seen on so many of a site's pages belongs to the site's template."""
    # The fewer the pages, the larger their share must be. On a large site, one section's template is a small share.
    return any(
        pages_with_player >= pages and pages_with_player >= share * pages_of_site
        for pages, share in ((2, 0.8), (5, 0.25), (25, 0))
    )


class SeenPages:
    def __init__(self, seen_pages: Iterable[tuple[Origin, SeenPage]]) -> None:
        self._database = scratch_database(_TABLES, page_size=4096)
        self._pages = self._at_home = self._away = 0
        for origin, page in seen_pages:
            if not page.is_gone:
                self._add(origin, page)
            elif origin.url:
                self._insert("pages", [(page_key(origin.url), False, True)])
        self._database.executescript(_COUNTS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._database.close()

    def _insert(self, table: str, rows: list[tuple[object, ...]]) -> None:
        if rows:
            marks = ", ".join("?" * len(rows[0]))
            self._database.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", rows)

    def _add(self, origin: Origin, seen: SeenPage) -> None:
        self._pages += 1
        if seen.url and origin.url:
            is_home = same_site(seen.url, origin.url)
            self._at_home, self._away = self._at_home + is_home, self._away + (not is_home)
        if not (url := seen.url or origin.url):
            return
        own = page_key(url)
        found_at = {page_key(each) for each in (origin.url, origin.listed_as) if each}
        for place in found_at | {own}:
            by_canonical = place not in found_at
            self._insert("pages", [(place, by_canonical, False)])
            rows = [(sign, place == own) for sign in seen.described] + [(sign, False) for sign in seen.named]
            self._insert("signs", [(place, sign, by_canonical, gives) for sign, gives in rows])
        self._insert("players", [(site_of(url), signature, own) for signature in ("", *seen.signatures)])

    def holding(self, url: str, signs: list[str], by_canonical: bool) -> Holding:
        """`by_canonical` also counts the pages that are elsewhere and name this URL as their own."""
        known = (page_key(url), by_canonical)
        query = "SELECT max(is_gone) FROM pages WHERE place = ? AND by_canonical <= ?"
        (is_gone,) = self._database.execute(query, known).fetchone()
        if is_gone is None or is_gone:
            return Holding.GONE if is_gone else Holding.UNSEEN
        query = "SELECT gives FROM signs WHERE place = ? AND by_canonical <= ? AND sign = ?"
        found = [gives for sign in signs for (gives,) in self._database.execute(query, (*known, sign))]
        return Holding.GIVES if any(found) else Holding.NAMES if found else Holding.LACKS

    def is_template(self, signature: str, page_url: str | None) -> bool:
        if not page_url:
            return False
        query, site = "SELECT pages FROM counts WHERE host = ? AND signature = ?", site_of(page_url)
        with_player, pages = (self._database.execute(query, (site, each)).fetchone() for each in (signature, ""))
        return bool(with_player) and is_template(with_player[0], pages[0])

    def is_one_site(self) -> bool:
        """Whether the files are the site at --base-url, and not pages saved from elsewhere or built for elsewhere."""
        return self._at_home >= self._away or self._pages >= 5 * self._away


def names_other_page(page_url: str | None, origin: Origin) -> bool:
    return bool(page_url and origin.url and page_key(page_url) != page_key(origin.url))


def place_all(
    held: Iterable[tuple[Origin, Record]], seen_pages: Iterable[tuple[Origin, SeenPage]]
) -> Iterator[tuple[Origin, Record]]:
    with SeenPages(seen_pages) as seen:
        for origin, pairs in groupby(held, key=itemgetter(0)):
            claims = [(record, record.pending) for _, record in pairs if record.pending]
            for record, claim in claims:
                if claim.signatures and all(seen.is_template(each, claim.page_url) for each in claim.signatures):
                    _drop_template(record, claim)
            is_alone = sum(claim.summary is not None for _, claim in claims) == 1
            for record, claim in claims:
                if isinstance(video := record.item, Video):
                    if claim.summary:
                        take_summary(video, record.notes, claim.summary, is_alone and claim.lacks_markup)
                    _place(record, video, claim, origin, seen)
                if claim.undecodable_line:
                    reject_if_undecodable(record, claim.undecodable_line)
                yield origin, record


def _drop_template(record: Record, claim: Pending) -> None:
    video = record.item
    if isinstance(video, Video):
        note = Note(Code.MEDIA_UNUSED, None, _TEMPLATE, video.player_url or video.content_url)
    else:
        note = Note(Code.PAGE_WITHOUT_VIDEO, None, _TEMPLATE, claim.page_url)
    record.item, record.notes.found, claim.summary = None, [note], None


def _place(record: Record, video: Video, claim: Pending, origin: Origin, seen: SeenPages) -> None:
    notes = record.notes
    if claim.listed_page:
        holding = seen.holding(claim.listed_page, claim.keys, by_canonical=True)
        if holding not in _WHY_NOT:
            video.page_url = claim.listed_page
            notes.add(Code.FIELD_INFERRED, "page_url", "taken from the list that the video is in", video.page_url)
            _drop_if_copy(record, video, holding)
            return
        why = f"taken from the list's page, as the page that the list names {_WHY_NOT[holding]}"
        notes.add(Code.FIELD_INFERRED, "page_url", why, claim.listed_page)
    if claim.page_url and origin.url and names_other_page(claim.page_url, origin):
        holding = seen.holding(claim.page_url, claim.keys, by_canonical=False)
        is_elsewhere = not same_site(claim.page_url, origin.url) and seen.is_one_site()
        if why_not := ELSEWHERE if is_elsewhere else _WHY_NOT.get(holding):
            notes.add(Code.FIELD_INFERRED, "page_url", NOT_CANONICAL.format(why_not), claim.page_url)
            video.page_url = origin.url
        else:
            _drop_if_copy(record, video, holding)


def _drop_if_copy(record: Record, video: Video, holding: Holding) -> None:
    """A video's own page knows it best. But a restriction that only the copy states must still reach it."""
    is_restricted = video.unreadable or any(
        is_restriction(name, value) for name, value in stated(video).items() if name != "noindex"
    )
    if holding is Holding.GIVES and not is_restricted:
        record.name, record.item = record.label, None
        record.notes.found = [Note(Code.VIDEO_MERGED, value=video.page_url)]
    elif holding is Holding.GIVES:
        video.noindex = None
