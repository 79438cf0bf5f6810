"""The first part of `diff` that workers do: for each video its keys, a fingerprint, and what is planned for it."""

import re
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from ...codecs.dates import is_ahead
from ...codecs.urls import without_anchor
from ...engine.held import Gathered
from ...engine.stages import Stages
from ...engine.transforms.filters import Filter, Order
from ...findings.codes import Code
from ...findings.note import Context, Note
from ...findings.notes import Notes
from ...findings.tally import Tally
from ...formats.base import Batch, Filtered, Record
from ...formats.mrss.guids import derived_guid
from ...model.fields import fields_of
from ...model.video import Video
from ...output.matching import Identity, identity_of
from ..run import BatchTask, Run
from .sides import Side

_encode = msgspec.json.Encoder().encode
# What a feed's writer adds to a guid that several videos would share.
_GUID_SUFFIX = r"#[0-9a-f]{12}(?:-\d+)?$"
# A difference is only as good as the reading behind it. Lesser findings are for `validate`.
_FAILURES = {code for code in Code if code.kind in ("rejected", "invalid")}
_FAILURES |= {Code.NEXT_PAGE_UNREAD, Code.PAGE_GONE, Code.FILE_SKIPPED}


class Plan(NamedTuple):
    """What a conversion to the other side's format would do with a video."""

    is_filtered: bool = False
    # The field for which that format would reject it.
    objection: str | None = None
    # One that only lacks a field does not fill the gaps of its whole repeats.
    is_incomplete: bool = False
    place: float | str | None = None


class Known(NamedTuple):
    """What `diff` keeps of a video."""

    # Videos with the same fingerprint are alike. Only the others get a close look.
    fingerprint: bytes
    state: bytes
    # The fields that only --default has set, with a space between them.
    defaults: str
    format: str
    label: str | None
    input: str | None
    input_number: int
    line: int | None


class Keyed(NamedTuple):
    videos: list[tuple[Known, Plan, Identity]]
    problem: Note | None


def page_key(url: str) -> str:
    """A server gives the same page for a folder and for its index.html, and for any anchor."""
    url = without_anchor(url)
    return re.sub(r"^([^?#]*/)index\.html?(?=[?#]|$)", r"\1", url) if "/index.htm" in url else url


class Planner:
    def __init__(self, side: Side, other: Side) -> None:
        self.other, self.context = other, side.formats.context(side.options)
        self.filter, self.order = Filter(side.options, self.context), Order(side.options["sort"], self.context)

    def plan(self, video: Video) -> Plan:
        if self.filter.is_used and not self.filter.keeps(video):
            return Plan(is_filtered=True)
        writer = self.other.writer
        if video.available_from and not writer.holds_window and is_ahead(video.available_from, self.context):
            return Plan(objection="available_from")
        if reasons := writer.check(video) + writer.check_dates(video, self.context):
            is_incomplete = all(note.code is Code.VIDEO_INCOMPLETE for note in reasons)
            return Plan(objection=reasons[0].field or "", is_incomplete=is_incomplete)
        return Plan(place=self.order.key(video) if self.order.chain else None)


class CommonForm:
    """Spells what both sides' formats can hold of a video."""

    def __init__(self, one: Side, other: Side) -> None:
        # The order of the sides must make no difference.
        wider, self.narrower = sorted((one, other), key=lambda each: (len(_declined(each)), str(each.form)))
        self.blanks = {name: getattr(Video(), name) for name in _declined(wider)}

    def spelled(self, video: Video, context: Context) -> bytes:
        writer, unheard = self.narrower.writer, Notes(context)
        video = replace(video, **self.blanks)
        reasons = [(note.code.value, note.field) for note in writer.check(video)]
        return f"{video.page_url} {reasons}".encode() + writer.render(writer.fit(video, unheard), unheard)


class KeyTask(BatchTask[Keyed]):
    def __init__(self, run: Run, side: Side, other: Side) -> None:
        # As in `convert`, a later input may change what passes a filter.
        super().__init__(run, {**side.options, "where": (), "drop_expired": False})
        self.stages = Stages(self.options, side.formats, run.tally)
        self.side, other = side.for_workers(), other.for_workers()
        self.planner = Planner(self.side, other)
        self.is_across_forms = side.form != other.form
        self.common = CommonForm(self.side, other)

    def handle(self, batch: Batch, tally: Tally, gathered: Gathered) -> Keyed:
        origin, format = batch.origin, self.side.formats.of(batch.origin)
        is_respelled = self.is_across_forms and self.side.form_of(format) == self.side.form
        rows = []
        for record in chain.from_iterable(self.stages.records(batch, gathered)):
            if video := _video_of(record):
                plan = Plan(is_filtered=True) if isinstance(record.item, Filtered) else self.planner.plan(video)
                video = replace(video, page=None, channel=None)
                video.id = _own_id(video)
                if video.page_url and (page := page_key(video.page_url)) != video.page_url:
                    video.id, video.page_url = page if video.id == video.page_url else video.id, page
                state = _encode(video)
                spelled = self.common.spelled(video, record.notes.context) if is_respelled else state
                digest = blake2b(spelled, digest_size=16).digest()
                defaults = " ".join(record.defaults)
                known = Known(
                    digest, state, defaults, format.name, record.label, origin.name, origin.number, record.line
                )
                rows.append((known, plan, identity_of(video)))
            elif isinstance(record.item, Filtered):
                tally.videos["filtered"] += 1
            if failures := [note for note in record.notes if note.code in _FAILURES]:
                tally.add(failures, origin.name, record.line, record.label)
        tally.count_input(batch.counted_input, len(rows))
        return Keyed(rows, batch.problem)


def _own_id(video: Video) -> str | None:
    """Without what a feed's writer has made up for it."""
    given = re.sub(_GUID_SUFFIX, "", video.id) if video.id and "#" in video.id else video.id
    return None if given and len(given) == 32 and given == derived_guid(video) else given


def _video_of(record: Record) -> Video | None:
    """A video that its source has withdrawn takes its earlier entry with it."""
    found = record.source if isinstance(record.item, Filtered) else record.item
    return found if isinstance(found, Video) else None


def _declined(side: Side) -> set[str]:
    return side.writer.table.declined.keys() & fields_of(Video).keys()
