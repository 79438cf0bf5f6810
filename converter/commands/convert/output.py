"""One output of a run: its entries, merged and ordered, and the files that they are staged in."""

import pickle
from collections import Counter
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from ...findings.note import Context
from ...findings.tally import Tally
from ...formats.base import Origin
from ...formats.schemaorg.sink import INDEX_NAME
from ...options import Options
from ...output.parts import listed_parts, split_name
from ...output.spool import Packed, Spool, scratch_database
from ...output.staging import Destination, Staged, Staging
from .location import Location
from .merge import merge
from .render import Renderer

if TYPE_CHECKING:
    import sqlite3


class Replacement(NamedTuple):
    """A file that the run would replace, with what is staged for it."""

    path: Path | None
    # The input that it is made from, under `-o DIR/`.
    origin: Origin | None
    written: int
    files: list[Staged]
    outdated: list[Path]


class OutputWriter:
    def __init__(self, location: Location, options: Options, context: Context, staging: Staging, tally: Tally) -> None:
        self.location, self.options, self.context, self.staging, self.tally = location, options, context, staging, tally
        format = location.format
        kind = format.sink(location.is_folder)
        self.renderer = Renderer(format, kind, options, context)
        self.sink = kind(self.renderer.writer, format.endings[0], staging, context, options["sitemap_url"], tally)
        self.is_per_input = location.is_folder and not kind.fills_folder
        # The file that stands for the whole output, unless each input has its own.
        self.main_path = location.path / INDEX_NAME if location.path and location.is_folder else location.path
        self.videos: Counter[str] = Counter()
        self.replacements: list[Replacement] = []
        # Whether it is written even with no videos, because its filters ask for none of those that others get.
        self.is_empty_on_purpose = False
        self._spool = Spool()
        # Every input in its order, whether it gave videos or failed, so that none takes another's name.
        self._origins: dict[int, Origin] = {}

    def add(self, origin: Origin, entries: Packed | None) -> None:
        if entries or self.is_per_input:
            self._origins.setdefault(origin.number, origin)
        if entries and self.is_per_input:
            self._waiting.execute("INSERT INTO waiting VALUES (?, ?)", (origin.number, pickle.dumps(entries)))
        elif entries:
            self._spool.add(entries)

    @cached_property
    def _waiting(self) -> "sqlite3.Connection":
        database = scratch_database()
        database.execute("CREATE TABLE waiting (input, entries)")
        database.execute("CREATE INDEX by_input ON waiting (input)")
        return database

    def finish(self, run_has_videos: bool) -> None:
        # A sitemap cannot be empty.
        can_be_empty = not (self.location.format.lists_pages or self.sink.fills_folder or self.is_per_input)
        self.is_empty_on_purpose = can_be_empty and run_has_videos and self.videos["filtered"] == self.videos.total()
        if not self.is_per_input:
            self._write(self.location.destination, self.main_path, None)
            return
        taken: set[str] = set()
        for number, origin in self._origins.items():
            for (data,) in self._waiting.execute(
                "SELECT entries FROM waiting WHERE input = ? ORDER BY rowid", (number,)
            ):
                self._spool.add(pickle.loads(data))
            path = self._path_for(origin, taken)
            self._write(path, path, origin)

    def _write(self, destination: Destination, path: Path | None, origin: Origin | None) -> None:
        self._arrange(across_inputs=origin is None and len(self._origins) > 1)
        spool, staging = self._spool, self.staging
        first_file, first_outdated = len(staging.files), len(staging.outdated)
        entries = (entry for batch in spool.batches() for entry in batch)
        exists = path is not None and path.is_file()
        # An empty result is staged only where it has something to replace.
        if exists or self.is_empty_on_purpose or any(entry.body or entry.keeps_page for entry in entries):
            if path and not exists:
                staging.make_folder(path.parent)
            self.sink.write(spool, destination)
            if path and len(staging.files) == first_file:
                # A sitemap without a <url> is invalid, so the empty one is none at all.
                staging.outdated += [path, *listed_parts(path)]
        written = (
            sum(bool(entry.body) for batch in spool.batches() for entry in batch) if origin else self.videos["written"]
        )
        self.replacements.append(
            Replacement(path, origin, written, staging.files[first_file:], staging.outdated[first_outdated:])
        )
        spool.close()
        self._spool = Spool()

    def _arrange(self, across_inputs: bool) -> None:
        """Merge, then sort and limit."""
        sink, options = self.sink, self.options
        if across_inputs or sink.merges_repeats or sink.by_page or self._spool.has_templated_pages:
            merge(self._spool, self.renderer, self.tally, self.videos, sink.merges_repeats, across_inputs)
        if self.videos["written"] and self._spool.count and (options["sort"] or options["limit"]):
            self._spool, left_out = self._spool.ordered(self.renderer.order.is_descending, options["limit"])
            self.videos.update(written=-left_out, filtered=left_out)
            for _ in self._spool.loosen(across_inputs=False) if sink.by_page else ():
                pass

    def close(self) -> None:
        self._spool.close()
        if "_waiting" in vars(self):
            self._waiting.close()

    def _path_for(self, origin: Origin, taken: set[str]) -> Path:
        steps = [step for step in PurePosixPath(origin.relative_path.replace("\\", "/")).parts if step.strip("./")]
        *parents, name = steps or ["videos"]
        stem = "/".join([*parents, split_name(Path(name))[0]])
        relative, count = stem + self.sink.ending, 1
        # Case is ignored, since some file systems ignore it.
        while relative.casefold() in taken:
            count += 1
            relative = f"{stem}-{count}{self.sink.ending}"
        taken.add(relative.casefold())
        return Path(self.location.name, relative)
