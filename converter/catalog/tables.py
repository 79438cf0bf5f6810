"""The columns of a catalog, and what its statements share."""

from array import array

from ..findings.counts import Key
from ..model.video import Channel, Video
from ..output.listing import Entry
from ..tables.plain import video_of
from .rows import Keys, Outcome, Rows, Statement
from .store import Column, Store


class Tables:
    def __init__(self, outputs: int) -> None:
        # In the order in which `StatementRows.pack` gives them.
        self.store = store = Store(3 + outputs)
        self.keys = Column(store, 0, Keys)
        self.statements = Column(store, 1, Statement)
        self.outcomes = Column(store, 2, Outcome)
        self.entries = [Column(store, 3 + output, Entry) for output in range(outputs)]
        self.channels: dict[int, Channel] = {}
        self.finding_sets: dict[int, list[Key]] = {}
        # The input of each batch.
        self.inputs = array("q")
        self.first_input_without_ids: int | None = None

    def add(self, input: int, rows: Rows) -> int:
        """Returns the number of the batch."""
        self.channels |= rows.channels
        self.finding_sets |= rows.finding_sets
        self.inputs.append(input)
        if rows.has_videos_without_id:
            known = self.first_input_without_ids
            self.first_input_without_ids = input if known is None else min(known, input)
        return self.store.add(rows.packed)

    def video_of(self, statement: Statement) -> Video:
        video = video_of(statement.video)
        video.channel = self.channels.get(statement.channel)
        return video
