"""Checks the options before any work begins."""

import codecs
import re
from collections.abc import Mapping
from typing import Any, get_args

from msgspec.structs import replace

from ..codecs.codec import Spot, Unreadable
from ..codecs.dates import zone_named
from ..codecs.urls import read_url
from ..errors import UsageError
from ..findings.notes import Notes
from ..findings.report import ALL_CODES
from ..options import DateOrder, Options
from ..registry import FormatName

_LISTS = ("accept", "mapping", "rewrite", "allow_host", "header")


def options_from(given: Mapping[str, Any]) -> Options:
    """Raises TypeError for an unknown name, as any function would, and UsageError for a wrong value."""
    values = {name: value for name, value in given.items() if value is not None}
    for name in _LISTS:
        value = values.get(name, ())
        if isinstance(value, Mapping):
            value = [f"{key}{': ' if name == 'header' else '='}{entry}" for key, entry in value.items()]
        values[name] = tuple(value) if isinstance(value, list | tuple | set | frozenset) else (value,)
    for name in values.keys() & {"to", "from_format", "date_order"}:
        values[name] = str(values[name]).lower().replace("-", "")
    options = Options(**values)
    _check_choices(options)
    _check_names(options)
    return replace(
        options,
        base_url=absolute_url("--base-url", options.base_url),
        sitemap_url=absolute_url("--sitemap-url", options.sitemap_url),
    )


def absolute_url(option: str, url: str | None) -> str | None:
    try:
        if url is None or url.lower().startswith(("http://", "https://")):
            return url and read_url(url, Spot(option), Notes(Options()))
    except Unreadable:
        pass
    raise UsageError(f"{option} must be a URL that begins with http:// or https://")


def _check_choices(options: Options) -> None:
    for flag, value, kind in (
        ("--to", options.to, FormatName),
        ("--from", options.from_format, FormatName),
        ("--date-order", options.date_order, DateOrder),
    ):
        if value is not None and value not in get_args(kind):
            raise UsageError(f"{flag} must be one of {', '.join(get_args(kind))}, not {value!r}")
    if options.jobs < 1 or not options.timeout > 0:
        raise UsageError("--jobs and --timeout must be greater than 0")
    for accepted in options.accept:
        if accepted.partition(":")[0] not in ALL_CODES:
            raise UsageError(f"--accept {accepted}: no finding has that code; the summary and the report show them")
    for header in options.header:
        # The header is not quoted, as it may hold a password.
        if not re.fullmatch(r"\s*[\w!#$%&'*+.^`|~-]+\s*:[\t -~]*", header, re.ASCII):
            raise UsageError("--header must be NAME:VALUE, in ASCII and on one line")


def _check_names(options: Options) -> None:
    try:
        if options.timezone is not None:
            zone_named(options.timezone)
    except ValueError:
        raise UsageError(
            f"--timezone {options.timezone}: expected a zone such as Europe/Berlin, UTC or +02:00"
        ) from None
    try:
        if options.encoding is not None:
            "".encode(codecs.lookup(options.encoding).name)
    except LookupError:
        raise UsageError(f"--encoding {options.encoding}: no such encoding; try utf-8 or windows-1252") from None
