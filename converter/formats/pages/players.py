"""Reads one element as a player, in each of the forms that pages give one."""

import base64
import re
from collections.abc import Iterator
from enum import Enum
from html import unescape
from urllib.parse import parse_qsl, quote, unquote

import turbohtml
from msgspec import Struct
from turbohtml import Element

from ...normalize.file_types import VIDEO_ENDINGS
from ...normalize.platform import Kind, Match
from ...normalize.platforms import Platforms
from ...normalize.url_patterns import PLACEHOLDER, fill
from .elements import resolved

_FRAMES = ("iframe", "amp-iframe", "amp-video-iframe")
_VIDEOS = ("video", "video-js", "amp-video")
_PLUGINS = ("embed", "object", "param")
_FACADE_CLASSES = ("video", "youtube", "vimeo", "player", "embed")
_FACADE_ATTRIBUTES = (
    "src lazy-src url embed embed-url embed-src video video-url video-src iframe iframe-src html".split()
)
_BORLABS = "[data-borlabs-cookie-content], .borlabs-hide > script"
_TITLES = "title videotitle video-title media-title metadata-video-title data-title data-video-title data-alt".split()
_LABELS = ("playlabel", "aria-label")
_POSTERS = ("poster", "data-poster", "data-thumb", "data-thumbnail")
_AUDIO_ENDINGS = frozenset("mp3 m4a aac oga opus wav flac".split())
# A title of these words alone names the player, not the video.
_EMPTY_WORDS = frozenset(
    "a an the of for from by this to on in click play watch load video videos vidéo vídeo videoplayer player media "
    "embed embedded external content frame iframe html untitled title default widget new null undefined lecteur de "
    "reproductor eingebettetes youtube yt vimeo dailymotion wistia brightcove jw kaltura vidyard loom videopress "
    "facebook fb tiktok twitch rumble rutube vk mux bunny stream social plugin titled".split()
)
_URL_IN_TEXT = re.compile(r"(?:https?:)?//[^\s\"'<>\\]+")
_DEEPEST_MARKUP = 2
PLAYERS = ", ".join([*_FRAMES, *_VIDEOS, *_PLUGINS])
# What may stand in for a platform's player until a script runs.
FACADES = ", ".join(
    [
        "script:is([src], [data-cmplz-src])",
        _BORLABS,
        *(f"[class*={word} i]" for word in _FACADE_CLASSES),
        *(f"[data-{name}]:not(img)" for name in _FACADE_ATTRIBUTES),
    ]
)


class Role(Enum):
    CONTENT = "content"
    SIDEBAR = "sidebar"
    HEADER = "header"
    FOOTER = "footer"
    COMMENTS = "comments"
    TEASER = "teaser"
    AD = "ad"
    SLIDER = "slider"
    POPUP = "pop-up"
    LOOP = "muted loop"
    PLAYLIST = "playlist"
    AUDIO = "audio"


class Source(Struct, frozen=True):
    url: str
    mime_type: str | None = None


class Track(Struct, frozen=True):
    url: str
    kind: str
    language: str | None = None
    label: str | None = None


class Player(Struct):
    url: str
    is_file: bool = False
    # The platform's key of the video, if it is on one.
    key: str | None = None
    role: Role = Role.CONTENT
    mime_type: str | None = None
    more_sources: tuple[Source, ...] = ()
    title: str | None = None
    caption: str | None = None
    poster_url: str | None = None
    # The one that follows from the video's id on its platform.
    thumbnail_url: str | None = None
    tracks: tuple[Track, ...] = ()
    # Equal on pages that hold the same video in the same spot.
    signature: str = ""
    # None for a twitter:player.
    element: Element | None = None

    @property
    def is_content(self) -> bool:
        return self.role is Role.CONTENT

    @property
    def urls(self) -> list[str]:
        return [self.url, *(source.url for source in self.more_sources)]


class Forms:
    """The forms that players take, with the elements of one platforms table."""

    def __init__(self, platforms: Platforms) -> None:
        self._identify = platforms.identify
        # Each rule, with the attributes that its first value may come from.
        self._rules = [
            (rule, {name.partition(":")[0] for name in PLACEHOLDER.findall(rule.url)[0].split("|")})
            for rule in platforms.elements
        ]
        self._rule_attributes = {name for _, names in self._rules for name in names}
        self._selector = ", ".join([PLAYERS, FACADES, *(rule.select for rule in platforms.elements)])

    def players_in(self, element: Element, base: str | None, depth: int = 0) -> list[Player]:
        tag, names = element.tag, list(element.attrs)
        if tag == "script" and "data-" not in "".join(names) and "src" in names:
            # Most of a page's candidates are scripts, and few of them are on a platform.
            player = self.from_url(element.attr("src") or "")
            return [player] if player and player.key else []
        given = {name: (element.attr(name) or "").strip() for name in names}
        if tag in _VIDEOS:
            player = self._from_rules(element, given) or self._from_video(element, given, base)
        elif tag in _FRAMES or tag in _PLUGINS:
            player = self._from_frame(given) or (_from_plugin(given, base) if tag in _PLUGINS else None)
        else:
            player = self._from_rules(element, given)
        if not player and tag != "script" and not any(name.startswith(("data-", "src", "onclick")) for name in names):
            return []
        if not player and depth < _DEEPEST_MARKUP:
            for markup in _hidden_markup(element, given):
                inner = turbohtml.parse(markup, positions=False).select(self._selector)
                if players := [each for node in inner for each in self.players_in(node, base, depth + 1)]:
                    return players
        if not player and tag not in ("img", "link", "meta"):
            player = self._from_facade(tag, given)
        if not player:
            return []
        titles = (_telling(given.get(name)) for name in (*_TITLES, *_LABELS))
        video_id = (player.key or "").partition(":")[2]
        player.title = next((title for title in titles if title and title != video_id), None)
        player.poster_url = _poster(given, base)
        return [player]

    def knows(self, url: str) -> bool:
        return self._identify(url) is not None

    def from_url(self, url: str) -> Player | None:
        url = resolved(url, None) if url.startswith("//") else url
        match = self._identify(url)
        return _on_platform(url, match) if match else None

    def _from_rules(self, element: Element, given: dict[str, str]) -> Player | None:
        for rule, names in () if self._rule_attributes.isdisjoint(given) else self._rules:
            if not names.isdisjoint(given) and element.matches(rule.select):
                url = _element_url(rule.url, given)
                if url and (player := self.from_url(url)):
                    return player
        return None

    def _from_frame(self, given: dict[str, str]) -> Player | None:
        """Lazy loaders and consent tools each move the URL to an attribute of their own, so all are tried."""
        urls = [value for name, value in given.items() if "//" in value[:8] and "placeholder" not in name]
        # One tool keeps a second copy with autoplay added.
        players = filter(None, map(self.from_url, sorted(urls, key=lambda url: (url != given.get("src"), len(url)))))
        return min(players, key=lambda player: player.role is Role.PLAYLIST, default=None)

    def _from_facade(self, tag: str, given: dict[str, str]) -> Player | None:
        """The one video that the element's attributes name, in plain or inside JSON."""
        by_key: dict[str, Player] = {}
        for name, value in given.items():
            if "/" not in value or not (name.startswith("data-") or name in ("src", "onclick")) or "share" in name:
                continue
            for url in urls_in(value):
                if (player := self.from_url(url)) and player.key and not player.is_file:
                    by_key.setdefault(player.key, player)
        is_share_button = tag != "script" and "share" in given.get("class", "")
        return next(iter(by_key.values())) if len(by_key) == 1 and not is_share_button else None

    def _from_video(self, element: Element, given: dict[str, str], base: str | None) -> Player | None:
        children = [child for child in element.children if isinstance(child, Element)]
        sources: dict[str, Source] = {}
        for node in (element, *(child for child in children if child.tag == "source")):
            if url := _source_url(node, base):
                sources.setdefault(url, Source(url, (node.attr("type") or "").partition(";")[0].strip() or None))
        if not sources:
            return None
        videos = [source for source in sources.values() if not is_audio(source)]
        first, *more = videos or sources.values()
        match = self._identify(first.url)
        if match and match.kind is not Kind.FILE:
            # Player libraries take a platform's page as a source.
            return _on_platform(first.url, match)
        player = Player(first.url, True, mime_type=first.mime_type, more_sources=tuple(more))
        if match:
            player.key, player.thumbnail_url = match.key, match.thumbnail_url
        player.tracks = tuple(_tracks(children, base))
        silent, looping = "muted" in given, "loop" in given
        link = element.parent
        if not videos:
            player.role = Role.AUDIO
        elif (silent and looping) or ((silent or looping) and "controls" not in given):
            player.role = Role.LOOP
        elif "controls" not in given and isinstance(link, Element) and link.tag == "a":
            player.role = Role.TEASER
        return player


def urls_in(text: str) -> list[str]:
    """In plain or inside JSON."""
    return _URL_IN_TEXT.findall(text.replace("\\/", "/").replace("\\u0026", "&").replace("&amp;", "&"))


def _on_platform(url: str, match: Match) -> Player | None:
    if match.kind is Kind.NO_VIDEO:
        return Player(url, role=Role.PLAYLIST) if re.search("list|showcase|album", url) else None
    is_file = match.kind is Kind.FILE
    if not (target := url if is_file else match.player_url):
        return None
    player = Player(target, is_file, match.key, thumbnail_url=match.thumbnail_url)
    switched_on = set(re.findall(r"[?&](background|loop|mute)d?=(?:1|true)\b", url))
    if "background" in switched_on or {"loop", "mute"} <= switched_on:
        player.role = Role.LOOP
    return player


def _element_url(template: str, given: dict[str, str]) -> str | None:
    def value_of(placeholder: str) -> str | None:
        for choice in placeholder.split("|"):
            name, _, prefix = choice.partition(":")
            value = choice[1:] if choice.startswith("=") else given.get(name, "")
            if prefix:
                value = next((word.removeprefix(prefix) for word in value.split() if word.startswith(prefix)), "")
            if value:
                # Only a whole URL or a whole query may bring its own punctuation.
                is_whole = template == f"{{{placeholder}}}" or f"?{{{placeholder}}}" in template
                return value if is_whole else quote(value, safe=":")
        return None

    return fill(template, value_of)


def _from_plugin(given: dict[str, str], base: str | None) -> Player | None:
    """A file that a plug-in plays, or that a site's own Flash player is told to play."""
    for name in ("src", "data", "value", "flashvars"):
        value = given.get(name, "")
        settings = dict(parse_qsl(value.partition(".swf?")[2] or value))
        url = settings.get("file") or settings.get("flv") or ("" if "=" in value.partition("?")[0] else value)
        if _ending(url) in VIDEO_ENDINGS - {"xap"}:
            return Player(resolved(url, base), True)
    return None


def _hidden_markup(element: Element, given: dict[str, str]) -> Iterator[str]:
    """HTML that waits in an attribute or in base64 until the visitor clicks or consents."""
    is_template = element.tag == "script" and "src" not in given and element.matches(_BORLABS)
    if encoded := element.text if is_template else given.get("data-borlabs-cookie-content"):
        try:
            yield base64.b64decode(encoded).decode()
        except ValueError:
            yield encoded
    for name, value in given.items():
        if name.startswith("data-") and "share" not in name:
            if value.startswith("<"):
                yield value
            elif value.startswith(("&lt;", "%3C")):
                yield unescape(value) if value.startswith("&") else unquote(value)


def _source_url(element: Element, base: str | None) -> str | None:
    # Where a lazy loader holds the real file, src is a stand-in.
    for name in (*(name for name in element.attrs if name != "src" and "src" in name), "src"):
        url = (element.attr(name) or "").strip()
        is_usable = url and not re.match(r"(?i)(?:blob|data|about|javascript):|#|.*(?:\{\{|\$\{)", url)
        if is_usable and (name in ("src", "data-src") or _ending(url) in VIDEO_ENDINGS):
            return resolved(url, base)
    return None


def _ending(url: str) -> str:
    _, dot, ending = url.partition("?")[0].partition("#")[0].rpartition(".")
    return ending.lower() if dot else ""


def is_audio(source: Source) -> bool:
    kind = (source.mime_type or "").lower()
    return (kind.startswith("audio/") and "mpegurl" not in kind) or _ending(source.url) in _AUDIO_ENDINGS


def _tracks(children: list[Element], base: str | None) -> Iterator[Track]:
    for child in children:
        # HTML makes a track without a kind a subtitle track.
        kind = (child.attr("kind") or "subtitles").lower()
        if child.tag == "track" and kind in ("subtitles", "captions") and (url := _source_url(child, base)):
            yield Track(url, kind, child.attr("srclang") or None, child.attr("label") or None)


def _poster(given: dict[str, str], base: str | None) -> str | None:
    in_style = re.findall(r"url\(['\"]?([^'\"()]+)", given.get("style", ""))
    for url in (*(given.get(name, "") for name in _POSTERS), *in_style):
        if ("." in url or "/" in url) and not url.startswith(("data:", "blob:")):
            return resolved(url, base)
    return None


def _telling(title: str | None) -> str | None:
    """The title, if it says something about the video."""
    if not title:
        return None
    # Some plug-ins add the player's parameters to every attribute.
    title = re.sub(r"\?\w+=\S*", "", " ".join(title.split()))
    label, colon, rest = title.partition(": ")
    if colon and _EMPTY_WORDS.issuperset(label.lower().split()):
        title = rest
    if "//" in title[:8] or _ending(title) in VIDEO_ENDINGS:
        return None
    return None if _EMPTY_WORDS.issuperset(re.findall(r"[^\W\d_]+", title.lower())) else title
