"""What every job does around its own work: options, inputs, the report and its file."""

import os
from collections.abc import Iterable, Iterator
from types import TracebackType
from typing import Any, Self

from msgspec.structs import replace

from ..engine.stages import Intake
from ..engine.workers import Result, run_task
from ..errors import InputError, OutputError, UsageError, VidcrossError
from ..findings.notes import Notes
from ..findings.report import Report
from ..formats.base import Batch, Origin
from ..options import FilePath, Options
from ..sources.inputs import Inputs, Source, each_source
from ..tables.load import read_user_tables


class Run:
    def __init__(self, command: str, options: Options, report_path: FilePath | None, source: Source) -> None:
        self.options = options
        self.report = Report(command)
        self.user_tables = read_user_tables(options.mapping)
        self.used: set[Any] = set()
        self.inputs: list[Inputs] = []
        self.report_file = None
        self.own_files = {os.path.realpath(path) for path in (report_path, options.rejects, options.join) if path}
        sources = each_source(source)
        given = sources if isinstance(sources, list | tuple) else ()
        self.named_paths = {
            os.path.realpath(each) for each in given if isinstance(each, str | os.PathLike) and "\0" not in str(each)
        }
        if report_path:
            from ..reporting.files import ReportFile

            if os.path.realpath(report_path) in self.named_paths | {
                os.path.realpath(path) for path in (options.rejects, options.join) if path
            }:
                raise UsageError(f"--report {report_path} would overwrite another file of this run")
            self.report_file = ReportFile(report_path)
        self.keeps_events = bool(self.report_file and self.report_file.wants_events)
        self.notes = Notes(options, self.report, self.keeps_events)

    def open_inputs(self, options: Options | None = None, **more: Any) -> Inputs:
        more.setdefault("is_output", self.own_files.__contains__)
        self.inputs.append(Inputs(options or self.options, self.user_tables, **more))
        return self.inputs[-1]

    def outcomes(self, task: "BatchTask", batches: Iterable[Batch]) -> Iterator[tuple[Origin, Any]]:
        for result in run_task(task, batches, self.options.jobs):
            self.report.absorb(result.report)
            self.used |= result.used
            if self.report_file:
                self.write_events()
                self.report_file.add(result.events or [])
            if self.options.progress:
                self.options.progress(sum(each.done for each in self.inputs), sum(each.total for each in self.inputs))
            yield from result.outcomes

    def write_events(self) -> None:
        if self.report_file and self.notes.events:
            self.report_file.add(self.notes.events)
            self.notes.events.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        for inputs in self.inputs:
            inputs.close()
        if is_disk_error(error):
            place = getattr(error, "filename", None) or "the output"
            error = OutputError(f"{place} could not be written: {getattr(error, 'strerror', None) or error}")
        if self.report_file:
            try:
                if error is None or isinstance(error, VidcrossError):
                    self.write_events()
                    self.report_file.finish(self.report, error)
            except OSError as failure:
                error = error or OutputError(f"the report could not be written: {failure.strerror}")
            finally:
                self.report_file.discard()
        if isinstance(error, VidcrossError):
            error.report = self.report
            raise error from None


def is_disk_error(error: BaseException | None) -> bool:
    # A closed pipe is no failure. SQLite is named, not imported: most small runs never load it.
    is_os_error = isinstance(error, OSError) and not isinstance(error, BrokenPipeError)
    return is_os_error or (type(error).__module__ == "sqlite3" and type(error).__name__ == "OperationalError")


def first_failure(report: Report) -> InputError | None:
    """The first input that could not be read to its end, in one line."""
    failures = report.unfinished
    if not failures:
        return None
    example = failures[0].examples[0]
    others = sum(finding.count for finding in failures) - 1
    place = f"{example.input}: " if example.input else ""
    return InputError(f"{place}{failures[0].detail}" + (f" (and {others} more could not be read)" if others else ""))


class BatchTask:
    """The part of a job that workers do. It must pickle."""

    def __init__(self, run: Run, options: Options | None = None) -> None:
        self.options = replace(options or run.options, progress=None)
        self.keeps_events = run.keeps_events
        self.counts_fields = bool(run.report_file and run.report_file.wants_fields)
        self.intake = Intake(self.options, run.user_tables, run.notes)

    def __call__(self, bundle: list[Batch]) -> Result:
        notes = self.new_notes()
        outcomes = [(batch.origin, self.handle(batch, notes)) for batch in bundle]
        used, self.intake.used = self.intake.used, set()
        return Result(notes.report, notes.events, used, outcomes)

    def new_notes(self) -> Notes:
        return Notes(self.options, None, self.keeps_events)

    def handle(self, batch: Batch, notes: Notes) -> Any:
        raise NotImplementedError
