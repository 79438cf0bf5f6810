"""Reads and checks the entries of the platforms table."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path

import msgspec
from msgspec import Struct

from ..errors import UsageError
from .url_patterns import PLACEHOLDER, compile_pattern, domains_of, fixed_text

# Parts that need no definition: a URL inside another, and a time such as 90, 90s or 1h2m3s.
COMMON_PARTS = {"url": r"(?:https?(?::|%3[Aa])|//|%2[Ff]).+", "start": r"(?:\d{1,6}h)?(?:\d{1,6}m)?(?:\d{1,9}s?)?"}


class ElementRule(Struct, frozen=True, forbid_unknown_fields=True):
    """An element that stands for a player, and how to make a URL from its attributes."""

    select: str
    url: str
    hint: str | None = None


class Entry(Struct, frozen=True, forbid_unknown_fields=True):
    """One platform. docs/platforms.md explains the keys."""

    hosts: tuple[str, ...] = ()
    parts: dict[str, str] = {}
    not_ids: tuple[str, ...] = ()
    parameters: dict[str, tuple[str, ...]] = {}
    signed_by: tuple[str, ...] = ()
    short_uuids: bool = False
    key: str = "{id}"
    ignore: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    players: tuple[str, ...] = ()
    scripts: tuple[str, ...] = ()
    flash: tuple[str, ...] = ()
    pages: tuple[str, ...] = ()
    lists: tuple[str, ...] = ()
    player: str | None = None
    player_by_host: dict[str, str] = {}
    page: str | None = None
    thumbnail: str | None = None
    elements: tuple[ElementRule, ...] = ()

    @property
    def patterns(self) -> tuple[str, ...]:
        return (
            self.hosts + self.ignore + self.files + self.players + self.scripts + self.flash + self.pages + self.lists
        )


@cache
def built_in_entries() -> dict[str, Entry]:
    path = Path(import_module("vidcross.mappings").__path__[0], "platforms", "platforms.toml")
    return msgspec.convert(tomllib.loads(path.read_text("utf-8"))["platforms"], dict[str, Entry])


def checked_entries(table: Mapping[str, object]) -> dict[str, Entry]:
    """Return the entries of a user's parsed file. Raises UsageError."""
    given = table.get("platforms")
    if unknown := sorted(table.keys() - {"format", "platforms"}):
        raise UsageError(f"a platforms file has the unknown key {unknown[0]!r}. Put each entry under [platforms.NAME]")
    if not isinstance(given, dict) or not given:
        raise UsageError("a platforms file has no entries. Put each under [platforms.NAME]")
    entries = {}
    for name, fields in given.items():
        try:
            entries[name] = msgspec.convert(fields, Entry)
            _check(entries[name])
        except (ValueError, msgspec.ValidationError) as error:
            raise UsageError(f"platforms.{name}: {error}") from None
    return entries


def _check(entry: Entry) -> None:
    parts = COMMON_PARTS | entry.parts
    if not entry.patterns and not entry.elements:
        raise ValueError("it matches nothing. Give it pages, players or elements")
    for expression in (*entry.parts.values(), *(rule.hint or "" for rule in entry.elements)):
        try:
            # Expressions are joined into larger ones, and hints are searched for in bytes.
            re.compile(f"(?:{expression})".encode())
        except re.error as error:
            raise ValueError(f"{expression!r} is not a regular expression: {error}") from None
    for pattern in entry.patterns:
        _check_pattern(pattern, entry, parts)
    if unknown := entry.parameters.keys() - parts.keys():
        raise ValueError(f"parameters names {min(unknown)!r}. Define it under parts")
    urls = [url for url in (entry.player, entry.page, entry.thumbnail, *entry.player_by_host.values()) if url]
    for template in urls:
        if not template.startswith(("https://", "http://", "{origin}")) or not PLACEHOLDER.search(template):
            raise ValueError(f"{template!r} must be a full URL with a part such as {{id}} in it")
    for template in (*urls, entry.key):
        if unknown := set(PLACEHOLDER.findall(template)) - parts.keys() - {"origin", "id"}:
            raise ValueError(f"{template!r} uses {{{min(unknown)}}}. Define it under parts")
    for rule in entry.elements:
        _check_element(rule)


def _check_pattern(pattern: str, entry: Entry, parts: dict[str, str]) -> None:
    domains = domains_of(pattern)
    host = PLACEHOLDER.sub("", pattern.partition("/")[0])
    if "://" in pattern or host != host.lower() or not (domains or (pattern.startswith("/") and entry.hosts)):
        raise ValueError(f"{pattern!r} must begin with a host in lower case, or with / if the entry has hosts")
    if domains == ["*"] and len(fixed_text(pattern)) < 3:
        raise ValueError(f"{pattern!r} would match on every site. Name a host, or more of the path")
    try:
        compile_pattern(pattern, parts)
    except KeyError as error:
        raise ValueError(f"{pattern!r} uses {{{error.args[0]}}}. Define it under parts") from None
    except re.error:
        raise ValueError(f"{pattern!r} repeats a part or has brackets that do not pair") from None


def _check_element(rule: ElementRule) -> None:
    import turbohtml

    if not PLACEHOLDER.search(rule.url):
        raise ValueError(f"{rule.url!r} must name an attribute, such as {{data-id}}")
    try:
        turbohtml.parse("").select(rule.select)
    except turbohtml.SelectorSyntaxError as error:
        raise ValueError(f"{rule.select!r} is not a CSS selector: {error}") from None
