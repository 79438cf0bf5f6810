"""The first part of `diff` that workers do: each video as the other side should have it, with a fingerprint."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

import re
from hashlib import blake2b

import msgspec
from msgspec.structs import replace
from mypy_extensions import mypyc_attr

from ...catalog.judge import Judge
from ...catalog.rows import Keys, Statement
from ...findings.note import Context
from ...findings.notes import Notes
from ...formats.base import label_of
from ...formats.mrss.guids import own_id
from ...model.fields import fields_of
from ...model.video import Video
from ...output.listing import Entry
from ...urls import without_anchor
from .pairs import Known
from .sides import Side

_encode = msgspec.json.Encoder().encode


@mypyc_attr(serializable=True)
class SideView:
    """An entry's body is its Keys and its Known. One that the other format would not take counts as rejected."""

    def __init__(self, side: Side, other: Side) -> None:
        self._side, other = side.for_workers(), other.for_workers()
        self.is_per_input = self.lists_pages = False
        self._context = side.formats.context(side.options)
        self.judge = Judge(other.writer, other.needs_page, side.options, self._context)
        self._common = CommonForm(self._side, other)
        self._is_across_forms, self._forms = side.form != other.form, {side.format.name: side.form}

    def entry(self, video: Video, statement: Statement, keys: Keys, notes: Notes) -> Entry:
        reasons = Notes(self._context)
        fate = self.judge.fate_of(video, keys.is_private, reasons)
        if fate == "filtered" and not reasons.found:
            return Entry(fate=fate)
        order = self.judge.order.key(video) if self.judge.order.chain else None
        video = replace(video, page=None, channel=None, id=own_id(video))
        if video.page_url and (page := _plain_page(video.page_url)) != video.page_url:
            video.id, video.page_url = page if video.id == video.page_url else video.id, page
        state = _encode(video)
        spelled = self._common.spelled(video, self._context) if self._respells(statement.format) else state
        known = Known(
            blake2b(spelled, digest_size=16).digest(),
            state,
            statement.format,
            label_of(video),
            statement.input,
            statement.line,
            video.content_url or video.player_url or video.page_url,
            [(note.code, note.field, note.detail) for note in reasons],
            fate == "filtered",
        )
        # Each side has been merged, so only what an entry is counts, and not how it came to be.
        page_key = keys.page if video.page_url else None
        plain = Keys(0, page_key, keys.file, keys.player, keys.id, None, keys.title, keys.thumbnail)
        plain.is_video, plain.is_on_platform = True, keys.is_on_platform
        body = msgspec.msgpack.encode((plain, known))
        return Entry(page_key or "", "written" if fate == "written" else "rejected", body, order=order)

    def _respells(self, name: str) -> bool:
        """True if a video of this format is spelled in the common form for its fingerprint."""
        side = self._side
        if name not in self._forms:
            self._forms[name] = side.form_of(side.formats.by_name[name])
        return self._is_across_forms and self._forms[name] == self._forms[side.format.name]


def _plain_page(url: str) -> str:
    """A server gives the same page for a folder and for its index.html, and for any anchor."""
    url = without_anchor(url)
    return re.sub(r"^([^?#]*/)index\.html?(?=[?#]|$)", r"\1", url) if "/index.htm" in url else url


@mypyc_attr(serializable=True)
class CommonForm:
    """Spells what both sides' formats can hold of a video."""

    def __init__(self, one: Side, other: Side) -> None:
        # The order of the sides must make no difference.
        wider, narrower = sorted((one, other), key=lambda each: (len(_declined(each)), str(each.form)))
        self._writer = narrower.writer
        self.blanks = {name: getattr(Video(), name) for name in _declined(wider)}

    def spelled(self, video: Video, context: Context) -> bytes:
        writer, unheard = self._writer, Notes(context)
        video = replace(video, **self.blanks)
        reasons = [(note.code.value, note.field) for note in writer.check(video)]
        return f"{video.page_url} {reasons}".encode() + writer.render(writer.fit(video, unheard), unheard)


def _declined(side: Side) -> set[str]:
    return side.writer.table.declined.keys() & fields_of(Video).keys()
