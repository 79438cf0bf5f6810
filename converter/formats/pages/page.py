"""One web page. Each part of it is worked out when it is first needed."""

import re
from bisect import bisect_left
from functools import cached_property
from urllib.parse import quote

import turbohtml
from msgspec import Struct, json
from turbohtml import Element, Node

from ...findings.codes import Code
from ...findings.note import Context, Note
from ...findings.notes import Notes
from ...model.video import Video
from ...normalize.platforms import platforms_of
from ...normalize.sameness import absorb
from ..base import UNREADABLE, Damaged, Origin, Record
from ..pending import PageSummary
from .elements import Metas
from .embeds import find_players
from .head import OpenGraphVideo, open_graph_video, page_address, summary_of
from .hints import player_selector
from .players import Player, Role
from .restrictions import PageRestrictions

_MARK = UNREADABLE.encode()
# As it is, as a URL has it, and as repr() spells it.
_MARK_IN_TEXT = re.compile("|".join(map(re.escape, (UNREADABLE, quote(UNREADABLE), ascii(UNREADABLE).strip("'")))))
_UNDECODABLE = "its text has bytes that do not fit the page's encoding (name the real one with --encoding)"


class Marked(Struct):
    """A video as the page's markup gives it."""

    video: Video
    notes: Notes
    # The one that carries its microdata or RDFa.
    element: Element | None = None
    # Its own `url`, where that is not this page: another page, or its file or player.
    own_url: str | None = None
    # The page that it belongs to, if this one only lists it.
    listed_page: str | None = None
    names_this_page: bool = False
    # Whether it is nested in the node of the article or recipe that this page is.
    is_in_article: bool = False
    is_in_item_list: bool = False

    def absorb(self, repeat: "Marked") -> None:
        """Take over what a second markup of the same video says."""
        absorb(self.video, repeat.video, repeat.notes)
        self.notes.found += repeat.notes.found
        if self.element is None:
            self.element = repeat.element
        self.own_url = self.own_url or repeat.own_url
        self.listed_page = self.listed_page or repeat.listed_page
        self.is_in_item_list |= repeat.is_in_item_list


class WebPage:
    def __init__(self, data: bytes, origin: Origin, context: Context, selector: str | None = None) -> None:
        self.data = data
        self.origin = origin
        self.platforms = platforms_of(context)
        self.document = turbohtml.parse(data, encoding="utf-8")
        self.metas = Metas(self.document)
        self.address_notes = Notes(context)
        self.url, self.states_url = page_address(self.document, data, self.metas, origin, self.address_notes)
        self.context = self.address_notes.context
        # The elements that are marked up as videos, and the distinct videos of all the markup.
        self.scopes: set[Element] = set()
        self.marked: list[Marked] = []
        # What `player_selector` gives, if that is known already.
        self._selector = selector
        self._undecodable_lines = []
        # One byte is found many times as fast as three, and this one is rare.
        if _MARK[:1] in data and _MARK in data:
            self._undecodable_lines = [number for number, text in enumerate(data.split(b"\n"), 1) if _MARK in text]

    def reject_if_undecodable(self, record: Record) -> None:
        if lines := self._undecodable_lines:
            nearest = lines[min(bisect_left(lines, record.line or 1), len(lines) - 1)]
            reject_if_undecodable(record, nearest)
            if record.pending:
                record.pending.undecodable_line = nearest

    @cached_property
    def restrictions(self) -> PageRestrictions:
        return PageRestrictions(self.metas, self.origin.robots, self.context)

    @cached_property
    def open_graph_video(self) -> OpenGraphVideo | None:
        return open_graph_video(self.metas, self.context.base_url)

    @cached_property
    def summary(self) -> PageSummary:
        return summary_of(self.document, self.metas)

    @cached_property
    def players(self) -> list[Player]:
        """Return all its players, whatever part of the page they are in."""
        selector = self._selector or player_selector(self.data, self.platforms)
        if not selector:
            return []
        return find_players(self.document, selector, self.metas, self.platforms, self.context.base_url)

    @cached_property
    def own_players(self) -> list[Player]:
        return [player for player in self.players if player.is_content]

    def player_in(self, scope: Element | None) -> Player | None:
        """Return the one player that a marked-up element is or holds."""
        players = [] if scope is None else self._players_by_scope.get(scope, [])
        return players[0] if len(players) == 1 else None

    @cached_property
    def _players_by_scope(self) -> dict[Node | None, list[Player]]:
        found: dict[Node | None, list[Player]] = {}
        for player in self.players:
            if player.element is not None and player.role not in (Role.AUDIO, Role.PLAYLIST, Role.AD):
                around = (player.element, *player.element.ancestors)
                found.setdefault(next((node for node in around if node in self.scopes), None), []).append(player)
        return found


def reject_if_undecodable(record: Record, line: int) -> None:
    """Reject a video that holds bytes which did not fit its page's encoding."""
    if isinstance(record.item, Video):
        text = json.encode(record.item).decode()
        unread = [note.value for note in record.notes if note.code is Code.VALUE_INVALID]
        if _MARK_IN_TEXT.search(f"{text} {unread}"):
            record.name = _MARK_IN_TEXT.sub("?", record.label or "")
            record.item = Damaged(text)
            record.line = line
            record.notes.found = [Note(Code.RECORD_UNREADABLE, None, _UNDECODABLE)]
    if isinstance(record.item, Damaged):
        record.item.text = _MARK_IN_TEXT.sub("?", record.item.text)
