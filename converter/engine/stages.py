"""Takes a batch through reading, completing, normalizing and the transforms. Each stage is a loop over records."""

from collections.abc import Hashable, Iterator
from itertools import islice

from .. import limits
from ..errors import InputError
from ..findings.codes import Code
from ..findings.notes import Context, Note, Notes
from ..findings.tally import Tally
from ..formats import Formats, context_for
from ..formats.base import Batch, Damaged, Filtered, Record, failure, remark
from ..model.video import Page, Video
from ..normalize.video import normalize
from ..options import Options
from ..output.spool import Fate
from ..tables.plain import video_from
from .transforms import transforms_for


def read_batch(batch: Batch, formats: Formats, options: Options) -> Iterator[list[Record]]:
    """The records as they are written, a few at a time."""
    records = _read(batch, formats, context_for(options, batch.origin.url))
    while group := list(islice(records, limits.RECORDS_A_STAGE)):
        yield group


def _read(batch: Batch, formats: Formats, context: Context) -> Iterator[Record]:
    if batch.problem:
        yield remark(batch.problem)
    elif not batch.origin.format:
        for given in batch.videos:
            notes = Notes(context)
            yield Record(video_from(given, notes), notes)
    else:
        begun = not batch.first
        try:
            for record in formats.of(batch.origin).reader.read(batch, context):
                begun = begun or isinstance(record.item, Video | Damaged)
                yield record
        except InputError as error:
            yield remark(failure(error, begun))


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


def normalize_all(records: list[Record]) -> None:
    for record in records:
        if isinstance(record.item, Video):
            normalize(record.item, record.notes)


class Stages:
    def __init__(self, options: Options, formats: Formats, tally: Tally) -> None:
        self.options, self.formats = options, formats
        self.transforms = transforms_for(options, formats, tally)

    def records(self, batch: Batch, used: set[Hashable]) -> Iterator[list[Record]]:
        """`used` gathers the rows and rules of the transforms that have matched."""
        format = self.formats.of(batch.origin)
        for records in read_batch(batch, self.formats, self.options):
            if batch.origin.is_listing:
                yield [as_listing(record, not format.lists_inputs) for record in records]
                continue
            if batch.data:
                records = format.reader.complete(records)
            normalize_all(records)
            for transform in self.transforms:
                transform.apply(records, used)
            if self.transforms:
                normalize_all(records)
            yield records

    def report_unused(self, used: set[Hashable], tally: Tally) -> None:
        for transform in self.transforms:
            transform.report_unused(used, tally)


# The count that a kind of item belongs in, unless a writer objects to it.
FATES: dict[type, Fate] = {Video: "written", Damaged: "rejected", Filtered: "filtered"}


def page_left_out(page: Page) -> list[Note]:
    return [Note(Code.PAGE_WITHOUT_VIDEO, None, "its sitemap lists it without one", page.page_url)]
