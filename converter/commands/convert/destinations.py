"""Works out from `-o` and `--to` which outputs a run has, and sends each input's entries to its own."""

import os
import sys
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, Any, cast

from ...errors import UsageError
from ...findings.notes import Notes
from ...formats import writer_for
from ...formats.base import Origin
from ...formats.sinks import FeedOutput, Output, PlainOutput
from ...model import Video
from ...options import FilePath
from ...output.parts import is_part_of, split_name
from ...output.staging import Destination, Staging
from ...registry import FORMATS, FormatName

if TYPE_CHECKING:
    from ...output.spool import Spool

_BY_PAGE = ("html", "jsonld")


class Target:
    """Where the output goes, and in which format."""

    def __init__(self, given: FilePath | IO[Any], to: FormatName | None) -> None:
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
        self.format = to or self._format_by_ending()
        self.is_per_page = self.is_folder and self.format in _BY_PAGE
        self._real = Path(os.path.realpath(self.destination)) if isinstance(self.destination, Path) else None

    def _format_by_ending(self) -> FormatName:
        name = self.destination.name.lower().removesuffix(".gz") if isinstance(self.destination, Path) else ""
        found = (known for known, format in FORMATS.items() if not self.is_folder and name.endswith(format.endings))
        return cast(FormatName, next(found, "sitemap"))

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
    def __init__(self, target: Target, staging: Staging, notes: Notes) -> None:
        self.target, self.staging, self.notes = target, staging, notes
        self.writer = writer_for(target.format, notes.options.drop_deprecated)
        self.current: Output | None = None
        self._spool: Spool | None = None
        self._number = -1
        self._taken: set[str] = set()
        # The staged files of each input that has an output of its own.
        self.files_of: dict[int, slice] = {}

    def add(self, origin: Origin, entries: list[Any], first: Video | None) -> None:
        per_input = self.target.is_folder and not self.target.is_per_page
        if per_input and origin.number != self._number:
            self.finish()
            self._number, self._start = origin.number, len(self.staging.files)
            self.current = self._open(self._path_for(origin))
        if self.current is None:
            self.current = self._open(self.target.destination)
        self.current.add(entries, first)

    def begin_empty(self) -> None:
        self.current = self._open(self.target.destination)

    def finish(self) -> None:
        if self.current:
            self.current.finish()
            if self._number >= 0:
                self.files_of[self._number] = slice(self._start, len(self.staging.files))
        self.current = None

    def _open(self, destination: Destination) -> Output:
        arguments: tuple[Any, ...] = (destination, self.writer, self.staging, self.notes)
        if not (self.target.is_per_page or self.target.format == "sitemap"):
            return FeedOutput(*arguments) if self.target.format == "mrss" else PlainOutput(*arguments)
        from ...formats.schemaorg.sink import PageFiles
        from ...formats.sitemap.sink import SitemapOutput
        from ...output.spool import Spool

        if self._spool:
            self._spool.clear()
        self._spool = self._spool or Spool()
        arguments += (self._spool,)
        return PageFiles(*arguments) if self.target.is_per_page else SitemapOutput(*arguments)

    def close(self) -> None:
        if self._spool:
            self._spool.close()

    def _path_for(self, origin: Origin) -> Path:
        folder = self.target.destination
        assert isinstance(folder, Path)
        steps = [step for step in PurePosixPath(origin.relative_path.replace("\\", "/")).parts if step.strip("./")]
        *parents, name = steps or ["videos"]
        stem = "/".join([*parents, split_name(Path(name))[0]])
        ending = FORMATS[self.target.format].endings[0]
        relative, count = stem + ending, 1
        # Case is ignored, since some file systems ignore it.
        while relative.casefold() in self._taken:
            count += 1
            relative = f"{stem}-{count}{ending}"
        self._taken.add(relative.casefold())
        self.staging.make_folder((folder / relative).parent)
        return folder / relative
