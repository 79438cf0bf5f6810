"""What every job does around its own work: options, inputs, the report and its file."""

import os
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import chain
from types import TracebackType
from typing import Generic, Self, TypeVar

from msgspec import Struct

from ..engine.held import Gathered, Held
from ..engine.workers import run_task
from ..errors import InputError, OutputError, UsageError, VidcrossError
from ..findings.report import Report
from ..findings.tally import Tally
from ..formats import Formats
from ..formats.base import Batch, Origin
from ..options import Options
from ..sources.inputs import Inputs, Source, each_source

T = TypeVar("T")


class Run:
    def __init__(self, command: str, options: Options, source: Source) -> None:
        self.options = options
        self.report = Report(command)
        self.used: set[Hashable] = set()
        self.inputs: list[Inputs] = []
        self.report_file = None
        report_path, others = options["report"], [path for path in (options["rejects"], options["join"]) if path]
        self.own_files = {os.path.realpath(path) for path in (report_path, *others) if path}
        sources = each_source(source)
        given = sources if isinstance(sources, list | tuple) else ()
        self.named_paths = {
            os.path.realpath(each) for each in given if isinstance(each, str | os.PathLike) and "\0" not in str(each)
        }
        if report_path:
            from ..reporting.files import ReportFile

            if os.path.realpath(report_path) in self.named_paths | set(map(os.path.realpath, others)):
                raise UsageError(f"--report {report_path} would overwrite another file of this run")
            self.report_file = ReportFile(report_path)
        self.keeps_events = bool(self.report_file and self.report_file.wants_events)
        self.tally = Tally(self.report, self.keeps_events)

    def open_inputs(
        self, formats: Formats, options: Options | None = None, is_output: Callable[[str], bool] | None = None
    ) -> Inputs:
        self.inputs.append(Inputs(options or self.options, formats, is_output or self.own_files.__contains__))
        return self.inputs[-1]

    def outcomes(self, task: "BatchTask[T]", batches: Iterable[Batch], formats: Formats) -> Iterator[tuple[Origin, T]]:
        """In the order of the batches, and then those of the records that were held back."""
        held, jobs = Held(), self.options["jobs"]
        for result in chain.from_iterable(run_task(task, each, jobs) for each in (batches, held.batches(formats))):
            held.take_from(result.gathered)
            self.report.absorb(result.tally.report)
            self.used |= result.gathered.used
            if self.report_file:
                self.write_events()
                self.report_file.add(result.tally.events or [])
            if progress := self.options["progress"]:
                progress(sum(each.done for each in self.inputs), sum(each.total for each in self.inputs))
            yield from result.outcomes

    def write_events(self) -> None:
        if self.report_file and self.tally.events:
            self.report_file.add(self.tally.events)
            self.tally.events.clear()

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


class Result(Struct, Generic[T]):
    """What a task made of a bundle of batches."""

    tally: Tally
    gathered: Gathered
    outcomes: list[tuple[Origin, T]] = []


class BatchTask(Generic[T]):
    """The part of a job that workers do. It must pickle."""

    def __init__(self, run: Run, options: Options | None = None) -> None:
        self.options: Options = {**(options or run.options), "progress": None}
        self.keeps_events = run.keeps_events
        self.counts_fields = bool(run.report_file and run.report_file.wants_fields)

    def __call__(self, bundle: list[Batch]) -> Result[T]:
        result: Result[T] = Result(Tally(keep_events=self.keeps_events), Gathered())
        result.outcomes = [(batch.origin, self.handle(batch, result.tally, result.gathered)) for batch in bundle]
        return result

    def handle(self, batch: Batch, tally: Tally, gathered: Gathered) -> T:
        raise NotImplementedError
