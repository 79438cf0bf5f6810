"""Finds the players that a page holds, with or without markup."""

import re
from collections import Counter
from functools import lru_cache
from itertools import islice

from turbohtml import Document, Element

from ...normalize.platforms import Platforms
from .elements import Metas, resolved, text_of
from .embed_roles import Layout, Role
from .players import Forms, Player
from .summary import main_heading

_AUDIO_PLAYER = re.compile(
    r"(?i)audio|podcast|soundcloud|spotify|bandcamp|mixcloud|deezer|spreaker|libsyn|podbean|buzzsprout|simplecast|\.fm/"
)
# How many elements may stand between a player and its <figure>.
_FIGURE_REACH = 5
_forms_of = lru_cache(maxsize=4)(Forms)


def find_players(
    document: Document, selector: str, metas: Metas, platforms: Platforms, base: str | None
) -> list[Player]:
    """Each video once, in the page's order. Without a base, relative URLs stay relative."""
    forms = _forms_of(platforms)
    found = [(node, player) for node in document.select(selector) for player in forms.players_in(node, base)]
    by_video: dict[str, Player] = {}
    if found:
        layout = Layout(document, main_heading(document, metas))
        _add_captions(found)
        for element, player in found:
            if player.is_content:
                player.role = layout.role_of(element)
            player.element = element
            player.signature = f"{player.key or player.url} {_spot(element)}"
            _add(by_video, player)
    # A card that names no known video is most likely a second address of the player in the page.
    card = _twitter_player(metas, forms, base)
    if card and (card.key or not any(player.is_content for player in by_video.values())):
        card.signature = card.key or card.url
        by_video.setdefault(card.signature, card)
    return list(by_video.values())


def _add(by_video: dict[str, Player], player: Player) -> None:
    """A facade, its frame and a <noscript> copy are one player, and each may know something of it."""
    name = player.key or player.url
    first = by_video.setdefault(name, player)
    if player.is_content and not first.is_content and first.role is not Role.LOOP:
        by_video[name] = player
    elif first.role is player.role:
        first.title = first.title or player.title
        first.caption = first.caption or player.caption
        first.poster_url = first.poster_url or player.poster_url


def _add_captions(found: list[tuple[Element, Player]]) -> None:
    figures = [(_figure_of(element), player) for element, player in found]
    videos = Counter(figure for figure, _ in {(figure, player.key or player.url) for figure, player in figures})
    # The caption of several videos describes none of them.
    captions = {figure: _caption(figure) for figure, count in videos.items() if figure is not None and count == 1}
    for figure, player in figures:
        player.caption = None if figure is None else captions.get(figure)


def _near(element: Element, reach: int) -> list[Element]:
    return [node for node in islice(element.ancestors, reach) if isinstance(node, Element)]


def _figure_of(element: Element) -> Element | None:
    return next((node for node in (element, *_near(element, _FIGURE_REACH)) if node.tag == "figure"), None)


def _caption(figure: Element) -> str | None:
    captions = (child for child in figure.children if isinstance(child, Element) and child.tag == "figcaption")
    return text_of(next(captions, None)) or None


def _spot(element: Element) -> str:
    """Where a player stands, so that a video in the template is still found on the page that is about it."""
    names = (f"{node.tag}.{(node.attr('class') or '')[:60].partition(' ')[0]}" for node in _near(element, 2))
    return re.sub(r"\d+", "", "<".join(names))


def _twitter_player(metas: Metas, forms: Forms, base: str | None) -> Player | None:
    if not (given := metas.get("twitter:player")):
        return None
    url = resolved(given, base)
    if forms.knows(url):
        return forms.from_url(url)
    stream_type = metas.get("twitter:player:stream:content_type", "")
    is_video = stream_type.startswith("video") or metas.get("og:type", "").startswith("video")
    is_audio = (
        stream_type.startswith("audio")
        or metas.get("og:type", "").startswith("music")
        or metas.get("og:audio")
        or _AUDIO_PLAYER.search(url)
    )
    return Player(url, role=Role.AUDIO if is_audio and not is_video else Role.CONTENT)
