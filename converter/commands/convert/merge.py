"""Merges the entries that are one video. The later wins, and the earlier fills its gaps."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from ...engine.combining import combine
from ...findings.codes import Code
from ...findings.note import Note
from ...findings.notes import Notes
from ...findings.tally import Tally
from ...model.video import Video
from ...output.spool import Entry, Spool
from ...tables.plain import video_from
from .render import Renderer


def merge(
    spool: Spool, renderer: Renderer, tally: Tally, counts: Counter[str], merges_repeats: bool, across_inputs: bool
) -> None:
    loose = spool.loosen(across_inputs)
    if not (first := next(loose, None)):
        return
    from ...output.matching import REPEATS, UPDATES, Matcher

    matcher = Matcher(spool.database)
    matcher.add(
        (seq, entry.input_number, entry.input_number, *_identity(entry))
        for seq, entry in chain([first], loose)
        if entry.video
    )
    for key in REPEATS * merges_repeats + UPDATES * across_inputs:
        for members in matcher.matches(key):
            merged = _merged((spool.get(member.seq) for member in members), renderer, tally, counts)
            # The video stays where it was first mentioned.
            place = min(member.seq for member in members)
            for member in members:
                old = spool.get(member.seq)
                new = merged if member.seq == place else Entry(old.page)
                if new.page == old.page:
                    new = replace(new, head=old.head or new.head, details=old.details, keeps_page=old.keeps_page)
                spool.put(member.seq, new)
            matcher.add([(place, members[0].first_side, members[-1].side, *_identity(merged))])
    if spool.has_templated_pages:
        _note_shared_pages(spool, tally)


def _identity(entry: Entry) -> tuple[str | None, ...]:
    from ...output.matching import identity_of

    video = _decode_known(entry.video)
    if entry.is_page_from_template:
        # A page that was made from the title is no second fact beside it.
        video.id = video.id or video.content_url
    return identity_of(video)


def _note_shared_pages(spool: Spool, tally: Tally) -> None:
    for first, is_shared in spool.pages():
        entries = (entry for entry in spool.on_page(first.page) if entry.body and entry.is_page_from_template)
        for entry in islice(entries, 1, None) if is_shared else ():
            note = Note(Code.PAGE_SHARED, "page_url", None, entry.page)
            tally.add([note], entry.input, entry.line, _decode_known(entry.video).title)


class _Known(Struct):
    """What tells a video, which is all that most entries need decoded."""

    id: str | None = None
    page_url: str | None = None
    title: str | None = None
    content_url: str | None = None
    player_url: str | None = None
    thumbnail_url: str | None = None


def _decode_known(state: bytes) -> Video:
    return Video(**asdict(msgspec.json.decode(state, type=_Known)))


def _merged(entries: Iterator[Entry], renderer: Renderer, tally: Tally, counts: Counter[str]) -> Entry:
    earlier = next(entries)
    for later in entries:
        notes = Notes(renderer.context)
        merged = (
            later if earlier.video == later.video and not later.defaults else _combined(earlier, later, renderer, notes)
        )
        if earlier.fate == "written":
            counts.update({"written": -1, "merged" if merged.body else merged.fate or "": 1})
            if merged.body:
                notes.add(Code.VIDEO_MERGED)
            elif merged.fate == "rejected":
                note = Note(Code.VIDEO_BARRED, None, "a later entry for the same video bars it")
                tally.add([note], earlier.input, earlier.line, _decode_known(earlier.video).title)
        if merged.fate != later.fate:
            counts.subtract([later.fate or ""])
            counts.update([merged.fate or ""])
        tally.add(notes, later.input, later.line, _decode_known(later.video).title)
        earlier = merged
    return earlier


def _combined(earlier: Entry, later: Entry, renderer: Renderer, notes: Notes) -> Entry:
    old, values, defaults = combine(earlier.video, earlier.defaults, later.video, later.defaults)
    # What each says has been reported on already.
    unheard = Notes(notes.context)
    video = video_from(values | defaults, unheard)
    unheard = Notes(notes.context)
    entry = renderer.entry(video, unheard, False)
    if later.fate != "written" and entry.fate != "written":
        entry.fate = later.fate
    elif entry.fate != "written":
        notes.found += unheard.found
    for name, value in old.items() if earlier.body and entry.body else ():
        if name not in renderer.writer.declined.fields and not _agrees(value, values.get(name)):
            notes.add(Code.MERGE_CONFLICT, name, None, value)
    return replace(
        later,
        page=entry.page,
        fate=entry.fate,
        body=entry.body,
        video=entry.video or later.video,
        order=entry.order,
        head=later.head or entry.head,
        defaults=tuple(defaults),
        channel=earlier.channel or later.channel,
    )


def _agrees(old: object, new: object) -> bool:
    # A text that an earlier run cut to the limit is no other text.
    return old == new or (
        isinstance(old, str) and isinstance(new, str) and len(old) >= 70 and " " in old and new.startswith(old)
    )
