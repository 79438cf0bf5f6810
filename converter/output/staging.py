"""Files are written aside and renamed into place, the one that points at the others last."""

import io
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

Destination = Path | IO[Any]
_BUFFER = 1 << 16
# Past this many files, one flush of the whole disk is quicker than one for each.
_MOST_FSYNCS = 200


class Staged:
    """One file on its way. Until the commit, nothing at its destination changes."""

    def __init__(self, destination: Destination) -> None:
        self.destination = destination
        self.temporary: Path | None = None
        self._raw: IO[bytes]
        if is_renamable(destination):
            assert isinstance(destination, Path)
            # Through a link, the file that it points at is the one to replace.
            real = Path(os.path.realpath(destination))
            self.temporary = real.with_name(_temporary_name())
            try:
                self._raw = open(self.temporary, "xb", buffering=_BUFFER)  # noqa: SIM115
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(destination)) from None
        else:
            from tempfile import SpooledTemporaryFile

            self._raw = SpooledTemporaryFile(8 << 20)  # noqa: SIM115
        self._file = self._raw
        if isinstance(destination, Path) and destination.suffix.lower() == ".gz":
            import gzip

            # No name and no time in the header, so that a second run gives the same bytes.
            self._file = io.BufferedWriter(gzip.GzipFile("", "wb", 6, self._raw, mtime=0), _BUFFER)
        self.write = self._file.write

    def close(self) -> None:
        if self._file is not self._raw:
            self._file.close()
        if self.temporary:
            self._raw.close()

    def name_by_content(self, path: Path, stem: str, ending: str) -> Path:
        """A new set then never overwrites a file that the old index still points at."""
        import hashlib

        assert self.temporary
        self.close()
        with self.temporary.open("rb") as file:
            self.destination = path.with_name(
                _content_name(stem, hashlib.file_digest(file, "sha256").hexdigest(), ending)
            )
        return self.destination

    def place(self) -> None:
        if not self.temporary:
            self._copy_out()
            return
        assert isinstance(self.destination, Path)
        final = os.path.realpath(self.destination)
        with suppress(FileNotFoundError):
            shutil.copymode(final, self.temporary)
        os.replace(self.temporary, final)

    def _copy_out(self) -> None:
        self._raw.seek(0)
        if isinstance(self.destination, Path):
            with self.destination.open("wb") as device:
                shutil.copyfileobj(self._raw, device)
            return
        is_text = isinstance(self.destination, io.TextIOBase) or hasattr(self.destination, "encoding")
        if is_text:
            from codecs import getreader

            shutil.copyfileobj(getreader("utf-8")(self._raw), self.destination)
        else:
            shutil.copyfileobj(self._raw, self.destination)
        self.destination.flush()

    def discard(self) -> None:
        for file in (self._file, self._raw):
            with suppress(OSError, ValueError):
                file.close()
        if self.temporary:
            self.temporary.unlink(missing_ok=True)


def _content_name(stem: str, digest: str, ending: str) -> str:
    return f"{stem}-{digest[:12]}{ending}"


def _temporary_name() -> str:
    return f".vidcross-{os.urandom(8).hex()}.tmp"


def _flush_to_disk(paths: list[str]) -> None:
    if len(paths) > _MOST_FSYNCS and hasattr(os, "sync"):
        os.sync()
        return
    for path in paths:
        with open(path, "rb+") as file:
            os.fsync(file.fileno())


def is_renamable(destination: Destination) -> bool:
    """False for a stream, a pipe or a device, which can only be written to."""
    if not isinstance(destination, Path) or (destination.parts[:2] == ("/", "dev") and "shm" not in destination.parts):
        return False
    return destination.is_file() or not destination.exists()


class Staging:
    """Files that are placed together, in the order in which they were begun, or not at all."""

    def __init__(self) -> None:
        self.files: list[Staged] = []
        # What only the old output pointed at.
        self.outdated: list[Path] = []
        self._folders: list[Path] = []
        # Small files, of which there may be millions. They wait in one folder, and only their paths are held.
        self.small_files: list[str] = []
        self._waiting_room = ""

    def begin(self, destination: Destination) -> Staged:
        self.files.append(Staged(destination))
        return self.files[-1]

    def add_by_content(self, folder: str, stem: str, ending: str, data: bytes) -> str:
        """Stage a small file under a name made from its content, unless it is there already. Returns the name."""
        from hashlib import sha256

        name = _content_name(stem, sha256(data).hexdigest(), ending)
        self.small_files.append(os.path.join(folder, name))
        with suppress(OSError), open(self.small_files[-1], "rb") as file:
            if file.read(len(data) + 1) == data:
                return name
        if not self._waiting_room:
            self._waiting_room = os.path.join(folder, _temporary_name())
            os.mkdir(self._waiting_room)
        with open(os.path.join(self._waiting_room, name), "wb") as file:
            file.write(data)
        return name

    def make_folder(self, folder: Path) -> None:
        for missing in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
            missing.mkdir()
            self._folders.append(missing)

    def paths(self) -> list[Path]:
        return [file.destination for file in self.files if isinstance(file.destination, Path)]

    def commit(self) -> None:
        for file in self.files:
            file.close()
        paths, room = self.paths(), self._waiting_room
        waiting = os.listdir(room) if room else []
        # After a power cut, an old output must not have given way to data that never reached the disk.
        if any(path.exists() for path in paths):
            staged = [str(file.temporary) for file in self.files if file.temporary]
            _flush_to_disk(staged + [os.path.join(room, name) for name in waiting])
        for name in waiting:
            os.replace(os.path.join(room, name), os.path.join(os.path.dirname(room), name))
        for file in self.files:
            file.place()
        for path in set(self.outdated).difference(paths):
            path.unlink(missing_ok=True)
        self._folders.clear()

    def discard(self) -> None:
        for file in self.files:
            file.discard()
        if self._waiting_room:
            shutil.rmtree(self._waiting_room, ignore_errors=True)
        for folder in reversed(self._folders):
            with suppress(OSError):
                folder.rmdir()
