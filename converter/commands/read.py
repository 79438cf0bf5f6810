"""`read`: the videos of a source, one at a time, in the caller's own process."""

from collections.abc import Iterator
from itertools import chain

from ..engine.held import Gathered, Held
from ..engine.stages import FATES, Stages, page_left_out
from ..findings.report import Report
from ..findings.tally import Tally
from ..formats import formats_for
from ..model.video import Page, Video
from ..options import Options
from ..sources.inputs import Inputs, Source


def read_videos(source: Source, options: Options, report: Report) -> Iterator[Video]:
    """A video that is handed over counts as written."""
    formats, tally = formats_for(options), Tally(report)
    stages, inputs = Stages(options, formats, tally), Inputs(options, formats)
    gathered, held = Gathered(), Held()
    try:
        for batch in chain(inputs.batches(source), held.batches(formats)):
            tally.count_input(input := batch.counted_input, 0)
            for record in chain.from_iterable(stages.records(batch, gathered)):
                item = record.item
                tally.add(
                    page_left_out(item) if isinstance(item, Page) else record.notes,
                    batch.origin.name,
                    record.line,
                    record.label,
                )
                if fate := FATES.get(type(item)):
                    report.videos["read"] += 1
                    report.videos[fate] += 1
                    tally.count_input(input, 1, fate == "rejected")
                if isinstance(item, Video):
                    yield item
            held.take_from(gathered)
        stages.report_unused(gathered.used, tally)
    finally:
        inputs.close()
