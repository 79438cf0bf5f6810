"""Merges the repeats of one video on one page. The later wins, and the earlier fills its gaps."""

from typing import Any

import msgspec

from ...findings.notes import Notes
from ...model import Page
from ...model.fields import gap_fillers
from ...output.spool import Entry, Spool
from ...tables.plain import video_from
from .writer import SitemapWriter


def merge_repeats(spool: Spool, writer: SitemapWriter, notes: Notes) -> None:
    for numbers in spool.namesakes():
        first_with: dict[str, int] = {}
        for seq in numbers:
            entry = spool.entry(seq)
            urls = [url for url in (entry.content, entry.player) if url]
            earlier = sorted({first_with[url] for url in urls if url in first_with})
            # An entry with both URLs can show that two earlier ones were the same.
            for other in reversed(earlier):
                seq = _merge(spool, other, seq, writer, notes)
            if len(earlier) > 1:
                first_with = {url: seq if first in earlier else first for url, first in first_with.items()}
            first_with.update(dict.fromkeys(urls, seq))


def _merge(spool: Spool, earlier_seq: int, later_seq: int, writer: SitemapWriter, notes: Notes) -> int:
    """The video stays where it was first mentioned. Returns that place."""
    earlier, later = spool.entry(earlier_seq), spool.entry(later_seq)
    counts = notes.report.videos
    notes.input, notes.line = later.input, later.line
    body, state = later.body, later.video
    if earlier.body and not later.body:
        notes.input, notes.line = earlier.input, earlier.line
        notes.add("video-barred", None, "a later entry for the same video bars it")
        counts.update(written=-1, rejected=1)
    elif earlier.body:
        notes.add("video-merged")
        counts.update(written=-1, merged=1)
        if earlier.body != later.body:
            body, state = _combined(earlier, later, writer, notes)
    notes.flush(later.title)
    spool.set_video(earlier_seq, body, state)
    spool.set_video(later_seq, None)
    return earlier_seq


def _combined(earlier: Entry, later: Entry, writer: SitemapWriter, notes: Notes) -> tuple[bytes, bytes]:
    old, new = (msgspec.json.decode(entry.video or b"{}") for entry in (earlier, later))
    kept = gap_fillers(old, new)
    for name, value in old.items():
        if name not in kept and name not in writer.declined.reasons and not _agrees(value, new.get(name)):
            notes.add("merge-conflict", name, None, value)
    if not kept:
        return later.body or b"", later.video or b""
    # Both have been reported on already.
    unheard = Notes(notes.options)
    return writer.render(video_from(kept | new, unheard), unheard), msgspec.json.encode(kept | new)


def _agrees(old: Any, new: Any) -> bool:
    # A text that an earlier run cut to the limit is no other text.
    return old == new or (
        isinstance(old, str) and isinstance(new, str) and len(old) >= 70 and " " in old and new.startswith(old)
    )


def merged_page(states: list[bytes], notes: Notes) -> Page | None:
    """What several <url> entries say of one page. Their images and alternates add up."""
    merged: dict[str, Any] = {}
    for state in dict.fromkeys(states):
        for name, value in msgspec.json.decode(state).items():
            if isinstance(value, list):
                key = "language" if name == "alternates" else "url"
                known = merged.setdefault(name, {})
                for entry in value:
                    if known.get(entry.get(key), entry) != entry:
                        notes.add("merge-conflict", f"page.{name}", None, known[entry.get(key)])
                    known[entry.get(key)] = entry
            else:
                if merged.get(name, value) != value:
                    notes.add("merge-conflict", f"page.{name}", None, merged[name])
                merged[name] = value
    lists = {name: list(merged[name].values()) for name in ("alternates", "images") if name in merged}
    return video_from({"page": merged | lists}, Notes(notes.options)).page
