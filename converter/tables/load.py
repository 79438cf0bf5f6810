"""Finds and reads table files, and joins a format's own with its dialects and the user's."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..errors import UsageError
from ..options import FilePath
from ..registry import TABLES
from .check import check_complete, check_rows
from .rows import Row, TableFile


class Table(Struct):
    rows: dict[str, list[Row]]
    # prefix -> namespace, in its standard spelling and then in others
    namespaces: dict[str, list[str]]
    # field -> why the format cannot hold it
    declined: dict[str, str]
    types: dict[str, list[str]]


def _directory() -> Path:
    from importlib import import_module

    return Path(import_module("vidcross.mappings").__path__[0])


@cache
def own_table(format_name: str) -> Table:
    """The table that a format is written by."""
    path = _directory() / f"{format_name}.toml"
    file = _read(path)
    check_rows(file, str(path), set(file.namespaces), trusted=True)
    declined = {field: reason for reason, fields in file.declined.items() for field in fields}
    table = Table(_rows_of(file), _namespaces_of(file), declined, file.types)
    check_complete(table.rows, declined, str(path))
    return table


@cache
def dialects() -> list[TableFile]:
    paths = sorted(path for path in _directory().glob("*.toml") if path.stem not in TABLES)
    return [_read_addition(path, trusted=True) for path in paths]


def read_user_tables(paths: Sequence[FilePath]) -> list[TableFile]:
    return [_read_addition(Path(path), trusted=False) for path in paths]


def reading_table(format_name: str, user_tables: Sequence[TableFile] = ()) -> Table:
    """The format's own table, then its dialects, then the user's rows, which win."""
    own = own_table(format_name)
    rows = {scope: list(scope_rows) for scope, scope_rows in own.rows.items()}
    namespaces = dict(own.namespaces)
    # Only feeds have dialects, and the other formats should not pay for loading them.
    built_in = dialects() if format_name == "mrss" else []
    for file, rank in [*((file, 0) for file in built_in), *((file, -1) for file in user_tables)]:
        if file.format != format_name:
            continue
        # A prefix means what its own file says, whatever other files use it for.
        renamed = {}
        for prefix, spellings in _namespaces_of(file).items():
            name = prefix
            while namespaces.setdefault(name, spellings)[0] != spellings[0]:
                name += "_"
            renamed[prefix] = name
        for scope, added in _rows_of(file).items():
            rows[scope] += [
                replace(row, path=_rename(row.path, renamed), rank=row.rank or rank, read_only=True) for row in added
            ]
    return Table(rows, namespaces, own.declined, own.types)


def _read(path: Path) -> TableFile:
    try:
        with path.open("rb") as stream:
            return msgspec.convert(tomllib.loads(stream.read().decode("utf-8-sig")), TableFile)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: {error}") from None


def _read_addition(path: Path, trusted: bool) -> TableFile:
    file = _read(path)
    if file.format not in TABLES:
        raise UsageError(f"{path}: format must be one of {', '.join(TABLES)}")
    check_rows(file, str(path), {*file.namespaces, *own_table(file.format).namespaces}, trusted)
    return file


def _namespaces_of(file: TableFile) -> dict[str, list[str]]:
    return {prefix: [uris] if isinstance(uris, str) else uris for prefix, uris in file.namespaces.items()}


def _rows_of(file: TableFile) -> dict[str, list[Row]]:
    return {scope: list(_expand(getattr(file, scope))) for scope in TABLES[file.format].scopes}


def _expand(rows: list[Row]) -> Iterator[Row]:
    """A row with `like` is followed by a copy of the rows that lie under that other path."""
    for row in rows:
        yield row
        if row.like:
            for other in rows:
                is_text = other.path == row.like and other.field not in ("", row.field)
                if is_text or other.path.startswith(row.like + "/"):
                    path = row.path + other.path.removeprefix(row.like)
                    yield replace(other, path=path, read_only=row.read_only or other.read_only)


def _rename(path: str, prefixes: dict[str, str]) -> str:
    steps = []
    for step in path.split("/"):
        mark = "@" * step.startswith("@")
        prefix, colon, local = step.removeprefix("@").partition(":")
        steps.append(f"{mark}{prefixes.get(prefix, prefix)}:{local}" if colon else step)
    return "/".join(steps)
