"""Reads robots.txt by RFC 9309, with the allowances that Google's parser makes."""

import re
from codecs import BOM_UTF8
from typing import NamedTuple
from urllib.parse import quote

# Google takes a space for a missing colon, and any key that begins with one of these spellings.
_LINE = re.compile(rb"([^:]+):(.*)|(\S+)\s+(\S+)")
_USER_AGENT = (b"user-agent", b"useragent", b"user agent")
_DISALLOW = (b"disallow", b"dissallow", b"dissalow", b"disalow", b"diasllow", b"disallaw")
_SITEMAP = (b"sitemap", b"site-map")
_TOKEN = re.compile(rb"\*(?!\S)|[a-z_-]*")


class _Rule(NamedTuple):
    """The greatest rule that matches wins: the longest, and of two such the one that allows."""

    length: int
    allows: bool
    pattern: str


class Robots:
    def __init__(self, text: bytes) -> None:
        self.sitemaps: list[str] = []
        # An agent may have several groups, and a group several agents.
        self._groups: dict[str, list[list[_Rule]]] = {}
        self._delays: dict[str, float] = {}
        rules: list[_Rule] = []
        without_delay: list[str] = []
        for line in text.removeprefix(BOM_UTF8).splitlines():
            if not (found := _LINE.fullmatch(line.partition(b"#")[0].strip())):
                continue
            key, value = (found[1] or found[3]).lower(), (found[2] or found[4] or b"").strip()
            if key.startswith(_USER_AGENT):
                # Only a rule ends a group's list of agents.
                if rules:
                    rules, without_delay = [], []
                agent = _TOKEN.findall(value.lower())[0].decode()
                groups = self._groups.setdefault(agent, [])
                if not groups or groups[-1] is not rules:
                    groups.append(rules)
                without_delay.append(agent)
            elif key.startswith((b"allow", *_DISALLOW)):
                rules += _rules_for(_escaped(value), key.startswith(b"allow"))
            elif key.startswith(_SITEMAP):
                self.sitemaps.append(_escaped(value))
            elif key.startswith(b"crawl-delay") and re.fullmatch(rb"\d+(?:\.\d*)?|\.\d+", value):
                self._delays |= dict.fromkeys(without_delay, float(value))
                without_delay = []

    def allows(self, path: bytes, *agents: str) -> bool:
        """True if a crawler may fetch the path, which includes the query. Its most specific name comes first."""
        escaped = _escaped(path)
        groups = self._groups.get(self._first_named(agents), [])
        matching = [rule for rules in groups for rule in rules if rule.pattern and _matches(rule.pattern, escaped)]
        return not matching or max(matching).allows or escaped == "/robots.txt"

    def delay(self, *agents: str) -> float:
        return self._delays.get(self._first_named(agents), 0)

    def _first_named(self, agents: tuple[str, ...]) -> str:
        return next((agent for agent in map(str.lower, agents) if agent in self._groups), "*")


def _rules_for(pattern: str, allows: bool) -> list[_Rule]:
    patterns = [pattern]
    folder, slash, name = pattern.rpartition("/")
    # To Google, allowing a folder's index page allows the folder's own URL.
    if allows and slash and name.startswith("index.htm"):
        patterns.append(folder + "/$")
    return [_Rule(len(each), allows, each) for each in patterns]


def _escaped(value: bytes) -> str:
    return re.sub(r"%[0-9a-fA-F]{2}", lambda found: found[0].upper(), quote(value, safe="%!$&'()*+,/:;=?@[]"))


def _matches(pattern: str, path: str) -> bool:
    """True if the pattern matches. As a regular expression, one with many stars would backtrack without end."""
    if pattern.endswith("$"):
        # An escaped path holds no line break, so this one matches only at its end.
        pattern, path = pattern[:-1] + "\n", path + "\n"
    first, *others = pattern.split("*")
    if not path.startswith(first):
        return False
    position = len(first)
    for part in others:
        if (position := path.find(part, position)) < 0:
            return False
        position += len(part)
    return True
