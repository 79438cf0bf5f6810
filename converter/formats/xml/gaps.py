"""Sorts what stands between two records. Part of it may be a record that has lost its start tag."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

from .pieces import RESTRICTION_TAG, Piece, Role

_MEDIA = frozenset((b"content", b"group", b"video"))
_OF_RECORDS_ONLY = _MEDIA | {b"guid", b"enclosure", b"loc", b"content_loc"}
# A channel has each of these once, as a record does.
_NAMING = frozenset((b"title", b"link", b"description", b"id", b"loc"))


class Loose(NamedTuple):
    """An element or a text, with the blank after it."""

    line: int
    data: bytes
    # Its local name, if it is an element.
    name: bytes
    is_broken: bool


def orphan_in(gap: list[Loose], named_before: set[bytes] | None, is_closed: bool) -> slice | None:
    """`is_closed` if a record's end tag follows. In a channel's head, `named_before` is what that has had so far.

    A restriction that may be the channel's is left to the channel.
    """
    start = _start_of_record(gap, named_before)
    if start is None:
        return None
    names = {loose.name for loose in gap[start:]}
    if not is_closed:
        is_repeat = named_before is None or gap[start].name in _NAMING
        if not (is_repeat and names & _NAMING and names & _OF_RECORDS_ONLY):
            return None
    while start and (not gap[start - 1].name or gap[start - 1].is_broken) and not _restricts(gap[start - 1]):
        start -= 1
    end = len(gap)
    while not is_closed and end > start and _restricts(gap[end - 1]):
        end -= 1
    return slice(start, end)


def _start_of_record(gap: list[Loose], named_before: set[bytes] | None) -> int | None:
    seen = set(_NAMING if named_before is None else named_before)
    for number, loose in enumerate(gap):
        # Atom gives a feed several links.
        if loose.name in _OF_RECORDS_ONLY or (loose.name in seen and (named_before is None or names(loose))):
            return number
        if names(loose):
            seen.add(loose.name)
    return None


def names(loose: Loose) -> bool:
    """Whether it is the one title, link, description or id of a channel."""
    tag = loose.data.partition(b">")[0]
    return loose.name in _NAMING and b":" not in tag and b"href" not in tag


def _restricts(loose: Loose) -> bool:
    return bool(RESTRICTION_TAG.match(loose.data))


def is_restricting_tail(lost: list[Loose]) -> bool:
    """Whether it has a restriction and no media, as the rest of a record has after a stray end tag."""
    return any(map(_restricts, lost)) and _MEDIA.isdisjoint(loose.name for loose in lost)


def length_of_unclosed(item: bytes) -> int:
    """An item that has lost its end tag ends before a restriction that is laid out as the channel's, not as its own."""
    first_child = re.match(rb"<[^<>]*+>(?:\s*\n([ \t]*+))?", item)
    own_indent = first_child and first_child[1]
    for line in re.finditer(rb"\n([ \t]*+)(?=<[^/])", item):
        is_outside = own_indent is None or len(line[1]) < len(own_indent)
        if is_outside and RESTRICTION_TAG.match(item, line.end()):
            return line.start()
    return len(item)


def as_pieces(gap: list[Loose], path: tuple[bytes, ...]) -> Iterator[Piece]:
    """Neighbours are parsed together, unless one is broken: two such could make a whole."""
    for is_broken, group in groupby(gap, lambda loose: loose.is_broken):
        members = list(group)
        for part in ([loose] for loose in members) if is_broken else [members]:
            ends = tuple(accumulate(len(loose.data) for loose in part))
            yield Piece(Role.OTHER, part[0].line, b"".join(loose.data for loose in part), path, ends=ends)
