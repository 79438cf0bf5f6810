"""The settings of one run, shared by the CLI and the library. docs/cli.md describes each."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from .model import Video
from .registry import FormatName

DateOrder = Literal["dmy", "mdy"]
FilePath = str | os.PathLike[str]
Hook = Callable[[Video], Video | None]
Progress = Callable[[int, int], None]


class Options(Struct, frozen=True, kw_only=True):
    to: FormatName | None = None
    from_format: FormatName | None = None
    strict: bool = False
    accept: Sequence[str] = ()
    force: bool = False
    jobs: int = 1
    base_url: str | None = None
    timezone: str | None = None
    date_order: DateOrder | None = None
    encoding: str | None = None
    mapping: Sequence[FilePath] = ()
    drop_deprecated: bool = False
    page_url: str | None = None
    join: FilePath | None = None
    default: Mapping[str, object] = {}
    rewrite: Sequence[str] = ()
    sitemap_url: str | None = None
    rejects: FilePath | None = None
    crawl: bool = False
    allow_host: Sequence[str] = ()
    header: Sequence[str] = ()
    timeout: float = 15.0
    online: bool = False
    hook: Hook | None = None
    progress: Progress | None = None
