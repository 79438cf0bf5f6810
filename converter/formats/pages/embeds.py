"""Finds the players that a page holds, and tells its own from those in its sidebars, teasers and the like."""

import re
from collections import Counter
from functools import cached_property, lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from turbohtml import Document, Element, Node

from ...normalize.platforms import Platforms
from .elements import Metas, resolved, text_of
from .head import main_heading
from .players import Forms, Player, Role

_AUDIO_PLAYER = re.compile(
    r"(?i)audio|podcast|soundcloud|spotify|bandcamp|mixcloud|deezer|spreaker|libsyn|podbean|buzzsprout|simplecast|\.fm/"
)
# How many elements may stand between a player and its <figure>.
_FIGURE_REACH = 5
_forms_of = lru_cache(maxsize=4)(Forms)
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


class _Context(NamedTuple):
    role: Role = Role.CONTENT
    # Page builders make an article out of widgets, so one counts only outside the article's text.
    in_widget: bool = False
    in_text: bool = False
    in_main: bool = False
    in_own_article: bool = False


class Layout:
    """The role of each part of one page. Every element is judged once, however many players it holds."""

    def __init__(self, document: Document, heading: Element | None) -> None:
        self._known: dict[Node, _Context] = {}
        self._document, self._heading = document, heading
        self._own_article = heading.closest("article") if heading is not None else None

    @cached_property
    def _wrappers(self) -> set[Node]:
        """What holds the heading or the main text, whatever it is called. Finding it takes two searches of the page."""
        main = self._document.select_one("main, [role=main]")
        scope = next((part for part in (self._own_article, main) if part is not None), self._document)
        anchors = [anchor for anchor in (self._heading, main, scope.select_one(_MAIN_TEXT)) if anchor is not None]
        return {node for anchor in anchors for node in (anchor, *anchor.ancestors)}

    def role_of(self, element: Element) -> Role:
        unknown = []
        node: Node | None = element
        while node is not None and node not in self._known:
            unknown.append(node)
            node = node.parent
        context = _Context() if node is None else self._known[node]
        for node in reversed(unknown):
            if isinstance(node, Element) and node.tag not in ("html", "body") and context.role is Role.CONTENT:
                context = self._enter(node, context)
            self._known[node] = context
        return Role.SIDEBAR if context.role is Role.CONTENT and context.in_widget else context.role

    def _enter(self, element: Element, outer: _Context) -> _Context:
        tag, classes = element.tag, (element.attr("class") or "").split()
        in_text = outer.in_text or element.matches(_MAIN_TEXT)
        role = self._own_role(element, classes, outer)
        return _Context(
            Role.CONTENT if role is Role.CONTENT or element in self._wrappers else role,
            not in_text and (outer.in_widget or ("widget" in classes and element not in self._wrappers)),
            in_text,
            outer.in_main or tag in ("main", "article"),
            outer.in_own_article or element == self._own_article,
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
