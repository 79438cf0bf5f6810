"""Tells which of many videos are the same one, for merging and for `diff`. It works in a scratch database."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from operator import attrgetter
from typing import TYPE_CHECKING, Literal, NamedTuple

import msgspec

from ..codecs.text import shorten
from ..codecs.urls import without_anchor
from ..model.video import Video
from ..tables.load import own_table

if TYPE_CHECKING:
    import sqlite3

# A sitemap and a feed cut a title to this, so a video is also known by that much of it.
_SHORT_TITLE = own_table("sitemap").main_row("title").max_length
COLUMNS = ("id", "page", "title", "short", "file", "player", "thumbnail")
Identity = tuple[str | None, ...]


def identity_of(video: Video) -> Identity:
    title = video.title
    short = shorten(title, _SHORT_TITLE) if title and len(title) > _SHORT_TITLE else title
    page = video.page_url and without_anchor(video.page_url)
    return video.id, page, title, short, video.content_url, video.player_url, video.thumbnail_url


class Key(NamedTuple):
    """Videos are one if they agree in all of `parts`, and `condition` holds of them together. Both are SQL."""

    parts: tuple[str, ...]
    condition: str = "1"
    # What several videos of one side with the same key are: not to be told apart, one video, or paired in order.
    sharing: Literal["ambiguous", "repeats", "in turn"] = "ambiguous"


def _agree(column: str) -> str:
    return f"count(DISTINCT {column}) <= 1"


_PAGE = "coalesce(page, '')"
# A generic player does not make two files one video.
REPEATS = (Key((_PAGE, "title", "file"), sharing="repeats"), Key((_PAGE, "title", "player"), _agree("file"), "repeats"))
# What all the repeats of a video agree in.
OF_REPEATS = f"{_PAGE}, title"
_SAME_BUT_FOR_FILE = f"{_agree('id')} AND {_agree('player')}"
# How a later input's video finds the earlier one that it replaces or deletes.
UPDATES = (
    Key(("page", "id")),
    Key(("page", "file")),
    Key(("page", "title"), _SAME_BUT_FOR_FILE),
    Key(("page", "short", "thumbnail"), f"{_SAME_BUT_FOR_FILE} AND {_agree('nullif(title, short)')}"),
    Key(("page", "player"), _agree("file")),
    # Feeds number their items alike, so an id needs a second fact.
    Key(("id", "file")),
    Key(("id", "player"), _agree("file")),
    # A notice of deletion has neither file nor player, and only what is left to go by.
    *(
        Key(
            (part,),
            f"max(side) = max(iif(coalesce(file, player) IS NULL, side, -2)) AND {_agree('id')} AND {_agree('page')}",
        )
        for part in ("id", "page")
    ),
)


class Matcher:
    """A side is an input, or OLD or NEW. A row may stand for videos of several sides that are merged already."""

    def __init__(self, database: "sqlite3.Connection") -> None:
        self._run, self._run_many = database.execute, database.executemany
        self._run(f"CREATE TABLE unmatched (seq INTEGER PRIMARY KEY, first_side, side, {', '.join(COLUMNS)})")
        self._run("CREATE TABLE groups (members)")

    def add(self, rows: Iterable[tuple[int, int, int, *tuple[str | None, ...]]]) -> None:
        """Each is a number of the caller's, the first and the last side, and an identity."""
        self._run_many(f"INSERT INTO unmatched VALUES (?, ?, ?{', ?' * len(COLUMNS)})", rows)

    def add_selected(self, query: str) -> int:
        """The same, for rows that are in this database already. Returns their number."""
        return self._run(f"INSERT INTO unmatched {query}").rowcount

    def matches(self, key: Key) -> Iterator[list["Member"]]:
        """Takes out the rows of each video that the key finds more than once, and gives them earliest first."""
        self._run("DELETE FROM groups")
        self._run(
            "INSERT INTO groups SELECT json_group_array(json_array(side, first_side, seq)) FROM unmatched"
            f" WHERE {' AND '.join(f'{part} IS NOT NULL' for part in key.parts)}"
            f" GROUP BY {', '.join(key.parts)} HAVING count(*) > 1 AND ({key.condition})"
        )
        for (text,) in self._run("SELECT members FROM groups"):
            for members in _videos_among(sorted(_decode_members(text)), key):
                self._run_many("DELETE FROM unmatched WHERE seq = ?", [(member.seq,) for member in members])
                yield members

    def unmatched(self) -> Iterator[tuple[int, int]]:
        """The number and the side of each row that is left."""
        return iter(self._run("SELECT seq, side FROM unmatched ORDER BY seq"))


class Member(NamedTuple):
    side: int
    first_side: int
    seq: int


_decode_members = msgspec.json.Decoder(list[Member]).decode


def _videos_among(members: list[Member], key: Key) -> Iterable[list[Member]]:
    if key.sharing == "repeats" or all(one.side < other.first_side for one, other in pairwise(members)):
        return [members]
    if key.sharing == "ambiguous":
        return []
    sides = [list(group) for _, group in groupby(members, attrgetter("side"))]
    return map(list, zip(*sides, strict=False)) if len(sides) > 1 else []
