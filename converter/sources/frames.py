"""Gives the rows of a pandas or Polars DataFrame, one at a time. Neither library is imported."""

from collections.abc import Iterator, Mapping
from typing import Any, Protocol


class PandasFrame(Protocol):
    def itertuples(self) -> Any: ...


class PolarsFrame(Protocol):
    def iter_rows(self) -> Any: ...


Frame = PandasFrame | PolarsFrame


def rows_of(frame: Any) -> Iterator[Mapping[str, object]] | None:
    """Return the rows of a data frame, or None if it is not one."""
    # The class is asked, because pandas makes an attribute of every column.
    kind = type(frame)
    if hasattr(kind, "iter_rows") and hasattr(kind, "to_dicts"):
        return (row for row in frame.iter_rows(named=True))
    if hasattr(kind, "itertuples"):
        return _pandas_rows(frame)
    if hasattr(kind, "get_chunk"):  # What pandas.read_csv gives with a chunksize.
        return (row for chunk in frame for row in _pandas_rows(chunk))
    return None


def _pandas_rows(frame: Any) -> Iterator[Mapping[str, object]]:
    # An index with a name is a column that set_index has moved.
    levels = {name: frame.index.get_level_values(name) for name in frame.index.names if name is not None}
    names = [*map(str, levels), *map(str, frame.columns)]
    for cells, *keys in zip(frame.itertuples(index=False, name=None), *levels.values(), strict=True):
        yield dict(zip(names, (*keys, *cells), strict=True))
