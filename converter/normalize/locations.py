"""Tells file from player from page, whatever the format called them."""

import re

from msgspec.structs import asdict

from ..codecs.urls import WEB_SCHEMES, extension_of
from ..findings.codes import Code
from ..findings.notes import Notes
from ..findings.reasons import Reason
from ..model.fields import fields_of, stated
from ..model.video import Rendition, Thumbnail, Video
from .file_types import GOOGLE_ENDINGS, PLAYER_ENDINGS, PLAYER_TYPES, VIDEO_ENDINGS

FILE_FIELDS = tuple(fields_of(Rendition))

_CORRECTIONS = {
    Reason.IS_FILE: "is a media file, so it was not taken as the page",
    Reason.IS_PAGE: "is the page, so it was not taken as the file or player",
    Reason.IS_WATCH_URL: "is a watch or Flash URL, so its platform's embed URL is the player",
    Reason.IS_PLAYER: "is a web page or Flash, so it was taken as the player",
    Reason.NOT_FETCHABLE: "is a stream, a torrent or a sample, so it is not the main file",
}

_YOUTUBE = r"(?:[\w-]+\.)?(?:youtube(?:-nocookie)?\.com|youtu\.be)"
_VIMEO = r"(?:www\.|player\.)?vimeo\.com"
_DAILYMOTION = r"(?:(?:www\.|m\.)?dailymotion\.com|dai\.ly)"
# A watch or Flash URL, and the embed URL that its groups go into.
_EMBEDS = (
    (
        rf"{_YOUTUBE}/(?:watch/?\?(?:[^#]*&)?v=|v/|shorts/|live/|(?<=\.be/))([\w-]+)()",
        "https://www.youtube.com/embed/{}",
    ),
    (
        rf"{_VIMEO}/(?:moogaloop\.swf\?(?:[^#]*&)?clip_id=|channels/[\w-]+/|groups/[\w-]+/videos/)?(\d+)"
        r"(?:(?:/|\?(?:[^#]*&)?h=)([0-9a-f]{6,})\b)?(?![\w-])",
        "https://player.vimeo.com/video/{}",
    ),
    (
        rf"{_DAILYMOTION}/(?:video/|swf/(?:video/)?|(?<=\.ly/))([A-Za-z0-9]+)()",
        "https://www.dailymotion.com/embed/video/{}",
    ),
)


def is_on_platform(url: str) -> bool:
    if not ("youtu" in url or "vimeo.com" in url or "dai" in url):
        return False
    return bool(re.match(rf"https?://(?:{_YOUTUBE}|{_VIMEO}|{_DAILYMOTION})/", url))


def embed_url_for(url: str) -> str | None:
    """The embed URL that a YouTube, Vimeo or Dailymotion watch or Flash URL stands for."""
    for pattern, template in _EMBEDS if is_on_platform(url) else ():
        if found := re.match(f"https?://{pattern}", url):
            # An unlisted Vimeo video plays only with its hash.
            return template.format(found[1]) + (f"?h={found[2]}" if found[2] else "")
    return None


def is_player(url: str, mime_type: str | None = None) -> bool:
    """Whether a URL that was given as the media file is really a player or a page."""
    ending = extension_of(url)
    if ending in VIDEO_ENDINGS:
        return False
    if ending in PLAYER_ENDINGS or (mime_type or "").lower().startswith(PLAYER_TYPES):
        return True
    return is_on_platform(url) or (not ending and bool(re.search(r"\w/(?:embed[/?]|player\?|iframe[/?])", url)))


def is_fetchable(url: str, mime_type: str | None = None) -> bool:
    """Whether Google could fetch the video from it: not a torrent, and not RTMP or the like."""
    return url.startswith(WEB_SCHEMES) and "torrent" not in (mime_type or "") and extension_of(url) != "torrent"


def file_rank(file: Rendition, is_default: bool = False) -> tuple[float, ...]:
    """Sorts the best main file first."""
    url, mime_type = file.content_url, file.mime_type
    ending = extension_of(url) if url else ""
    return (
        1 if not url or is_player(url, mime_type) else 0 if is_fetchable(url, mime_type) else 2,
        file.expression == "sample",
        not is_default,
        ending not in GOOGLE_ENDINGS
        and (ending in VIDEO_ENDINGS or not re.search("mp4|webm|mpegurl", (mime_type or "").lower())),
        *(-(size or 0) for size in (file.height, file.width, file.bitrate, file.file_size)),
    )


def note_correction(field: str, reason: Reason, url: str | None, notes: Notes) -> None:
    notes.add(Code.LOCATION_CORRECTED, field, _CORRECTIONS[reason], url, reason=reason)


def same_place(one: str, other: str) -> bool:
    """Whether two URLs differ at most in their scheme, their fragment or a last slash."""
    if "#" in one or "#" in other:
        one, other = one.partition("#")[0], other.partition("#")[0]
    return one.partition(":")[2].rstrip("/") == other.partition(":")[2].rstrip("/")


def sort_locations(video: Video, notes: Notes) -> None:
    """Move each URL of a freshly read video to the field that it belongs in."""
    if video.page_url:
        _sort_page(video, video.page_url, notes)
    content = video.content_url
    players = []
    if video.renditions or (content and (video.expression or not _is_plain_file(content))):
        players = _sort_files(video, notes)
    player, page = video.player_url, video.page_url
    if players or (player and (is_on_platform(player) or (page and same_place(player, page)))):
        _sort_player(video, players, notes)
    if page and not video.player_url and not video.content_url and (embed := embed_url_for(page)):
        notes.add(Code.FIELD_INFERRED, "player_url", "derived from the page's URL on its platform", page)
        video.player_url = embed
    if video.thumbnail_url and extension_of(video.thumbnail_url) in VIDEO_ENDINGS:
        notes.add(Code.VALUE_INVALID, "thumbnail_url", "it is a video file, not an image", video.thumbnail_url)
        video.thumbnail_url = None
    if video.extra_thumbnails:
        _sort_thumbnails(video, notes)


def _sort_thumbnails(video: Video, notes: Notes) -> None:
    """Each further thumbnail is an image of its own, and one moves up if there is no first."""
    first = Thumbnail(*[getattr(video, name) for name in Thumbnail.__struct_fields__])
    by_url = {first.thumbnail_url: first} if first.thumbnail_url else {}
    for each in video.extra_thumbnails:
        if not each.thumbnail_url or extension_of(each.thumbnail_url) in VIDEO_ENDINGS:
            notes.add(Code.MEDIA_UNUSED, "extra_thumbnails", "it names no image", each)
        elif by_url.setdefault(each.thumbnail_url, each) is not each:
            notes.add(Code.MEDIA_UNUSED, "extra_thumbnails", "it repeats another thumbnail", each)
    thumbnails = tuple(by_url.values())
    if thumbnails and thumbnails[0] is not first:
        notes.add(Code.FIELD_INFERRED, "thumbnail_url", "taken from the further thumbnails", thumbnails[0])
        _assign(video, asdict(thumbnails[0]))
    video.extra_thumbnails = thumbnails[1:]


def _is_plain_file(url: str) -> bool:
    return url.startswith(WEB_SCHEMES) and extension_of(url) in VIDEO_ENDINGS


def _assign(video: Video, values: dict[str, object]) -> None:
    for name, value in values.items():
        setattr(video, name, value)


def _sort_page(video: Video, page: str, notes: Notes) -> None:
    is_content = video.content_url is not None and same_place(page, video.content_url)
    typed_as_file = is_content and (video.mime_type or "").startswith("video/") and not is_player(page)
    if typed_as_file or extension_of(page) in VIDEO_ENDINGS:
        note_correction("page_url", Reason.IS_FILE, page, notes)
        video.page_url = None
        if not is_content and not any(page == file.content_url for file in video.renditions):
            video.renditions += (Rendition(page),)


def _sort_files(video: Video, notes: Notes) -> list[Rendition]:
    """Choose the main file among those that can be one. Returns the files that proved to be players."""
    if video.content_url and (repeats := [file for file in video.renditions if file.content_url == video.content_url]):
        video.renditions = tuple(file for file in video.renditions if file.content_url != video.content_url)
        for file in repeats:
            _absorb_repeat(video, file, notes)
    main = Rendition(*[getattr(video, name) for name in FILE_FIELDS])
    files: list[Rendition] = []
    players = []
    for file in (main, *video.renditions):
        if not (url := file.content_url):
            if file is not main:
                notes.add(Code.MEDIA_UNUSED, "renditions", "it has no URL", file)
        elif extension_of(url) in VIDEO_ENDINGS or not is_player(url, file.mime_type):
            if video.page_url and same_place(url, video.page_url):
                note_correction("content_url", Reason.IS_PAGE, url, notes)
            else:
                files.append(file)
        else:
            players.append(file)
    usable = [
        file
        for file in files
        if is_fetchable(file.content_url or "", file.mime_type)
        and (file.expression != "sample" or not (video.player_url or players))
    ]
    if usable and usable[0] is main and (main.expression != "sample" or len(usable) == 1):
        best: Rendition | None = main
    else:
        best = min(usable, key=file_rank, default=None)
    if best is not main and (best or main.content_url):
        if best:
            notes.add(Code.FIELD_INFERRED, "content_url", "chosen from the video's other files", best.content_url)
        elif files and files[0] is main:
            note_correction("content_url", Reason.NOT_FETCHABLE, main.content_url, notes)
        # What is true of the work outlives the file that stated it.
        kept = {name: getattr(main, name) for name in ("duration", "language")}
        kept = {name: value for name, value in kept.items() if value is not None and main.expression != "sample"}
        chosen = asdict(best or Rendition())
        _assign(video, chosen | {name: value for name, value in kept.items() if chosen[name] is None})
    video.renditions = tuple(file for file in files if file is not best)
    return players


def _absorb_repeat(video: Video, repeat: Rendition, notes: Notes) -> None:
    """A rendition that names the main file only says more about it."""
    notes.add(Code.VALUE_NORMALIZED, "renditions", "one of them is the main file", repeat)
    for name, value in stated(repeat).items():
        if getattr(video, name) is None:
            setattr(video, name, value)
        elif getattr(video, name) != value:
            notes.shadowed(name, value)


def _sort_player(video: Video, given_as_files: list[Rendition], notes: Notes) -> None:
    page = video.page_url
    own = [Rendition(video.player_url, width=video.player_width, height=video.player_height)]
    candidates = []
    for source in own + given_as_files if video.player_url else given_as_files:
        url = source.content_url or ""
        field = "player_url" if source is own[0] else "content_url"
        embed = embed_url_for(url)
        if not embed and page and same_place(url, page):
            note_correction(field, Reason.IS_PAGE, url, notes)
        elif not embed and is_on_platform(url) and re.search(r"/(?:watch/?(?:\?v=)?|embed/?|video/?|)$", url):
            notes.add(Code.VALUE_INVALID, field, "the platform's URL names no video", url)
        else:
            if embed:
                note_correction(field, Reason.IS_WATCH_URL, url, notes)
            elif field == "content_url":
                note_correction(field, Reason.IS_PLAYER, url, notes)
            is_flash = not embed and (extension_of(url) == "swf" or "flash" in (source.mime_type or ""))
            candidates.append((is_flash, bool(embed), embed or url, source))
    # What the source gives as it stands is better than what is derived, and anything is better than Flash.
    _, _, player, source = min(candidates, key=lambda entry: entry[:2], default=(0, 0, None, Rendition()))
    for _, _, other, _ in candidates:
        if player and not same_place(other, player):
            notes.shadowed("player_url", other)
    video.player_url, video.player_width, video.player_height = player, source.width, source.height
