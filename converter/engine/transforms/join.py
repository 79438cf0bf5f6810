"""Transforms that supply what a source lacks: --join, --default and --page-url."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from string import Formatter
from typing import Any
from urllib.parse import quote

from ...codecs.codec import Spot, read_or_note
from ...codecs.urls import read_url
from ...commands.settings import absolute_url
from ...errors import InputError, UsageError
from ...findings.notes import Notes
from ...formats.base import Damaged, Origin
from ...model import Video
from ...model.fields import COMPANIONS, fields_of, unknown_field
from ...options import FilePath, Options
from ...tables.plain import cell_of, put
from ...tables.rows import TableFile
from ...tables.statements import Values


class Join:
    """Sets fields from the row of a CSV file that has the video's id, or else its content_url."""

    def __init__(self, path: FilePath, user_tables: Sequence[TableFile], notes: Notes) -> None:
        self.name = str(path)
        self.key = ""
        # key -> line, and the other cells
        self.rows: dict[str, tuple[int | None, dict[str, str]]] = {}
        notes.start(self.name)
        try:
            self._load(user_tables, notes)
        except OSError as error:
            raise UsageError(f"--join {path}: {error.strerror}") from None
        except InputError as error:
            raise UsageError(f"--join {path}: {error}") from None

    def _load(self, user_tables: Sequence[TableFile], notes: Notes) -> None:
        from ...formats.spreadsheet.header import columns_of, find_header
        from ...formats.spreadsheet.reader import read_rows
        from ...formats.spreadsheet.split import cut
        from ...sources.detect import SNIFF_BYTES
        from ...sources.streams import open_stream

        columns = columns_of(user_tables)
        with open(self.name, "rb") as file:
            stream = open_stream(file, notes.options.encoding)
            header = find_header(stream.peek(SNIFF_BYTES).decode("ascii", "ignore").splitlines(), columns)
            named = set(filter(None, header.fields if header else ()))
            self.key = "id" if "id" in named else "content_url"
            if self.key not in named or len(named) < 2:
                raise InputError(
                    "it needs a column named id or content_url, and one named as a field, such as page_url"
                )
            for batch in cut(stream, Origin(self.name)):
                for cells in read_rows(batch, columns, notes):
                    if isinstance(cells, Damaged):
                        raise InputError(f"at line {notes.line}, {notes.pending[-1][0][2]}")
                    self._add(cells, notes)
            if stream.error:
                raise stream.error

    def _add(self, cells: dict[str, str], notes: Notes) -> None:
        values: Values = {}
        put(values, self.key, cells.pop(self.key, None), notes)
        if not (key := values.get(self.key)):
            notes.add("join-row-unused", None, f"it has no {self.key}", cells)
        else:
            if key in self.rows:
                notes.place = self.rows[key][0]
                notes.add(
                    "join-row-unused", None, f"it is a duplicate, and the later row with its {self.key} wins", key
                )
            self.rows[key] = (notes.line, cells)
        notes.flush()

    def __call__(self, video: Video, used: set[Any], notes: Notes) -> None:
        if self.key == "id":
            keys = [video.id, *(entry.value for entry in video.external_ids)]
        else:
            keys = [video.content_url, *(file.content_url for file in video.renditions), video.player_url]
        key = next((key for key in keys if key in self.rows), None)
        if key is None:
            return
        used.add(key)
        values: Values = {}
        for name, cell in self.rows[key][1].items():
            put(values, name, cell, notes)
        if values.get("thumbnail_url", video.thumbnail_url) != video.thumbnail_url:
            values = dict.fromkeys(COMPANIONS["thumbnail_url"]) | values
        for name, value in values.items():
            if value != getattr(video, name):
                notes.add("field-inferred", name, "set by --join", value)
                setattr(video, name, value)

    def report_unused(self, used: set[Any], notes: Notes) -> None:
        notes.start(self.name)
        for key, (notes.line, _) in self.rows.items():
            if key not in used:
                notes.add("join-row-unused", None, f"no video has its {self.key}", key)
                notes.flush()


class Defaults:
    def __init__(self, given: Mapping[str, object], options: Options) -> None:
        self.values: Values = {}
        notes = Notes(options)
        for name, raw in given.items():
            if name not in fields_of(Video):
                raise UsageError(f"--default: {unknown_field(name, fields_of(Video))}")
            put(self.values, name, raw, notes)
            why = next((key[2] for key, *_ in notes.pending if key[0] == "value-invalid"), None)
            if why or name not in self.values:
                raise UsageError(f"--default {name}: {why or 'the value is empty'}")

    def __call__(self, video: Video, used: set[Any], notes: Notes) -> None:
        for name, value in self.values.items():
            current = getattr(video, name)
            # An empty allow list is a statement, not a gap.
            if current is None or (current == () and fields_of(Video)[name].many):
                notes.add("field-inferred", name, "set by --default")
                setattr(video, name, value)


class PageUrl:
    """Gives a page to a video that has none."""

    def __init__(self, template: str) -> None:
        simple = [name for name, field in fields_of(Video).items() if not (field.many or field.record)]
        try:
            parsed = list(Formatter().parse(template))
        except ValueError as error:
            raise UsageError(f"--page-url: {error}") from None
        for _, name, spec, conversion in parsed:
            if name is not None and (spec or conversion or name not in (*simple, "slug")):
                problem = "a name takes no format" if spec or conversion else unknown_field(name, (*simple, "slug"))
                raise UsageError(f"--page-url: {problem}")
        self.pieces = [(text, name) for text, name, _, _ in parsed]
        absolute_url("--page-url", "".join(text + "x" * bool(name) for text, name in self.pieces))

    def __call__(self, video: Video, used: set[Any], notes: Notes) -> None:
        if video.page_url:
            return
        url = ""
        for text, name in self.pieces:
            value = _template_value(video, name) if name else ""
            # A value of dots alone would be a step up the path.
            if name and not value.strip("."):
                notes.add("value-invalid", "page_url", f"--page-url needs {{{name}}}, which the video lacks")
                return
            url += text + quote(value, safe="")
        video.page_url = read_or_note(read_url, url, Spot("page_url"), notes)
        notes.add("field-inferred", "page_url", "made with --page-url", video.page_url)


def _template_value(video: Video, name: str) -> str:
    if name == "slug":
        return slug_of(video.title or "")
    value = getattr(video, name)
    if isinstance(value, date):
        return value.isoformat()[:10]
    return "" if value is None else cell_of(fields_of(Video)[name], value)


def slug_of(title: str) -> str:
    """Lower-case words joined by hyphens. Latin letters lose their accents, and other scripts stay."""
    from unicodedata import category, normalize

    text = title.casefold()
    if not text.isascii():
        text = normalize("NFC", re.sub("(?<=[a-z])[\u0300-\u036f]+", "", normalize("NFKD", text)))
        text = "".join(char if category(char)[0] in "LMN" or char in "'’" else " " for char in text)
    return "-".join(re.sub("[^a-z0-9\x80-\U0010ffff]", " ", re.sub("['’]", "", text)).split())
