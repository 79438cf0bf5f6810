"""What a run has seen of each page. It is kept on disk, as a site may have millions."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import Self

from ...model.video import Video
from ...normalize.platforms import Platforms
from ...scratch import scratch_database
from ...urls import page_key, same_site, site_of
from ..base import Origin
from ..pending import SeenPage
from .sameness import key_of, keys_of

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


class Holding(Enum):
    """What the run knows of a page and a video."""

    UNSEEN = auto()
    GONE = auto()
    LACKS = auto()
    NAMES = auto()
    GIVES = auto()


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
