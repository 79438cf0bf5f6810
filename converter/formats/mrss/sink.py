"""A feed of any size. The first video's channel is the feed's."""

from itertools import chain

from ...findings.codes import Code
from ...findings.notes import Note, Notes
from ...model.video import Video
from ...output.parts import Parts
from ...output.spool import Spool
from ...output.staging import Destination
from ...tables.plain import video_of
from ..sinks import Sink


class FeedSink(Sink):
    def write(self, spool: Spool, destination: Destination) -> None:
        entries = (entry for batch in spool.batches() for entry in batch if entry.body)
        first = next(entries, None)
        video = video_of(first.video) if first else Video()
        if first and first.channel:
            video.channel = spool.channels[first.channel]
        notes = Notes(self.context)
        parts = Parts(destination, self.staging, self.writer.envelope(video, notes))
        self.tally.add(notes, first.input if first else None)
        for entry in chain([first], entries) if first else ():
            parts.add(entry.body or b"")
            if first and entry.channel not in (0, first.channel):
                why = "a feed has one channel, that of its first video"
                self.tally.add([Note(Code.FIELD_DROPPED, "channel", why, spool.channels[entry.channel])], entry.input)
        parts.finish(
            video.page_url or (video.channel and video.channel.link) or video.content_url, self.url, self.tally
        )
