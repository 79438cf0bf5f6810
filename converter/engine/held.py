"""Records whose fate depends on other pages of the run. They wait on disk until all are read."""

import pickle
from collections.abc import Hashable, Iterator
from contextlib import closing
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ..findings.note import Context
from ..findings.notes import Notes
from ..findings.redact import show
from ..formats import Formats
from ..formats.base import Batch, Origin, Record
from ..formats.pending import SeenPage
from ..model.fields import stated
from ..model.video import Video
from ..scratch import Pile


class Gathered(Struct):
    """What the stages learn from some batches that concerns the whole run."""

    # The rows and rules of the transforms that have matched.
    used: set[Hashable] = set()
    held: list[tuple[Origin, Record]] = []
    # What `pack` has made of `held`: the records that wait, and the pages that were seen.
    waiting: bytes = b""
    evidence: bytes = b""

    def pack(self) -> None:
        """Once a worker has done this, the main process only copies bytes."""
        waiting = [(origin, record) for origin, record in self.held if record.pending]
        evidence = [(origin, record.seen_page) for origin, record in self.held if record.seen_page]
        self.waiting += pickle.dumps(waiting) if waiting else b""
        self.evidence += pickle.dumps(evidence) if evidence else b""
        self.held = []


class Held:
    def __init__(self) -> None:
        self._waiting, self._evidence = Pile[tuple[Origin, Record]](), Pile[tuple[Origin, SeenPage]]()

    def take_from(self, gathered: Gathered) -> None:
        gathered.pack()
        self._waiting.add(gathered.waiting)
        self._evidence.add(gathered.evidence)
        gathered.waiting = gathered.evidence = b""

    def batches(self, formats: Formats) -> Iterator[Batch]:
        with closing(self._waiting), closing(self._evidence):
            resolved = formats.page.reader.resolve(self._waiting, self._evidence) if self._waiting.size else ()
            for origin, pairs in groupby(resolved, key=itemgetter(0)):
                yield Batch(origin, records=[replace(record, pending=None) for _, record in pairs])


class Surveyed(Batch):
    """A batch whose records have been read, and wait for the join. Its data is those records."""

    @classmethod
    def of(cls, batch: Batch, records: list[Record]) -> "Surveyed":
        # Of a context, only what relative URLs are resolved against differs from the run's own.
        contexts: dict[int, Context] = {}
        kept: list[tuple[Record, dict[str, Any] | None]] = []
        for record in records:
            context = record.notes.context
            if id(context) not in contexts:
                site = partial(str, (context.site and context.site()) or "")
                contexts[id(context)] = Context(context.base_url, site=site)
            for note in record.notes:
                note.value = note.value if type(note.value) is str else show(note.value)
            own = replace(record, source=None, notes=Notes(contexts[id(context)], record.notes.found))
            # Most of a video's fields are empty, and pickling it whole is slow.
            values = None
            if isinstance(own.item, Video):
                values, own.item = stated(own.item), None
            kept.append((own, values))
        return cls(batch.origin, pickle.dumps(kept), problem=batch.problem)

    def load(self, of_run: Context) -> list[Record]:
        records = []
        for record, values in pickle.loads(self.data):
            own = record.notes.context
            record.notes.context = replace(of_run, base_url=own.base_url, site=own.site)
            if values is not None:
                record.item = Video(**values)
            records.append(record)
        return records
