"""Recognises one video that a page marks up twice, as two plug-ins or two syntaxes will."""

from ...findings.codes import Code
from ...findings.notes import Notes
from ...model.fields import gap_fillers, stated
from ...model.video import Rendition, Video
from ...normalize.file_types import VIDEO_ENDINGS
from ...normalize.platforms import Platforms
from ...tables.draft import Draft
from ...urls import extension_of, page_key
from .sameness import are_forms_of_one_file, key_of, keys_of, urls_of

_WITNESSES = ("title", "thumbnail_url", "description", "duration", "published")
# Among more candidates than this, a URL or a title is a template's and identifies nothing.
_MOST_CANDIDATES = 20


class Distinct:
    """The distinct videos of one page."""

    def __init__(self, platforms: Platforms) -> None:
        self._platforms = platforms
        self._by_sign: dict[str, list[tuple[Video, set[str]]]] = {}

    def earlier_copy_of(self, video: Video, implied_urls: list[str]) -> Video | None:
        """The implied URLs are those that the page has for a video whose markup has none."""
        keys = keys_of(video, self._platforms) | {key_of(url, self._platforms) for url in implied_urls}
        signs = [*sorted(keys), *([video.title] if video.title else [])]
        for sign in signs:
            for candidate, its_keys in self._by_sign.get(sign, ())[-_MOST_CANDIDATES:]:
                if self._is_same(candidate, its_keys, video, keys):
                    its_keys |= keys
                    return candidate
        for sign in signs:
            self._by_sign.setdefault(sign, []).append((video, keys))
        return None

    def _is_same(self, one: Video, keys: set[str], other: Video, other_keys: set[str]) -> bool:
        """A shared URL or a shared title alone proves nothing. It takes a second fact."""
        pages = {page_key(video.page_url) for video in (one, other) if video.page_url and urls_of(video)}
        if len(pages) > 1:
            return False  # A file of script blocks, which has no address of its own, may hold those of many pages.
        agreeing = [name for name in _WITNESSES if getattr(one, name) == getattr(other, name) is not None]
        if shared := keys & other_keys:
            files = {key_of(video.content_url, self._platforms) for video in (one, other) if video.content_url}
            if len(files - shared) > 1:
                # Two files behind one generic player.
                return "title" in agreeing and len(agreeing) > 2
            return bool(agreeing) or len(shared) > 1 or not one.title or not other.title
        if "title" not in agreeing or len(agreeing) < 2:
            return False
        if not (keys and other_keys):
            return True
        if not (urls_of(one) and urls_of(other)):
            return False
        if one.content_url and other.content_url:
            return len(agreeing) > 2 and are_forms_of_one_file(one.content_url, other.content_url)
        return not (one.player_url and other.player_url)


def absorb(kept: Video, repeat: Video, notes: Notes) -> None:
    """The repeat fills the gaps."""
    notes.add(Code.MARKUP_REPEATED)
    if kept.content_url and extension_of(repeat.content_url or "") in VIDEO_ENDINGS - {extension_of(kept.content_url)}:
        # Another form of the file, which may be the only one that is a file at all.
        if extension_of(kept.content_url) in VIDEO_ENDINGS:
            kept.renditions += (Rendition(repeat.content_url, repeat.mime_type),)
            repeat.content_url = repeat.mime_type = None
        else:
            kept.content_url, repeat.content_url = repeat.content_url, kept.content_url
    draft, said = Draft(stated(kept)), stated(repeat)
    gaps = gap_fillers(said, draft.values)
    for name, value in said.items():
        if name in gaps or name in draft.values or name.startswith(("allowed_", "denied_")):
            draft.state(name, value, notes)
            setattr(kept, name, draft.values[name])
        else:
            notes.shadowed(name, value)
