"""Countries by code and by English name."""

import re
from functools import cache

_EU = "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK"
# What people write that ISO 3166 does not. XK is no ISO code, but is the one in general use for Kosovo.
_OTHER_NAMES = {
    _EU: "EU; European Union",
    "AE": "UAE",
    "BN": "Brunei",
    "BO": "Bolivia",
    "CD": "DR Congo; DRC; Congo-Kinshasa",
    "CG": "Republic of the Congo; Congo-Brazzaville",
    "CI": "Ivory Coast",
    "CV": "Cape Verde",
    "CZ": "Czech Republic",
    "FK": "Falkland Islands",
    "FM": "Micronesia",
    "GB": "UK; United Kingdom; Great Britain",
    "GR": "EL",
    "HK": "Hong Kong SAR; Hong Kong SAR China",
    "IR": "Iran",
    "KP": "North Korea",
    "KR": "South Korea",
    "LA": "Laos",
    "MD": "Moldova",
    "MK": "Macedonia",
    "MM": "Burma; Myanmar (Burma)",
    "MO": "Macau; Macao SAR China",
    "NR": "Nauru",
    "PS": "Palestine; Palestinian Territories",
    "RU": "Russia",
    "SK": "Slovak Republic",
    "SY": "Syria",
    "SZ": "Swaziland",
    "TL": "East Timor",
    "TR": "Turkey",
    "TW": "Taiwan",
    "TZ": "Tanzania",
    "US": "United States",
    "VA": "Vatican; Vatican City; Holy See (Vatican City State)",
    "VE": "Venezuela",
    "VN": "Vietnam",
    "XK": "XK; Kosovo",
}
# Old lists still name these (ISO 3166-3).
_FORMER = "AN BU CS CT DD DY FQ FX HV JT MI NH NQ NT PC PU PZ RH SU TP VD WK YD YU ZR"
# "Kingdom of Spain" is Spain, but the Republic of China is not China.
_TITLE = (
    r"\A(?:(?:KINGDOM|(?:FEDERAL|FEDERATIVE|ISLAMIC|ARAB|SOCIALIST|PEOPLES) REPUBLIC|COMMONWEALTH) OF "
    r"|REPUBLIC OF (?!CHINA))"
)


def countries_named(name: str) -> tuple[str, ...] | None:
    """Return the two-letter codes that a code or a name stands for, or None if it is unknown."""
    plain = _plain(name)
    known = _codes_by_name()
    if codes := known.get(plain) or known.get(re.sub(_TITLE, "", plain)):
        return tuple(codes.split())
    # ISO leaves these to private use, so they bar nobody.
    return () if re.fullmatch("AA|Q[M-Z]|X[A-Z]|ZZ", plain) else None


def country_of_part(code: str) -> str | None:
    """Return US for US-UT, the ISO 3166-2 code of one of its states."""
    # es-MX is a language, and no part of Spain.
    if not re.fullmatch(r"[A-Z]{2}-[A-Z0-9]{1,3}|[a-z]{2}-[a-z0-9]{1,3}", code):
        return None
    countries = countries_named(code[:2]) or ()
    return countries[0] if len(countries) == 1 else None


def _plain(name: str) -> str:
    """Return the name in capitals, without accents, punctuation or "the"."""
    if not name.isascii():
        from unicodedata import normalize

        name = re.sub("[\u0300-\u036f]", "", normalize("NFKD", name))
    words = re.sub(r"[-,()]", " ", re.sub("[.'’]", "", name.upper().replace("&", " AND "))).split()
    return " ".join("SAINT" if word == "ST" and len(words) > 1 else word for word in words if word != "THE")


@cache
def _codes_by_name() -> dict[str, str]:
    from iso3166 import countries

    codes = {code: code for code in _FORMER.split()}
    for each in countries:
        codes[each.alpha2] = codes[each.alpha3] = codes[_plain(each.name)] = each.alpha2
        head, comma, tail = each.name.partition(", ")
        if comma:
            # "Korea, Republic of" is also "Republic of Korea".
            codes[_plain(f"{tail} {head}")] = each.alpha2
    return codes | {_plain(name): code for code, names in _OTHER_NAMES.items() for name in names.split("; ")}
