"""Turns videos into the entries of one output."""

from zlib import crc32

import msgspec
from msgspec.structs import replace

from ...findings.codes import Code
from ...findings.notes import Notes
from ...formats.format import Format
from ...formats.sinks import Sink
from ...formats.writer import Writer, lacking
from ...model.video import Channel, Page, Video
from ...options import Options
from ...output.spool import Entry

_encode = msgspec.json.Encoder().encode


class Renderer:
    def __init__(self, format: Format, sink: type[Sink], options: Options) -> None:
        self.format, self.by_page = format, sink.by_page
        self.drop_deprecated = options["drop_deprecated"]
        self.channels: dict[int, Channel] = {}
        self._last_page: Page | None = None
        self._last_channel: tuple[Channel | None, int] = (None, 0)

    @property
    def writer(self) -> Writer:
        return self.format.writer(self.drop_deprecated)

    def entry(self, video: Video, notes: Notes, keeps_page: bool) -> Entry:
        writer = self.writer
        reasons = writer.check(video)
        if self.by_page and not video.page_url and not any(note.field == "page_url" for note in reasons):
            reasons.append(lacking(Code.VIDEO_INCOMPLETE, "page_url"))
        entry = Entry(video.page_url or "", "rejected" if reasons else "written")
        if reasons:
            notes.found += reasons
            # The page of a rejected video stays in its own sitemap.
            entry.keeps_page = keeps_page
        else:
            entry.body = writer.render(writer.fit(video, notes), notes)
        # The videos of one <url> share its details, which only the first need carry.
        if not reasons or keeps_page:
            page = None if video.page is self._last_page else video.page
            self._last_page = video.page
            entry.head = writer.page_head(video.page_url, page, notes)
            entry.details = _encode(page) if page and entry.head else None
        # A bar on a video reaches its repeats.
        if not reasons or any(note.code is not Code.VIDEO_INCOMPLETE for note in reasons):
            is_kept = "page" not in writer.declined.fields and not entry.head
            entry.video = _encode(replace(video, channel=None, page=video.page if is_kept else None))
        if video.channel and "channel" not in writer.declined.fields:
            entry.channel = self._key_of(video.channel)
        return entry

    def page_entry(self, page: Page, notes: Notes) -> Entry | None:
        details = replace(page, page_url=None)
        if not (head := self.writer.page_head(page.page_url, details, notes)):
            notes.add(Code.PAGE_UNUSABLE, "page_url", None, page.page_url)
            return None
        return Entry(
            page.page_url or "", head=head, details=None if details == Page() else _encode(details), keeps_page=True
        )

    def _key_of(self, channel: Channel) -> int:
        if channel is not self._last_channel[0]:
            self._last_channel = (channel, crc32(_encode(channel)) + 1)
        self.channels[self._last_channel[1]] = channel
        return self._last_channel[1]
