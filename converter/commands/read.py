"""`read`: the videos of a source, one at a time, in the caller's own process."""

from collections.abc import Iterable, Iterator
from itertools import chain

from ..catalog.filters import Filter
from ..engine.held import Gathered, Held
from ..engine.stages import Stages, page_left_out
from ..engine.survey import surveyed
from ..findings.notes import Notes
from ..findings.report import Report
from ..findings.tally import Tally
from ..formats import formats_for
from ..formats.base import Batch, Damaged, Filtered
from ..model.video import Page, Video
from ..options import Options
from ..sources.inputs import Inputs, Source

_FATES: dict[type, str] = {Video: "written", Damaged: "rejected", Filtered: "filtered"}


def read_videos(source: Source, options: Options, report: Report) -> Iterator[Video]:
    """A video that is handed over counts as written. Nothing is merged."""
    formats, tally = formats_for(options), Tally(report)
    stages, inputs = Stages(options, formats, tally), Inputs(options, formats)
    filter = Filter(options, formats.context(options))
    gathered, held = Gathered(), Held()
    try:
        batches: Iterable[Batch] = inputs.batches(source)
        if stages.join:
            batches = chain(surveyed(stages, batches), stages.join.take_retyped())
        for batch in chain(batches, held.batches(formats)):
            tally.count_input(input := batch.counted_input, 0)
            for record in chain.from_iterable(stages.records(batch, gathered)):
                item, label = record.item, record.label
                if record.is_private:
                    item = Filtered()
                elif isinstance(item, Video) and not filter.keeps(item):
                    item, record.notes = Filtered(), Notes()
                notes = page_left_out(item) if isinstance(item, Page) else record.notes.found
                tally.add(notes, batch.origin.name, record.line, label)
                if fate := _FATES.get(type(item)):
                    report.videos["read"] += 1
                    report.videos[fate] += 1
                    tally.count_input(input, 1, fate == "rejected")
                if isinstance(item, Video):
                    yield item
            held.take_from(gathered)
        stages.report_unused(gathered.used, tally)
    finally:
        inputs.close()
