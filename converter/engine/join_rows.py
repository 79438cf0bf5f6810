"""Reads the rows of a --join file."""

import os
from collections.abc import Iterator
from contextlib import closing

from msgspec import Struct

from ..catalog.merge import Values
from ..codecs.codec import FieldRef, read_or_note
from ..codecs.urls import read_url
from ..errors import UsageError
from ..findings.codes import Code
from ..findings.note import Note
from ..findings.notes import Notes
from ..findings.redact import show
from ..findings.tally import Tally
from ..formats import Formats
from ..formats.base import Origin, Record
from ..formats.spreadsheet.header import OLD_PAGE
from ..model.fields import COMPANIONS, fields_of, stated
from ..model.video import Video
from ..normalize.platforms import platforms_of
from ..normalize.restrictions import mark_unreadable, take_lifted
from ..normalize.video import normalize
from ..options import FilePath, Options
from ..sources.inputs import Inputs
from .reading import read_batch


class JoinRow(Struct, gc=False):
    input: str | None
    line: int | None
    values: Values
    # Values that could not be read by themselves, such as a relative URL, are tried again for each video.
    raw: dict[str, object]
    columns: dict[str, str]
    old_page: str | None
    # What an editor types overrules the source. What another system says never lifts a restriction.
    is_typed: bool
    is_reject: bool
    # Why its platform does not show the video, if that is so.
    privacy: Note | None


def join_rows(
    path: FilePath, options: Options, formats: Formats, tally: Tally, templates: str
) -> Iterator[tuple[JoinRow, Video, Record]]:
    """`templates` is the text of all templates, whose columns count as read. Raises UsageError for a damaged file."""
    options = {**options, "from_format": None, "crawl": False, "exclude": ()}
    with closing(Inputs(options, formats)) as inputs:
        for batch in inputs.batches(path):
            format = formats.of(batch.origin)
            for records in read_batch(batch, formats, options):
                for record in format.reader.complete(records) if batch.data else records:
                    fault = next((note for note in record.notes if note.code.kind == "rejected"), None)
                    if fault and record.rejected_from is not None:
                        continue  # It stands for a damaged record, which its source reports.
                    if fault:
                        where = f"at line {record.line}, " if record.line else ""
                        raise UsageError(f"--join {show(os.fspath(path), 1000)}: {where}{fault.detail}")
                    notes = Notes(record.notes.context)
                    if isinstance(video := record.item, Video):
                        is_typed = format.is_a(formats.rows.name)
                        yield _row_of(video, record, batch.origin, is_typed, templates, notes), video, record
                    else:
                        notes.found = [note for note in record.notes if note.code.severity != "info"]
                    tally.add(notes, batch.origin.name, record.line, is_source=False)


def _row_of(video: Video, record: Record, origin: Origin, is_typed: bool, templates: str, notes: Notes) -> JoinRow:
    cells = record.source if isinstance(record.source, dict) else {}
    columns = {label.strip(): cell.strip() for label, cell in cells.items()}
    old_page = columns.pop(OLD_PAGE, "")
    lifted, raw = take_lifted(video), {}
    if is_typed:
        used_cells = [old_page, *(cell for label, cell in columns.items() if f"{{{label}}}" in templates)]
        for note in record.notes:
            field = note.field or ""
            if note.code is Code.VALUE_INVALID and field in fields_of(Video) and getattr(video, field) in (None, ()):
                raw[field] = note.value
            elif note.code is not Code.NODE_UNMAPPED or str(note.value).strip() not in used_cells:
                notes.found.append(note)
        values = {field: None for name in lifted for field in COMPANIONS[name]} | stated(video)
    else:
        mark_unreadable(video, record.notes)
        normalize(video, Notes(notes.context))
        # A platform's page is not the publisher's.
        if video.page_url and platforms_of(notes.context).identify(video.page_url):
            video.page_url = None
        values = {name: value for name, value in stated(video).items() if name not in ("channel", "page")}
    old_url = read_or_note(read_url, old_page, FieldRef("page_url", OLD_PAGE), notes) if old_page else None
    privacy = record.notes.found[0] if record.is_private else None
    is_reject = record.rejected_from is not None
    return JoinRow(origin.name, record.line, values, raw, columns, old_url, is_typed, is_reject, privacy)
