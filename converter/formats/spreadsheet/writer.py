"""Writes a row for each video."""

from ...findings.notes import Notes
from ...model import Video
from ...model.fields import fields_of, shape_of
from ...tables.emit import Declined
from ...tables.load import own_table
from ...tables.plain import cell_of
from .cells import BOM, safe_cell


class CsvWriter:
    separator = b""

    def __init__(self, drop_deprecated: bool) -> None:
        table = own_table("csv")
        self.declined = Declined(table.declined)
        self.labels = [row.path for row in table.rows["column"] if not row.read_only]
        written = [row.field for row in table.rows["column"] if not row.read_only]
        self.places = {name: (index, fields_of(Video)[name]) for index, name in enumerate(written)}

    def render(self, video: Video, notes: Notes) -> bytes:
        shape = shape_of(video)
        self.declined.report(video, shape, notes)
        cells = [""] * len(self.labels)
        for name in shape:
            if name in self.places:
                index, field = self.places[name]
                cells[index] = safe_cell(cell_of(field, getattr(video, name)))
        return (",".join(cells) + "\r\n").encode()

    def envelope(self, first: Video, notes: Notes, before: tuple[str, ...] = ()) -> tuple[bytes, bytes]:
        return (BOM + ",".join((*before, *self.labels)) + "\r\n").encode(), b""
