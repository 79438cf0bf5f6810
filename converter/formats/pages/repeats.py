"""Recognises one video that a page marks up twice, as two plug-ins or two syntaxes will."""

from ...findings.codes import Code
from ...findings.notes import Notes
from ...model.fields import gap_fillers, stated
from ...model.video import Video
from ...normalize.locations import embed_url_for
from ...tables.draft import Draft

_WITNESSES = ("title", "thumbnail_url", "description", "duration", "published")
# Among more candidates than this, a URL or a title is a template's and identifies nothing.
_MOST_CANDIDATES = 20


def _places(video: Video) -> set[str]:
    return {_comparable(url) for url in (video.content_url, video.player_url) if url and url != video.page_url}


def _comparable(url: str) -> str:
    embed = embed_url_for(url) or url
    # A platform's embed URL names the video in its path; the query only styles the player.
    embed = embed.partition("?")[0] if ("/embed/" in embed and "youtu" in embed) or "vimeo" in embed else embed
    return embed.partition("//")[2].removeprefix("www.").replace("youtube-nocookie", "youtube")


def _is_same(one: Video, other: Video) -> bool:
    """A shared URL or a shared title alone proves nothing. It takes a second fact."""
    shared = _places(one) & _places(other)
    agreeing = [name for name in _WITNESSES if getattr(one, name) == getattr(other, name) is not None]
    if shared:
        files = {_comparable(video.content_url) for video in (one, other) if video.content_url}
        if len(files - shared) > 1:
            # Two files behind one generic player.
            return "title" in agreeing and len(agreeing) > 2
        return bool(agreeing) or len(shared) > 1 or not one.title or not other.title
    is_contradicted = (one.content_url and other.content_url) or (one.player_url and other.player_url)
    if is_contradicted and _places(one) and _places(other):
        return False
    return "title" in agreeing and len(agreeing) > 1


class Distinct:
    """The distinct videos of one page."""

    def __init__(self) -> None:
        self._by_sign: dict[str, list[Video]] = {}

    def earlier_copy_of(self, video: Video) -> Video | None:
        signs = [*sorted(_places(video)), *([video.title] if video.title else [])]
        for sign in signs:
            for candidate in self._by_sign.get(sign, ())[-_MOST_CANDIDATES:]:
                if _is_same(candidate, video):
                    return candidate
        for sign in signs:
            self._by_sign.setdefault(sign, []).append(video)
        return None


def absorb(kept: Video, repeat: Video, notes: Notes) -> None:
    """The repeat fills the gaps."""
    notes.add(Code.MARKUP_REPEATED)
    draft, said = Draft(stated(kept)), stated(repeat)
    gaps = gap_fillers(said, draft.values)
    for name, value in said.items():
        if name in gaps or name in draft.values or name.startswith(("allowed_", "denied_")):
            draft.state(name, value, notes)
            setattr(kept, name, draft.values[name])
        else:
            notes.shadowed(name, value)
