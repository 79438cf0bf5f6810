"""Reads and writes the hard cases that mappings/schemaorg.toml names."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from typing import NamedTuple

from ...codecs import CODECS
from ...codecs.codec import FieldRef, read_or_note
from ...codecs.countries import countries_named, country_of_part
from ...codecs.regions import UNKNOWN_PLACE, counts_as_its_country
from ...findings.codes import Code
from ...findings.notes import Notes
from ...model.video import Named, Thumbnail, Video
from ...tables.draft import Draft
from ...tables.tree import Hook, Node
from ..json.decode import Json, Object
from .graph import Graph, as_list, has_type, term, types_of

Piece = tuple[str, object]
Pieces = list[Piece]
SEEK_INPUT = "required name=seek_to_second_number"
# Of these types, a node may be a whole country. Any other is a state, a city, a district or a building.
_VAGUE_TYPES = frozenset({"place", "administrativearea", "definedregion", "geoshape", "postaladdress", "thing"})
_SIGNS_OF_A_PART = frozenset(
    "addressRegion addressLocality postalCode postalCodePrefix postalCodeRange streetAddress geo latitude "
    "box circle line polygon geoRadius".split()
)
_NAMES = ("identifier", "name", "alternateName")
_PLACE_KEYS = (*_SIGNS_OF_A_PART, *_NAMES, "containedInPlace", "containedIn", "addressCountry", "address")
# References may go round in a circle.
_DEEPEST = 8


class Values(NamedTuple):
    """A hook is given the entries of its property, and the graph that references lead into."""

    entries: list[Json]
    is_array: bool
    graph: Graph


def _member(entry: Object, keys: tuple[str, ...], path: str, notes: Notes, also: tuple[str, ...] = ()) -> Json:
    """Return the value of the first of the keys that a node has, and report its other keys."""
    chosen = next((key for key in keys if key in entry), None)
    for key, value in entry.items():
        if key != chosen and key not in also and not key.startswith("@"):
            notes.unmapped(f"{path}/{key}", value)
    return entry.get(chosen or "")


def _read(codec: str, raw: Json, field: str, node: Node, notes: Notes) -> Json:
    if isinstance(raw, str):
        return read_or_note(CODECS[codec].read, raw, FieldRef(field, node.path), notes)
    notes.unmapped(node.path, raw)
    return None


def _state(draft: Draft, codec: str, raw: Json, node: Node, notes: Notes) -> None:
    """Read one value for the field of the node's row."""
    field = node.row.field
    draft.state(field, _read(codec, raw, field, node, notes), notes, FieldRef(field, node.path))


def _read_regions(node: Node, values: Values, draft: Draft, notes: Notes) -> None:
    field = node.row.field
    names = []
    has_parts = False
    for entry in values.entries:
        for place in PlaceReader(values.graph, node.path, notes).places(entry):
            has_parts |= place.is_part
            if not place.is_part or counts_as_its_country(entry, FieldRef(field, node.path), notes):
                names.append(place.country)
    codes = _read("regions", "\n".join(names), field, node, notes)
    # An empty array states nothing.
    if codes is not None or has_parts:
        draft.restrict("countries", field == "allowed_countries", codes or (), notes)


def _append(out: Pieces, key: str, values: list[Json]) -> None:
    """Write one value alone, and several as an array."""
    if values:
        out.append((key, values[0] if len(values) == 1 else values))


def _write_thumbnails(video: Video, out: Pieces, notes: Notes) -> None:
    first = Thumbnail(video.thumbnail_url, video.thumbnail_width, video.thumbnail_height)
    urls = []
    images = []
    for thumbnail in (first, *video.extra_thumbnails):
        sizes = {"width": thumbnail.thumbnail_width, "height": thumbnail.thumbnail_height}
        sizes = {name: size for name, size in sizes.items() if size is not None}
        if not thumbnail.thumbnail_url:
            for name, size in sizes.items():
                notes.dropped(f"thumbnail_{name}" if thumbnail is first else "extra_thumbnails", "it needs a URL", size)
            continue
        urls.append(thumbnail.thumbnail_url)
        if thumbnail.thumbnail_time is not None:
            notes.dropped("extra_thumbnails", "schema.org has no place for its timing", thumbnail.thumbnail_time)
        if sizes:
            image = {"@type": "ImageObject", "url": thumbnail.thumbnail_url}
            images.append(image | {name: f"{size} px" for name, size in sizes.items()})
    _append(out, "thumbnailUrl", urls)
    _append(out, "thumbnail", images)


def _read_identifiers(node: Node, values: Values, draft: Draft, notes: Notes) -> None:
    for entry in values.entries:
        if isinstance(entry, str):
            _state(draft, "text", entry, node, notes)
            continue
        label = "propertyID" if "propertyID" in entry else "name"
        raw = _member(entry, ("value",), node.path, notes, also=(label,))
        value = _read("text", raw or "", "external_ids", node, notes)
        name = _read("text", entry.get(label, ""), "external_ids", node, notes)
        if value or name:
            draft.list_of("external_ids").append(Named(value, name))


def _write_identifiers(video: Video, out: Pieces, notes: Notes) -> None:
    found: list[Json] = [video.id] if video.id else []
    for entry in video.external_ids:
        members = {"@type": "PropertyValue", "propertyID": entry.name, "value": entry.value}
        found.append({key: value for key, value in members.items() if value})
    _append(out, "identifier", found)


def _read_subscription(node: Node, values: Values, draft: Draft, notes: Notes) -> None:
    for entry in values.entries:
        if isinstance(entry, dict):
            # A MediaSubscription names the one that is required.
            _member(entry, (), node.path, notes)
            entry = "true"
        _state(draft, "boolean", entry, node, notes)


def _read_keywords(node: Node, values: Values, draft: Draft, notes: Notes) -> None:
    tags = draft.list_of("tags")
    for entry in values.entries:
        text = entry if isinstance(entry, str) else _member(entry, ("name",), node.path, notes)
        if not values.is_array:
            tags += _read("keywords", text, "tags", node, notes) or ()
        elif tag := _read("name", text, "tags", node, notes):
            tags.append(tag)


def _write_keywords(video: Video, out: Pieces, notes: Notes) -> None:
    out.append(("keywords", video.tags))


def _read_seek(node: Node, values: Values, draft: Draft, notes: Notes) -> None:
    for entry in values.entries:
        if not isinstance(entry, dict) or not has_type(entry, "SeekToAction"):
            notes.unmapped(node.path, entry)
            continue
        entry = {term(key): value for key, value in entry.items()}
        target = _member(entry, ("target",), node.path, notes, also=("startOffset-input",))
        if isinstance(target, dict):
            target = _member(target, ("urlTemplate",), f"{node.path}/target", notes)
        if target is None:
            notes.add(Code.VALUE_INVALID, "seek_template", "the SeekToAction has no target", None, node.path)
            continue
        if entry.get("startOffset-input") != SEEK_INPUT:
            expected = f'"startOffset-input": "{SEEK_INPUT}"'
            notes.add(Code.VALUE_RESPELLED, "seek_template", expected, entry.get("startOffset-input"), node.path)
        _state(draft, "template", target, node, notes)


def _write_seek(video: Video, out: Pieces, notes: Notes) -> None:
    action = {"@type": "SeekToAction", "target": video.seek_template, "startOffset-input": SEEK_INPUT}
    out.append(("potentialAction", action))


class Place(NamedTuple):
    """A place is a country, or a part of one."""

    # As the source spells it.
    country: str
    is_part: bool = False


class PlaceReader:
    """Reads the places of regionsAllowed and ineligibleRegion. A state or a city is never taken for its country."""

    def __init__(self, graph: Graph, path: str, notes: Notes) -> None:
        self.graph = graph
        self.path = path
        self.notes = notes

    def places(self, value: Json, depth: int = 0) -> list[Place]:
        if isinstance(value, str):
            return [Place(value)]
        if isinstance(value, list):
            return [place for entry in value if entry is not None for place in self.places(entry, depth + 1)]
        if not isinstance(value, dict) or depth > _DEEPEST:
            return [Place(UNKNOWN_PLACE)]
        node = {term(key): entry for key, entry in self.graph.follow(value).items() if entry}
        _member(node, (), self.path, self.notes, also=_PLACE_KEYS)
        # A place that names no country must not pass for no limit.
        return self._of_node(node, depth + 1) or [Place(UNKNOWN_PLACE)]

    def _of_node(self, node: Object, depth: int) -> list[Place]:
        types = {name.lower() for name in types_of(node)}
        names = [text.strip() for key in _NAMES for text in _texts(node.get(key))]
        stated = node.get("addressCountry") or node.get("address")
        if "country" in types:
            return _country_among(names) or (self.places(stated, depth) if stated else [])
        if coded := next(filter(None, map(country_of_part, names)), None):
            return [Place(coded, is_part=True)]
        is_part = not (types <= _VAGUE_TYPES and _SIGNS_OF_A_PART.isdisjoint(node))
        if stated:
            # An address in plain text may be a whole line, such as "Los Angeles, CA".
            is_line = "addressCountry" not in node and isinstance(stated, str) and not countries_named(stated)
            places = [] if is_line else self.places(stated, depth)
            return [Place(each.country, is_part or each.is_part or _is_named_otherwise(each, names)) for each in places]
        if container := node.get("containedInPlace") or node.get("containedIn"):
            return [Place(each.country, is_part=True) for each in self.places(container, depth)]
        if is_part or ("administrativearea" in types and any(map(_may_be_a_state, names))):
            return []
        return _country_among(names)


def _texts(value: Json) -> list[str]:
    entries = [entry.get("value") if isinstance(entry, dict) else entry for entry in as_list(value)]
    return [entry for entry in entries if isinstance(entry, str)]


def _country_among(names: list[str]) -> list[Place]:
    """Return the first name that is a country's. A name is never split: "Los Angeles, CA" is not Canada."""
    return [Place(name) for name in names if countries_named(name) is not None][:1]


def _is_named_otherwise(place: Place, names: list[str]) -> bool:
    """True if the node's name is not its country's, as when Paris has an address that says only France."""
    return bool(names) and countries_named(place.country) not in map(countries_named, names)


def _may_be_a_state(name: str) -> bool:
    return name.upper() == "GEORGIA" or (len(name) <= 3 and name.upper() not in ("US", "USA", "GB", "UK"))


HOOKS: dict[str, Hook[Values, Piece]] = {
    "thumbnails": Hook(write=_write_thumbnails),
    "regions": Hook(read=_read_regions),
    "identifier": Hook(_read_identifiers, _write_identifiers),
    "subscription": Hook(read=_read_subscription),
    "keywords": Hook(_read_keywords, _write_keywords),
    "seek": Hook(_read_seek, _write_seek),
}
