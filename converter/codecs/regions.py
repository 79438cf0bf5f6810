"""Lists of countries, platforms and distributors in which a video is allowed or denied."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ..findings.codes import Code
from ..findings.notes import Notes
from .codec import NULL_WORDS, Codec, FieldRef, Read
from .countries import countries_named, country_of_part
from .text import read_text

EVERYWHERE = "all"
NOWHERE = "none"
# Stands in a list for an entry that could not be read, until `restriction_from` decides what follows.
UNKNOWN_PLACE = "(unknown)"
PLATFORMS = ("web", "mobile", "tv")
_ALL_WORDS = {"all", "worldwide", "world", "ww", "global", "*"}
_NEGATION = r"(?i)\b(?:except|excl\w*|not|non|but|outside|without)\b"

Lookup = Callable[[str], tuple[str, ...] | None]


class _Parsed(NamedTuple):
    """What the text of a list says. Most lists of a feed are alike, so this is cached."""

    codes: tuple[str, ...] | None
    is_standard: bool = True
    has_unread: bool = False
    # The entries that name a part of a country, such as US-UT.
    parts: tuple[str, ...] = ()


def _platforms_named(name: str) -> tuple[str, ...] | None:
    return (name.lower(),) if name.lower() in PLATFORMS else None


def _names_in(raw: str, lookup: Lookup) -> Iterator[str]:
    """Yield the entries of a list, however they are separated."""
    for line in re.split(r"[;|\n]", raw):
        if re.search(_NEGATION, line):
            yield line  # "Worldwide except US, CA" must not be read as a list of those two.
            continue
        pieces = [piece.strip(" \t\r[]\"'") for piece in line.split(",")]
        for index, piece in enumerate(pieces):
            # "Korea, Republic of" and "United States" are one name each; "US CA" is two.
            following = pieces[index + 1] if index + 1 < len(pieces) else ""
            if len(piece) > 3 and following and lookup(joined := f"{piece}, {following}"):
                pieces[index + 1] = ""
                yield joined
            elif " " in piece and lookup(piece):
                yield piece
            else:
                yield from _words_of(piece, lookup)


def _words_of(piece: str, lookup: Lookup) -> list[str]:
    """Return the entries of a list without commas. An unknown name, such as New Mexico, stays whole."""
    words = piece.split()
    if lookup is not countries_named or all(lookup(word) is not None for word in words):
        return words
    if piece.islower():
        return words if all(re.fullmatch(r"(?!the)\w{1,3}|\w\w-\w+", word) for word in words) else [piece]
    # Among other words only capitals are codes: "in the US" does not name India.
    return [word if re.fullmatch(r"[A-Z]{2,3}|[A-Z]{2}-\w+", word) else UNKNOWN_PLACE for word in words]


def _list_reader(lookup: Lookup, expects: str, form: str = "") -> Read[tuple[str, ...]]:
    @lru_cache(maxsize=1024)
    def parse(raw: str) -> _Parsed:
        word = raw.strip().lower()
        if word in _ALL_WORDS:
            return _Parsed((EVERYWHERE,))
        if word == NOWHERE:
            return _Parsed(())
        if not word or word in NULL_WORDS:
            return _Parsed(None, is_standard=not word)
        codes: dict[str, None] = {}
        parts = []
        has_unread = False
        for name in _names_in(raw, lookup):
            found = lookup(name)
            if found is None and lookup is countries_named and country_of_part(name):
                parts.append(name)
            else:
                codes.update(dict.fromkeys((UNKNOWN_PLACE,) if found is None else found))
                has_unread |= not found
        is_standard = re.fullmatch(form, word) if form else word.upper().split() == list(map(str.upper, codes))
        return _Parsed(tuple(codes), bool(is_standard), has_unread, tuple(parts))

    def read(raw: str, ref: FieldRef, notes: Notes) -> tuple[str, ...] | None:
        codes, is_standard, has_unread, parts = parse(raw)
        if has_unread:
            notes.add(Code.VALUE_INVALID, ref.field, f"expected {expects}", raw, ref.path)
        elif not is_standard:
            notes.add(Code.VALUE_RESPELLED, ref.field, expects, raw, ref.path)
        if parts and counts_as_its_country(parts, ref, notes):
            return tuple(dict.fromkeys((*(codes or ()), *filter(None, map(country_of_part, parts)))))
        return codes

    return read


def counts_as_its_country(parts: object, ref: FieldRef, notes: Notes) -> bool:
    """Report states or cities. True if they are denied, which denies their country. To allow one allows nothing."""
    if ref.field.startswith("denied"):
        why = "only whole countries can be denied, so the country of a state or city was denied"
        notes.add(Code.VALUE_APPROXIMATED, ref.field, why, parts, ref.path)
        return True
    why = "only whole countries can be allowed, so a state or city was left out"
    notes.add(Code.VALUE_INVALID, ref.field, why, parts, ref.path)
    return False


def _read_distributors(raw: str, ref: FieldRef, notes: Notes) -> tuple[str, ...] | None:
    words = tuple((read_text(raw, ref, notes) or "").split())
    if words == (NOWHERE,):
        return ()
    return words or None


@lru_cache(maxsize=1024)
def restriction_from(allowed: bool, entries: tuple[str, ...]) -> tuple[bool, tuple[str, ...] | None]:
    """Return a list as the model holds it: whether it is an allow list, and its entries, or None for no limit.

    What cannot be read never widens the limit. It is left out of an allow list; and since a deny
    list with such an entry may bar any place, it leaves no place that is known to be allowed.
    """
    if allowed and EVERYWHERE in entries:
        return True, None
    if allowed:
        return True, tuple(entry for entry in entries if entry != UNKNOWN_PLACE)
    if EVERYWHERE in entries or UNKNOWN_PLACE in entries:
        return True, ()
    return False, entries or None


LIST_READERS: dict[str, Read[tuple[str, ...]]] = {
    "countries": _list_reader(countries_named, "two-letter ISO 3166 country codes, separated by spaces"),
    # schema.org's values, one a line.
    "regions": _list_reader(countries_named, "one ISO 3166 country code a value", r"\w{2,3}(?:\n\w{2,3})*"),
    "platforms": _list_reader(_platforms_named, "web, mobile or tv, separated by spaces"),
    "distributors": _read_distributors,
}
CODECS = {
    name: Codec(read, lambda entries, ref, notes: " ".join(entries) or NOWHERE) for name, read in LIST_READERS.items()
}
