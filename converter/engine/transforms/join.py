"""The transform that sets fields from another file: --join."""

from collections.abc import Hashable
from typing import cast

from ...errors import InputError, UsageError
from ...findings.codes import Code
from ...findings.notes import Context, Note
from ...findings.tally import Tally
from ...formats import Formats
from ...formats.base import Damaged, Origin, Record
from ...formats.detect import HEAD_BYTES
from ...formats.spreadsheet import Csv
from ...formats.spreadsheet.header import find_header
from ...formats.spreadsheet.reader import read_rows
from ...model.fields import COMPANIONS
from ...model.video import Video
from ...options import FilePath, Options
from ...sources.streams import open_stream
from ...tables.draft import Draft
from ...tables.plain import put
from .base import Transform


class Join(Transform):
    """Sets fields from the row of a CSV file that has the video's id, or else its content_url."""

    def __init__(self, path: FilePath, options: Options, formats: Formats, tally: Tally) -> None:
        self.name = str(path)
        self.key = ""
        # key -> line, and the other cells
        self.rows: dict[str, tuple[int | None, dict[str, str]]] = {}
        try:
            self._load(options, formats.context(options), cast(Csv, formats.by_name[Csv.name]), tally)
        except OSError as error:
            raise UsageError(f"--join {path}: {error.strerror}") from None
        except InputError as error:
            raise UsageError(f"--join {path}: {error}") from None

    def _load(self, options: Options, context: Context, format: Csv, tally: Tally) -> None:
        with open(self.name, "rb") as file:
            stream = open_stream(file, options["encoding"])
            header = find_header(stream.peek(HEAD_BYTES).decode("ascii", "ignore").splitlines(), format.columns)
            named = set(filter(None, header.fields if header else ()))
            self.key = "id" if "id" in named else "content_url"
            if self.key not in named or len(named) < 2:
                raise InputError(
                    "it needs a column named id or content_url, and one named as a field, such as page_url"
                )
            for batch in format.split(stream, Origin(self.name)):
                for record, cells in read_rows(batch, format.columns, context):
                    if isinstance(record.item, Damaged):
                        raise InputError(f"at line {record.line}, {record.notes.found[-1].detail}")
                    if cells is not None:
                        self._add(cells, record)
                    tally.add(record.notes, self.name, record.line)
            if stream.error:
                raise stream.error

    def _add(self, cells: dict[str, str], record: Record) -> None:
        draft, notes = Draft(), record.notes
        put(draft, self.key, cells.pop(self.key, None), notes)
        if not (key := draft.text(self.key)):
            notes.add(Code.JOIN_ROW_UNUSED, None, f"it has no {self.key}", cells)
            return
        if key in self.rows:
            why = f"it is a duplicate, and the later row with its {self.key} wins"
            notes.add(Code.JOIN_ROW_UNUSED, None, why, key, line=self.rows[key][0])
        self.rows[key] = (record.line, cells)

    def change(self, video: Video, record: Record, used: set[Hashable]) -> None:
        notes = record.notes
        if self.key == "id":
            keys = [video.id, *(entry.value for entry in video.external_ids)]
        else:
            keys = [video.content_url, *(file.content_url for file in video.renditions), video.player_url]
        key = next((key for key in keys if key in self.rows), None)
        if key is None:
            return
        used.add(key)
        draft = Draft()
        values = draft.values
        for name, cell in self.rows[key][1].items():
            put(draft, name, cell, notes)
        if values.get("thumbnail_url", video.thumbnail_url) != video.thumbnail_url:
            values = dict.fromkeys(COMPANIONS["thumbnail_url"]) | values
        for name, value in values.items():
            if value != getattr(video, name):
                notes.add(Code.FIELD_INFERRED, name, "set by --join", value)
                setattr(video, name, value)

    def report_unused(self, used: set[Hashable], tally: Tally) -> None:
        for key, (line, _) in self.rows.items():
            if key not in used:
                tally.add([Note(Code.JOIN_ROW_UNUSED, None, f"no video has its {self.key}", key)], self.name, line)
