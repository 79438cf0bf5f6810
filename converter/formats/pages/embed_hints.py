"""Tells from a page's bytes which of its elements may be players. On most pages none is, and parsing is saved."""

import re
from functools import lru_cache
from html import unescape
from urllib.parse import unquote

from ...normalize.platform_table import ElementRule
from ...normalize.platforms import Kind, Platforms
from .embed_forms import FACADES, PLAYERS, urls_in

_PLAYER_HINTS = ["<video", "<VIDEO", "<amp-video", "<embed", "<EMBED", "<object", "<OBJECT", "twitter:player"]
# Each mention costs a look back to its tag, so past this many it is cheaper to parse.
_MOST_MENTIONS = 100
# What stands between the last "<" and a platform's name where that is no player: a tag that cannot be one, a
# script's text, a link's target, or plain text.
_NO_PLAYER = re.compile(rb"<(?:link|meta|img|html)\s|<(?:script|style)[^>]*>|<a\s[^>]*?href=[^\s=]*\Z|<[^=>]*>[^=]*\Z")
_PLAYER_TAG = re.compile(rb"<(?:iframe|embed|object|param|video|source)\s")
_LONGEST_URL = 2000


def player_selector(page: bytes, platforms: Platforms) -> str:
    """Selects every element that may be a player. Empty if the page has none."""
    return _hints_for(platforms).selector(page)


class _Hints:
    def __init__(self, platforms: Platforms) -> None:
        self._identify = platforms.identify
        endings = "|".join(sorted({re.escape(domain.rpartition(".")[2]) for domain in platforms.domains}))
        names = "|".join(f"(?<={re.escape(domain)})" for domain in platforms.domains)
        self._domains = re.compile(rf"\.(?:{endings})\b(?:{names})".encode())
        hints_by_selector = [
            (PLAYERS, _PLAYER_HINTS),
            (
                FACADES,
                ["data-borlabs-cookie-", r"data-[\w-]{1,40}+=.<", *map(re.escape, platforms.self_hosted_players)],
            ),
            *((rule.select, _hints_of(rule)) for rule in platforms.elements),
        ]
        self._selectors = [(selector, "|".join(hints).encode()) for selector, hints in hints_by_selector]
        hints = {hint for _, each in hints_by_selector for hint in each}
        # A search is fast only if it begins with fixed text, so those that begin alike are joined after that text.
        searches = []
        for start in ("<", "data-"):
            group = {hint for hint in hints if hint.startswith(start)}
            hints -= group
            searches.append(f"{start}(?:{'|'.join(sorted(hint.removeprefix(start) for hint in group))})")
        texts = {hint for hint in hints if re.fullmatch(r"[\w:/-]+", hint)}
        self._searches = [re.compile(search.encode()) for search in (*searches, *(hints - texts))]
        self._texts = [text.encode() for text in texts]

    def selector(self, page: bytes) -> str:
        # With some of what follows it, as one hint may begin as another does.
        seen = {page[hit.start() : hit.end() + 30] for search in self._searches for hit in search.finditer(page)}
        seen.update(text for text in self._texts if text in page)
        selectors = self._by_mentions(page)
        if text := b"\n".join(seen):
            selectors += [selector for selector, hints in self._selectors if re.search(hints, text)]
        return ", ".join(dict.fromkeys([PLAYERS, *selectors])) if selectors else ""

    def _by_mentions(self, page: bytes) -> list[str]:
        found: list[str] = []
        for count, mention in enumerate(self._domains.finditer(page)):
            offset = mention.start()
            tag = max(page.rfind(b"<", 0, offset), 0)
            if count == _MOST_MENTIONS:
                return [FACADES]
            if _PLAYER_TAG.match(page, tag):
                found = found or [PLAYERS] * self._is_video_url(page, offset)
            elif not _NO_PLAYER.match(page, tag, offset) and self._is_video_url(page, offset):
                return [FACADES]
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
