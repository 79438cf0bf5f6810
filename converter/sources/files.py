"""Finds the files that a path, a folder or a glob names."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin, urlsplit

from ..normalize.file_types import IMAGE_ENDINGS, VIDEO_ENDINGS

_ASSETS = IMAGE_ENDINGS | VIDEO_ENDINGS | {"css", "js", "mjs", "map", "woff", "woff2", "ttf", "otf", "eot"}
_ASSETS |= {"pdf", "zip", "mp3", "wasm", "br", "vtt", "srt", "md", "webmanifest"}
_PAGES = (".html", ".htm")
# A file with one of these endings was meant as an input, so it is an error if it cannot be read.
_MEANT = (".xml", ".rss", ".mrss", ".atom", ".rdf", ".jsonld", ".jsonl", ".ndjson")


class File(NamedTuple):
    path: str
    relative_path: str
    real_path: str
    # Found in a folder, rather than named.
    found: bool = False
    in_site: bool = False

    @property
    def is_meant(self) -> bool:
        return not self.found or self.path.lower().removesuffix(".gz").endswith(_MEANT)


def file_at(path: str, relative_path: str, in_site: bool = False) -> File:
    return File(path, relative_path, path if "\0" in path else os.path.realpath(path), in_site=in_site)


def files_of(given: str, is_output: Callable[[str], bool]) -> list[File]:
    """In sorted order. A path that names nothing is returned as it is, to fail when it is opened.

    `is_output` is asked about real paths.
    """
    if os.path.isdir(given):
        paths = sorted(_walk(given, os.path.realpath(given)), key=lambda pair: pair[0].split(os.sep))
        paths = [(path, real) for path, real in paths if not is_output(real)]
        in_site = any(path.lower().endswith(_PAGES) for path, _ in paths)
        start = len(os.path.join(given, ""))
        return [File(path, path[start:].replace(os.sep, "/"), real, True, in_site) for path, real in paths]
    if not os.path.lexists(given) and any(char in given for char in "*?["):
        import glob
        from itertools import takewhile

        root = Path(*takewhile(lambda part: not glob.has_magic(part), Path(given).parts))
        matches = sorted(filter(os.path.isfile, glob.glob(given, recursive=True)), key=lambda path: path.split(os.sep))
        files = [file_at(path, Path(os.path.relpath(path, root)).as_posix()) for path in matches]
        if files := [file for file in files if not is_output(file.real_path)]:
            return files
    return [file_at(given, os.path.basename(given))]


def _walk(folder: str, real_folder: str) -> Iterator[tuple[str, str]]:
    """Each file's path and its real path."""
    try:
        entries = list(os.scandir(folder))
    except OSError:
        yield folder, real_folder  # Opening it gives the reason.
        return
    for entry in entries:
        if entry.name.startswith("."):
            continue
        real = os.path.realpath(entry.path) if entry.is_symlink() else os.path.join(real_folder, entry.name)
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path, real)
        elif entry.is_file() and entry.name.rpartition(".")[2].lower() not in _ASSETS:
            yield entry.path, real


def url_under(base_url: str, relative_path: str) -> str:
    """Where a built site serves a file: a/index.html is a/."""
    folder, _, name = relative_path.removesuffix(".gz").rpartition("/")
    path = f"{folder}/" * bool(folder) + ("" if name.lower() in ("index.html", "index.htm") else name)
    if not base_url.endswith("/") and not base_url.lower().endswith(_PAGES):
        base_url += "/"
    return urljoin(base_url, "./" + quote(os.fsencode(path), safe="/!$&'()*+,;=:@"))


def child_beside(index_path: str, url: str) -> str | None:
    """The file that a local index means by a URL. It can only be in the index's own folder or below."""
    folder = os.path.dirname(index_path)
    inside = os.path.join(os.path.realpath(folder), "")
    steps = unquote(urlsplit(url).path).replace("\0", "").split("/")[-10:]
    for start in range(len(steps)):
        path = os.path.join(folder, *steps[start:])
        for candidate in (path, path.removesuffix(".gz"), path + ".gz"):
            if os.path.isfile(candidate) and os.path.realpath(candidate).startswith(inside):
                return candidate
    return None
