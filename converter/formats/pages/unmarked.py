"""The videos that a page plays without marking them up."""

from collections import Counter
from typing import NamedTuple

from ...findings.codes import Code
from ...findings.notes import Notes
from ...model.video import Video
from ..base import Record
from ..pending import PageSummary
from .completion import Gaps
from .page import WebPage
from .players import Player
from .sameness import kind_of, name_of, titles_agree, urls_of

# Past this many pairs of videos and players, titles are not compared.
_MOST_PAIRS = 400


class Unmatched(NamedTuple):
    players: list[Player]
    # The videos in whose place the page plays another of the same kind.
    contradicted: list[Video]


def unmatched(page: WebPage, videos: list[Video]) -> Unmatched:
    """The page's own players that are none of these videos."""
    if not (players := page.own_players) or not videos:
        return Unmatched(players, [])
    platforms = page.platforms

    def names(urls: list[str]) -> set[str]:
        return {name_of(url, platforms) for url in urls}

    played = names([url for player in page.players for url in player.urls])
    marked = names([url for video in videos for url in urls_of(video)])
    players = [player for player in players if marked.isdisjoint(names(player.urls))]
    kinds = Counter(kind_of(player.url, platforms) for player in players)
    contradicted: list[Video] = []
    unplaced: list[Video] = []
    for video in videos:
        if played.isdisjoint(names(urls_of(video))):
            is_replaced = any(kind and kinds[kind] for kind in (kind_of(url, platforms) for url in urls_of(video)))
            (contradicted if is_replaced else unplaced).append(video)
    # A card of no known platform is a second address of the page's video.
    players = [player for player in players if player.element is not None or player.key]
    # Markup often names a file where the page has a platform's player, or the other way round.
    for video in list(unplaced) if len(unplaced) * len(players) <= _MOST_PAIRS else ():
        if same := next((each for each in players if titles_agree(video.title, each.title or each.caption)), None):
            players.remove(same)
            unplaced.remove(video)
    if len(players) <= len(unplaced):
        players = []
    elif unplaced:
        # One of them is the marked video, and only a title can show which is not.
        players = [player for player in players if player.title or player.caption]
    return Unmatched(players, contradicted)


def record_of(player: Player, page: WebPage) -> Record:
    video, notes = Video(page_url=page.url), Notes(page.context)
    notes.add(Code.EMBED_FOUND, value=player.url)
    gaps = Gaps(video, notes)
    gaps.take_media(player)
    gaps.take_labels(player)
    gaps.take_platform_thumbnail()
    page.restrictions.apply(video, notes)
    return Record(video, notes, line_of(player))


def line_of(player: Player) -> int | None:
    return None if player.element is None else player.element.source_line


def take_summary(video: Video, notes: Notes, summary: PageSummary, is_alone: bool) -> None:
    """The last resort, once it is known how many of the page's players are its own."""
    gaps = Gaps(video, notes)
    if is_alone and (not video.title or titles_agree(video.title, summary.title)):
        gaps.fill("title", summary.title, "the page's heading")
        gaps.fill("description", summary.description, "the page's description")
    gaps.fill("thumbnail_url", summary.image_url, "the page's image")
