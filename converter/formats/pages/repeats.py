"""Recognises one video that a page marks up twice, as two plug-ins or two syntaxes will."""

from ...findings.notes import Notes
from ...model.fields import COMPANIONS
from ...normalize.locations import embed_url_for
from ...tables.statements import Values, restate

_WITNESSES = ("title", "thumbnail_url", "description", "duration", "published")
# Among more candidates than this, a URL or a title is a template's and identifies nothing.
_MOST_CANDIDATES = 20


def _places(values: Values) -> set[str]:
    urls = (values[name] for name in ("content_url", "player_url") if values.get(name))
    return {_comparable(url) for url in urls if url != values.get("page_url")}


def _comparable(url: str) -> str:
    embed = embed_url_for(url) or url
    # A platform's embed URL names the video in its path; the query only styles the player.
    embed = embed.partition("?")[0] if ("/embed/" in embed and "youtu" in embed) or "vimeo" in embed else embed
    return embed.partition("//")[2].removeprefix("www.").replace("youtube-nocookie", "youtube")


def _is_same(one: Values, other: Values) -> bool:
    """A shared URL or a shared title alone proves nothing. It takes a second fact."""
    shared = _places(one) & _places(other)
    agreeing = [name for name in _WITNESSES if name in one and one[name] == other.get(name)]
    if shared:
        files = {_comparable(values["content_url"]) for values in (one, other) if values.get("content_url")}
        if len(files - shared) > 1:
            # Two files behind one generic player.
            return "title" in agreeing and len(agreeing) > 2
        return bool(agreeing) or len(shared) > 1 or "title" not in one or "title" not in other
    if any(name in one and name in other for name in ("content_url", "player_url")) and _places(one) and _places(other):
        return False
    return "title" in agreeing and len(agreeing) > 1


class Distinct:
    """The distinct videos of one page."""

    def __init__(self) -> None:
        self._by_sign: dict[str, list[Values]] = {}

    def earlier_copy_of(self, values: Values) -> Values | None:
        signs = [*sorted(_places(values)), *([values["title"]] if "title" in values else [])]
        for sign in signs:
            for candidate in self._by_sign.get(sign, ())[-_MOST_CANDIDATES:]:
                if _is_same(candidate, values):
                    return candidate
        for sign in signs:
            self._by_sign.setdefault(sign, []).append(values)
        return None


def absorb(kept: Values, repeat: Values, notes: Notes) -> None:
    """The repeat fills the gaps."""
    notes.add("markup-repeated")
    taken = {name for name in repeat if not any(companion in kept for companion in COMPANIONS.get(name, (name,)))}
    for name, value in repeat.items():
        if name in taken or (name not in kept and name.startswith(("allowed_", "denied_"))):
            kept[name] = value
        elif name in kept:
            restate(kept, name, value, name, None, notes)
        else:
            notes.shadowed(name, value)
