"""The values that Google takes in hreflang: a language, then perhaps a script, then perhaps a region."""

import re
from functools import lru_cache

# ISO 639-1, with the former codes of Indonesian, Hebrew and Yiddish.
_LANGUAGES = frozenset(
    """aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz ee el en
    eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik io is it iu ja jv ka
    kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl
    nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw
    ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu in iw ji""".split()
)


@lru_cache(maxsize=1024)
def hreflang_fault(value: str) -> str | None:
    """Return what is wrong with an hreflang value, if anything is."""
    from iso3166 import countries_by_alpha2

    if (value := value.lower()) == "x-default":
        return None
    parts = re.fullmatch(r"([a-z]{2})(?:-[a-z]{4})?(?:-([a-z]{2}))?", value)
    if not parts:
        return "hreflang must be a two-letter language with an optional country, such as en or en-GB, or x-default"
    if parts[1] not in _LANGUAGES:
        return "the language in hreflang is not in ISO 639-1. Give the language first, as in da-DK"
    if parts[2] and parts[2].upper() not in countries_by_alpha2:
        return "the country in hreflang is not in ISO 3166-1. Give its two-letter code, as in en-GB"
    return None
