"""The library's functions. The CLI calls these too. docs/library.md is their manual."""

import io
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, Any, TypedDict, Unpack

from .commands.run import first_failure
from .commands.settings import options_from
from .errors import LossWarning
from .findings.report import Report
from .model import Video
from .options import DateOrder, FilePath, Hook, Options, Progress
from .registry import FormatName
from .sources.inputs import Source

Videos = Video | Mapping[str, Any] | Iterable[Video | Mapping[str, Any]]
Strings = Sequence[str] | Mapping[str, str]


class _Transforms(TypedDict, total=False):
    base_url: str | None
    date_order: DateOrder | None
    page_url: str | None
    join: FilePath | None
    default: Mapping[str, object]
    rewrite: Strings
    hook: Hook | None


class _Inputs(TypedDict, total=False):
    from_format: FormatName | None
    encoding: str | None
    mapping: FilePath | Sequence[FilePath]
    crawl: bool
    allow_host: Sequence[str]
    header: Strings
    timeout: float


class ReadOptions(_Transforms, _Inputs, total=False):
    """The keyword arguments of `convert` that bear on reading."""


class WriteOptions(_Transforms, total=False):
    """The keyword arguments of `convert` that bear on writing."""

    to: FormatName | None
    strict: bool
    accept: Sequence[str]
    force: bool
    jobs: int
    timezone: str | None
    drop_deprecated: bool
    sitemap_url: str | None
    rejects: FilePath | None


class CheckOptions(_Inputs, total=False):
    """The keyword arguments of `convert` that `validate` and `diff` take too."""

    base_url: str | None
    date_order: DateOrder | None
    jobs: int
    progress: Progress | None


def convert(
    source: Source,
    dest: FilePath | IO[Any],
    to: FormatName | None = None,
    *,
    from_format: FormatName | None = None,
    report: FilePath | None = None,
    strict: bool = False,
    accept: Sequence[str] = (),
    force: bool = False,
    jobs: int = 1,
    base_url: str | None = None,
    timezone: str | None = None,
    date_order: DateOrder | None = None,
    encoding: str | None = None,
    mapping: FilePath | Sequence[FilePath] = (),
    drop_deprecated: bool = False,
    page_url: str | None = None,
    join: FilePath | None = None,
    default: Mapping[str, object] | None = None,
    rewrite: Strings = (),
    sitemap_url: str | None = None,
    rejects: FilePath | None = None,
    crawl: bool = False,
    allow_host: Sequence[str] = (),
    header: Strings = (),
    timeout: float = 15.0,
    hook: Hook | None = None,
    progress: Progress | None = None,
) -> Report:
    """Convert one source or several, and return the report. Raises VidcrossError if nothing is written."""
    options = {name: value for name, value in locals().items() if name not in ("source", "dest", "report")}
    from .commands.convert.run import run_convert

    return run_convert(source, dest, options_from(options), report)


def read(source: Source, *, report: Report | None = None, **options: Unpack[ReadOptions]) -> Iterator[Video]:
    """Yield the videos of a source as it is read.

    Findings go to `report`. Without one, any loss gives one LossWarning at the end, and an input that
    breaks off raises InputError after its whole videos.
    """
    return _read(source, options_from(options), report)


def _read(source: Source, options: Options, report: Report | None, stacklevel: int = 3) -> Iterator[Video]:
    from .commands.read import read_videos

    own = Report()
    try:
        yield from read_videos(source, options, own)
        if (failure := first_failure(own)) and (report is None or not own.read):
            failure.report = own
            raise failure
    finally:
        _hand_over(own, report, warn=not own.unfinished, stacklevel=stacklevel)


def write(
    videos: Videos, dest: FilePath | IO[Any], *, report: FilePath | None = None, **options: Unpack[WriteOptions]
) -> Report:
    """Write videos, or mappings of field names to values. Every value is checked as if it had been read."""
    return convert(videos, dest, report=report, **options)


def loads(document: str | bytes, *, report: Report | None = None, **options: Unpack[ReadOptions]) -> list[Video]:
    """The videos of a document that is held in memory."""
    source = io.StringIO(document) if isinstance(document, str) else document
    return list(_read(source, options_from(options), report, stacklevel=4))


def dumps(videos: Videos, *, report: Report | None = None, **options: Unpack[WriteOptions]) -> str:
    """Videos as the text of one document. Findings go to `report`; without one, any loss gives one LossWarning."""
    buffer = io.BytesIO()
    _hand_over(write(videos, buffer, **options), report)
    return buffer.getvalue().decode("utf-8-sig")


def validate(
    source: Source,
    *,
    report: FilePath | None = None,
    online: bool = False,
    sitemap_url: str | None = None,
    strict: bool = False,
    **options: Unpack[CheckOptions],
) -> Report:
    """Judge files as they are written. `Report.ok` is false after an error, or with `strict` a warning."""
    from .commands.validate.run import run_validate

    result = run_validate(source, options_from({**options, "online": online, "sitemap_url": sitemap_url}), report)
    result.strict = strict
    return result


def diff(
    old: Source,
    new: Source,
    *,
    report: FilePath | None = None,
    rewrite: Strings = (),
    timezone: str | None = None,
    **options: Unpack[CheckOptions],
) -> Report:
    """Compare the videos of two sources. `Report.ok` is false if they differ."""
    from .commands.diff.run import run_diff

    return run_diff(old, new, options_from({**options, "rewrite": rewrite, "timezone": timezone}), report)


def _hand_over(own: Report, report: Report | None, warn: bool = True, stacklevel: int = 3) -> None:
    if report is not None:
        report.absorb(own)
    elif warn and (losses := own.losses):
        others = f" ({len(losses) - 1} more kinds of loss.)" if len(losses) > 1 else ""
        message = f"{losses[0].message}{others} Pass report=vidcross.Report() to see every finding."
        warnings.warn(message, LossWarning, stacklevel=stacklevel)
