"""Writes `--report`, in the form that its ending names."""

import re
from pathlib import Path

import msgspec

from ..errors import UsageError
from ..findings.counts import Example, Key
from ..findings.report import Finding, Report
from ..findings.tally import Event
from ..formats.spreadsheet.cells import BOM, safe_cell
from ..options import FilePath
from ..output.staging import Staging, start_of

_ENDINGS = (".json", ".jsonl", ".csv", ".html")
_COLUMNS = ("code", "kind", "severity", "field", "message", *Example.__struct_fields__)
_STARTS = (b'{\n  "videos": {', b'{"code":', f"{BOM}code,kind,".encode())
_PAGE_TITLE = rb"<title>\w+ report: [\d,]+ videos? "


class ReportFile:
    def __init__(self, given: FilePath) -> None:
        path = Path(given)
        self.ending = Path(path.name.lower().removesuffix(".gz")).suffix
        if self.ending not in _ENDINGS:
            raise UsageError(f"--report {path}: its name must end in {', '.join(_ENDINGS)}")
        # These list every single finding, so they are written as the run goes.
        self.wants_events = self.ending in (".jsonl", ".csv")
        self.wants_fields = self.ending == ".html"
        self._path = path
        self._staging = Staging()
        self._starts: dict[Key, bytes] = {}
        try:
            self._file = self._staging.begin(path)
        except OSError as error:
            raise UsageError(f"--report {path}: {error.strerror}") from None
        if self.ending == ".csv":
            self._file.write((BOM + ",".join(_COLUMNS) + "\r\n").encode())

    def replaces_report(self) -> bool:
        """Whether the file that is there now is a report too."""
        start = start_of(self._path, 4000)
        return not start or start.startswith(_STARTS) or bool(re.search(_PAGE_TITLE, start))

    def add(self, events: list[Event]) -> None:
        if len(self._starts) > 10_000:
            self._starts.clear()
        spell = _csv_cells if self.ending == ".csv" else _json_members
        end = b"\r\n" if self.ending == ".csv" else b"}\n"
        for key, example in events:
            if key not in self._starts:
                self._starts[key] = b"{" * (self.ending == ".jsonl") + spell(Finding(*key).describe()) + b","
            self._file.write(self._starts[key] + spell(msgspec.structs.asdict(example)) + end)

    def finish(self, report: Report, error: BaseException | None) -> None:
        if self.ending == ".json":
            self._file.write(msgspec.json.format(msgspec.json.encode(report.to_dict())) + b"\n")
        elif self.ending == ".html":
            from .page import render_page

            self._file.write(render_page(report, error).encode())
        self._staging.commit()

    def discard(self) -> None:
        self._staging.discard()


def _json_members(members: dict[str, object]) -> bytes:
    return msgspec.json.encode(members)[1:-1]


def _csv_cells(members: dict[str, object]) -> bytes:
    return ",".join(["" if value is None else safe_cell(str(value)) for value in members.values()]).encode()
