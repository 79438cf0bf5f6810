"""Completes a video from the rest of its page, where there is no doubt that it is the same video."""

from copy import copy
from functools import cached_property

from turbohtml import Element

from ...codecs import CODECS
from ...codecs.codec import FieldRef, read_or_note
from ...findings.codes import Code
from ...findings.notes import Notes
from ...model.fields import fields_of
from ...model.video import Caption, Rendition, Video
from ...normalize.file_types import VIDEO_ENDINGS
from ...normalize.thumbnails import platform_thumbnail
from ...normalize.url_kinds import is_player
from ...normalize.video import normalize
from ...urls import extension_of
from .head import SharedVideo, page_image
from .page import Marked, WebPage
from .players import Player
from .sameness import key_of, kind_of, name_of, shared_words, titles_agree, urls_of

_FIELDS = fields_of(Video)
_OPEN_GRAPH = "Open Graph"


class Gaps:
    def __init__(self, video: Video, notes: Notes) -> None:
        self.video, self.notes = video, notes

    def fill(self, field: str, text: str | None, source: str, path: str | None = None) -> None:
        if getattr(self.video, field) is None:
            self.put(field, text, source, path)

    def put(self, field: str, text: str | None, source: str, path: str | None = None) -> None:
        """In place of what the field has, which is of no use."""
        read = CODECS[_FIELDS[field].codec].read
        if text and (value := read_or_note(read, text, FieldRef(field, path), self.notes)) is not None:
            if (unused := getattr(self.video, field)) not in (None, value):
                self.notes.shadowed(field, unused)
            self.notes.add(Code.FIELD_INFERRED, field, f"taken from {source}", value, path)
            setattr(self.video, field, value)

    def take_media(self, player: Player) -> None:
        video = self.video
        self.put("content_url" if player.is_file else "player_url", player.url, "the player in the page")
        video.mime_type = video.mime_type or player.mime_type
        for source in player.more_sources:
            if url := self._text("url", source.url, "renditions"):
                video.renditions += (Rendition(url, source.mime_type),)
        for track in () if video.captions else player.tracks:
            if url := self._text("url", track.url, "captions"):
                language = self._text("language", track.language, "captions")
                video.captions += (Caption(url, None, language, self._text("text", track.label, "captions")),)

    def take_labels(self, player: Player) -> None:
        self.fill("thumbnail_url", player.poster_url, "the player's poster")
        self.fill("title", player.title, "the player's title")
        self.fill("description" if self.video.title else "title", player.caption, "the player's caption")

    def take_platform_thumbnail(self) -> None:
        if self.video.thumbnail_url is None:
            self.put("thumbnail_url", platform_thumbnail(self.video, self.notes), "the video's platform")

    def _text(self, codec: str, text: str | None, field: str) -> str | None:
        value = text and read_or_note(CODECS[codec].read, text, FieldRef(field), self.notes)
        return value if value and isinstance(value, str) else None


class Completion:
    def __init__(self, page: WebPage) -> None:
        self.page = page

    def complete(self, marked: Marked, notes: Notes) -> None:
        page, video = self.page, marked.video
        gaps, is_alone = Gaps(video, notes), len(page.marked) == 1 and not marked.listed_page
        if marked.own_url and not marked.listed_page:
            self._take_own_url(marked.own_url, gaps)
        has_media = _has_media(video, notes)
        shared = page.shared_video if is_alone else None
        is_shared = shared is not None and self._is_shared(video, shared, has_media)
        # Looking for players costs as much as parsing, and most markup needs nothing from them.
        may_get_caption = not video.description and page.document.select_one("figcaption") is not None
        if may_get_caption or not (has_media and video.title and video.thumbnail_url):
            player = page.player_in(marked.element) or self._player_of(video)
            if not (has_media or player) and shared and is_shared:
                _take_shared_media(shared, gaps)
                has_media, player = True, self._player_of(video)
            if not (has_media or player) and is_alone:
                player = self._only_player(video)
            if player and not has_media:
                gaps.take_media(player)
            gaps.fill("thumbnail_url", _poster_of(marked.element), "the player's poster")
            if player:
                gaps.fill("thumbnail_url", player.poster_url, "the player's poster")
                gaps.fill("title", player.title, "the player's title")
            if is_alone:
                self._take_open_graph(gaps, shared, is_shared)
            if player:
                gaps.take_labels(player)
            gaps.take_platform_thumbnail()
        elif is_alone:
            self._take_open_graph(gaps, shared, is_shared)

    def open_graph_video(self, shared: SharedVideo, notes: Notes) -> Video:
        """For a page that has no other markup."""
        page, video = self.page, Video(page_url=self.page.url)
        gaps = Gaps(video, notes)
        notes.add(Code.OPEN_GRAPH_ONLY)
        _take_shared_media(shared, gaps)
        self._take_open_graph(gaps, shared, is_shared=True)
        if not (video.title and video.thumbnail_url):
            if player := self._player_of(video):
                gaps.take_labels(player)
            gaps.fill("title", page.summary.title, "the page's heading")
        for tag in page.metas.all("video:tag", "og:video:tag"):
            if isinstance(name := read_or_note(CODECS["name"].read, tag, FieldRef("tags", "video:tag"), notes), str):
                video.tags += (name,)
        return video

    def _take_own_url(self, url: str, gaps: Gaps) -> None:
        """The page that the markup is on is the video's page, so its `url` can only be its file or its player."""
        field = media_field_of(url, self.page)
        if field and not _has_media(gaps.video, gaps.notes):
            gaps.put(field, url, "the markup's url", "url")
        else:
            gaps.notes.shadowed("page_url", url, "url")

    def _is_shared(self, video: Video, shared: SharedVideo, has_media: bool) -> bool:
        """Whether og:video is this video."""
        platforms, title = self.page.platforms, self.page.metas.get("og:title")
        if not has_media:
            return not (video.title and title) or titles_agree(video.title, title)
        own, named = urls_of(video), list(filter(None, (shared.file_url, shared.player_url, *shared.others)))
        if not {name_of(url, platforms) for url in own}.isdisjoint(name_of(url, platforms) for url in named):
            return True
        kinds = {kind_of(url, platforms) for url in own} - {None}
        return kinds.isdisjoint(kind_of(url, platforms) for url in named) and titles_agree(video.title, title)

    def _take_open_graph(self, gaps: Gaps, shared: SharedVideo | None, is_shared: bool) -> None:
        metas, video = self.page.metas, gaps.video
        title = metas.get("og:title")
        # Without og:video, the tags are about the page, which may be about the video.
        is_about_it = is_shared or (not shared and (not video.title or metas.get("og:type", "").startswith("video")))
        is_about_it = is_about_it or (not shared and titles_agree(video.title, title))
        if is_about_it:
            for field, name in (("duration", "video:duration"), ("published", "video:release_date")):
                gaps.fill(field, metas.get(name) or metas.get(f"og:{name}"), _OPEN_GRAPH, name)
            gaps.fill("title", title, _OPEN_GRAPH, "og:title")
            gaps.fill("description", metas.get("og:description"), _OPEN_GRAPH, "og:description")
        if video.thumbnail_url:
            return
        if shared and is_shared:
            gaps.fill("thumbnail_url", shared.image_url or page_image(metas), _OPEN_GRAPH, "og:image")
        gaps.take_platform_thumbnail()
        if not shared or titles_agree(video.title, title):
            gaps.fill("thumbnail_url", page_image(metas), "the page's image", "og:image")

    @cached_property
    def _players_by_key(self) -> dict[str, Player]:
        players, platforms = self.page.players, self.page.platforms
        return {key_of(url, platforms): player for player in reversed(players) for url in player.urls}

    def _player_of(self, video: Video) -> Player | None:
        keys = (key_of(url, self.page.platforms) for url in urls_of(video))
        return next((self._players_by_key[key] for key in keys if key in self._players_by_key), None)

    def _only_player(self, video: Video) -> Player | None:
        if len(players := self.page.own_players) != 1:
            return None
        (player,) = players
        has_other_title = video.title and player.title and not shared_words(video.title, player.title)
        # A platform's thumbnails of one size differ only in the video's id.
        own, its = video.thumbnail_url or "", player.thumbnail_url or ""
        video_id = (player.key or "").rpartition(":")[2]
        has_other_image = bool(its) and own.split("/")[2:4] == its.split("/")[2:4] and video_id not in own
        return None if has_other_title or has_other_image else player


def media_field_of(url: str, page: WebPage) -> str | None:
    """The field that a URL belongs in if it is no page of the site."""
    if extension_of(url) in VIDEO_ENDINGS:
        return "content_url"
    if match := page.platforms.identify(url):
        return "player_url" if match.player_url else None
    return "player_url" if is_player(url, None, page.platforms) and extension_of(url) not in ("html", "htm") else None


def _has_media(video: Video, notes: Notes) -> bool:
    """Whether a file or a player will be left once the URLs that are neither have been taken out."""
    if not video.content_url and not video.player_url and not video.renditions:
        return False
    if extension_of(video.content_url or "") in VIDEO_ENDINGS:
        return True
    checked = copy(video)
    normalize(checked, Notes(notes.context))
    return bool(checked.content_url or checked.player_url)


def _take_shared_media(shared: SharedVideo, gaps: Gaps) -> None:
    gaps.put("content_url", shared.file_url, _OPEN_GRAPH, "og:video")
    gaps.put("player_url", shared.player_url, _OPEN_GRAPH, "og:video")
    for url in shared.others:
        gaps.notes.add(Code.MEDIA_UNUSED, None, "it is a further og:video", url, "og:video")


def _poster_of(scope: Element | None) -> str | None:
    """Even of a <video> that gets its file from a script."""
    videos = [] if scope is None else list(scope.iter_elements("video", include_self=True))
    poster = videos[0].attr("poster") if len(videos) == 1 else None
    return poster if poster and not poster.startswith("data:") else None
