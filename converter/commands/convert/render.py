"""Turns videos into the entries of one output."""

from typing import Final
from zlib import crc32

import msgspec
from msgspec.structs import replace
from mypy_extensions import mypyc_attr

from ...codecs.dates import has_passed, is_ahead
from ...codecs.urls import without_anchor
from ...engine.transforms.filters import Filter, Order
from ...findings.codes import Code
from ...findings.note import Context, Note
from ...findings.notes import Notes
from ...formats.format import Format
from ...formats.sinks import Sink
from ...model.video import Channel, Page, Video
from ...options import Options
from ...output.scope import is_in_scope, scope_of
from ...output.spool import Entry, keys_of

_encode: Final = msgspec.json.Encoder().encode


@mypyc_attr(serializable=True)
class Renderer:
    def __init__(self, format: Format, sink: type[Sink], options: Options, context: Context) -> None:
        self.format, self.by_page, self.context = format, sink.by_page, context
        self.writer = format.writer(options["drop_deprecated"])
        self.filter = Filter(options, context)
        self.order = Order(options["sort"], context)
        url = options["sitemap_url"]
        self.scope = scope_of(url) if url and format.rules.is_submitted else None
        self.channels: dict[int, Channel] = {}
        self._last_page: Page | None = None
        self._last_channel: tuple[Channel | None, int] = (None, 0)

    def entry(self, video: Video, notes: Notes, keeps_page: bool) -> Entry:
        writer, page_url = self.writer, video.page_url or ""
        if self.by_page and "#" in page_url:
            page_url = without_anchor(page_url)
        entry = Entry(page_url, "written", keys=keys_of(page_url, video))
        can_merge = True
        if (self.filter.is_used or video.available_from) and self._is_left_out(video, notes):
            entry.fate = "filtered"
        elif reasons := self._objections(video):
            notes.found += reasons
            # The page of a rejected video stays in its own sitemap.
            entry.fate, entry.keeps_page = "rejected", keeps_page
            # A bar on a video reaches its repeats.
            can_merge = any(note.code is not Code.VIDEO_INCOMPLETE for note in reasons)
        else:
            entry.body = writer.render(writer.fit(video, notes), notes)
            if video.expires and has_passed(video.expires, self.context):
                notes.add(Code.EXPIRY_PASSED, "expires", None, video.expires)
            if self.scope and page_url and not is_in_scope(page_url, self.scope):
                notes.add(Code.PAGE_OUT_OF_SCOPE, "page_url", self.scope, page_url)
            if self.order.chain:
                entry.order = self.order.key(video)
        if entry.body or keeps_page:
            # The videos of one <url> share its details, which only the first need carry.
            page = None if video.page is self._last_page else video.page
            self._last_page = video.page
            entry.head = writer.page_head(video.page_url, page, notes)
            entry.details = _encode(page) if page and entry.head else None
        if can_merge:
            is_kept = not entry.head and "page" not in writer.declined.fields
            entry.video = _encode(replace(video, channel=None, page=video.page if is_kept else None))
        if video.channel and "channel" not in writer.declined.fields:
            entry.channel = self._key_of(video.channel)
        return entry

    def _is_left_out(self, video: Video, notes: Notes) -> bool:
        if self.filter.is_used and not self.filter.keeps(video):
            return True
        if video.available_from and not self.writer.holds_window and is_ahead(video.available_from, self.context):
            notes.add(Code.VIDEO_EMBARGOED, "available_from", None, video.available_from)
            return True
        return False

    def _objections(self, video: Video) -> list[Note]:
        reasons = self.writer.check(video) + self.writer.check_dates(video, self.context)
        if self.by_page and not video.page_url and not any(note.field == "page_url" for note in reasons):
            reasons.append(self.writer.lacking(Code.VIDEO_INCOMPLETE, "page_url"))
        # There is no use in completing a video that is withdrawn.
        return [note for note in reasons if note.field == "status"] or reasons if reasons else reasons

    def page_entry(self, page: Page, notes: Notes) -> Entry | None:
        details = replace(page, page_url=None)
        if not (head := self.writer.page_head(page.page_url, details, notes)):
            notes.add(Code.PAGE_UNUSABLE, "page_url", None, page.page_url)
            return None
        url, state = without_anchor(page.page_url or ""), None if details == Page() else _encode(details)
        return Entry(url, head=head, details=state, keeps_page=True, keys=keys_of(url))

    def _key_of(self, channel: Channel) -> int:
        if channel is not self._last_channel[0]:
            self._last_channel = (channel, crc32(_encode(channel)) + 1)
        self.channels[self._last_channel[1]] = channel
        return self._last_channel[1]
