"""A cutter, a reader and a writer for each format of registry.py.

Readers and writers keep no state, so one of each serves every run and thread of a process.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from typing import Any

from ..registry import FORMATS
from ..tables.rows import TableFile
from .base import Batch, Origin, Reader, Stream, Writer


def table_of(origin: Origin) -> str:
    """Videos from a library call can hold as much as a CSV file."""
    return FORMATS[origin.format].table if origin.format in FORMATS else "csv"


@cache
def _load(place: str) -> Any:
    module, _, name = place.partition(":")
    return getattr(import_module(f".{module}", __name__), name)


def cutter_for(name: str) -> Callable[[Stream, Origin], Iterator[Batch]]:
    return _load(FORMATS[name].cutter)  # type: ignore[no-any-return]


def reader_for(name: str, user_tables: Sequence[TableFile] = ()) -> Reader:
    if not user_tables:
        return _built_in_reader(name)
    return _load(FORMATS[name].reader)(user_tables)  # type: ignore[no-any-return]


@cache
def _built_in_reader(name: str) -> Reader:
    return _load(FORMATS[name].reader)()  # type: ignore[no-any-return]


@cache
def writer_for(name: str, drop_deprecated: bool = False) -> Writer:
    return _load(FORMATS[name].writer)(drop_deprecated)  # type: ignore[no-any-return]
