"""Compares the players of a page with the videos that it marks up."""

from ...model.video import Video
from .page import WebPage
from .players import Player
from .sameness import kinds_of, names_of, titles_agree, urls_of

# Past this many pairs of videos and players, titles are not compared.
_MOST_PAIRS = 400


def unmatched(page: WebPage, videos: list[Video]) -> tuple[list[Player], list[Video]]:
    """Return the page's own players that are none of these videos, and the videos in whose place it plays another."""
    if not (players := page.own_players) or not videos:
        return players, []
    platforms = page.platforms
    played = names_of([url for player in page.players for url in player.urls], platforms)
    marked = names_of([url for video in videos for url in urls_of(video)], platforms)
    players = [player for player in players if not marked & names_of(player.urls, platforms)]
    kinds = kinds_of([player.url for player in players], platforms)
    contradicted = []
    unplaced = []
    for video in videos:
        urls = urls_of(video)
        if played & names_of(urls, platforms):
            continue
        if kinds & kinds_of(urls, platforms):
            contradicted.append(video)
        else:
            unplaced.append(video)
    # A card of no known platform is a second address of the page's video.
    players = [player for player in players if player.element is not None or player.key]
    # Markup often names a file where the page has a platform's player, or the other way round.
    if len(unplaced) * len(players) <= _MOST_PAIRS:
        for video in list(unplaced):
            if same := next((each for each in players if titles_agree(video.title, each.title or each.caption)), None):
                players.remove(same)
                unplaced.remove(video)
    if len(players) <= len(unplaced):
        players = []
    elif unplaced:
        # One of them is the marked video, and only a title can show which is not.
        players = [player for player in players if player.title or player.caption]
    return players, contradicted
