"""Tells from a page's bytes whether it has markup, and which of its elements may be players.

Most pages of a site have neither, and searching one takes a fraction of the time that parsing it does.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import unescape
from urllib.parse import unquote

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from ...normalize.platform import Kind
from ...normalize.platform_table import ElementRule
from ...normalize.platforms import Platforms
from .players import FACADES, PLAYERS, urls_in

# The library compares up to 64 words with SIMD, ten times as fast as a regular expression, if they are varied enough.
_WORDS_A_PASS = 48
_PLAYER_HINTS = ["<video", "<VIDEO", "<amp-video", "<embed", "<EMBED", "<object", "<OBJECT", "twitter:player"]
# Each mention of a platform costs a look at its tag, so past this many it is cheaper to parse.
_MOST_MENTIONS = 300
# What stands between the last "<" and a platform's name where that is no player: a tag that cannot be one, a
# script's text, a link's target, or plain text.
_NO_PLAYER = re.compile(rb"<(?:link|meta|img|html)\s|<(?:script|style)[^>]*>|<a\s[^>]*?href=[^\s=]*\Z|<[^=>]*>[^=]*\Z")
_PLAYER_TAG = re.compile(rb"<(?:iframe|embed|object|param|video|source)\s")
_MARKUP_IN_ATTRIBUTE = re.compile(rb"data-[\w-]{1,40}+=.<")
_LONGEST_URL = 2000


class Words:
    def __init__(self, words: Iterable[str]) -> None:
        listed = sorted(set(words))
        count = -(-len(listed) // _WORDS_A_PASS)
        groups = (listed[start::count] for start in range(count))
        self._passes = [
            (group, BytesAhoCorasick([word.encode() for word in group], MatchKind.LeftmostLongest)) for group in groups
        ]

    def find(self, page: bytes) -> list[tuple[str, int]]:
        """Each word that occurs, and its offset. Of two that begin at one place, the shorter may be missing."""
        return [
            (words[number], start)
            for words, search in self._passes
            for number, start, _ in search.find_matches_as_indexes(page)
        ]


def player_selector(page: bytes, platforms: Platforms) -> str:
    """Selects every element that may be a player. Empty if the page has none."""
    return _hints_for(platforms).selector(page)


class _Hints:
    def __init__(self, platforms: Platforms) -> None:
        self._identify = platforms.identify
        self._domains = frozenset(platforms.domains)
        hints_by_selector = [
            (PLAYERS, _PLAYER_HINTS),
            (FACADES, ["data-borlabs-cookie-", *map(re.escape, platforms.self_hosted_players)]),
            *((rule.select, _hints_of(rule)) for rule in platforms.elements),
        ]
        hints = [(selector, hint) for selector, each in hints_by_selector for hint in each]
        starts = {(selector, hint): _starts_of(hint, selector) for selector, hint in hints}
        words = {word for each in starts.values() for word in each}
        self._words = Words(words | self._domains)
        self._by_word = {word: [pair for pair in hints if word.startswith(starts[pair])] for word in words}
        self._anywhere = [pair for pair in hints if not starts[pair]]
        self._compiled = {hint: re.compile(hint.encode()) for _, hint in hints}

    def selector(self, page: bytes) -> str:
        found = self._words.find(page)
        selectors = self._by_mentions(page, [offset for word, offset in found if word in self._domains])
        selectors += [selector for selector, hint in self._anywhere if self._compiled[hint].search(page)]
        for word, offset in found:
            selectors += [
                each for each, hint in self._by_word.get(word, ()) if self._compiled[hint].match(page, offset)
            ]
        return ", ".join(dict.fromkeys([PLAYERS, *selectors])) if selectors else ""

    def _by_mentions(self, page: bytes, offsets: list[int]) -> list[str]:
        found: list[str] = []
        if len(offsets) > _MOST_MENTIONS:
            return [FACADES]
        for offset in offsets:
            tag = max(page.rfind(b"<", 0, offset), 0)
            if _NO_PLAYER.match(page, tag, offset) or not self._is_video_url(page, offset):
                continue
            if not _PLAYER_TAG.match(page, tag) or _MARKUP_IN_ATTRIBUTE.search(page, max(tag - 1000, 0), offset):
                return [FACADES]
            found = [PLAYERS]
        return found

    def _is_video_url(self, page: bytes, offset: int) -> bool:
        """Of the URL in whose host the offset is. Most that name a platform are its scripts and its buttons."""
        before = re.split(rb"""[\s"'=]""", page[max(offset - 100, 0) : offset])[-1]
        after = re.split(rb"""[\s"']""", page[offset : offset + _LONGEST_URL], maxsplit=1)[0]
        text = unescape((before + after).decode(errors="replace"))
        urls = urls_in(text) or urls_in(unquote(text))
        return any(
            (match := self._identify(url)) and (match.kind is not Kind.NO_VIDEO or "list" in url) for url in urls
        )


_hints_for = lru_cache(maxsize=4)(_Hints)


def _hints_of(rule: ElementRule) -> list[str]:
    """Text that a page with such an element holds: its custom tag, or else the selector's longest word."""
    if rule.hint:
        return [rule.hint]
    return [
        f"<{choice}" if re.fullmatch(r"\w+-[\w-]+", choice) else max(re.findall(r"[\w-]+", choice) or [""], key=len)
        for choice in map(str.strip, rule.select.split(","))
    ]


def _starts_of(hint: str, selector: str) -> tuple[str, ...]:
    """Fixed texts, with one of which the hint begins wherever it matches. Empty if there is no telling."""
    fixed = re.match(r"(?:[\w<:/=-](?![?*{]))*", hint)
    start = fixed[0] if fixed and "|" not in re.sub(r"\(.*\)", "", hint) else ""
    if start == "data-":
        # That is on every page, so the attributes that the selector asks for stand in.
        return tuple(re.findall(r"\[(data-[\w-]+)", selector))
    return (start,) if start else ()
