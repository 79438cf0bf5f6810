"""Merges the entries that are one video. The later wins, and the earlier fills its gaps."""

from itertools import chain

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from ...findings.codes import Code
from ...findings.notes import Context, Note, Notes
from ...findings.tally import Tally
from ...model.fields import gap_fillers
from ...model.video import Video
from ...output.spool import Entry, Spool
from ...tables.plain import video_from
from .render import Renderer


def merge(spool: Spool, renderer: Renderer, context: Context, tally: Tally, merges_repeats: bool) -> None:
    if not merges_repeats and not renderer.by_page:
        return
    loose = spool.loosen(across_inputs=False)
    if not (first := next(loose, None)):
        return
    from ...output.matching import REPEATS, Matcher, identity_of

    matcher = Matcher(spool.database)
    for seq, entry in chain([first], loose):
        if entry.video:
            matcher.add([(seq, entry.input_number, entry.input_number, *identity_of(_decode_known(entry.video)))])
    for key in REPEATS if merges_repeats else ():
        for members in matcher.matches(key):
            entries = [spool.get(member.seq) for member in members]
            merged = _merged(entries, renderer, context, tally)
            # The video stays where it was first mentioned.
            place = min(member.seq for member in members)
            for member, entry in zip(members, entries, strict=True):
                kept = merged if member.seq == place else Entry(entry.page)
                spool.put(
                    member.seq,
                    replace(kept, head=entry.head or kept.head, details=entry.details, keeps_page=entry.keeps_page),
                )
            matcher.add([(place, members[0].first_side, members[-1].side, *identity_of(_decode_known(merged.video)))])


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


def _merged(entries: list[Entry], renderer: Renderer, context: Context, tally: Tally) -> Entry:
    merged = entries[0]
    for later in entries[1:]:
        notes = Notes(context)
        if merged.body and not later.body:
            tally.add(
                [Note(Code.VIDEO_BARRED, None, "a later entry for the same video bars it")], merged.input, merged.line
            )
            tally.videos.update(written=-1, rejected=1)
        elif merged.body:
            notes.add(Code.VIDEO_MERGED)
            tally.videos.update(written=-1, merged=1)
            if merged.body != later.body:
                later = _combined(merged, later, renderer, notes)
        tally.add(notes, later.input, later.line, _decode_known(later.video).title)
        merged = later
    return merged


def _combined(earlier: Entry, later: Entry, renderer: Renderer, notes: Notes) -> Entry:
    old, new = (msgspec.json.decode(entry.video) for entry in (earlier, later))
    kept = gap_fillers(old, new)
    for name, value in old.items():
        if name not in kept and name not in renderer.writer.declined.fields and not _agrees(value, new.get(name)):
            notes.add(Code.MERGE_CONFLICT, name, None, value)
    if not kept:
        return later
    # Both have been reported on already.
    unheard = Notes(notes.context)
    entry = renderer.entry(video_from(kept | new, unheard), unheard, False)
    return replace(later, body=entry.body, video=entry.video)


def _agrees(old: object, new: object) -> bool:
    # A text that an earlier run cut to the limit is no other text.
    return old == new or (
        isinstance(old, str) and isinstance(new, str) and len(old) >= 70 and " " in old and new.startswith(old)
    )
