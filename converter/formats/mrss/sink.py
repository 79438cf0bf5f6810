"""A feed of any size. The first channel among its videos is the feed's."""

from collections.abc import Iterator
from contextlib import closing
from copy import copy
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, cast

from ...findings.codes import Code
from ...findings.note import Note
from ...findings.notes import Notes
from ...model.video import Channel, Video
from ...output.listing import Entry, Listing
from ...output.parts import Parts
from ...output.staging import Destination
from ..sinks import Sink
from .guids import Guids
from .prefixes import Prefixes

if TYPE_CHECKING:
    from .writer import FeedWriter

# How many items are looked at for the prefixes that the root should declare. Any other is declared where it is used.
_ITEMS_FOR_PREFIXES = 100


class FeedSink(Sink):
    def write(self, listing: Listing, destination: Destination) -> None:
        opening = list(islice(_written(listing), _ITEMS_FOR_PREFIXES))
        first = opening[0] if opening else None
        # A feed without items takes its channel from the videos that were left out.
        videos = _written if first else iter
        key = next((entry.channel for entry in videos(listing) if entry.channel), 0) if listing.channels else 0
        video = listing.video_of(first) if first else Video()
        video.channel = channel = copy(listing.channels[key]) if key else Channel()
        if not (video.page_url or channel.link):
            video.page_url = next((entry.page for entry in videos(listing) if entry.page), None)
        # One that ends in a slash is that of a folder.
        if self.url and not self.url.endswith("/"):
            channel.feed_url = self.url
        notes = Notes(self.context)
        if channel.extensions and any(entry.channel != key for entry in _written(listing)):
            cast("FeedWriter", self.writer).kept.share_channel(channel, notes)
        head, foot = self.writer.envelope(video, notes)
        prefixes = Prefixes(head, (entry.body or b"" for entry in opening))
        parts = Parts(destination, self.staging, (prefixes.head, foot))
        size = len(prefixes.head) + len(foot)
        with closing(Guids()) as guids:
            for entry in _written(listing):
                item, note = guids.unique(entry.body or b"", partial(listing.video_of, entry))
                item = prefixes.without_repeats(item)
                parts.add(item)
                size += len(item)
                if note:
                    self.tally.add([note], entry.input, entry.line)
                if entry.channel not in (0, key):
                    why, other = "a feed has one channel, that of its first video", listing.channels[entry.channel]
                    self.tally.add([Note(Code.FIELD_DROPPED, "channel", why, other)], entry.input)
        if 0 < (limit := self.writer.table.max_bytes) < size:
            why = f"the feed is larger than {limit:,} bytes; keep the newest videos with --sort and --limit"
            notes.add(Code.PROFILE_ADVICE, "channel", why, f"{size:,} bytes")
        self.tally.add(notes, first.input if first else None)
        parts.finish(video.page_url or channel.link or video.content_url, self.url, self.tally)


def _written(listing: Listing) -> Iterator[Entry]:
    return (entry for entry in listing if entry.body)
