"""Decides how many videos an item holds, and which of its files belong to which."""

from typing import NamedTuple

from ...codecs.urls import extension_of
from ...findings.notes import Notes
from ...normalize.locations import IMAGE_ENDINGS, PLAYER_TYPES, VIDEO_ENDINGS, is_on_platform
from ...tables.draft import RANK, RANKED, unmapped
from ...tables.statements import Values, restate

_STREAM_TYPES = (
    "video/",
    "application/x-mpegurl",
    "application/vnd.apple.mpegurl",
    "application/dash+xml",
    "application/vnd.ms-sstr+xml",
    "application/f4m",
    "application/mp4",
)
# These say nothing about what is inside.
_VAGUE_TYPES = ("application/octet-stream", "binary/", "unknown", "text/plain", "application/ogg")
_OTHER_ENDINGS = frozenset(
    "mp3 m4a m4b aac wav wma oga ogg opus flac aiff pdf doc docx txt zip exe srt vtt xml torrent".split()
)
_SIGNS_OF_VIDEO = ("duration", "framerate", "bitrate", "_players")


class Work(NamedTuple):
    """One video: its files, and what its group says of them all."""

    files: list[Values]
    group: Values


def works_in(item: Values, notes: Notes) -> list[Work]:
    """Takes the groups, contents and enclosures out of the item."""
    others: list[tuple[str, Values]] = []
    works = []
    for group in _take(item, "_groups"):
        has_player = "_players" in group or "_players" in item
        given = _take(group, "_files") + _take(group, "_enclosures")
        files = _videos_among(given, has_player, others, notes)
        if files or (not given and "_players" in group):
            works.append(Work(files, group))
        elif not given:
            # A group without files still speaks of its item.
            item.setdefault("_outer", []).append(group)
        else:
            others += [("group", group)] * (len(group) > 1)
    if loose := _videos_among(_take(item, "_files"), "_players" in item, others, notes):
        _add_loose(loose, works, notes)
    if "_enclosures" in item:
        _add_enclosures(_videos_among(_take(item, "_enclosures"), False, others, notes, enclosed=True), works, notes)
    if not works and _has_own_video(item) and all(kind == "image" for kind, _ in others):
        works.append(Work([], {}))
    for kind, file in others if works else ():
        if kind == "image" and "content_url" in file:
            image = {"thumbnail_url": file["content_url"], RANK: 3}
            item.setdefault("_images", []).append(image)
        else:
            notes.add("media-unused", None, "it is not a video", file)
    return works


def _take(values: Values, key: str) -> list[Values]:
    """The parts under a key, and those that were wrongly nested in them."""
    parts: list[Values] = values.pop(key, [])
    for part in parts:
        if key in part:
            parts += part.pop(key)
    return parts


def _has_own_video(item: Values) -> bool:
    ranked = (slot.key for slot, _, _ in item.get(RANKED, ()))
    return "_players" in item or not {"content_url", "player_url"}.isdisjoint(ranked)


def _videos_among(
    files: list[Values], has_player: bool, others: list[tuple[str, Values]], notes: Notes, enclosed: bool = False
) -> list[Values]:
    videos = []
    for file in files:
        kind = file.get("_medium")
        if kind not in ("video", "image", "audio"):
            if kind not in (None, "document", "executable"):
                unmapped("media:content/@medium", kind, notes)
            kind = _kind_of(file, has_player, enclosed)
        if kind == "video":
            videos.append(file)
        else:
            others.append((kind, file))
    return videos


def _kind_of(file: Values, has_player: bool, enclosed: bool) -> str:
    mime_type, url = file.get("mime_type", "").lower(), file.get("content_url", "")
    if mime_type.startswith(_STREAM_TYPES):
        return "video"
    if mime_type.startswith(("image/", "audio/")):
        return mime_type.partition("/")[0]  # type: ignore[no-any-return]
    ending = extension_of(url)
    if ending in VIDEO_ENDINGS or (url and is_on_platform(url)):
        return "video"
    if ending in IMAGE_ENDINGS:
        return "image"
    if ending in _OTHER_ENDINGS or file.get("_medium") in ("document", "executable"):
        return "other"
    if mime_type.startswith(PLAYER_TYPES) or ending == "swf":
        # Blogs enclose any page that they link to.
        return "other" if enclosed and "html" in mime_type else "video"
    if mime_type and not mime_type.startswith(_VAGUE_TYPES):
        return "other"
    is_stream = url.lower().startswith(("rtmp", "rtsp"))
    return "video" if has_player or is_stream or any(sign in file for sign in _SIGNS_OF_VIDEO) else "other"


def _add_loose(files: list[Values], works: list[Work], notes: Notes) -> None:
    """Contents outside a group are one video for each title."""
    if len(files) == 1 and not works:
        works.append(Work(files, {}))
        return
    grouped = _by_url(works)
    by_title: dict[str | None, list[Values]] = {}
    for file in files:
        if file.get("content_url") in grouped:
            grouped[file["content_url"]].files.append(file)
        else:
            by_title.setdefault(file.get("title"), []).append(file)
    if None in by_title and len(by_title) + len(works) == 2:
        untitled = by_title.pop(None)
        (works[0].files if works else next(iter(by_title.values()))).extend(untitled)
        guessed = bool(works)
    else:
        guessed = False
    if guessed or any(len(files) > 1 for files in by_title.values()):
        notes.add("field-inferred", "renditions", "made of ungrouped files that no title tells apart")
    works += [Work(files, {}) for files in by_title.values()]


def _add_enclosures(enclosures: list[Values], works: list[Work], notes: Notes) -> None:
    known = _by_url(works)
    for enclosure in enclosures:
        if enclosure.get("file_size") == 0:
            del enclosure["file_size"]  # RSS's way to say that it is unknown.
        if not works:
            works.append(Work([], {}))
        known.get(enclosure.get("content_url", ""), works[0]).files.append(enclosure)


def _by_url(works: list[Work]) -> dict[str, Work]:
    return {file["content_url"]: work for work in works for file in work.files if "content_url" in file}


def without_repeats(files: list[Values], notes: Notes) -> list[Values]:
    """A file that is named twice, as by an enclosure and a content, is one."""
    by_url: dict[object, Values] = {}
    for file in files:
        first = by_url.setdefault(file.get("content_url") or id(file), file)
        for name, value in file.items() if first is not file else ():
            if name not in first:
                first[name] = value
            elif name in ("_thumbnails", "_players"):
                first[name] += value
            elif name[0] != "_":
                restate(first, name, value, name, None, notes)
    return list(by_url.values())
