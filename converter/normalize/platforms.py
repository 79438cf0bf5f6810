"""Tells what a URL is on a video platform, and which other URLs follow from it."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

import re
from collections.abc import Mapping, Sequence
from functools import cache
from urllib.parse import unquote

from ..findings.note import Context
from .file_types import IMAGE_ENDINGS, VIDEO_ENDINGS
from .platform import Kind, Match, Platform, SplitUrl
from .platform_table import ElementRule, built_in_entries, checked_entries
from .url_patterns import domains_of, fixed_text

_REMEMBERED = 4096
_MOST_WRAPPERS = 50
# Flash URLs begin their parameters with "&".
_URL = re.compile(r"((?:https?:)?//([\w.-]+)(?::\d+)?)(/[^?&#]*)?(?:[?&]([^#]*))?(?:#(.*))?", re.I | re.S)


class Platforms:
    """The built-in table, and users' parsed files. A later entry replaces one of its name and is tried first."""

    def __init__(self, user_tables: Sequence[Mapping[str, object]] = ()) -> None:
        self._user_tables = tuple(user_tables)
        entries = built_in_entries()
        for table in user_tables:
            added = checked_entries(table)
            entries = added | {name: entry for name, entry in entries.items() if name not in added}
        self._platforms = [Platform(name, entry) for name, entry in entries.items()]
        self.elements: list[ElementRule] = [rule for entry in entries.values() for rule in entry.elements]
        self._by_domain: dict[str, list[Platform]] = {}
        # Text that gives away a platform that runs on any host.
        self._anywhere: dict[str, list[Platform]] = {}
        for platform in self._platforms:
            for pattern in platform.entry.patterns:
                for domain in domains_of(pattern):
                    index, name = (self._anywhere, fixed_text(pattern)) if domain == "*" else (self._by_domain, domain)
                    if platform not in index.setdefault(name, []):
                        index[name].append(platform)
        self._marks = tuple(self._anywhere)
        self._by_host: dict[str, Sequence[Platform]] = {}
        # Each URL of a video is asked about several times.
        self._recent: dict[str, Match | None] = {}

    def __reduce__(self) -> tuple[type["Platforms"], tuple[object, ...]]:
        return Platforms, (self._user_tables,)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Platforms) and self._user_tables == other._user_tables

    def __hash__(self) -> int:
        return len(self._platforms)

    @property
    def domains(self) -> list[str]:
        return list(self._by_domain)

    @property
    def self_hosted_players(self) -> list[str]:
        """Text in the URL of each player that may be on any host."""
        patterns = (pattern for each in self._platforms for pattern in each.entry.players + each.entry.scripts)
        return [fixed_text(pattern) for pattern in patterns if domains_of(pattern) == ["*"]]

    def identify(self, url: str) -> Match | None:
        """What an absolute or scheme-relative URL is. None if it is on no platform, or is an image."""
        if not (candidates := self._candidates(url)):
            return None
        if len(self._recent) >= _REMEMBERED:
            self._recent.clear()
        match = self._recent[url] = self._recent.get(url) or self._identify(url, candidates, derives=True)
        return match

    def kind_of(self, url: str) -> Kind | None:
        """The kind that `identify` gives, without the time that the other URLs take to make."""
        candidates = self._candidates(url)
        match = self._identify(url, candidates, derives=False) if candidates else None
        return match and match.kind

    def _candidates(self, url: str) -> Sequence[Platform]:
        try:
            candidates = self._by_host[url.split("/", 3)[2]]
        except IndexError:
            return ()
        except KeyError:
            candidates = self._meet(url.split("/", 3)[2])
        for mark in self._marks:
            if mark in url:
                candidates = [*candidates, *self._anywhere[mark]]
        return candidates

    def _meet(self, authority: str) -> Sequence[Platform]:
        if len(self._by_host) >= _REMEMBERED:
            self._by_host.clear()
        host = authority.partition("?")[0].partition("#")[0].partition(":")[0].lower()
        found = self._by_host[authority] = self._by_domain.get(".".join(host.split(".")[-2:]), ())
        return found

    def _identify(self, given: str, candidates: Sequence[Platform], derives: bool) -> Match | None:
        if not (url := _split(given)) or (ending := url.path.rpartition(".")[2].lower()) in IMAGE_ENDINGS:
            return None
        place = url.host + url.path
        owner = None
        for platform in candidates:
            is_own_host = platform.hosts.match(place)
            owner = owner or (platform if is_own_host else None)
            for kind, needs_own_host, pattern in platform.rules:
                if needs_own_host and not is_own_host:
                    continue
                parts = pattern.parts_in(place, url.parameters)
                if parts is None or parts.get("id") in platform.entry.not_ids:
                    continue
                if kind is None:
                    return None
                if ending in VIDEO_ENDINGS and kind is not Kind.FILE:
                    continue
                if "url" not in parts:
                    return platform.match(kind, url, parts) if derives else Match(platform.name, kind)
                if inner := self._wrapped(unquote(parts["url"])):
                    return inner._replace(kind=kind, player_url=given if kind is Kind.PLAYER else inner.player_url)
        return Match(owner.name, Kind.FILE if ending in VIDEO_ENDINGS else Kind.NO_VIDEO) if owner else None

    def _wrapped(self, url: str) -> Match | None:
        """The video of a URL that stood in another's parameter."""
        # Each wrapper costs a level of recursion, and has its own "=" or an escaped one.
        match = self.identify(url) if len(re.findall("[=%]", url)) < _MOST_WRAPPERS else None
        return match if match and match.key else None


def platforms_of(context: Context) -> Platforms:
    """The run's own table, or else the built-in one, which is loaded once."""
    if isinstance(context.platforms, Platforms):
        return context.platforms
    return _built_in()


@cache
def _built_in() -> Platforms:
    return Platforms()


def _split(url: str) -> SplitUrl | None:
    if not (found := _URL.fullmatch(url)):
        return None
    origin, host, path, query, fragment = found.groups("")
    parameters: dict[str, str] = {}
    for pair in f"{query}&{fragment}".split("&") if query or fragment else ():
        name, _, value = pair.removeprefix("amp;").partition("=")
        parameters.setdefault(name, value)
    origin = f"https:{origin}" if origin.startswith("/") else origin
    return SplitUrl(url, origin, host.lower().removeprefix("www."), path, parameters)
