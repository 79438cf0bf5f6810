"""A built site: its pages, and which of them a URL means."""

import os
from urllib.parse import unquote_to_bytes, urlsplit

from ...errors import UsageError
from ...options import FilePath
from ...sources.exclude import Exclusions
from ...sources.files import File, files_of, is_named_as_page, url_under
from ...urls import page_key


def key_of_file(file: File) -> str:
    """A file's name need not be UTF-8, but its key can be stored as text."""
    return os.fsencode(file.real_path).decode("latin-1")


class Site:
    def __init__(self, folder: FilePath, base_url: str, excluded: Exclusions) -> None:
        self.folder, self.base_url = os.fspath(folder), base_url
        if not os.path.isdir(self.folder):
            raise UsageError(f"--site {self.folder}: there is no such folder")
        self._root = urlsplit(url_under(base_url, "index.html"))
        self._excluded = excluded
        inside = os.path.join(os.path.realpath(self.folder), "")
        # By real path. A link may lead out of the folder, and what lies there is not the site's to change.
        self.pages: dict[str, File] = {}
        for file in files_of(self.folder, lambda real: not real.startswith(inside)):
            if is_named_as_page(file.path):
                self.pages.setdefault(file.real_path, file)
        self._by_path = {file.relative_path: file for file in self.pages.values()}

    def is_excluded(self, file: File) -> bool:
        return self._excluded.has_path(file.path, file.relative_path)

    def page_key(self, url: str) -> str:
        """All URLs of one file are one page, also through a link."""
        page = self.page_at(url)
        return page_key(url) if isinstance(page, str) else key_of_file(page)

    def page_at(self, url: str) -> File | str:
        """The page that a static server would send, or why there is none."""
        parts = urlsplit(url)
        path, root = (os.fsdecode(unquote_to_bytes(each.path)) for each in (parts, self._root))
        if parts.netloc.lower() != self._root.netloc.lower() or not f"{path}/".startswith(root):
            return "its page is not under --base-url. Move it there with --rewrite"
        if parts.query:
            return "its page's URL has a query, so no file stands for it"
        stem = path[len(root) :].removesuffix("/")
        indexes = [f"{stem}/{name}".removeprefix("/" * (not stem)) for name in ("index.html", "index.htm")]
        others = [stem, f"{stem}.html", f"{stem}.htm"]
        names = indexes + others if path.endswith("/") else others + indexes
        for name in names:
            if file := self._by_path.get(name):
                return file
        # A page may have a second name, through a link.
        for name in names if ".." not in stem.split("/") and "\0" not in stem else ():
            if file := self.pages.get(os.path.realpath(f"{self.folder}/{name}")):
                return file
        return "its page is not in the --site folder"
