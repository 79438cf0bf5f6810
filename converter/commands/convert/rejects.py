"""The file of --rejects: each rejected video whole, after the reason."""

from ...findings.notes import Notes
from ...findings.report import Finding
from ...formats import built_in_formats
from ...formats.base import Origin, Record
from ...formats.spreadsheet import Csv
from ...formats.spreadsheet.cells import BOM, safe_cell
from ...formats.spreadsheet.header import REASON
from ...formats.writer import Writer
from ...model.video import Video


def _writer() -> Writer:
    return built_in_formats().by_name[Csv.name].writer()


def rejects_header() -> bytes:
    return f"{BOM}{REASON},".encode() + _writer().envelope(Video(), Notes())[0].removeprefix(BOM.encode())


def reject_row(record: Record, origin: Origin) -> bytes:
    notes = [note for note in record.notes if note.code.kind in ("rejected", "invalid")]
    place = ":".join(str(part) for part in (origin.name, record.line) if part)
    reason = " ".join(Finding(note.code, note.field, note.detail).message for note in notes) + f" ({place})" * bool(
        place
    )
    video = record.item if isinstance(record.item, Video) else Video()
    return safe_cell(reason).encode() + b"," + _writer().render(video, Notes())
