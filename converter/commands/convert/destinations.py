"""Works out from `-o` and `--to` which outputs a run has, and sends each input's entries to its own."""

import os
import sys
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ...errors import UsageError
from ...findings.notes import Context
from ...findings.tally import Tally
from ...formats import Formats
from ...formats.base import Origin
from ...options import FilePath, Options
from ...output.parts import is_part_of, split_name
from ...output.spool import Packed, Spool
from ...output.staging import Destination, Staging
from .merge import merge
from .render import Renderer


class Location:
    """Where the output goes, and in which format."""

    def __init__(self, given: FilePath | IO[Any], to: str | None, formats: Formats) -> None:
        self.is_folder = False
        self.destination: Destination
        if isinstance(given, str) and given == "-":
            self.destination = sys.stdout.buffer
        elif isinstance(given, str | os.PathLike):
            self.destination = Path(given)
            self.is_folder = os.fspath(given).endswith(("/", os.sep)) or self.destination.is_dir()
            if self.is_folder and self.destination.is_file():
                raise UsageError(f"{self.destination} is a file, not a folder")
            if not self.is_folder and not self.destination.parent.is_dir():
                raise UsageError(f"{self.destination}: the folder {self.destination.parent} does not exist")
        elif hasattr(given, "write"):
            self.destination = given
        else:
            raise UsageError(f"the destination is a path or a file object, not {type(given).__name__}")
        name = self.destination.name if isinstance(self.destination, Path) and not self.is_folder else ""
        self.format = formats.named(to, "--to") if to else formats.for_ending(name)
        self.sink = self.format.sink(self.is_folder)
        self._real = Path(os.path.realpath(self.destination)) if isinstance(self.destination, Path) else None

    def holds(self, real_path: str, input_folders: set[Path]) -> bool:
        """Whether a file that was found in a folder is this run's own earlier output."""
        real = self._real
        if real is None or not real_path.startswith(str(real.parent)):
            return False
        path = Path(real_path)
        if self.is_folder:
            return path.is_relative_to(real) and not any(folder.is_relative_to(real) for folder in input_folders)
        return path == real or (path.parent == real.parent and is_part_of(real, path.name))


class Outputs:
    def __init__(self, target: Location, options: Options, context: Context, staging: Staging, tally: Tally) -> None:
        self.target, self.staging, self.tally = target, staging, tally
        self.renderer = Renderer(target.format, target.sink, options)
        self.context = context
        ending = target.format.endings[0]
        self.sink = target.sink(self.renderer.writer, ending, staging, self.context, options["sitemap_url"], tally)
        self._spool = Spool()
        self._origin: Origin | None = None
        self._taken: set[str] = set()
        # The staged files of each input that has an output of its own.
        self.files_of: dict[int, slice] = {}

    def add(self, origin: Origin, entries: Packed) -> None:
        if self.target.is_folder and not self.sink.fills_folder:
            if self._origin and origin.number != self._origin.number:
                self.finish()
            self._origin = origin
        self._spool.add(entries)

    def finish(self, even_if_empty: bool = False) -> None:
        spool, origin, start = self._spool, self._origin, len(self.staging.files)
        merge(spool, self.renderer, self.context, self.tally, self.sink.merges_repeats)
        entries = (entry for batch in spool.batches() for entry in batch)
        if even_if_empty or any(entry.body or entry.keeps_page for entry in entries):
            self.sink.write(spool, self._path_for(origin) if origin else self.target.destination)
            if origin:
                self.files_of[origin.number] = slice(start, len(self.staging.files))
        self.close()

    def close(self) -> None:
        self._spool.close()
        self._spool = Spool()

    def _path_for(self, origin: Origin) -> Path:
        folder = self.target.destination
        assert isinstance(folder, Path)
        steps = [step for step in PurePosixPath(origin.relative_path.replace("\\", "/")).parts if step.strip("./")]
        *parents, name = steps or ["videos"]
        stem = "/".join([*parents, split_name(Path(name))[0]])
        ending = self.target.format.endings[0]
        relative, count = stem + ending, 1
        # Case is ignored, since some file systems ignore it.
        while relative.casefold() in self._taken:
            count += 1
            relative = f"{stem}-{count}{ending}"
        self._taken.add(relative.casefold())
        self.staging.make_folder((folder / relative).parent)
        return folder / relative
