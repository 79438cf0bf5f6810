"""Splits an XML byte stream into batches of whole records.

That keeps memory flat, lets workers share one file, and confines damage to the record it is in.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from itertools import groupby
from operator import itemgetter

from ... import limits
from ...errors import InputError
from ..base import Batch, Origin, Stream
from ..window import Backlog, Window, with_ends_marked
from .pieces import RESTRICTION_TAG, Piece, Role, XmlBatch
from .structure import Placed, Scope, Structure

# What it costs to parse a piece, beyond its bytes.
_PIECE_BYTES = 200


def split(stream: Stream, origin: Origin, records: Mapping[bytes, bytes]) -> Iterator[Batch]:
    """`records` gives the name of the records under each root that the format has."""
    return _split(Window(stream.read(limits.BATCH_BYTES), stream), origin, records)


def as_xml_batches(batch: Batch, records: Mapping[bytes, bytes]) -> Iterable[XmlBatch]:
    """A plain batch is a whole document that is already in memory."""
    return [batch] if isinstance(batch, XmlBatch) else _split(Window(batch.data), batch.origin, records)


def _split(window: Window, origin: Origin, records: Mapping[bytes, bytes]) -> Iterator[XmlBatch]:
    structure = Structure(window, records)
    batches_of = _feed_batches if structure.is_feed else _sitemap_batches
    for batch in with_ends_marked(batch for placed in structure.documents() for batch in batches_of(placed, origin)):
        batch.input_size = window.taken if batch.last else 0
        yield batch


def _sitemap_batches(placed: Iterable[Placed], origin: Origin) -> Iterator[XmlBatch]:
    return _batches(map(itemgetter(1), placed), origin, [])


def _batches(pieces: Iterable[Piece], origin: Origin, channel: list[Piece]) -> Iterator[XmlBatch]:
    # Every batch is read with the channel, so a long channel gets long batches.
    wanted = max(limits.BATCH_BYTES // 2, 4 * sum(map(_weight, channel)))
    held: list[Piece] = []
    size, error = 0, None
    try:
        for piece in pieces:
            held.append(piece)
            if (size := size + _weight(piece)) >= wanted:
                yield XmlBatch.of(origin, held, channel)
                held, size = [], 0
    except InputError as raised:
        error = raised
    if held:
        yield XmlBatch.of(origin, held, channel)
    if error:
        raise error


def _weight(piece: Piece) -> int:
    return len(piece.data) + _PIECE_BYTES


def _feed_batches(placed: Iterable[Placed], origin: Origin) -> Iterator[XmlBatch]:
    """A channel's last element may restrict its first item, so the items wait for the end of the document."""
    channels = _Channels()
    error = None
    with closing(Backlog[tuple[int, Piece]]()) as backlog:
        try:
            for scope, piece in placed:
                if waiting := channels.place(scope, piece):
                    backlog.add(waiting, _weight(waiting[1]))
        except InputError as raised:
            error = raised
        opened = set()
        for number, group in groupby(backlog, lambda entry: channels.reading_as(entry[0])):
            for batch in _batches(map(itemgetter(1), group), origin, channels.pieces_of(number)):
                batch.opens_channel, batch.reach = number not in opened, backlog.share_given
                opened.add(number)
                yield batch
    if error:
        raise error


class _Channels:
    """What each channel of a document says. The document itself has the number 0."""

    def __init__(self) -> None:
        self.numbers: dict[Scope, int] = {}
        self.scopes: list[Scope] = []
        self.said: dict[int, list[Piece]] = defaultdict(list)
        self.restrictions: dict[int, list[Piece]] = defaultdict(list)
        self.size = 0

    def place(self, scope: Scope, piece: Piece) -> tuple[int, Piece] | None:
        """Keep it, or return it with its channel's number if it must wait."""
        is_new = scope not in self.numbers
        if is_new:
            self.numbers[scope] = len(self.scopes)
            self.scopes.append(scope)
        number = self.numbers[scope]
        if piece.role not in (Role.TAG, Role.OTHER):
            # RSS 1.0 has its items after their channel.
            return number or len(self.scopes) - 1, piece
        self.said[number].append(piece)
        if RESTRICTION_TAG.search(piece.data):
            self.restrictions[number] += (part for part in piece.parts() if RESTRICTION_TAG.match(part.data))
        self.size += len(piece.data) or len(piece.path[-1])
        if self.size > limits.RECORD_BYTES:
            raise InputError(f"at line {piece.line}, {limits.OUTSIDE_TOO_LARGE}")
        # A channel without items has findings too.
        return (number, Piece(Role.NOTE, piece.line, piece.path[-1])) if is_new else None

    def reading_as(self, number: int) -> int:
        """What stands outside every channel is read with the first."""
        return number or min(1, len(self.scopes) - 1)

    def pieces_of(self, number: int) -> list[Piece]:
        if number < 2:
            return self.said[0] + self.said[1]
        pieces = [self.said[0][0], *self.said[number]]
        scope = self.scopes[number]
        nearer = set(map(_restriction_name, self.restrictions[number]))
        while scope.parent:
            scope = scope.parent
            outer = self.restrictions[self.numbers[scope]]
            pieces += (piece for piece in outer if _restriction_name(piece) not in nearer)
            nearer.update(map(_restriction_name, outer))
        return pieces


def _restriction_name(piece: Piece) -> bytes:
    """With its type, since a nearer list of platforms does not replace one of countries."""
    tag = piece.data.partition(b">")[0]
    return tag.split()[0] + tag.partition(b"type=")[2][:4]
