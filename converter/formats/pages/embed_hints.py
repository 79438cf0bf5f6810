"""Tells from a page's bytes whether it is worth parsing for players."""

import re
from functools import lru_cache

from ...normalize.platform_table import ElementRule
from ...normalize.platforms import Platforms

_HINTS = (
    "<video",
    "<VIDEO",
    "<amp-video",
    "<embed",
    "<EMBED",
    "<object",
    "<OBJECT",
    "twitter:player",
    "data-borlabs-cookie-",
)
# Each mention costs a look back to its tag, so past this many it is cheaper to parse.
_MOST_MENTIONS = 100
# What stands between the last "<" and a platform's name where that is no player: a tag that cannot be one, a
# script's text, a link's target, or plain text.
_NO_PLAYER = re.compile(rb"<(?:link|meta|img|html)\s|<(?:script|style)[^>]*>|<a\s[^>]*?href=[^\s=]*\Z|<[^=>]*>[^=]*\Z")


def may_hold_player(page: bytes, platforms: Platforms) -> bool:
    """False if the page, in UTF-8 or another encoding that extends ASCII, need not be searched for players."""
    domains, searches, texts = _searches(platforms)
    for count, mention in enumerate(domains.finditer(page)):
        end = mention.start()
        if count == _MOST_MENTIONS or not _NO_PLAYER.match(page, max(page.rfind(b"<", 0, end), 0), end):
            return True
    return any(search.search(page) for search in searches) or any(text in page for text in texts)


@lru_cache(maxsize=4)
def _searches(platforms: Platforms) -> tuple[re.Pattern[bytes], list[re.Pattern[bytes]], list[bytes]]:
    """A search is fast only if it begins with fixed text, so those that begin alike are joined after that text."""
    endings = "|".join(sorted({re.escape(domain.rpartition(".")[2]) for domain in platforms.domains}))
    names = "|".join(f"(?<={re.escape(domain)})" for domain in platforms.domains)
    hints = {*_HINTS, *map(re.escape, platforms.self_hosted_players)}
    hints.update(hint for rule in platforms.elements for hint in _hints_of(rule))
    searches = []
    for start in ("<", "data-"):
        group = {hint for hint in hints if hint.startswith(start)}
        hints -= group
        rests = sorted(hint.removeprefix(start) for hint in group)
        searches.append(f"{start}(?:{'|'.join(rests)})")
    texts = {hint for hint in hints if re.fullmatch(r"[\w:/-]+", hint)}
    return (
        re.compile(rf"\.(?:{endings})\b(?:{names})".encode()),
        [re.compile(search.encode()) for search in (*searches, *(hints - texts))],
        [text.encode() for text in texts],
    )


def _hints_of(rule: ElementRule) -> list[str]:
    """Text that a page with such an element holds: its custom tag, or else the selector's longest word."""
    if rule.hint:
        return [rule.hint]
    return [
        f"<{choice}" if re.fullmatch(r"\w+-[\w-]+", choice) else max(re.findall(r"[\w-]+", choice) or [""], key=len)
        for choice in map(str.strip, rule.select.split(","))
    ]
