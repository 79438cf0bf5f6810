"""Files are written aside and renamed into place, the one that points at the others last."""

import io
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, takewhile
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any
from zlib import crc32

from ..errors import OutputError

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

Destination = Path | IO[Any]
_BUFFER = 1 << 16
_EAGER_BYTES = 4 << 20
# Past this many files, one flush of the whole disk is quicker than one for each.
_MOST_FSYNCS = 200
# Replacing a file can wait a millisecond for the disk to free the old one, so this many wait at once.
_THREADS = 16
LOCK_SECONDS = 60


class _EagerFile(io.FileIO):
    """Has the disk begin on what is written, so that the flush before a commit has little left to wait for."""

    _sent = 0

    def write(self, data: "ReadableBuffer") -> int:
        count = super().write(data)
        if (size := self.tell() - self._sent) >= _EAGER_BYTES and hasattr(os, "posix_fadvise"):
            # Linux takes this advice as a reason to start writing, and does not wait for that.
            with suppress(OSError):
                os.posix_fadvise(self.fileno(), self._sent, size, os.POSIX_FADV_DONTNEED)
            self._sent += size
        return count


class Staged:
    """One file on its way. Until the commit, nothing at its destination changes."""

    def __init__(self, destination: Destination, real: str | None) -> None:
        """`real` is the file to replace, after any links. Without one, the destination is only written to."""
        self.destination, self._real = destination, real
        # The file whose owner and mode it gets: that which it replaces, or else its index.
        self._model = destination
        self.temporary: str | None = None
        self._is_placed = False
        self._raw: IO[bytes]
        if real:
            self.temporary = os.path.join(os.path.dirname(real), _temporary_name())
            try:
                file: io.RawIOBase = _EagerFile(self.temporary, "x")
                self._raw = io.BufferedWriter(file, _BUFFER)
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(destination)) from None
        else:
            from tempfile import SpooledTemporaryFile

            self._raw = SpooledTemporaryFile(8 << 20)  # noqa: SIM115
        self._file: IO[bytes] = self._raw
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
        with open(self.temporary, "rb") as file:
            self.destination = beside(path).with_name(
                _content_name(stem, hashlib.file_digest(file, "sha256").hexdigest(), ending)
            )
        return self.destination

    @property
    def has_new_name(self) -> bool:
        """Whether it has another name than it was begun with, as the parts of an index have."""
        return self.destination is not self._model

    def take_access(self) -> None:
        if self.temporary:
            _copy_access(self._model, self.temporary)

    def place(self) -> None:
        if not self.temporary:
            self._copy_out()
            return
        assert isinstance(self.destination, Path)
        assert self._real
        final = os.path.realpath(self.destination) if self.has_new_name else self._real
        os.replace(self.temporary, final)
        self._is_placed = True

    def _copy_out(self) -> None:
        self._raw.seek(0)
        if isinstance(self.destination, Path):
            with self.destination.open("ab") as device:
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
        if self._is_placed:
            return
        for file in (self._file, self._raw):
            with suppress(OSError, ValueError):
                file.close()
        if self.temporary:
            Path(self.temporary).unlink(missing_ok=True)


def beside(path: Path) -> Path:
    """The path that an output's parts and lock lie beside: through a link, that of the file itself."""
    return Path(os.path.realpath(path)) if path.is_symlink() else path


def start_of(path: Path, size: int) -> bytes:
    """The first bytes of a file that vidcross may have written, unpacked."""
    import gzip

    with suppress(OSError, EOFError), (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
        return bytes(file.read(size))
    return b""


def _copy_access(model: Destination, path: str) -> None:
    if not (isinstance(model, Path) and model.is_file()):
        return
    old = model.stat()
    # Only root may give a file away. Others can still keep its group, if they are in it.
    for owner in (old.st_uid, -1) if hasattr(os, "chown") else ():
        with suppress(PermissionError):
            os.chown(path, owner, old.st_gid)
            break
    os.chmod(path, stat.S_IMODE(old.st_mode))


@contextmanager
def writing_to_disk() -> Iterator[None]:
    """Turns a failure of the disk into an OutputError. No code of the caller's may run within it."""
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


def _place_all(files: list[Staged]) -> None:
    def place(share: list[Staged]) -> None:
        for file in share:
            file.place()

    if len(files) <= _THREADS:
        place(files)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(_THREADS) as threads:
        list(threads.map(place, (files[start::_THREADS] for start in range(_THREADS))))


def is_renamable(destination: Destination) -> bool:
    """False for a stream, a pipe or a device, which can only be written to."""
    if not isinstance(destination, Path) or (destination.parts[:2] == ("/", "dev") and "shm" not in destination.parts):
        return False
    return destination.is_file() or not destination.exists()


class Staging:
    """Files that are placed together or not at all, the parts of an index before it."""

    def __init__(self) -> None:
        self.files: list[Staged] = []
        # What only the old output pointed at.
        self.outdated: list[Path] = []
        self._folders: list[Path] = []
        self._real_folders: dict[str, str] = {}
        self._locks = ExitStack()
        self._withdrawn: set[Staged | Path] = set()
        # There may be millions of small files. They wait in a folder for each index, and only their paths are held.
        self.small_files: list[str] = []
        self._waiting_rooms: dict[Path, str] = {}

    def lock(self, path: Path) -> None:
        """Keep other runs from a file or a folder until `discard`, after waiting for one that has it."""
        import portalocker

        real = Path(os.path.realpath(path))
        # A hash, since the file's own name may be as long as a name can be.
        lock = (
            real / ".vidcross.lock"
            if real.is_dir()
            else real.with_name(f".vidcross-{crc32(os.fsencode(real.name)):08x}.lock")
        )
        try:
            self._locks.enter_context(
                portalocker.TemporaryFileLock(lock, timeout=LOCK_SECONDS, check_interval=0.02, fail_when_locked=False)
            )
        except portalocker.LockException:
            raise OutputError(f"another run is still writing {path} after {LOCK_SECONDS} s; try again later") from None
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None

    def begin(self, destination: Destination) -> Staged:
        is_file = isinstance(destination, Path) and is_renamable(destination)
        self.files.append(Staged(destination, self.real_path(str(destination)) if is_file else None))
        return self.files[-1]

    def real_path(self, file: str) -> str:
        """As `os.path.realpath`, which would look at each step of a folder again for each of its files."""
        if os.path.islink(file):
            return os.path.realpath(file)
        folder, name = os.path.split(file)
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        return os.path.join(self._real_folders[folder], name)

    def add_by_content(self, index: Path, stem: str, ending: str, data: bytes) -> str:
        """Stage a small file under a name made from its content, unless it is there already. Returns the name."""
        from hashlib import sha256

        name = _content_name(stem, sha256(data).hexdigest(), ending)
        self.small_files.append(os.path.join(index.parent, name))
        with suppress(OSError), open(self.small_files[-1], "rb") as file:
            if file.read(len(data) + 1) == data:
                return name
        if index not in self._waiting_rooms:
            self._waiting_rooms[index] = os.path.join(index.parent, _temporary_name())
            os.mkdir(self._waiting_rooms[index])
        with open(os.path.join(self._waiting_rooms[index], name), "wb") as file:
            file.write(data)
        return name

    def make_folder(self, folder: Path) -> None:
        for missing in reversed(list(takewhile(lambda each: not each.exists(), chain([folder], folder.parents)))):
            missing.mkdir()
            self._folders.append(missing)

    def paths(self) -> list[Path]:
        return [file.destination for file in self.files if isinstance(file.destination, Path)]

    def withdraw(self, files: list[Staged], outdated: list[Path]) -> None:
        """Leave one output as it is."""
        for file in files:
            file.discard()
        self._withdrawn.update(files, outdated)

    def commit(self) -> None:
        self.files = [file for file in self.files if file not in self._withdrawn]
        for file in self.files:
            file.close()
        paths = self.paths()
        waiting = [
            (index, os.path.join(room, name))
            for index, room in self._waiting_rooms.items()
            for name in os.listdir(room)
        ]
        # After a power cut, an old output must not have given way to data that never reached the disk.
        if any(path.exists() for path in paths):
            _flush_to_disk([file.temporary for file in self.files if file.temporary] + [path for _, path in waiting])
        for file in self.files:
            file.take_access()
        # A stream can fail half way, and then no file has been replaced yet.
        for file in self.files:
            if not file.temporary:
                file.place()
        for index, file_path in waiting:
            _copy_access(index, file_path)
            os.replace(file_path, os.path.join(index.parent, os.path.basename(file_path)))
        _place_all([file for file in self.files if file.temporary and file.has_new_name])
        _place_all([file for file in self.files if file.temporary and not file.has_new_name])
        for path in set(self.outdated).difference(paths, self._withdrawn) if self.outdated else ():
            path.unlink(missing_ok=True)
        self._folders.clear()

    def discard(self) -> None:
        for file in self.files:
            file.discard()
        for room in self._waiting_rooms.values():
            shutil.rmtree(room, ignore_errors=True)
        self._locks.close()
        for folder in reversed(self._folders):
            with suppress(OSError):
                folder.rmdir()
