"""`convert`: runs the workers, feeds the outputs, and decides whether the result may be placed."""

import os
from pathlib import Path
from typing import IO, Any

from ...errors import LossError, OutputError, UsageError
from ...findings.codes import Code
from ...findings.notes import Note
from ...findings.report import Finding, Report
from ...formats import formats_for
from ...options import FilePath, Options
from ...output.parts import listed_parts
from ...output.staging import Staged, Staging
from ...sources.inputs import Inputs, Source
from ..run import Run, first_failure
from .destinations import Location, Outputs
from .rejects import rejects_header
from .task import RenderTask


def run_convert(source: Source, dest: FilePath | IO[Any], options: Options) -> Report:
    target = Location(dest, options["to"], formats_for(options, options["profile"]))
    if isinstance(target.destination, Path):
        for path in filter(None, (options["report"], options["rejects"], options["join"])):
            if os.path.realpath(path) == os.path.realpath(target.destination):
                raise UsageError(f"{path} is named both as the output and as another file of this run")
    staging, rejects = Staging(), Staging()
    with Run("convert", options, source) as run:
        outputs = Outputs(target, options, formats_for(options).context(options), staging, run.tally)
        try:
            _convert(run, source, outputs, rejects)
        finally:
            outputs.close()
            staging.discard()
            rejects.discard()
    return run.report


def _convert(run: Run, source: Source, outputs: Outputs, rejects: Staging) -> None:
    options, report, target, staging = run.options, run.report, outputs.target, outputs.staging
    folders = {Path(path) for path in run.named_paths if os.path.isdir(path)}

    def is_output(real: str) -> bool:
        return real in run.own_files or target.holds(real, folders)

    formats = formats_for(options)
    task = RenderTask(run, formats, outputs.renderer)
    inputs = run.open_inputs(formats, is_output=is_output)
    rejects_file = _begin_rejects(run, rejects)
    broken: set[int] = set()
    pages = 0
    for origin, rendered in run.outcomes(task, inputs.batches(source), formats):
        if rendered.entries:
            outputs.add(origin, rendered.entries)
        if rejects_file:
            rejects_file.write(b"".join(rendered.rejects))
        if not rendered.is_whole:
            broken.add(origin.number)
        pages += rendered.pages
    outputs.finish()
    task.stages.report_unused(run.used, run.tally)
    # Rejects that were fed back hold an editor's work, and give way only once that is in the output.
    is_fed_back = os.path.realpath(options["rejects"] or "") in inputs.files
    if not is_fed_back:
        rejects.commit()
    if not report.written and (report.read or not pages):
        _handle_empty_result(run, target, outputs, staging)
    if options["strict"]:
        _refuse_losses(report, options)
    if not options["force"]:
        _protect_inputs(staging, inputs, target)
        _protect_old_outputs(report, staging, outputs, broken)
    staging.commit()
    if is_fed_back and not report.unfinished:
        rejects.commit()
    report.outputs = staging.small_files + [str(path) for path in staging.paths()]


def _begin_rejects(run: Run, rejects: Staging) -> Staged | None:
    if not (given := run.options["rejects"]):
        return None
    from ...formats.spreadsheet.header import REASON

    path, real = Path(given), os.path.realpath(given)
    if real in {*run.named_paths, os.path.realpath(run.options["join"] or "")} and path.is_file():
        with path.open("rb") as old:
            if REASON.encode() not in old.readline(1000).lower():
                raise UsageError(f"--rejects {path} would overwrite an input that is not a file of rejects")
    file = rejects.begin(path)
    file.write(rejects_header())
    return file


def _handle_empty_result(run: Run, target: Location, outputs: Outputs, staging: Staging) -> None:
    report, destination = run.report, target.destination
    if not report.read and (failure := first_failure(report)):
        raise failure
    exists = isinstance(destination, Path) and destination.is_file()
    if not (exists and run.options["force"]):
        why = "no video could be written" if report.read else "the input holds no video"
        raise OutputError(
            f"{why}, so "
            + (f"{destination} was left as it was (--force replaces it)" if exists else "there is no output")
        )
    assert isinstance(destination, Path)
    if not staging.files:
        outputs.finish(even_if_empty=True)
    if not staging.files:
        # A sitemap without a <url> is invalid, so the empty one is none at all.
        staging.outdated += [destination, *listed_parts(destination)]


def is_accepted(finding: Finding, options: Options) -> bool:
    names = (finding.code, f"{finding.code}:{finding.field or finding.detail}")
    return any(name in options["accept"] for name in names)


def _refuse_losses(report: Report, options: Options) -> None:
    codes = dict.fromkeys(finding.code for finding in report.losses if not is_accepted(finding, options))
    if codes:
        accepting = " ".join(f"--accept {code}" for code in codes)
        raise LossError(f"nothing was written, because of --strict. To allow these losses: {accepting}")


def _protect_inputs(staging: Staging, inputs: Inputs, target: Location) -> None:
    for path in staging.paths():
        if (read := inputs.files.get(os.path.realpath(path))) and target.format.name not in (read.name, read.kind_of):
            raise OutputError(f"{path} is an input in another format, and was left as it was (--force replaces it)")


def _protect_old_outputs(report: Report, staging: Staging, outputs: Outputs, broken: set[int]) -> None:
    """An input that broke off may have had videos that the old output still lists."""
    failure = first_failure(report)
    if failure and not outputs.files_of and (old := next(filter(Path.is_file, staging.paths()[-1:]), None)):
        raise OutputError(f"{old} was left as it was (--force replaces it), because of {failure}")
    for number in sorted(broken & outputs.files_of.keys(), reverse=True):
        files = staging.files[outputs.files_of[number]]
        kept = files[-1].destination
        if isinstance(kept, Path) and kept.is_file():
            for file in files:
                file.discard()
            del staging.files[outputs.files_of[number]]
            staging.outdated = list(set(staging.outdated).difference(listed_parts(kept)))
            outputs.tally.add([Note(Code.OUTPUT_KEPT, value=kept)])
