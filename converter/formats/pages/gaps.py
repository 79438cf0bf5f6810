"""Fills the gaps of one video, and says where each value came from."""

from ...codecs import CODECS
from ...codecs.codec import FieldRef, read_or_note
from ...findings.codes import Code
from ...findings.notes import Notes
from ...model.fields import fields_of
from ...model.video import Caption, Rendition, Video
from ...normalize.thumbnails import platform_thumbnail
from .players import Player

_FIELDS = fields_of(Video)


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
