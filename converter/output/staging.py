"""Files are written aside and renamed into place, the one that points at the others last."""

import io
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

Destination = Path | IO[Any]
_BUFFER = 1 << 20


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
            self.temporary = real.with_name(f".vidcross-{os.urandom(8).hex()}.tmp")
            try:
                self._raw = open(self.temporary, "xb", buffering=_BUFFER)  # noqa: SIM115
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(destination)) from None
        else:
            from tempfile import SpooledTemporaryFile

            self._raw = SpooledTemporaryFile(8 * _BUFFER)  # noqa: SIM115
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
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:12]
        self.destination = path.with_name(f"{stem}-{digest}{ending}")
        return self.destination

    def place(self, durably: bool) -> None:
        if not self.temporary:
            self._copy_out()
            return
        assert isinstance(self.destination, Path)
        final = os.path.realpath(self.destination)
        if durably:
            with self.temporary.open("rb+") as file:
                os.fsync(file.fileno())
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

    def begin(self, destination: Destination) -> Staged:
        self.files.append(Staged(destination))
        return self.files[-1]

    def make_folder(self, folder: Path) -> None:
        for missing in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
            missing.mkdir()
            self._folders.append(missing)

    def paths(self) -> list[Path]:
        return [file.destination for file in self.files if isinstance(file.destination, Path)]

    def commit(self) -> None:
        for file in self.files:
            file.close()
        paths = self.paths()
        # After a power cut, an old output must not have given way to data that never reached the disk.
        replaces = any(path.exists() for path in paths)
        for file in self.files:
            file.place(durably=replaces)
        for path in set(self.outdated).difference(paths):
            path.unlink(missing_ok=True)
        self._folders.clear()

    def discard(self) -> None:
        for file in self.files:
            file.discard()
        for folder in reversed(self._folders):
            with suppress(OSError):
                folder.rmdir()
