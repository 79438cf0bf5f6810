"""The form of a mapping table. docs/mappings.md explains each key."""

from typing import Any

from msgspec import Struct

from ..model.fields import Field


class Row(Struct, forbid_unknown_fields=True):
    path: str
    field: str = ""
    codec: str = ""
    values: dict[str, Any] = {}
    # Reading
    when: dict[str, str | list[str]] = {}
    rank: int = 0
    implies: dict[str, Any] = {}
    gather: str = ""
    read_only: bool = False
    # Writing
    sets: dict[str, Any] = {}
    required: bool = False
    binding: bool = False
    max_length: int = 0
    max_count: int = 0
    range: tuple[int, int] | None = None
    pattern: str = ""
    repeat: str = ""
    deprecated: bool = False
    # Both
    like: str = ""
    hook: str = ""
    also: list[str] = []
    note: str = ""


class TableFile(Struct, forbid_unknown_fields=True):
    """One TOML file. Rows stand in lists named for the part of the format that their paths start from."""

    format: str = "mrss"
    name: str = ""
    namespaces: dict[str, str | list[str]] = {}
    declined: dict[str, list[str]] = {}
    types: dict[str, list[str]] = {}
    url: list[Row] = []
    video: list[Row] = []
    channel: list[Row] = []
    item: list[Row] = []
    media: list[Row] = []
    content: list[Row] = []
    column: list[Row] = []


# The scopes that describe a record within Video, rather than Video itself.
SCOPE_RECORDS = {"url": "page", "channel": "channel"}
# What a reader can collect whole, to choose among afterwards.
GATHERS = {"mrss": ("files", "enclosures", "groups", "players", "thumbnails"), "schemaorg": ("thumbnails",)}
# What a feed says of a file only so that the main one can be chosen.
FILE_MARKS = {"_medium": Field("_medium", "word"), "_default": Field("_default", "boolean")}
