"""`read`: the videos of a source, one at a time, in the caller's own process."""

from collections.abc import Iterator

from ..engine.stages import Intake
from ..findings.notes import Notes
from ..findings.report import Report
from ..model import Page, Video
from ..options import Options
from ..sources.inputs import Inputs, Source
from ..tables.load import read_user_tables
from .convert.task import label_of, note_page_left_out


def read_videos(source: Source, options: Options, report: Report) -> Iterator[Video]:
    """A video that is handed over counts as written."""
    user_tables = read_user_tables(options.mapping)
    notes = Notes(options, report)
    intake, inputs = Intake(options, user_tables, notes), Inputs(options, user_tables)
    try:
        for batch in inputs.batches(source):
            for record in intake.records(batch, notes):
                if isinstance(record, Video):
                    report.videos["written"] += 1
                    notes.flush(label_of(record))
                    yield record
                    continue
                if isinstance(record, Page):
                    note_page_left_out(record, notes)
                else:
                    report.videos["rejected"] += 1
                notes.flush()
        intake.report_unused(intake.used, notes)
    finally:
        inputs.close()
