"""Tells a join which entry a statement will be part of, before any is merged."""

from typing import NamedTuple

from msgspec.structs import replace

from .clusters import Clusters, outline_of
from .identity import ENTRY_KEYS, Group, identify, latest_keys, merged_keys, statements_of
from .rows import Keys
from .store import Column


class KnownEntry(NamedTuple):
    """One entry, or the video of a statement that is about several entries."""

    # Those that are about this entry alone, as the column holds them. A video has none.
    statements: Group
    # Its keys once it is merged.
    keys: Keys


def entries_of(numbers: set[int], column: Column[Keys]) -> dict[int, KnownEntry]:
    """Return the entry of each of these statements that is in a cluster."""
    found: dict[int, KnownEntry] = {}
    if not numbers:
        return found
    for cluster in Clusters(column, [outline_of(rows) for _, rows in column.batches()]):
        if numbers.isdisjoint(keys.number for keys in cluster):
            continue
        for video in identify(cluster):
            merged = merged_keys(video)
            groups = [statements_of(video)]
            if len(video.entries) > 1:
                groups = video.entries
                of_video = KnownEntry([], latest_keys(merged))
                found |= {keys.number: of_video for keys in video.general if keys.number in numbers}
            for group, entry_keys in zip(groups, merged, strict=True):
                entry = KnownEntry([replace(keys, number=0) for keys in group], entry_keys)
                found |= {keys.number: entry for keys in group if keys.number in numbers}
    return found


def entry_of_reject(row: Keys, entries: list[KnownEntry]) -> KnownEntry | None:
    """Return the one entry that has most keys of a row of rejects, unless more than its title has been changed."""
    ranked: dict[tuple[int, int], list[KnownEntry]] = {}
    for entry in entries:
        if entry.statements:
            names = [name for name in ENTRY_KEYS if getattr(entry.keys, name)]
            same = [name for name in names if getattr(entry.keys, name) == getattr(row, name)]
            ranked.setdefault((len(same), -len(names)), []).append(entry)
    if not ranked:
        return None
    best, *others = ranked[max(ranked)]
    changed = {name for name in ENTRY_KEYS if getattr(best.keys, name) not in (None, getattr(row, name))}
    if best.keys.file:
        changed.discard("title")
    return None if changed or any(other.keys != best.keys for other in others) else best
