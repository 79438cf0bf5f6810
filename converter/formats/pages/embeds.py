"""Finds the players that a page holds, and tells its own from those in its sidebars, teasers and the like."""

import re
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from turbohtml import Document, Element, Node

from ...normalize.platforms import Platforms
from .elements import Metas, ancestors_of, resolved, text_of
from .head import main_heading
from .players import Player, PlayerReader, Role

_AUDIO_PLAYER = (
    r"(?i)audio|podcast|soundcloud|spotify|bandcamp|mixcloud|deezer|spreaker|libsyn|podbean|buzzsprout|simplecast|\.fm/"
)
# How many elements may stand between a player and its <figure>.
_FIGURE_REACH = 5
_BY_TAG = {"aside": Role.SIDEBAR, "nav": Role.HEADER, "footer": Role.FOOTER, "dialog": Role.POPUP}
_BY_ARIA_ROLE = {
    "complementary": Role.SIDEBAR,
    "navigation": Role.HEADER,
    "banner": Role.HEADER,
    "contentinfo": Role.FOOTER,
    "dialog": Role.POPUP,
}
# Words, and pairs of words, in a class or an id.
_WORDS = {
    Role.SIDEBAR: "sidebar sidebars side-bar rail sidecol side-column widget-area seitenleiste",
    Role.HEADER: "site-header navbar megamenu menu",
    Role.FOOTER: "footer colophon",
    Role.COMMENTS: "comment comments commentlist disqus replies kommentare commentaires comentarios",
    Role.TEASER: "teaser teasers related relatedposts recommended recommendations trending popular promo recirculation "
    "more-videos latest-videos more-stories read-next up-next",
    Role.AD: "ad ads advert adverts advertisement advertising adslot adunit adsense dfp outstream outbrain taboola "
    "sponsor werbung a-rec",
    Role.SLIDER: "slider carousel swiper slick flexslider splide slides revslider",
    Role.POPUP: "modal popup lightbox",
    Role.LOOP: "video-background background-video video-bg bg-video",
    Role.PLAYLIST: "playlist",
}
_BY_WORD = {word: role for role, words in _WORDS.items() for word in words.split()}
# In "has-sidebar" or "tag-comments" the word describes the layout or the post, not the element.
_DESCRIBING = frozenset("has with without no non not tag category format enabled disabled free".split())
_TEXT_CLASSES = ("entry-content", "post-content", "post-body", "article-body", "article-content")
_MAIN_TEXT = ", ".join(["[itemprop=articleBody]", *(f"[class*={name}]" for name in _TEXT_CLASSES)])


def find_players(
    document: Document, selector: str, metas: Metas, platforms: Platforms, base: str | None
) -> list[Player]:
    """Return each video once, in the page's order."""
    reader = PlayerReader(platforms, base)
    found = [(element, player) for element in document.select(selector) for player in reader.players_in(element)]
    by_video: dict[str, Player] = {}
    if found:
        layout = _Layout(document, main_heading(document, metas))
        _add_captions(found)
        for element, player in found:
            if player.is_content:
                player.role = layout.role_of(element)
            player.element = element
            player.signature = f"{player.name} {_spot(element)}"
            _add(by_video, player)
    if card_url := metas.get("twitter:player"):
        url = resolved(card_url, base)
        card = reader.from_url(url) if platforms.identify(url) else Player(url, role=_role_of_card(url, metas))
        # A card that names no known video is most likely a second address of the player in the page.
        if card and (card.key or not any(player.is_content for player in by_video.values())):
            card.signature = card.name
            by_video.setdefault(card.name, card)
    return list(by_video.values())


def _add(by_video: dict[str, Player], player: Player) -> None:
    """Add a player. A facade, its frame and a <noscript> copy are one player, and each may know something of it."""
    first = by_video.setdefault(player.name, player)
    if player.is_content and not first.is_content and first.role is not Role.LOOP:
        by_video[player.name] = player
    elif first.role is player.role:
        first.title = first.title or player.title
        first.caption = first.caption or player.caption
        first.poster_url = first.poster_url or player.poster_url


def _add_captions(found: list[tuple[Element, Player]]) -> None:
    by_figure: dict[Element, list[Player]] = {}
    for element, player in found:
        for node in (element, *ancestors_of(element, _FIGURE_REACH)):
            if node.tag == "figure":
                by_figure.setdefault(node, []).append(player)
                break
    for figure, players in by_figure.items():
        # The caption of several videos describes none of them.
        if len({player.name for player in players}) == 1:
            caption = text_of(figure.select_one(":scope > figcaption")) or None
            for player in players:
                player.caption = caption


def _spot(element: Element) -> str:
    """Return where a player stands, so that a video in the template is still found on the page that is about it."""
    names = (f"{node.tag}.{(node.attr('class') or '')[:60].partition(' ')[0]}" for node in ancestors_of(element, 2))
    return re.sub(r"\d+", "", "<".join(names))


def _role_of_card(url: str, metas: Metas) -> Role:
    stream_type = metas.get("twitter:player:stream:content_type", "")
    page_type = metas.get("og:type", "")
    if stream_type.startswith("video") or page_type.startswith("video"):
        return Role.CONTENT
    is_audio = stream_type.startswith("audio") or page_type.startswith("music") or metas.get("og:audio")
    return Role.AUDIO if is_audio or re.search(_AUDIO_PLAYER, url) else Role.CONTENT


class _Context(NamedTuple):
    """What is known of the part of the page that an element is in."""

    role: Role = Role.CONTENT
    # Page builders make an article out of widgets, so one counts only outside the article's text.
    in_widget: bool = False
    in_text: bool = False
    in_main: bool = False
    in_own_article: bool = False


class _Layout:
    """Tells the role of each part of one page. Every element is judged once, however many players it holds."""

    def __init__(self, document: Document, heading: Element | None) -> None:
        self._known: dict[Node, _Context] = {}
        self._document = document
        self._heading = heading
        self._own_article = heading.closest("article") if heading is not None else None

    @cached_property
    def _wrappers(self) -> set[Node]:
        """Return the elements around the heading or the main text, which are content whatever they are called."""
        main = self._document.select_one("main, [role=main]")
        scope = next((part for part in (self._own_article, main) if part is not None), self._document)
        anchors = [anchor for anchor in (self._heading, main, scope.select_one(_MAIN_TEXT)) if anchor is not None]
        return {node for anchor in anchors for node in (anchor, *anchor.ancestors)}

    def role_of(self, element: Element) -> Role:
        context = _Context()
        unknown = []
        for node in chain([element], element.ancestors):
            if node in self._known:
                context = self._known[node]
                break
            unknown.append(node)
        for node in reversed(unknown):
            if isinstance(node, Element) and node.tag not in ("html", "body") and context.role is Role.CONTENT:
                context = self._enter(node, context)
            self._known[node] = context
        return Role.SIDEBAR if context.role is Role.CONTENT and context.in_widget else context.role

    def _enter(self, element: Element, outer: _Context) -> _Context:
        classes = (element.attr("class") or "").split()
        in_text = outer.in_text or element.matches(_MAIN_TEXT)
        role = self._own_role(element, classes, outer)
        if role is not Role.CONTENT and element in self._wrappers:
            role = Role.CONTENT
        return _Context(
            role,
            in_widget=not in_text and (outer.in_widget or ("widget" in classes and element not in self._wrappers)),
            in_text=in_text,
            in_main=outer.in_main or element.tag in ("main", "article"),
            in_own_article=outer.in_own_article or element == self._own_article,
        )

    def _own_role(self, element: Element, classes: list[str], outer: _Context) -> Role:
        tag = element.tag
        if role := _BY_TAG.get(tag) or _BY_ARIA_ROLE.get(element.attr("role") or ""):
            return role
        for name in (*classes, element.attr("id") or ""):
            if role := _named_role(name):
                return role
        if tag == "header" and not outer.in_main:
            return Role.HEADER
        if tag == "article" and self._own_article is not None and not outer.in_own_article:
            return Role.TEASER
        if "modal" in (element.attr("data-toggle"), element.attr("data-bs-toggle")):
            return Role.POPUP
        return Role.CONTENT


@lru_cache(maxsize=4096)
def _named_role(name: str) -> Role | None:
    # Digits stay in their word, or a generated name such as "x3ad9" would read as "ad".
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])", name[:100])]
    if not _DESCRIBING.isdisjoint(words) or ("content" in words and "sidebar" in words[1:]):
        return None
    pairs = map("-".join, pairwise(words))
    return next((_BY_WORD[word] for word in (*words, *pairs) if word in _BY_WORD), None)
