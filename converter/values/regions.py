"""Lists of countries, platforms and distributors in which a video is allowed or denied."""

import re
from collections.abc import Callable
from functools import lru_cache

from ..findings.notes import Notes
from .codec import Codec, Spot
from .text import read_text

EVERYWHERE = "all"
NOWHERE = "none"
# Stands in a list for an entry that could not be read, until `limit_from` decides what follows.
_UNKNOWN = "?"
PLATFORMS = ("web", "mobile", "tv")
_EU = "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK"
# XK is no ISO code, but is the one in general use for Kosovo.
_COUNTRY_ALIASES = {"UK": "GB", "EL": "GR", "XK": "XK", "EU": _EU, "RUSSIA": "RU", "TURKEY": "TR"}
_ALL_WORDS = {"all", "worldwide", "world", "ww", "global", "*"}


@lru_cache(maxsize=4096)
def _countries_named(name: str) -> tuple[str, ...] | None:
    import pycountry

    if name in _COUNTRY_ALIASES:
        return tuple(_COUNTRY_ALIASES[name].split())
    if re.fullmatch("AA|Q[M-Z]|X[A-Z]|ZZ", name):
        return ()  # ISO leaves these to private use, so they bar nobody.
    try:
        return None if name.isdigit() else (pycountry.countries.lookup(name).alpha_2,)
    except LookupError:
        # Old lists still name AN or YU.
        return (name,) if pycountry.historic_countries.get(alpha_2=name) else None


def _platforms_named(name: str) -> tuple[str, ...] | None:
    return (name.lower(),) if name.lower() in PLATFORMS else None


def _list_codec(lookup: Callable[[str], tuple[str, ...] | None], expects: str, form: str = "") -> Codec:
    @lru_cache(maxsize=1024)
    def split(raw: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        codes: list[str] = []
        unread = []
        for part in re.split(r"[,;|\n]", raw.upper()):
            part = part.strip(" \t\r[]\"'")
            words = part.split()
            # "United States" is one name; "US CA" is two.
            for name in [part] if any(len(word) > 3 for word in words) and lookup(part) else words:
                found = lookup(name)
                codes += (_UNKNOWN,) if found is None else found
                if not found:
                    unread.append(name)
        return tuple(dict.fromkeys(codes)), tuple(unread)

    def read(raw: str, spot: Spot, notes: Notes) -> tuple[str, ...] | None:
        word = raw.strip().lower()
        if word in _ALL_WORDS:
            return (EVERYWHERE,)
        if word in (NOWHERE, ""):
            return () if word else None
        codes, unread = split(raw)
        if unread:
            notes.add("value-invalid", spot.field, f"expected {expects}", unread, spot.path)
        elif not (re.fullmatch(form, word) if form else word.upper().split() == list(map(str.upper, codes))):
            notes.add("value-respelled", spot.field, expects, raw, spot.path)
        return codes

    return Codec(read, lambda codes, spot, notes: " ".join(codes) or NOWHERE)


def _read_distributors(raw: str, spot: Spot, notes: Notes) -> tuple[str, ...] | None:
    words = tuple((read_text(raw, spot, notes) or "").split())
    return () if words == (NOWHERE,) else words or None


def limit_from(allowed: bool, entries: tuple[str, ...]) -> tuple[bool, tuple[str, ...] | None]:
    """A list as the model holds it: whether it is an allow list, and its entries, or None for no limit.

    What cannot be read never widens the limit. It is left out of an allow list; and since a deny
    list with such an entry may bar any place, it leaves no place that is known to be allowed.
    """
    if allowed:
        return True, None if EVERYWHERE in entries else tuple(e for e in entries if e != _UNKNOWN)
    if EVERYWHERE in entries or _UNKNOWN in entries:
        return True, ()
    return False, entries or None


CODECS = {
    "countries": _list_codec(_countries_named, "two-letter ISO 3166 country codes, separated by spaces"),
    # schema.org's values, one a line.
    "regions": _list_codec(_countries_named, "one ISO 3166 country code a value", r"\w{2,3}(?:\n\w{2,3})*"),
    "platforms": _list_codec(_platforms_named, "web, mobile or tv, separated by spaces"),
    "distributors": Codec(_read_distributors, lambda uris, spot, notes: " ".join(uris) or NOWHERE),
}
