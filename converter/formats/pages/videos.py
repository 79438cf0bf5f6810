"""Turns what was read from one page into all of its videos, and holds back those that depend on other pages."""

from collections.abc import Iterator
from copy import copy

from ...findings.codes import Code
from ...findings.note import Note
from ...findings.notes import Notes
from ...model.video import Video
from ...normalize.sameness import key_of, kinds_of, names_of, titles_agree, urls_of
from ...normalize.thumbnails import platform_thumbnail
from ..base import Record
from ..pending import Pending, SeenPage
from .completion import Completion, Gaps
from .page import Marked, WebPage
from .placement import keys_offered, keys_sought, names_other_page
from .players import Player

# Past this many pairs of videos and players, titles are not compared.
_MOST_PAIRS = 400


class PageVideos:
    """The videos of one page, while its records pass through `complete`."""

    def __init__(self, page: WebPage, has_lost_markup: bool, has_lost_restriction: bool) -> None:
        self.page = page
        self.has_lost_markup = has_lost_markup
        self._has_lost_restriction = has_lost_restriction
        self._completion = Completion(page)
        self._seen = SeenPage(page.url if page.states_url else None)
        # Copies, as a page's first records may have been through the transforms before its last is read.
        self._videos: list[Video] = []

    def complete(self, record: Record, marked: Marked) -> None:
        self._completion.complete(marked)
        self._add(record, marked.video, Pending(listed_page=marked.listed_page))

    def finish(self, last: Record) -> Iterator[Record]:
        """Yield what comes after the marked-up videos. `last` has the findings of a page without any."""
        page = self.page
        # A restriction in damaged markup may be of the video that the rest of the page shows.
        takes_more = not self._has_lost_restriction
        if takes_more and not page.marked and page.open_graph_video:
            notes = Notes(page.context)
            video = self._completion.from_open_graph(page.open_graph_video, notes)
            page.restrictions.apply(video, notes)
            last.notes.found = []
            yield self._add(Record(video, notes), video, Pending())
        lacks_markup = not self._videos
        if takes_more and (page.context.embeds or (lacks_markup and not self.has_lost_markup)):
            players, _ = unmatched(page, self._videos)
            for player in page.own_players:
                self._seen.signatures.append(player.signature)
                self._seen.named += [key_of(url, page.platforms) for url in player.urls]
            if players and not page.context.embeds:
                last.notes.found = [unmarked_note(players[0])]
                last.pending = Pending(page_url=page.url, signatures=self._seen.signatures)
            elif players:
                last.notes.found = []
                yield from (self._from_player(player, lacks_markup) for player in players)
        last.notes.found[:0] = page.address_notes.found
        yield last
        yield Record(None, Notes(), seen_page=self._seen)

    def _from_player(self, player: Player, lacks_markup: bool) -> Record:
        video = Video(page_url=self.page.url)
        notes = Notes(self.page.context)
        notes.add(Code.EMBED_FOUND, value=player.url)
        gaps = Gaps(video, notes)
        gaps.take_media(player)
        gaps.take_poster_and_title(player)
        gaps.take_caption(player)
        gaps.take_platform_thumbnail()
        self.page.restrictions.apply(video, notes)
        pending = Pending(signatures=[player.signature], summary=self.page.summary, lacks_markup=lacks_markup)
        return self._add(Record(video, notes, player.line), video, pending)

    def _add(self, record: Record, video: Video, pending: Pending) -> Record:
        """Note that the page holds a complete video, and hold its record back if it depends on other pages."""
        page = self.page
        self._videos.append(copy(video))
        if video.thumbnail_url and video.thumbnail_url == platform_thumbnail(video, record.notes):
            record.defaults += ("thumbnail_url",)
        if urls_of(video) and not pending.listed_page and (pending.summary or (video.title and video.thumbnail_url)):
            self._seen.described += keys_offered(video, page.platforms)
        else:
            self._seen.named += keys_offered(video, page.platforms)
        if pending.listed_page or pending.signatures or names_other_page(page.url, page.origin):
            pending.page_url = page.url
            pending.keys = keys_sought(video, page.platforms)
            record.pending = pending
        page.reject_if_undecodable(record)
        return record


def unmarked_note(player: Player) -> Note:
    return Note(Code.PLAYER_UNMARKED, value=player.url, line=player.line)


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
