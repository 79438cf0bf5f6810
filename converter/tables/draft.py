"""A video while it is being read: what its source has said so far."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from datetime import date
from typing import TYPE_CHECKING, Final, TypeVar, cast

from msgspec import Struct

from .. import limits
from ..codecs.codec import FieldRef, Read, Unreadable
from ..codecs.dates import instant_of
from ..codecs.regions import restriction_from
from ..findings.codes import Code
from ..findings.notes import Notes, Positioned
from ..model.restrictions import LISTS, is_restriction
from .tree import Binding, Node, owner_of

if TYPE_CHECKING:
    from lxml.etree import _Element

R = TypeVar("R", bound=Struct)
# How many recurring values are remembered for one row.
MOST_KNOWN: Final = 4000


class Ranked:
    """A value from a row with a rank, which waits until the whole record is known."""

    def __init__(self, binding: Binding, value: object, element: Positioned | None) -> None:
        self.binding = binding
        self.value = value
        self.element = element


class Draft:
    """Also a part of a video, such as one file or one thumbnail, that a reader will choose among."""

    def __init__(self, values: dict[str, object] | None = None) -> None:
        # By field. Each value has been through that field's codec.
        self.values = {} if values is None else values
        self.ranked: list[Ranked] = []
        # The parts that rows with `gather` collect.
        self.files: list[Draft] = []
        self.enclosures: list[Draft] = []
        self.groups: list[Draft] = []
        self.players: list[Draft] = []
        self.thumbnails: list[Draft] = []
        # Of a part: the rank of the row that gathered it.
        self.rank = 0
        # What a feed says only so that a choice can be made.
        self.medium: str | None = None
        self.is_default: bool | None = None
        self.permalink: str | None = None
        self.self_link: str | None = None
        self.original_file: str | None = None
        self.next_page: str | None = None
        # Whether it blocks a podcast directory, which no nearer level of the feed can lift.
        self.blocks = False
        # The elements that are read later as videos of their own.
        self.videos: list[_Element] = []

    def text(self, field: str) -> str:
        """The value of a field of text, or ""."""
        value = self.values.get(field)
        return value if isinstance(value, str) else ""

    def list_of(self, field: str) -> list[object]:
        """The entries of a field that has many, to add to."""
        return cast("list[object]", self.values.setdefault(field, []))

    def store(self, binding: Binding, raw: str, notes: Notes, read: Read[object] | None = None) -> None:
        value: object = None
        if binding.known is not None:
            value = binding.known.get(raw)
        elif binding.is_clean is not None and binding.is_clean(raw):
            value = raw
        if value is None and (value := _read_value(binding, raw, notes, read or binding.read)) is None:
            return
        if binding.is_plain and binding.key not in self.values:
            self.values[binding.key] = value
        elif binding.mark:
            setattr(self, binding.mark, value)
        elif binding.rank:
            self.ranked.append(Ranked(binding, value, notes.element))
        else:
            self._put(binding, value, notes)

    def _put(self, binding: Binding, value: object, notes: Notes) -> None:
        key = binding.key
        if binding.many:
            self.list_of(key).extend(value if isinstance(value, tuple) else (value,))
        elif binding.is_region_list and isinstance(value, tuple):
            self.restrict(binding.field.codec, key.startswith("allowed"), value, notes)
        else:
            if key not in self.values:
                for name, implied in binding.row.implies.items():
                    self.values.setdefault(name, implied)
            self.state(key, value, notes, binding.ref)

    def state(self, key: str, value: object, notes: Notes, ref: FieldRef | None = None) -> None:
        """Of two statements, keep the first and report the other, unless the other holds the video back more."""
        if value is None or (kept := self.values.setdefault(key, value)) == value:
            return
        field, path = (ref.field, ref.path) if ref else (key, None)
        if key == field and _is_stricter(field, value, kept):
            self.values[key], value = value, kept
        notes.shadowed(field, value, path)

    def restrict(self, subject: str, allowed: bool, entries: tuple[str, ...], notes: Notes) -> None:
        """Record an allow or deny list of countries, platforms or distributors."""
        allowed, stated = restriction_from(allowed, entries)
        field = f"{'allowed' if allowed else 'denied'}_{subject}"
        earlier = self.values.get(field)
        if not isinstance(earlier, tuple):
            # None is stored too: "allow all" on an item overrides a restriction on its channel.
            self.values[field] = stated
        elif not allowed and len(earlier) >= limits.JOINED_DENIALS:
            why = f"expected at most {limits.JOINED_DENIALS:,} entries in a deny list of several elements"
            notes.add(Code.VALUE_INVALID, field, why, stated)
            self.values[f"allowed_{subject}"] = ()
        elif not allowed:
            self.values[field] = tuple(dict.fromkeys(earlier + (stated or ())))
        elif stated != earlier:
            # One allow list counts. "Nowhere" is never overruled.
            self.values[field], unused = (stated, earlier) if stated == () else (earlier, stated)
            notes.add(Code.LIMIT_SHADOWED, field, None, "all" if unused is None else unused)

    def use_ranked(self, notes: Notes) -> None:
        """Let values of positive rank fill the gaps, and those of negative rank take over."""
        if not self.ranked:
            return
        waiting, self.ranked, values, around = self.ranked, [], self.values, notes.element
        if len(waiting) > 1:
            waiting.sort(key=lambda entry: entry.binding.rank)
        preferred: set[str] = set()
        lists: dict[str, list[object]] = {}
        for entry in waiting:
            binding, value, notes.element = entry.binding, entry.value, entry.element
            key = binding.key
            if binding.many:
                lists.setdefault(key, []).extend(value if isinstance(value, tuple) else (value,))
            elif values.get(key) != value:
                if binding.rank < 0 and key not in preferred and values.get(key) is not None:
                    values[key], value = value, values[key]
                self._put(binding, value, notes)
            if binding.rank < 0:
                preferred.add(key)
        for key, added in lists.items():
            values[key] = list(dict.fromkeys((*self.list_of(key), *added)))
        notes.element = around

    def keep(self, node: Node, part: "Draft", notes: Notes) -> None:
        """Keep one occurrence of a node that is gathered, or is a record."""
        if part.ranked:
            part.use_ranked(notes)
        row = node.row
        if not node.record:
            part.rank = row.rank
            if row.implies:
                part.medium = part.medium or str(row.implies["_medium"])
            getattr(self, node.key).append(part)
        elif part.values:
            record = build(owner_of(node), row.implies | part.values)
            if node.record.many:
                self.list_of(node.key).append(record)
            else:
                self.state(node.key, record, notes, FieldRef(node.key, node.path))

    def take_prefixed(self, prefix: str) -> dict[str, object]:
        """Remove and return the values of the page or the channel, under their own names."""
        return {key[len(prefix) :]: self.values.pop(key) for key in list(self.values) if key.startswith(prefix)}


def _read_value(binding: Binding, raw: str, notes: Notes, read: Read[object]) -> object:
    ref, count = binding.ref, len(notes.found)
    try:
        value = read(raw, ref, notes)
    except Unreadable as error:
        for field in binding.invalid_fields:
            notes.add(Code.VALUE_INVALID, field, str(error), raw, ref.path, error.reason)
        return None
    if value is None:
        notes.add(Code.VALUE_EMPTY, ref.field, None, None, ref.path)
    elif binding.known is not None and len(notes.found) == count and len(binding.known) < MOST_KNOWN and len(raw) < 50:
        binding.known[raw] = value
    return value


def _is_stricter(field: str, value: object, than: object) -> bool:
    if field in ("expires", "available_from") and isinstance(value, date) and isinstance(than, date):
        return (instant_of(value) < instant_of(than)) == (field == "expires")
    return is_restriction(field, value) and not is_restriction(field, than)


def build(owner: type[R], values: dict[str, object]) -> R:
    lifted: list[str] = []
    for name, value in values.items():
        if isinstance(value, list):
            values[name] = tuple(value)
        elif value is None and name in LISTS:
            lifted.append(name.replace("allowed_", "denied_"))
    for name in lifted:
        # "Allow all" lifts an earlier input's limit, as silence does not. See `take_lifted`.
        values[name] = values.get(name) or ()
    return owner(**values)
