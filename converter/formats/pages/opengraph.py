"""The video that a page's Open Graph tags name."""

from typing import NamedTuple

from ...normalize.file_types import VIDEO_ENDINGS
from ...urls import extension_of
from .elements import Metas, resolved
from .players import Source, is_audio

_ROOT = "og:video"


class SharedVideo(NamedTuple):
    file_url: str | None
    player_url: str | None
    image_url: str | None
    # The further files and players.
    others: list[str]


def shared_video(metas: Metas, base: str | None) -> SharedVideo | None:
    # Each URL after whether it is Flash, which is the last resort.
    files: list[tuple[bool, str]] = []
    players: list[tuple[bool, str]] = []
    images: list[str] = []
    for root in _roots(metas):
        url = root.get("secure_url") or root.get("url")
        kind = root.get("type", "").lower()
        if not url or is_audio(Source(url, kind)):
            continue
        url = resolved(url, base)
        is_file = extension_of(url) in VIDEO_ENDINGS or kind.startswith("video") or "mpegurl" in kind
        (files if is_file else players).append(("flash" in kind, url))
        images += filter(None, [root.get("image")])
    if not (files or players):
        return None
    file, player = (min(urls, key=lambda entry: entry[0])[1] if urls else None for urls in (files, players))
    others = [url for _, url in files + players if url not in (file, player)]
    return SharedVideo(file, player, next(iter(images), None), list(dict.fromkeys(others)))


def _roots(metas: Metas) -> list[dict[str, str]]:
    """A property such as og:video:type belongs to the og:video before it."""
    roots: list[dict[str, str]] = [{}]
    for name, content in metas.pairs:
        if name == _ROOT or name.startswith(f"{_ROOT}:"):
            part = name[len(_ROOT) + 1 :] or "url"
            if part in ("url", "secure_url") and roots[-1].get(part, content) != content:
                roots.append({})
            roots[-1].setdefault(part, content)
    return roots
