"""Says where an output goes, and in which format."""

import codecs
import os
import sys
from pathlib import Path
from typing import IO, Any

from ...errors import UsageError
from ...formats import Formats
from ...options import FilePath, is_possible_path
from ...output.page_folder import INDEX_NAME
from ...output.parts import is_part_of
from ...output.staging import Destination, is_renamable


class Location:
    def __init__(self, given: FilePath | IO[Any], to: str | None, formats: Formats) -> None:
        self.is_folder = False
        self.destination: Destination
        if isinstance(given, str) and given == "-":
            if sys.stdout is None:
                raise UsageError("standard output is closed; name a file with -o")
            self.destination, self.name = sys.stdout.buffer, "standard output"
        elif isinstance(given, str | os.PathLike):
            if not is_possible_path(given):
                raise UsageError("the output's path has a character that no path can have")
            self.destination, self.name = Path(given), os.fspath(given)
            self.is_folder = self.name.endswith(("/", os.sep)) or self.destination.is_dir()
            if self.is_folder and self.destination.is_file():
                raise UsageError(f"{self.destination} is a file, not a folder")
            if not self.is_folder and not self.destination.parent.is_dir():
                raise UsageError(f"{self.destination}: the folder {self.destination.parent} does not exist")
        elif hasattr(given, "write"):
            self.destination, self.name = given, str(getattr(given, "name", "a file object"))
            encoding = getattr(given, "encoding", None) or "utf-8"
            if not codecs.lookup(encoding).name.startswith("utf-8"):
                raise UsageError(f"the output is UTF-8, but its file is open as {encoding}; open it in binary mode")
        else:
            raise UsageError(f"the destination is a path or a file object, not {type(given).__name__}")
        # None for a stream or a device.
        self.path: Path | None = None
        if isinstance(self.destination, Path) and (self.is_folder or is_renamable(self.destination)):
            self.path = self.destination
        self.real = Path(os.path.realpath(self.path)) if self.path else None
        if to:
            self.format = formats.named(to, "--to")
        else:
            self.format = formats.for_output(self.name if self.path and not self.is_folder else "")

    def may_write(self, other: "Location") -> bool:
        """True if this is a folder, and one of its files could get the path of a file of another output."""
        if not (self.is_folder and self.real and other.real and other.real.is_relative_to(self.real)):
            return False
        if self.format.sink(True).fills_folder:
            return other.real == self.real / INDEX_NAME
        if other.is_folder:
            return other.format.endings == self.format.endings
        return other.real.suffix.lower() == self.format.endings[0]

    def holds(self, path: Path, input_folders: set[Path]) -> bool:
        """True if a real path is that of the output, or of one of its files."""
        if (real := self.real) is None:
            return False
        if self.is_folder:
            return path.is_relative_to(real) and not any(folder.is_relative_to(real) for folder in input_folders)
        return path == real or (path.parent == real.parent and is_part_of(self.path or real, path.name))
