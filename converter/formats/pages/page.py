"""One web page. Each part of it is worked out when it is first needed."""

from bisect import bisect_left
from functools import cached_property
from urllib.parse import quote

import turbohtml
from msgspec import Struct, json
from msgspec.structs import replace
from turbohtml import Element, Node

from ...findings.codes import Code
from ...findings.note import Context, Note
from ...model.video import Video
from ...normalize.platforms import platforms_of
from ..base import Damaged, Origin, Record
from ..marks import UNREADABLE
from ..pending import PageSummary
from .elements import Metas
from .embeds import find_players
from .head import SharedVideo, locate, main_heading, shared_video, summary_of
from .hints import player_selector
from .players import Player, Role
from .restrictions import PageRestrictions

_MARK = UNREADABLE.encode()
_IN_URL = quote(UNREADABLE)
_WHY = "its text has bytes that do not fit the page's encoding (name the real one with --encoding)"


class Marked(Struct):
    """A video as the page's markup gives it."""

    video: Video
    # The one that carries its microdata or RDFa.
    element: Element | None = None
    # Its own `url`, where that is not this page: another page, or its file or player.
    own_url: str | None = None
    # The page that it belongs to, if this one only lists it.
    listed_page: str | None = None
    names_this_page: bool = False
    # Whether it is nested in the node of the article or recipe that this page is.
    is_in_article: bool = False

    def absorb(self, repeat: "Marked") -> None:
        self.element = repeat.element if self.element is None else self.element
        self.own_url, self.listed_page = self.own_url or repeat.own_url, self.listed_page or repeat.listed_page


class WebPage:
    def __init__(self, data: bytes, origin: Origin, context: Context, selector: str | None = None) -> None:
        self.data, self.origin, self._selector = data, origin, selector
        self.platforms = platforms_of(context)
        self.document = turbohtml.parse(data, encoding="utf-8")
        self.metas = Metas(self.document)
        self.url, self.states_url, self.address_notes = locate(self.document, data, self.metas, origin, context)
        self.context = self.address_notes.context
        # The elements that are marked up as videos, and the distinct videos of all the markup.
        self.scopes: set[Element] = set()
        self.marked: list[Marked] = []
        self._undecodable_lines = lines_with_marks(data)

    def reject_if_undecodable(self, record: Record) -> int | None:
        """Returns the nearest line with such bytes, if the page has any."""
        if not (lines := self._undecodable_lines):
            return None
        line = lines[min(bisect_left(lines, record.line or 1), len(lines) - 1)]
        reject_if_undecodable(record, line)
        return line

    @cached_property
    def restrictions(self) -> PageRestrictions:
        return PageRestrictions(self.metas, self.origin.robots, self.context)

    @cached_property
    def shared_video(self) -> SharedVideo | None:
        return shared_video(self.metas, self.context.base_url)

    @cached_property
    def players(self) -> list[Player]:
        """All of them, whatever part of the page they are in."""
        selector = self._selector
        if selector is None:
            selector = player_selector(self.data, self.platforms)
        if not selector:
            return []
        return find_players(self.document, selector, self.metas, self.platforms, self.context.base_url)

    @cached_property
    def own_players(self) -> list[Player]:
        return [player for player in self.players if player.is_content]

    def player_in(self, scope: Element | None) -> Player | None:
        """The one player that a marked-up element is or holds."""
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

    @cached_property
    def summary(self) -> PageSummary:
        return summary_of(self.document, self.metas, main_heading(self.document, self.metas))


def lines_with_marks(data: bytes) -> list[int]:
    # One byte is found many times as fast as three, and this one is rare.
    if _MARK[:1] not in data or _MARK not in data:
        return []
    return [number for number, text in enumerate(data.split(b"\n"), 1) if _MARK in text]


def reject_if_undecodable(record: Record, line: int) -> None:
    notes = record.notes
    if isinstance(record.item, Video):
        text = json.encode(record.item).decode()
        unread = (note.value for note in notes if note.code is Code.VALUE_INVALID)
        if UNREADABLE in text or _IN_URL in text or any(map(_has_mark, unread)):
            record.name, record.item, record.line = _shown(record.label or ""), Damaged(text), line
            notes.found = [Note(Code.RECORD_UNREADABLE, None, _WHY)]
    if isinstance(record.item, Damaged):
        record.item.text = _shown(record.item.text)
    notes.found = list(map(_without_marks, notes.found))


def _has_mark(value: object) -> bool:
    # repr() spells the mark out, and is what a list or a node shows.
    return ascii(UNREADABLE)[1:-1] in repr(value) or _IN_URL in str(value)


def _shown(text: str) -> str:
    return text.replace(UNREADABLE, "?").replace(_IN_URL, "?")


def _without_marks(note: Note) -> Note:
    if not _has_mark(note):
        return note
    value = note.value if isinstance(note.value, str) else json.encode(note.value, enc_hook=str).decode()
    detail, path = (text and _shown(text) for text in (note.detail, note.path))
    return replace(note, detail=detail, path=path, value=_shown(value) if _has_mark(value) else note.value)
