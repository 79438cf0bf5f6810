"""Writes files under temporary names, and renames them into place when all are complete."""

import codecs
import gzip
import io
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any
from zlib import crc32

from ..errors import OutputError
from ..scratch import scratch_file

Destination = Path | IO[Any]
LOCK_SECONDS = 60
_BUFFER = 1 << 16
# Past this many files, one flush of the whole disk is quicker than one for each.
_MOST_FSYNCS = 200


class Staged:
    """One file that is being written. Until it is placed, nothing at its destination changes."""

    def __init__(self, destination: Destination) -> None:
        self.destination = destination
        # The file whose owner and mode it gets: that which it replaces, or else its index.
        self._model = destination
        # None for a stream or a device, which gets a copy.
        self.temporary: Path | None = None
        self._raw: IO[bytes]
        if isinstance(destination, Path) and is_renamable(destination):
            self.temporary = beside(destination).with_name(_temporary_name())
            try:
                self._raw = self.temporary.open("xb", _BUFFER)
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(destination)) from None
        else:
            self._raw = scratch_file()
        self._file = self._raw
        if isinstance(destination, Path) and _is_gzip(destination):
            # No name and no time in the header, so that a second run gives the same bytes.
            self._file = io.BufferedWriter(gzip.GzipFile("", "wb", 6, self._raw, mtime=0), _BUFFER)
        self.write = self._file.write

    def close(self) -> None:
        if self._file is not self._raw:
            self._file.close()
        if self.temporary:
            self._raw.close()

    def name_by_content(self, index: Path, stem: str, ending: str) -> str:
        """Make it a part beside an index, and return its name. It then replaces no part of the old index."""
        from hashlib import file_digest

        assert self.temporary
        self.close()
        with self.temporary.open("rb") as file:
            name = _content_name(stem, file_digest(file, "sha256").hexdigest(), ending)
        self.destination = beside(index).with_name(name)
        return name

    @property
    def is_part(self) -> bool:
        return self.destination is not self._model

    def copy_access(self) -> None:
        if self.temporary:
            _copy_access(self._model, self.temporary)

    def place(self) -> None:
        destination = self.destination
        if self.temporary:
            assert isinstance(destination, Path)
            self.temporary.replace(beside(destination))
            return
        self._raw.seek(0)
        if isinstance(destination, Path):
            with destination.open("ab") as device:
                shutil.copyfileobj(self._raw, device)
            return
        is_text = isinstance(destination, io.TextIOBase) or hasattr(destination, "encoding")
        shutil.copyfileobj(codecs.getreader("utf-8")(self._raw) if is_text else self._raw, destination)
        destination.flush()

    def discard(self) -> None:
        for file in (self._file, self._raw):
            with suppress(OSError, ValueError):
                file.close()
        if self.temporary:
            self.temporary.unlink(missing_ok=True)


class Staging:
    """The files of a run. `commit` places an index only after all that it points at."""

    def __init__(self) -> None:
        self.files: list[Staged] = []
        # The files that only the old output pointed at.
        self.outdated: list[Path] = []
        # There may be millions of per-page files, so only their paths are held.
        self.page_files: list[str] = []
        # For each index, the temporary folder that has its new per-page files.
        self._page_folders: dict[Path, Path] = {}
        self._new_folders: list[Path] = []
        self._cancelled: set[Staged | Path] = set()
        self._locks = ExitStack()

    def lock(self, path: Path) -> None:
        """Keep other runs from a file or a folder until `discard`, after waiting for one that has it."""
        import portalocker

        real = Path(os.path.realpath(path))
        if real.is_dir():
            lock = real / ".vidcross.lock"
        else:
            # A hash, since the file's own name may be as long as a name can be.
            lock = real.with_name(f".vidcross-{crc32(os.fsencode(real.name)):08x}.lock")
        try:
            self._locks.enter_context(
                portalocker.TemporaryFileLock(lock, timeout=LOCK_SECONDS, check_interval=0.02, fail_when_locked=False)
            )
        except portalocker.LockException:
            raise OutputError(f"another run is still writing {path} after {LOCK_SECONDS} s; try again later") from None
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None

    def begin(self, destination: Destination) -> Staged:
        self.files.append(Staged(destination))
        return self.files[-1]

    def add_by_content(self, index: Path, stem: str, ending: str, data: bytes) -> str:
        """Stage a per-page file under a name made from its content, unless it is there already. Return the name."""
        from hashlib import sha256

        name = _content_name(stem, sha256(data).hexdigest(), ending)
        self.page_files.append(os.path.join(index.parent, name))
        with suppress(OSError), open(self.page_files[-1], "rb") as file:
            if file.read(len(data) + 1) == data:
                return name
        if index not in self._page_folders:
            self._page_folders[index] = index.with_name(_temporary_name())
            self._page_folders[index].mkdir()
        (self._page_folders[index] / name).write_bytes(data)
        return name

    def make_folder(self, folder: Path) -> None:
        if not folder.exists():
            self.make_folder(folder.parent)
            folder.mkdir()
            self._new_folders.append(folder)

    def paths(self) -> list[Path]:
        return [file.destination for file in self.files if isinstance(file.destination, Path)]

    def cancel(self, files: list[Staged], outdated: list[Path]) -> None:
        """Leave one output as it is."""
        for file in files:
            file.discard()
        self._cancelled.update(files, outdated)

    def commit(self) -> None:
        self.files = [file for file in self.files if file not in self._cancelled]
        for file in self.files:
            file.close()
        # After a power cut, an old output must not have given way to data that never reached the disk.
        if any(path.exists() for path in self.paths()):
            self._flush_to_disk()
        for file in self.files:
            file.copy_access()
        # A stream can fail half way, and then no file has been replaced yet.
        for file in self.files:
            if not file.temporary:
                file.place()
        for index, folder in self._page_folders.items():
            for path in folder.iterdir():
                _copy_access(index, path)
                path.replace(index.with_name(path.name))
        for file in sorted(self.files, key=lambda file: not file.is_part):
            if file.temporary:
                file.place()
        for path in set(self.outdated).difference(self.paths(), self._cancelled):
            path.unlink(missing_ok=True)
        self._new_folders.clear()

    def _flush_to_disk(self) -> None:
        if len(self.files) + len(self.page_files) > _MOST_FSYNCS and hasattr(os, "sync"):
            os.sync()
            return
        paths = [file.temporary for file in self.files if file.temporary]
        for folder in self._page_folders.values():
            paths += folder.iterdir()
        for path in paths:
            with path.open("rb+") as file:
                os.fsync(file.fileno())

    def discard(self) -> None:
        """Remove all that was not placed, and release the locks."""
        for file in self.files:
            file.discard()
        for folder in self._page_folders.values():
            shutil.rmtree(folder, ignore_errors=True)
        self._locks.close()
        for folder in reversed(self._new_folders):
            with suppress(OSError):
                folder.rmdir()


def is_renamable(destination: Destination) -> bool:
    """False for a stream, a pipe or a device, which can only be written to."""
    if not isinstance(destination, Path) or (destination.parts[:2] == ("/", "dev") and "shm" not in destination.parts):
        return False
    return destination.is_file() or not destination.exists()


def beside(path: Path) -> Path:
    """Return the path that an output's parts lie beside. For a link, it is that of the file itself."""
    return Path(os.path.realpath(path)) if path.is_symlink() else path


def open_written(path: Path) -> IO[bytes]:
    """Open a file that vidcross may have written, unpacked."""
    return io.BufferedReader(gzip.GzipFile(path)) if _is_gzip(path) else path.open("rb")


def start_of(path: Path, size: int) -> bytes:
    """Return the first bytes of a file that vidcross may have written, or none if it cannot be read."""
    with suppress(OSError, EOFError), open_written(path) as file:
        return file.read(size)
    return b""


@contextmanager
def writing_to_disk() -> Iterator[None]:
    """Turn a failure of the disk into an OutputError. No code of the caller's may run within it."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"{error.filename or 'the output'} could not be written: {error.strerror or error}") from None
    except Exception as error:
        # Most small runs never load SQLite.
        if (sqlite := sys.modules.get("sqlite3")) and isinstance(error, sqlite.OperationalError):
            raise OutputError(f"the temporary file in TMPDIR could not be written: {error}") from None
        raise


def _copy_access(model: Destination, path: Path) -> None:
    if not (isinstance(model, Path) and model.is_file()):
        return
    old = model.stat()
    if hasattr(os, "chown"):
        # Only root may give a file away. Others can still keep its group, if they are in it.
        with suppress(PermissionError):
            os.chown(path, -1, old.st_gid)
            os.chown(path, old.st_uid, -1)
    path.chmod(stat.S_IMODE(old.st_mode))


def _is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _content_name(stem: str, digest: str, ending: str) -> str:
    return f"{stem}-{digest[:12]}{ending}"


def _temporary_name() -> str:
    return f".vidcross-{os.urandom(8).hex()}.tmp"
