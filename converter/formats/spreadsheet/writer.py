"""Writes a row for each video."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from msgspec.structs import replace

from ...findings.notes import Notes
from ...model.fields import COMPANIONS, fields_of, shape_of
from ...model.restrictions import LISTS
from ...model.video import Video
from ...tables.plain import cell_of, unreadable_cell
from ...tables.rows import Table
from ..writer import Writer
from .cells import BOM, safe_cell
from .xlsx_rows import spell_row


class CsvWriter(Writer):
    holds_window = True
    holds_raw_text = True

    def __init__(self, table: Table, drop_deprecated: bool) -> None:
        super().__init__(table, drop_deprecated)
        rows = [row for _, row in table.written()]
        self.labels = [row.path for row in rows]
        self.places = {row.field: (index, fields_of(Video)[row.field]) for index, row in enumerate(rows)}

    def fit(self, video: Video, notes: Notes) -> Video:
        """A row holds a video as it is."""
        return video

    def render(self, video: Video, notes: Notes) -> bytes:
        return self.spell(self.cells_of(video, notes))

    def cells_of(self, video: Video, notes: Notes) -> list[str]:
        unreadable, video = video.unreadable, replace(video, unreadable=()) if video.unreadable else video
        texts: dict[str, list[str]] = {}
        for entry in unreadable:
            texts.setdefault(entry.name or "", []).append(entry.value or "")
            # "Nowhere" only stands in for a list that could not be read.
            if entry.name in LISTS and getattr(video, allowed := COMPANIONS[entry.name][0]) == ():
                setattr(video, allowed, None)
        shape = shape_of(video)
        self.declined.report(video, shape, notes)
        cells = [""] * len(self.labels)
        for name in shape:
            if name in self.places:
                index, field = self.places[name]
                cells[index] = cell_of(field, getattr(video, name))
        for name, own in texts.items():
            if name in self.places:
                index = self.places[name][0]
                cells[index] = unreadable_cell(name, own, cells[index])
        return cells

    def spell(self, cells: list[str]) -> bytes:
        return (",".join([cell and safe_cell(cell) for cell in cells]) + "\r\n").encode()

    def envelope(self, first: Video, notes: Notes) -> tuple[bytes, bytes]:
        return (BOM + ",".join(self.labels) + "\r\n").encode(), b""


class WorkbookWriter(CsvWriter):
    def spell(self, cells: list[str]) -> bytes:
        return spell_row(cells)
