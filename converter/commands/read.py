"""`read`: the videos of a source, one at a time, in the caller's own process."""

from collections.abc import Hashable, Iterator
from itertools import chain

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
    used: set[Hashable] = set()
    try:
        for batch in inputs.batches(source):
            for record in chain.from_iterable(stages.records(batch, used)):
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
                if isinstance(item, Video):
                    yield item
        stages.report_unused(used, tally)
    finally:
        inputs.close()
