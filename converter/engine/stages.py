"""Takes a batch through reading, completing, normalizing and the transforms. Each stage is a loop over records."""

from collections.abc import Hashable, Iterator

from msgspec.structs import replace
from mypy_extensions import mypyc_attr

from ..findings.codes import Code
from ..findings.note import Note
from ..findings.notes import Notes
from ..findings.reasons import Reason
from ..findings.tally import Tally
from ..formats import Formats
from ..formats.base import Batch, Damaged, Filtered, Record
from ..model.video import Page, Video
from ..normalize.restrictions import mark_unreadable
from ..normalize.video import normalize
from ..options import Options
from ..output.spool import Fate
from .held import Gathered
from .reading import read_batch
from .transforms import transforms_for


def as_listing(record: Record, is_crawled: bool) -> Record:
    """An index or a crawled sitemap is read for its URLs, which the sources have already taken."""
    item, notes = record.item, record.notes
    if isinstance(item, Damaged):
        # A whole sitemap may have gone with it.
        notes.add(Code.INPUT_UNFINISHED, None, "an entry of its list is damaged")
    elif isinstance(item, Video | Page):
        notes = Notes()
        if is_crawled and not item.page_url:
            notes.add(Code.PAGE_UNFETCHED, None, "its URL is missing, malformed or relative (--base-url)")
        if isinstance(item, Video):
            notes.add(Code.ENTRY_RECRAWLED)
    return Record(None, notes, record.line, None if item else record.source)


def normalize_all(records: list[Record], is_final: bool = True) -> None:
    for record in records:
        if isinstance(video := record.item, Video):
            had_thumbnail = video.thumbnail_url
            normalize(video, record.notes, is_final)
            if video.thumbnail_url and not had_thumbnail:
                # A platform's picture gives way to one that a repeat of the video states.
                record.defaults += ("thumbnail_url",)


@mypyc_attr(serializable=True)
class Stages:
    def __init__(self, options: Options, formats: Formats, tally: Tally, keeps_extensions: bool = True) -> None:
        self.options, self.formats, self.keeps_extensions = options, formats, keeps_extensions
        self.transforms = transforms_for(options, formats, tally)

    def records(self, batch: Batch, gathered: Gathered) -> Iterator[list[Record]]:
        for records in [list(batch.records)] if batch.records else self._completed(batch, gathered):
            if self.transforms:
                normalize_all(records, is_final=False)
            for transform in self.transforms:
                transform.apply(records, gathered.used)
            normalize_all(records)
            yield records

    def _completed(self, batch: Batch, gathered: Gathered) -> Iterator[list[Record]]:
        origin, format = batch.origin, self.formats.of(batch.origin)
        if batch.problem and batch.problem.reason is Reason.GONE:
            gathered.held.append((origin, Record(None, Notes(), awaits=Reason.GONE)))
        for records in read_batch(batch, self.formats, self.options, self.keeps_extensions):
            if origin.is_listing:
                records = [as_listing(record, not format.lists_inputs) for record in records]
            elif batch.data:
                records = format.reader.complete(records)
            for record in records:
                if record.notes.found and isinstance(record.item, Video):
                    mark_unreadable(record.item, record.notes)
            if format.is_page:
                gathered.held += [(origin, replace(each, source=None)) for each in records if each.awaits is not None]
                records = [record for record in records if record.awaits is None]
            yield records

    def report_unused(self, used: set[Hashable], tally: Tally) -> None:
        for transform in self.transforms:
            transform.report_unused(used, tally)


# The count that a kind of item belongs in, unless a writer objects to it.
FATES: dict[type, Fate] = {Video: "written", Damaged: "rejected", Filtered: "filtered"}


def page_left_out(page: Page) -> list[Note]:
    return [Note(Code.PAGE_WITHOUT_VIDEO, None, "its sitemap lists it without one", page.page_url)]
