"""Opens each input in turn and yields its batches, following indexes, next pages and crawls."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import IO, TYPE_CHECKING, Any

from msgspec.structs import replace

from .. import limits
from ..errors import CompressionError, EmptyInputError, FormatError, InputError, UsageError
from ..formats import cutter_for
from ..formats.base import Batch, Origin
from ..model import Video
from ..options import FilePath, Options
from ..registry import FORMATS
from ..tables.rows import TableFile
from .crawl import fetch_page
from .detect import INDEX, URL_LIST, ForeignFormat
from .files import File, child_beside, file_at, files_of
from .listings import listed_urls, next_page_of
from .opening import described, format_of, name_of, stream_of
from .streams import ByteStream

if TYPE_CHECKING:
    from .http import Fetcher, Response

OneSource = FilePath | bytes | IO[bytes] | IO[str] | Video | Mapping[str, Any]
Source = OneSource | Iterable[OneSource]

_RECORDS_A_BATCH = 250
_INDEX_DEPTH = 5
_FEED_PAGES = 10_000
_FAULTS = (
    (CompressionError, "compression-error"),
    (EmptyInputError, "empty-sitemap"),
    (FormatError, "unsupported-format"),
)


def is_url(given: object) -> bool:
    return isinstance(given, str) and given[:8].lower().startswith(("http://", "https://"))


def each_source(source: Source) -> Iterable[Any]:
    if isinstance(source, str | bytes | bytearray | os.PathLike | Video | Mapping) or hasattr(source, "read"):
        return [source]
    if not isinstance(source, Iterable):
        raise UsageError(f"a source is a path, a URL, bytes, a file object or videos, not {type(source).__name__}")
    return source


class Inputs:
    def __init__(
        self,
        options: Options,
        user_tables: Sequence[TableFile] = (),
        is_output: Callable[[str], bool] = lambda path: False,
        judging: bool = False,
    ) -> None:
        self.options = options
        self.user_tables = user_tables
        self.is_output = is_output
        self.judging = judging
        # The real path of each file that was read -> its format
        self.files: dict[str, str] = {}
        # Bytes of files and pages of a crawl, for the progress bar.
        self.done = self.total = 0
        self._urls: set[str] = set()
        self._number = 0
        self._fetcher: Fetcher | None = None

    @property
    def fetcher(self) -> "Fetcher":
        if self._fetcher is None:
            from .http import Fetcher

            self._fetcher = Fetcher(self.options.timeout, self.options.header, self.options.allow_host)
        return self._fetcher

    def close(self) -> None:
        if self._fetcher:
            self._fetcher.close()

    def batches(self, source: Source) -> Iterator[Batch]:
        sources = each_source(source)
        for given in filter(is_url, sources if isinstance(sources, Sequence) else ()):
            self.fetcher.name(given)
        records: list[Any] = []
        for given in sources:
            is_record = isinstance(given, Video | Mapping)
            if records and (not is_record or len(records) == _RECORDS_A_BATCH):
                yield Batch(Origin(None), records=records)
                records = []
            if is_record:
                # The caller may reuse the object for its next row.
                records.append(replace(given) if isinstance(given, Video) else dict(given))
            else:
                yield from self._given(given)
        if records:
            yield Batch(Origin(None), records=records)

    def _origin(self, name: str, relative_path: str) -> Origin:
        self._number += 1
        return Origin(name_of(name), relative_path=relative_path, number=self._number)

    def _given(self, given: Any) -> Iterator[Batch]:
        if is_url(given):
            self.fetcher.name(given)
            name = given.partition("?")[0].rstrip("/").rpartition("/")[2].rpartition("@")[2]
            yield from self._remote(given, self._origin(given, name), depth=0)
        elif isinstance(given, str) and given == "-":
            yield from self._open(sys.stdin.buffer, self._origin("(standard input)", "stdin"))
        elif isinstance(given, str) and given.lstrip().startswith(("<", "{")) and not os.path.exists(given[:4000]):
            raise UsageError("a string is taken as a path; give a document as bytes, or to vidcross.loads")
        elif isinstance(given, str | os.PathLike):
            files = files_of(os.fspath(given), self.is_output)
            self.total += sum(
                os.path.getsize(file.path) for file in files if self.options.progress and os.path.isfile(file.path)
            )
            if not files:
                yield self._failure(self._origin(os.fspath(given), ""), InputError("the folder holds no file to read"))
            for file in files:
                if not (file.found and file.real_path in self.files):
                    yield from self._file(file, self._origin(file.path, file.relative_path), depth=0)
        elif isinstance(given, bytes | bytearray):
            yield from self._open(io.BytesIO(given), self._origin("(bytes)", "input"))
        elif hasattr(given, "read"):
            name = given.name if isinstance(getattr(given, "name", None), str) else "(stream)"
            yield from self._open(given, self._origin(name, os.path.basename(name)))
        else:
            raise UsageError(f"a source is a path, a URL, bytes, a file object or videos, not {type(given).__name__}")

    def _file(self, file: File, origin: Origin, depth: int) -> Iterator[Batch]:
        try:
            opened = open(file.path, "rb")  # noqa: SIM115
        except (OSError, ValueError) as error:
            yield self._failure(origin, InputError(str(getattr(error, "strerror", error)).lower()))
            return
        with opened:
            before = self.done
            for batch in self._open(opened, replace(origin, keeps_pages=not file.in_site), file=file, depth=depth):
                if self.options.progress and not self.options.crawl and opened.seekable():
                    self.done = before + opened.tell()
                yield batch

    def _remote(self, url: str, origin: Origin, depth: int) -> Iterator[Batch]:
        """A document, and after it its next pages if it is a feed."""
        following: str | None = url
        for _ in range(_FEED_PAGES):
            if not following:
                return
            url, following = following, None
            origin = replace(origin, name=name_of(url))
            self._urls.add(url)
            try:
                response = self.fetcher.get(url, limits.DOWNLOAD_BYTES)
            except InputError as error:
                yield self._failure(origin, error)
                return
            self._urls.add(response.url)
            with response.body:
                for batch in self._open(response.body, origin, response=response, depth=depth):
                    if batch.origin.format == "mrss" and (batch.first or batch.last) and not batch.problem:
                        following = following or next_page_of(batch)
                    yield batch
            if following in self._urls:
                yield Batch(origin, problem=("input-repeated", None, following))
                return
        yield self._failure(origin, InputError(f"it has more than the limit of {_FEED_PAGES} pages"))

    def _open(
        self,
        opened: IO[Any],
        origin: Origin,
        file: File | None = None,
        response: "Response | None" = None,
        depth: int = 0,
    ) -> Iterator[Batch]:
        stream = stream_of(opened, response, limits.DOWNLOAD_BYTES, self.options)
        begun = False
        try:
            kind = format_of(stream, origin, file, self.options, self.user_tables)
            if file:
                self.files[file.real_path] = "sitemap" if kind == INDEX else kind
            origin = described(origin, kind, stream, file, response, self.options)
            if kind == INDEX:
                yield from self._index(stream, origin, file, depth)
            elif kind == URL_LIST or origin.listing:
                yield from self._crawl(stream, origin)
            else:
                for batch in cutter_for(kind)(stream, origin):
                    begun = True
                    yield batch
            if stream.error:
                raise stream.error
        except InputError as error:
            if (
                file
                and file.found
                and (isinstance(error, ForeignFormat) or (isinstance(error, FormatError) and not file.is_meant))
            ):
                yield Batch(origin, problem=("file-skipped", "it is in none of the formats being read", None))
            else:
                yield self._failure(origin, stream.error or error, begun)
        if self.judging and stream.size > limits.SITEMAP_BYTES and origin.format in ("sitemap", "mrss"):
            yield Batch(origin, problem=("file-too-large", None, f"{stream.size} bytes"))

    def _index(self, stream: ByteStream, origin: Origin, file: File | None, depth: int) -> Iterator[Batch]:
        if depth and self.judging:
            yield Batch(origin, problem=("nested-index", None, None))
        if depth > _INDEX_DEPTH:
            raise InputError(f"indexes are nested deeper than the limit of {_INDEX_DEPTH}")
        children: list[str] = []
        for batch in cutter_for("sitemap")(stream, origin):
            children += listed_urls(batch, self.options)
            yield batch
        for url in children:
            path = child_beside(file.path, url) if file else None
            child = Origin(name_of(path or url), relative_path=origin.relative_path, number=origin.number)
            if url in self._urls or (path and os.path.realpath(path) in self.files):
                if not (file and file.found):
                    is_self = url == origin.url or bool(file and path and os.path.samefile(path, file.path))
                    yield Batch(
                        origin, problem=("nested-index" if self.judging and is_self else "input-repeated", None, url)
                    )
            elif file and path:
                # `validate` judges a child's URLs by where its index says that it is.
                child = replace(child, url=url if self.judging and self.options.sitemap_url else None)
                yield from self._file(file_at(path, origin.relative_path, file.in_site), child, depth + 1)
            elif origin.fetched or self.options.crawl:
                yield from self._remote(url, child, depth + 1)
            else:
                why = "a sitemap that its index lists is not beside the index; put it there, or give the index's URL"
                code = (
                    "not-checked" if self.judging else "file-skipped" if file and file.in_site else "input-unfinished"
                )
                yield Batch(origin, problem=(code, why, url))

    def _crawl(self, stream: ByteStream, origin: Origin) -> Iterator[Batch]:
        urls: list[str] = []
        for batch in cutter_for("sitemap" if origin.format in FORMATS else "jsonl")(stream, origin):
            if origin.format in FORMATS:
                urls += listed_urls(batch, self.options)
                yield batch
            else:
                lines = map(str.strip, batch.data.decode("utf-8-sig", "replace").splitlines())
                urls += (line for line in lines if line and not line.startswith("#"))
        urls = [url for url in dict.fromkeys(url.partition("#")[0] for url in urls) if url not in self._urls]
        self._urls.update(urls)
        self.done, self.total = 0, len(urls)
        for batch in self.fetcher.in_order(lambda url: fetch_page(url, origin, self.fetcher, self.options), urls):
            self.done += 1
            yield batch

    def _failure(self, origin: Origin, error: InputError, begun: bool = False) -> Batch:
        code = "input-unfinished" if begun else "input-unreadable"
        if self.judging:
            code = next((fault for kind, fault in _FAULTS if isinstance(error, kind)), code)
        return Batch(origin, problem=(code, str(error), None))
