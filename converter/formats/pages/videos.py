"""Turns what was read from one page into all of its videos, and holds back those that depend on other pages."""

from collections.abc import Iterator
from copy import copy

from ...findings.codes import Code
from ...findings.note import Note
from ...findings.notes import Notes
from ...model.video import Video
from ...normalize.thumbnails import platform_thumbnail
from ..base import Record
from ..pending import Pending, SeenPage
from .completion import Completion
from .page import Marked, WebPage
from .placement import all_signs_of, names_other_page, signs_of
from .players import Player
from .sameness import key_of, urls_of
from .unmarked import line_of, record_of, unmatched


class PageVideos:
    def __init__(self, page: WebPage, has_lost_markup: bool, has_lost_restriction: bool) -> None:
        self.page = page
        self.has_lost_markup = has_lost_markup
        self._has_lost_restriction = has_lost_restriction
        self._completion = Completion(page)
        self._seen = SeenPage(page.url if page.states_url else None)
        # Copies, as a page's first records may have been through the transforms before its last is read.
        self._videos: list[Video] = []

    def complete(self, record: Record, marked: Marked) -> None:
        self._completion.complete(marked, record.notes)
        self._add(record, marked.video, Pending(listed_page=marked.listed_page))

    def finish(self, last: Record) -> Iterator[Record]:
        """What comes after the marked-up videos. `last` has the findings of a page without any."""
        page, seen = self.page, self._seen
        # A restriction in damaged markup may be of the video that the rest of the page shows.
        takes_more = not self._has_lost_restriction
        if takes_more and not page.marked and page.shared_video:
            notes = Notes(page.context)
            video = self._completion.open_graph_video(page.shared_video, notes)
            page.restrictions.apply(video, notes)
            last.notes.found = []
            yield self._add(Record(video, notes), video, Pending())
        lacks_markup = not self._videos
        if takes_more and (page.context.embeds or (lacks_markup and not self.has_lost_markup)):
            players = unmatched(page, self._videos).players
            seen.signatures = [player.signature for player in page.own_players]
            seen.named += [key_of(url, page.platforms) for player in page.own_players for url in player.urls]
            if players and not page.context.embeds:
                last.notes.found = [unmarked_note(players[0])]
                last.pending = Pending(page_url=page.url, signatures=seen.signatures)
            elif players:
                last.notes.found = []
                yield from (self._embedded(player, lacks_markup) for player in players)
        last.notes.found[:0] = page.address_notes.found
        yield last
        yield Record(None, Notes(), seen_page=seen)

    def _embedded(self, player: Player, lacks_markup: bool) -> Record:
        record = record_of(player, self.page)
        assert isinstance(record.item, Video)
        claim = Pending(signatures=[player.signature], summary=self.page.summary, lacks_markup=lacks_markup)
        return self._add(record, record.item, claim)

    def _add(self, record: Record, video: Video, claim: Pending) -> Record:
        page = self.page
        self._videos.append(copy(video))
        if video.thumbnail_url and video.thumbnail_url == platform_thumbnail(video, record.notes):
            record.defaults += ("thumbnail_url",)
        is_whole = urls_of(video) and not claim.listed_page and (claim.summary or (video.title and video.thumbnail_url))
        (self._seen.described if is_whole else self._seen.named).extend(all_signs_of(video, page.platforms))
        if claim.listed_page or claim.signatures or names_other_page(page.url, page.origin):
            claim.page_url, claim.keys = page.url, signs_of(video, page.platforms)
            record.pending = claim
        return record


def unmarked_note(player: Player) -> Note:
    return Note(Code.PLAYER_UNMARKED, value=player.url, line=line_of(player))
