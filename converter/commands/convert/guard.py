"""Decides whether a file may be replaced. --force overrules it."""

import os
from pathlib import Path

from ...errors import OutputError
from ...findings.codes import Code
from ...findings.note import Note
from ...options import FilePath
from ...output.page_folder import indexed_files
from ...output.staging import Staging
from ...sources.inputs import Inputs
from ..outcome import InputOutcome
from ..run import Run, first_failure
from .output import OutputWriter, Replacement


class Guard:
    def __init__(self, run: Run, inputs: Inputs) -> None:
        self.run = run
        self.inputs = inputs
        # The number of each input -> what became of it
        self.outcomes: dict[int, InputOutcome] = {}
        # The real path of each file that was read -> the number of its input
        self.numbers: dict[str, int] = {}

    def outcome_of(self, path: FilePath) -> InputOutcome | None:
        """Return None if the file was not read."""
        number = self.numbers.get(os.path.realpath(path))
        return None if number is None else self.outcomes[number]

    def approve(self, output: OutputWriter, staging: Staging) -> None:
        """Raise OutputError if the output may not be replaced.

        Under `-o DIR/`, a file whose input is at fault is only held back.
        """
        for replacement in output.replacements:
            path, origin = replacement.path, replacement.origin
            if not (path and path.is_file()):
                continue
            is_foreign = origin is not None and not replacement.written and not output.sink.wrote(path)
            if is_foreign:
                # An input without videos has no claim on a file that only shares its name.
                staging.cancel(replacement.files, replacement.outdated)
            elif not self.run.options["force"]:
                self._approve_file(replacement, path, output, staging)

    def _approve_file(self, replacement: Replacement, path: Path, output: OutputWriter, staging: Staging) -> None:
        why = self._destroys(path, output)
        if not why:
            why = self._loses_videos(replacement, path, output)
            if why and replacement.origin:
                staging.cancel(replacement.files, replacement.outdated)
                self.run.tally.add([Note(Code.OUTPUT_KEPT, None, why, path)], replacement.origin.name)
                return
        if why:
            raise OutputError(f"{path} was left as it was (--force replaces it), because {why}")

    def _destroys(self, path: Path, output: OutputWriter) -> str | None:
        """Say why the file holds something that no run can make again."""
        real = os.path.realpath(path)
        if output.sink.fills_folder and not output.sink.wrote(path):
            return "vidcross did not write it"
        if real in self.run.side_files:
            return "this run takes its settings from it"
        outcome, read = self.outcome_of(real), self.inputs.files.get(real)
        if output.sink.fills_folder and str(output.location.real) in self.run.named_paths:
            # The folder is one input, and its index stands for all of its files.
            real = str(output.location.real)
            outcome = InputOutcome()
            read = None
            for file in map(os.path.realpath, indexed_files(path)):
                outcome.add(self.outcome_of(file) or InputOutcome(skipped=os.path.exists(file)))
                read = self.inputs.files.get(file, read)
        if not (outcome or read):
            return None
        if not outcome or real not in self.run.named_paths:
            return "it is a source that was found in an input folder or an index"
        if read and not read.is_a(output.location.format.name):
            return "it is an input in another format"
        if count := outcome.damaged + outcome.skipped:
            return f"it is the only copy of damaged or skipped records ({count:,}). Fix them, or write to another file"
        if outcome.rejected and not self.run.options["rejects"]:
            return f"it is the only copy of rejected videos ({outcome.rejected:,}). Pass --rejects to keep them"
        return None

    def _loses_videos(self, replacement: Replacement, path: Path, output: OutputWriter) -> str | None:
        """Say why the new file would lack videos that the old one rightly has."""
        if replacement.origin and self.outcomes[replacement.origin.number].failed:
            return "its input could not be read in full"
        if not replacement.origin and (failure := first_failure(self.run.report)):
            return f"of {failure}"
        if not (replacement.written or output.is_empty_on_purpose) and next(output.old_videos(path), None):
            if not replacement.origin and replacement.files and not self.run.report.read:
                return "the new one has no videos. To read the pages that a sitemap lists, pass --crawl"
            return "the new one has no videos"
        if (most := output.options["max_shrink"]) is not None:
            before = sum(1 for _ in output.old_videos(path))
            if (before - replacement.written) * 100 > most * before:
                return f"it has {before:,} videos and the new one {replacement.written:,} (--max-shrink {most:g})"
        return None
