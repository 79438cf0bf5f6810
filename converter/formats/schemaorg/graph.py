"""Finds the VideoObjects in decoded JSON-LD, wherever they are, and resolves @id references."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from mypy_extensions import mypyc_attr

from ... import limits
from ...errors import InputError
from ..json.decode import Json, Object, Undecodable

CONTEXT = "https://schema.org"
# Types whose `url` is that of the page that they are on.
_PAGE_TYPES = ("page", "article", "posting", "recipe")
# Nodes under one @id that give a property more values than this are different things that a template gave one @id.
_MOST_VALUES = 16
# References can make a small document stand for a huge one.
_REFERENCE_RATIO = 50
_FREE_VALUES = 100_000


class Found(NamedTuple):
    """This is one VideoObject of a document."""

    node: Object
    # The URL of the article, recipe or page that it is nested in.
    around: str | None


def as_list(value: Json) -> list[Json]:
    """Return the entries of an array, or any other value as the only entry."""
    return value if type(value) is list else [value]


@lru_cache(maxsize=4096)
def term(name: str) -> str:
    """Return a property or a type without padding, prefix or vocabulary: schema:name is name."""
    name = name.strip()
    if "schema.org/" in name:
        return name.rpartition("/")[2]
    prefix, colon, local = name.partition(":")
    return local if colon and prefix in ("schema", "sdo", "s") else name


def types_of(node: Object) -> list[str]:
    """Return the node's types, without their vocabulary."""
    given = node.get("@type") or node.get("type")
    if isinstance(given, str):
        return [term(given)]
    return [term(name) for name in as_list(given) if isinstance(name, str)]


def has_type(node: Object, name: str) -> bool:
    """True if the node has this type, in any letter case."""
    return name.lower() in map(str.lower, types_of(node))


def id_of(node: Object) -> str | None:
    given = node.get("@id") or node.get("id")
    return given if isinstance(given, str) else None


@mypyc_attr(allow_interpreted_subclasses=True)
class Graph:
    """A graph holds the nodes of a document, or of all the scripts of a page."""

    def __init__(self) -> None:
        self._found: list[Found] = []
        self._by_id: dict[str, list[Object]] = {}
        self._merged: dict[str, Object] = {}
        # How many more values may be read: it grows with the document.
        self._budget = _FREE_VALUES

    def add(self, value: Json, has_ids: bool = True) -> int:
        """Add a document, and return how many videos it holds. Raises Undecodable if it is nested too deep."""
        before = len(self._found)
        try:
            self._search(value, None, 0, has_ids)
        except Undecodable:
            del self._found[before:]
            raise
        return len(self._found) - before

    def _search(self, value: Json, around: str | None, depth: int, has_ids: bool, parent_key: str = "") -> None:
        if depth > limits.NESTING:
            raise Undecodable(limits.TOO_DEEP)
        if type(value) is list:
            self._budget += _REFERENCE_RATIO * len(value)
            for entry in value:
                if type(entry) is dict or type(entry) is list:
                    self._search(entry, around, depth + 1, has_ids, parent_key)
            return
        if type(value) is not dict:
            return
        if has_ids:
            self._budget += _REFERENCE_RATIO * len(value)
            if len(value) > 1 and (node_id := id_of(value)):
                self._by_id.setdefault(node_id, []).append(value)
        if in_video := has_type(value, "VideoObject"):
            # An encoding is a file of the video around it, even if it is typed as a video.
            if parent_key != "encoding":
                self._found.append(Found(value, around))
        elif "url" in value or "mainEntityOfPage" in value:
            url = value.get("url") or value.get("mainEntityOfPage")
            if isinstance(url, str) and any(name.lower().endswith(_PAGE_TYPES) for name in types_of(value)):
                around = url
        for key, entry in value.items():
            if (type(entry) is dict or type(entry) is list) and key != "@context":
                self._search(entry, around, depth + 1, has_ids, key if in_video else "")

    def videos(self) -> Iterator[Found]:
        """Yield each video in document order. Nodes with one @id are one video, unless they contradict each other."""
        seen = set()
        for node, around in self._found:
            whole = self._resolve(node)
            if id(whole) not in seen:
                seen.add(id(whole))
                yield Found(whole, around)

    def follow(self, node: Object) -> Object:
        """Return the whole of a node that is about to be read, and count its values. Raises InputError."""
        if not self._by_id:
            return node
        whole = self._resolve(node)
        self.spend(len(whole))
        return whole

    def spend(self, count: int) -> None:
        """Count values that are about to be read. Raises InputError."""
        self._budget -= count
        if self._budget < 0 and self._by_id:
            raise InputError(
                f"its @id references repeat its values more than the limit of {_REFERENCE_RATIO} times. "
                "Write each video in full"
            )

    def _resolve(self, node: Object) -> Object:
        """Return the node with all that is said under its @id."""
        node_id = id_of(node)
        if node_id not in self._by_id:
            return node
        parts = self._by_id[node_id]
        if node_id not in self._merged:
            self._merged[node_id] = _merge(parts)
        return self._merged[node_id] or (node if len(node) > 1 else parts[0])


def _merge(parts: list[Object]) -> Object:
    """Join nodes that have one @id. Return {} if they differ, as when a template gives each video the same @id."""
    if len(parts) == 1:
        return parts[0]
    for key in ("contentUrl", "embedUrl", "name"):
        if len({part[key] for part in parts if isinstance(part.get(key), str)}) > 1:
            return {}
    said: dict[str, list[Json]] = {}
    for part in parts:
        for key, value in part.items():
            values = said.setdefault(key, [value])
            if key != "@context" and value not in values[:_MOST_VALUES]:
                values.append(value)
                # A series may be described once for each of its episodes, and so name each.
                if len(values) > _MOST_VALUES and isinstance(value, str):
                    return {}
    return {key: values[0] if len(values) == 1 else _flat(values) for key, values in said.items()}


def _flat(values: list[Json]) -> list[Json]:
    return [entry for value in values for entry in as_list(value)]
