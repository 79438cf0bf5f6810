"""Replaces files all together or not at all.

Each step is first written to a journal, and each old file is kept under a second name until all steps are done. If one
fails, the others are undone. If the process is killed, a marker beside each output leads the next run to the journal.
"""

import json
import os
import shutil
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

_DONE = "done"
_HELD_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")


class _Step(NamedTuple):
    # The new file, or None if the step removes the old one.
    temporary: str | None
    final: str
    # The second name of the old file, or None if there was none.
    backup: str | None
    # The size and time of the new file. By these a later run sees that nobody has changed it since.
    stamp: str | None


def temporary_beside(path: str | Path) -> str:
    return os.path.join(os.path.dirname(path), f".vidcross-{os.urandom(8).hex()}.tmp")


def replace_all(changes: Iterable[tuple[str | None, str]], markers: list[Path], folder: Path) -> None:
    """Rename each temporary file to its final path, or remove that for None. The journal goes into `folder`."""
    journal = temporary_beside(folder.absolute() / "journal")
    # If no old file is at stake, there is no need to wait for the disk.
    has_old_files = False
    with _signals_held():
        try:
            with open(journal, "x", encoding="ascii") as file:
                for temporary, final in changes:
                    backup = None
                    if os.path.exists(final):
                        backup = temporary_beside(final)
                        has_old_files = True
                    print(json.dumps(_Step(temporary, final, backup, _stamp(temporary))), file=file)
            for marker in markers:
                marker.write_bytes(os.fsencode(journal))
            if has_old_files:
                flush_to_disk([journal, *markers])
            for step in _steps(journal):
                _take(step)
            with open(journal, "a", encoding="ascii") as file:
                print(_DONE, file=file)
        except BaseException:
            # If even this fails, the markers stay, and the next run tries again.
            _undo(journal)
            _clean_up(journal, markers)
            raise
        # The outputs are in place, so nothing that fails from here on fails the run.
        with suppress(OSError):
            if has_old_files:
                flush_to_disk([journal])
            _clean_up(journal, markers)


def recover(marker: Path) -> None:
    """Undo what a killed run left half done. The caller holds the lock of the marker's output."""
    try:
        owner = marker.lstat().st_uid
    except FileNotFoundError:
        return
    # In a shared folder, another user's marker must not steer this user's renames.
    if hasattr(os, "geteuid") and owner != os.geteuid():
        raise PermissionError(0, "another user's run was killed while it wrote there, and has to run again", marker)
    journal = os.fsdecode(marker.read_bytes())
    if os.path.exists(journal) and not _is_own_journal(journal):
        raise PermissionError(0, "it leads to no journal of vidcross, and has to be deleted", marker)
    with _signals_held():
        if not _is_done(journal):
            _undo(journal)
        for step in _steps(journal):
            _remove(step.temporary)
        _clean_up(journal, [marker])


def flush_to_disk(paths: Iterable[str | Path]) -> None:
    for path in paths:
        with open(path, "rb+") as file:
            os.fsync(file.fileno())


def _is_own_journal(journal: str) -> bool:
    """False for a file that would have a run remove or move other files, as one in an unpacked archive might."""
    with suppress(ValueError, TypeError):
        return _is_temporary(journal) and all(map(_is_own_step, _steps(journal)))
    return False


def _is_own_step(step: _Step) -> bool:
    if step.backup and not (_is_temporary(step.backup) and Path(step.backup).parent == Path(step.final).parent):
        return False
    return step.temporary is None or _is_temporary(step.temporary)


def _is_temporary(path: str) -> bool:
    return Path(path).match(".vidcross-*.tmp")


def _take(step: _Step) -> None:
    try:
        if step.temporary:
            if step.backup:
                _keep_copy(step.final, step.backup)
            os.replace(step.temporary, step.final)
        elif step.backup:
            os.replace(step.final, step.backup)
    except OSError as error:
        raise OSError(error.errno, error.strerror, step.final) from None


def _keep_copy(path: str, backup: str) -> None:
    """Give a file a second name, so that a server never finds the first one missing."""
    try:
        os.link(path, backup)
    except OSError:
        # Some file systems have no hard links, and Linux refuses one to another user's file.
        shutil.copy2(path, backup)


def _undo(journal: str) -> None:
    # Backwards, so that no index points at a part that is gone.
    for step in reversed(list(_steps(journal))):
        if _stamp(step.final) != step.stamp:
            continue
        if not step.backup:
            _remove(step.final)
        elif os.path.exists(step.backup):
            os.replace(step.backup, step.final)


def _clean_up(journal: str, markers: list[Path]) -> None:
    for step in _steps(journal):
        _remove(step.backup)
    _remove(journal)
    for marker in markers:
        _remove(marker)


def _lines(journal: str) -> Iterator[str]:
    """Yield the whole lines of a journal. One that is gone has none."""
    with suppress(FileNotFoundError), open(journal, encoding="ascii") as file:
        yield from (line.strip() for line in file if line.endswith("\n"))


def _steps(journal: str) -> Iterator[_Step]:
    return (_Step(*json.loads(line)) for line in _lines(journal) if line != _DONE)


def _is_done(journal: str) -> bool:
    return _DONE in _lines(journal)


def _stamp(path: str | None) -> str | None:
    if not (path and os.path.exists(path)):
        return None
    status = os.stat(path)
    return f"{status.st_size} {status.st_mtime_ns}"


def _remove(path: str | Path | None) -> None:
    if path:
        Path(path).unlink(missing_ok=True)


@contextmanager
def _signals_held() -> Iterator[None]:
    """Put off the signals that would end the process. A mask would not do, as it holds for one thread only."""
    received: list[int] = []
    try:
        with ExitStack() as restore:
            # Only the main thread may set handlers.
            if threading.current_thread() is threading.main_thread():
                for name in _HELD_SIGNALS:
                    number = getattr(signal, name, None)
                    if number and signal.getsignal(number) is not None:
                        handler = signal.signal(number, lambda number, frame: received.append(number))
                        restore.callback(signal.signal, number, handler)
            yield
    finally:
        for number in received:
            signal.raise_signal(number)
