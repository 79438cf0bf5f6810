"""What a transform is, and how one sets a field."""

from collections.abc import Hashable, Mapping

from msgspec.structs import replace

from ...errors import UsageError
from ...findings.codes import Code
from ...findings.note import Context
from ...findings.notes import Notes
from ...findings.tally import Tally
from ...formats.base import Record
from ...model.fields import COMPANIONS
from ...model.restrictions import LISTS
from ...model.video import Channel, Video
from ...tables.check import field_chain
from ...tables.draft import Draft
from ...tables.plain import put


class Transform:
    """Changes videos. Each worker has a pickled copy of its own, so what has matched is gathered in `used`."""

    def apply(self, records: list[Record], used: set[Hashable]) -> None:
        for record in records:
            if isinstance(record.item, Video):
                self.change(record.item, record, used)

    def change(self, video: Video, record: Record, used: set[Hashable]) -> None:
        raise NotImplementedError

    def report_unused(self, used: set[Hashable], tally: Tally) -> None:
        pass


def read_value(name: str, raw: object, notes: Notes) -> dict[str, object]:
    """Return the fields that a value sets. The name may begin with `channel.`. Raises KeyError if it is no field."""
    owner, dot, part = name.partition(".")
    if dot and owner != "channel":
        raise KeyError(f"{name!r} is part of a field; give all of {owner} as JSON")
    field_chain(name)
    draft = Draft()
    put(draft, owner, {part: raw} if dot else raw, notes)
    if dot and isinstance(channel := draft.values.get(owner), Channel):
        return {name: getattr(channel, part)}
    return draft.values


def value_of(video: Video, name: str) -> object:
    if "." in name:
        return getattr(video.channel, name.removeprefix("channel."), None)
    return getattr(video, name)


def assign(video: Video, values: Mapping[str, object], option: str, notes: Notes) -> None:
    """Set fields over what the source says."""
    if values.get("thumbnail_url", video.thumbnail_url) != video.thumbnail_url:
        values = {**dict.fromkeys(COMPANIONS["thumbnail_url"]), **values}
    for entry in video.unreadable:
        if entry.name in LISTS and not values.keys().isdisjoint(COMPANIONS[entry.name]):
            # "Nowhere" only stood in for the list that could not be read.
            values = {COMPANIONS[entry.name][0]: None, entry.name: None, **values}
    for name, value in values.items():
        if value != value_of(video, name):
            notes.add(Code.FIELD_INFERRED, name, f"set by {option}", value)
            if "." in name:
                video.channel = replace(video.channel or Channel(), **{name.removeprefix("channel."): value})
            else:
                setattr(video, name, value)
    if video.unreadable:
        video.unreadable = tuple(entry for entry in video.unreadable if entry.name not in values)


def option_value(option: str, name: str, raw: object, context: Context) -> dict[str, object]:
    """Return the fields that an option's value sets. Raises UsageError."""
    notes = Notes(context)
    try:
        values = read_value(name, raw, notes)
    except KeyError as error:
        raise UsageError(f"{option}: {error.args[0]}") from None
    why = next((note.detail for note in notes if note.code is Code.VALUE_INVALID), None)
    if why or not values:
        raise UsageError(f"{option} {name}: {why or 'the value is empty'}")
    return values
