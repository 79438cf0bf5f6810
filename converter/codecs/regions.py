"""Lists of countries, platforms and distributors in which a video is allowed or denied."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from ..findings.codes import Code
from ..findings.notes import Notes
from .codec import Codec, FieldRef, Read
from .text import read_text

EVERYWHERE = "all"
NOWHERE = "none"
# Stands in a list for an entry that could not be read, until `restriction_from` decides what follows.
_UNKNOWN = "?"
PLATFORMS = ("web", "mobile", "tv")
_EU = "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK"
# XK is no ISO code, but is the one in general use for Kosovo.
_COUNTRY_ALIASES = {"UK": "GB", "EL": "GR", "XK": "XK", "EU": _EU, "RUSSIA": "RU", "TURKEY": "TR"}
_COUNTRY_ALIASES |= {"UNITED KINGDOM": "GB", "UNITED STATES": "US", "SOUTH KOREA": "KR", "NORTH KOREA": "KP"}
_COUNTRY_ALIASES |= {"BOLIVIA": "BO", "IRAN": "IR", "LAOS": "LA", "MOLDOVA": "MD", "NAURU": "NR", "SYRIA": "SY"}
_COUNTRY_ALIASES |= {"TANZANIA": "TZ", "VENEZUELA": "VE", "VIETNAM": "VN"}
# Old lists still name these (ISO 3166-3).
_FORMER = "AN BU CS CT DD DY FQ FX HV JT MI NH NQ NT PC PU PZ RH SU TP VD WK YD YU ZR"
_ALL_WORDS = {"all", "worldwide", "world", "ww", "global", "*"}


@cache
def _iso_codes() -> dict[str, str]:
    """Each code and name of a country, in capitals -> its two-letter code."""
    from iso3166 import countries

    codes = {name.upper(): each.alpha2 for each in countries for name in (each.alpha2, each.alpha3, each.name)}
    return {code: code for code in _FORMER.split()} | codes | _COUNTRY_ALIASES


def _countries_named(name: str) -> tuple[str, ...] | None:
    if name in _iso_codes():
        return tuple(_iso_codes()[name].split())
    # ISO leaves these to private use, so they bar nobody.
    return () if re.fullmatch("AA|Q[M-Z]|X[A-Z]|ZZ", name) else None


def _platforms_named(name: str) -> tuple[str, ...] | None:
    return (name.lower(),) if name.lower() in PLATFORMS else None


def _list_reader(
    lookup: Callable[[str], tuple[str, ...] | None], expects: str, form: str = ""
) -> Read[tuple[str, ...]]:
    @lru_cache(maxsize=1024)
    def split(raw: str) -> tuple[tuple[str, ...] | None, tuple[str, ...], bool]:
        """The codes, the names that could not be read, and whether the spelling is standard."""
        word = raw.strip().lower()
        if word in _ALL_WORDS:
            return (EVERYWHERE,), (), True
        if word in (NOWHERE, ""):
            return () if word else None, (), True
        codes: dict[str, None] = {}
        unread = []
        for part in re.split(r"[,;|\n]", raw.upper()):
            part = part.strip(" \t\r[]\"'")
            words = part.split()
            # "United States" is one name; "US CA" is two.
            for name in [part] if any(len(word) > 3 for word in words) and lookup(part) else words:
                found = lookup(name)
                codes.update(dict.fromkeys((_UNKNOWN,) if found is None else found))
                if not found:
                    unread.append(name)
        is_standard = re.fullmatch(form, word) if form else word.upper().split() == list(map(str.upper, codes))
        return tuple(codes), tuple(unread), bool(is_standard)

    def read(raw: str, ref: FieldRef, notes: Notes) -> tuple[str, ...] | None:
        codes, unread, is_standard = split(raw)
        if unread:
            notes.add(Code.VALUE_INVALID, ref.field, f"expected {expects}", raw, ref.path)
        elif not is_standard:
            notes.add(Code.VALUE_RESPELLED, ref.field, expects, raw, ref.path)
        return codes

    return read


def _read_distributors(raw: str, ref: FieldRef, notes: Notes) -> tuple[str, ...] | None:
    words = tuple((read_text(raw, ref, notes) or "").split())
    return () if words == (NOWHERE,) else words or None


@lru_cache(maxsize=1024)
def restriction_from(allowed: bool, entries: tuple[str, ...]) -> tuple[bool, tuple[str, ...] | None]:
    """A list as the model holds it: whether it is an allow list, and its entries, or None for no limit.

    What cannot be read never widens the limit. It is left out of an allow list; and since a deny
    list with such an entry may bar any place, it leaves no place that is known to be allowed.
    """
    if allowed:
        return True, None if EVERYWHERE in entries else tuple(e for e in entries if e != _UNKNOWN)
    if EVERYWHERE in entries or _UNKNOWN in entries:
        return True, ()
    return False, entries or None


LIST_READERS: dict[str, Read[tuple[str, ...]]] = {
    "countries": _list_reader(_countries_named, "two-letter ISO 3166 country codes, separated by spaces"),
    # schema.org's values, one a line.
    "regions": _list_reader(_countries_named, "one ISO 3166 country code a value", r"\w{2,3}(?:\n\w{2,3})*"),
    "platforms": _list_reader(_platforms_named, "web, mobile or tv, separated by spaces"),
    "distributors": _read_distributors,
}
CODECS = {
    name: Codec(read, lambda entries, ref, notes: " ".join(entries) or NOWHERE) for name, read in LIST_READERS.items()
}
