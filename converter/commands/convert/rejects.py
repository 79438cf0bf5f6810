"""Collects the rows of --rejects, and replaces that file only if no editor's change to it is lost."""

import os
import re
from itertools import count
from pathlib import Path

from ...catalog.rows import RejectedRow
from ...errors import UsageError
from ...findings.codes import Code
from ...findings.note import Note
from ...findings.tally import Tally
from ...formats.rejects import OldRow, check_value, holds_only_rejects, old_rows, write_rows
from ...options import FilePath
from ...output.parts import split_name
from ...output.staging import Staging, is_renamable
from ...scratch import Pile
from ..run import Run
from .reject_rows import RejectRows


class RejectsFile:
    def __init__(self, path: FilePath, run: Run, staging: Staging) -> None:
        self.path = Path(path)
        self.staging = staging
        self._real = Path(os.path.realpath(path))
        self._is_forced = run.options["force"]
        if not (self._is_forced or holds_only_rejects(self.path)):
            raise UsageError(
                f"--rejects {path} would overwrite a file that is not a file of rejects (--force replaces it)"
            )
        if is_renamable(self.path):
            staging.lock(self.path)
        self._file = staging.begin(self.path)
        self.rows = RejectRows()
        # The header depends on all rows, so they wait here.
        self._waiting: Pile[tuple[str, str, dict[str, str]]] = Pile()
        self._labels: set[str] = set()
        # By check value: the old rows that are an input of this run, and those of them that were rejected again.
        self._fed_back: dict[str, OldRow] = {}
        self._rejected_again: set[str] = set()
        # The check values of the old rows that an editor has changed.
        self._changed: set[str] = set()
        for row in old_rows(self.path):
            if row.is_changed:
                self._changed.add(row.check)
            if str(self._real) in run.named_paths:
                self._fed_back[row.check] = row

    def add(self, row: RejectedRow, can_be_made_again: bool) -> None:
        check = check_value(row.cells)
        self._changed.discard(check)
        if check in self._rejected_again:
            return  # A damaged record that is fed back beside its source would come once more with each run.
        if can_be_made_again:
            reason, source = f"{row.reason} {check}", row.source
        else:
            # That file no longer has the video, so the row must not be taken for a correction of one that it has.
            reason, source = row.reason, f"earlier {row.source}"
        if old := self._fed_back.get(check):
            self._rejected_again.add(check)
            if old.source:
                source = old.source
                reason = reason if old.is_changed else old.reason
        self._labels.update(row.cells)
        self._waiting.append((reason, source, row.cells))

    def is_one_of_its(self, real_path: str) -> bool:
        """True for the file itself, and for one that holds a run's rejects while an editor has that."""
        stem, ending = split_name(self._real)
        pattern = rf"{re.escape(str(self._real.with_name(stem)))}(?:\.new\d*)?{re.escape(ending)}"
        return bool(re.fullmatch(pattern, real_path))

    def finish(self, was_fed_back: bool, is_complete: bool, tally: Tally) -> None:
        """Stage the file. `was_fed_back` means that each old row is now in an output or among the new rows."""
        write_rows(self._waiting, self._labels, self.path, self._file)
        if self._is_forced or was_fed_back:
            return
        is_wanted = is_complete or not self.path.is_file()
        if self._changed:
            spare = self._spare_path()
            self._file.destination = spare
            is_wanted = bool(self._waiting.size) or spare.exists()
            where = f"This run's rejects are in {spare}." if self._waiting.size else None
            tally.add([Note(Code.REJECTS_KEPT, None, where, self.path)])
        if not is_wanted:
            self.staging.cancel([self._file], [])

    def _spare_path(self) -> Path:
        """Return the first of name.new.csv, name.new2.csv and so on that holds nobody's work."""
        stem, ending = split_name(self.path)
        path, numbers = self.path.with_name(f"{stem}.new{ending}"), count(2)
        while not holds_only_rejects(path) or any(row.is_changed for row in old_rows(path)):
            path = self.path.with_name(f"{stem}.new{next(numbers)}{ending}")
        return path
