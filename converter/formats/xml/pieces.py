"""The parts that an XML document is split into, each of which can be parsed alone."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from ...findings.note import Note
from ..base import Batch, Origin
from .lexer import plain_record

# The tag of an element that may hold videos back.
RESTRICTION_TAG = re.compile(
    rb"(?i)(?:</?|^\s*)(?:[\w.-]+:)?(\w*(?:restriction|rating|adult|explicit|status|valid|price|block|expir))\w*[\s/<>]"
)


class Role(Enum):
    # The start tag of the root, or of an element around records. It is the last of the piece's path.
    TAG = auto()
    RECORDS = auto()
    # What stands beside the records.
    OTHER = auto()
    # A record that is beyond repair, and a finding alone. Both have a note.
    DAMAGED = auto()
    NOTE = auto()


class Piece(Struct, gc=False):
    role: Role
    line: int
    data: bytes = b""
    # The start tags around it. The first is the root's, with the prolog before it.
    path: tuple[bytes, ...] = ()
    # If it is a run of plain records, their name.
    name: bytes = b""
    # If it is several other elements, where each ends.
    ends: tuple[int, ...] = ()
    note: Note | None = None
    # Whether it is damaged, and may be the rest of the record before it.
    is_tail: bool = False

    def parts(self) -> Iterator["Piece"]:
        """Each of its records or elements alone."""
        if self.name:
            spans = [found.span("record") for found in plain_record(self.name).finditer(self.data)]
        else:
            spans = list(pairwise((0, *(self.ends or [len(self.data)]))))
        line, position = self.line, 0
        for start, end in spans:
            line, position = line + self.data.count(b"\n", position, start), start
            yield Piece(self.role, line, self.data[start:end], self.path)


class XmlBatch(Batch):
    """Its `data` is that of its pieces, which come without it."""

    pieces: Sequence[tuple[Piece, int]] = ()
    # Of a feed: all that its channel says, before, between and after the items.
    channel: Sequence[Piece] = ()
    # Whether this is the channel's first batch, and so the one to report on it.
    opens_channel: bool = False
    # A feed is read ahead of its batches. This is the share of what was read that they have covered.
    reach: float = 1
    # In the last batch, the bytes of the whole input.
    input_size: int = 0

    @classmethod
    def of(cls, origin: Origin, pieces: list[Piece], channel: list[Piece]) -> "XmlBatch":
        data, first = b"".join([piece.data for piece in pieces]), (channel or pieces)[0]
        sized = [(replace(piece, data=b""), len(piece.data)) for piece in pieces]
        return cls(origin, data, pieces[0].line, b"".join(first.path[:1]), pieces=sized, channel=channel)

    def whole_pieces(self) -> Iterator[Piece]:
        start = 0
        for piece, size in self.pieces:
            yield replace(piece, data=self.data[start : start + size])
            start += size
