"""Tells the label of one file, such as "1280x720 - English", from the title of a video."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

import re
from functools import lru_cache

from ...findings.notes import Notes
from ...tables.draft import Draft

_TECHNICAL = (
    r"\d{3,4}[x\xd7]\d{3,4}|\d{3,4}[pi](?:\d\d)?|[248]k|\d+(?:[km]bps|[km]bit|[km]b|fps)|\d{3,5}k|[ufq]?hd|sd|[hl]q|hdr"
    r"|mp4|m4v|webm|ogv|ogg|mov|flv|wmv|3gp|hls|m3u8|mpeg4?|quicktime|[hx]26[45]|hevc|avc|vp[89]|av1"
)
# These make a label only beside a technical word, or as the whole of one.
_QUALITIES = "high low medium mobile original source large small"
_BESIDE = frozenset(
    f"{_QUALITIES} full video quality version res resolution dash download stream english spanish french german "
    "italian portuguese dutch russian arabic chinese japanese korean hindi en es fr de it pt nl".split()
)


def _is_label(text: str) -> bool:
    if len(text) > 60:
        return False
    text = re.sub(r"(?<=\d) ?x ?(?=\d)", "x", text.lower())
    words = re.findall(
        r"[^\W_]+(?:\xd7\d+)?", re.sub(r"(?<=\d) (?=[km]b|fps)|(?<=h)\.(?=26)|(?<=\d)\.(?=\d)", "", text)
    )
    if others := [word for word in words if word not in _BESIDE]:
        return all(map(_is_technical, others))
    return bool(words) and words[0] in _QUALITIES.split() and set(words[1:]) <= {"quality", "res", "resolution"}


@lru_cache(maxsize=1024)
def _is_technical(word: str) -> bool:
    return bool(re.fullmatch(_TECHNICAL, word))


def remove_labels(files: list[Draft], item: Draft, group: Draft, notes: Notes) -> None:
    """A file's title is a label if it only names an encoding, or adds one to the title of its group or item."""
    title = None
    for file in files:
        if not (own := file.text("title")):
            continue
        title = title or group.text("title") or item.text("title") or _ranked_title(item)
        if title and own != title and _is_label(own.removeprefix(title)):
            notes.unmapped("the label of a file", file.values.pop("title"))


def _ranked_title(item: Draft) -> str:
    for entry in item.ranked:
        if entry.binding.key == "title":
            return str(entry.value)
    return ""
