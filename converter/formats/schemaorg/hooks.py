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
from .graph import Graph, has_type, term, types_of

Piece = tuple[str, object]
Pieces = list[Piece]
SEEK_INPUT = "required name=seek_to_second_number"
# Of these types, a node may be a whole country. Any other is a state, a city, a district or a building.
_VAGUE_TYPES = frozenset({"place", "administrativearea", "definedregion", "geoshape", "postaladdress", "thing"})
_SIGNS_OF_A_PART = frozenset(
    "addressRegion addressLocality postalCode postalCodePrefix postalCodeRange streetAddress geo latitude "
    "box circle line polygon geoRadius".split()
)
_CONTAINERS = ("containedInPlace", "containedIn")
_NAMES = ("identifier", "name", "alternateName")
_READ = _SIGNS_OF_A_PART.union(_CONTAINERS, _NAMES, ("addressCountry", "address"))
# References may go round in a circle.
_DEEPEST = 8


class Values(NamedTuple):
    """What a hook is given of its property."""

    entries: list[Json]
    is_array: bool
    graph: Graph


def _member(entry: Object, keys: tuple[str, ...], path: str, notes: Notes, also: tuple[str, ...] = ()) -> Json:
    """The first of the keys that a node has. Its other keys are reported."""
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


def _regions(allowed: bool) -> Hook[Values, Piece]:
    field, key = ("allowed_countries", "regionsAllowed") if allowed else ("denied_countries", "ineligibleRegion")

    def read(node: Node, values: Values, draft: Draft, notes: Notes) -> None:
        names, has_parts = [], False
        for entry in values.entries:
            for place in PlaceReader(values.graph, node.path, notes).places(entry):
                has_parts |= place.is_part
                if not place.is_part or counts_as_its_country(entry, FieldRef(field, node.path), notes):
                    names.append(place.country)
        codes = _read("regions", "\n".join(names), field, node, notes)
        # An empty array states nothing.
        if codes is not None or has_parts:
            draft.restrict("countries", allowed, codes or (), notes)

    def write(video: Video, out: Pieces, notes: Notes) -> None:
        out.append((key, list(getattr(video, field))))

    return Hook(read, write)


def _write_thumbnails(video: Video, out: Pieces, notes: Notes) -> None:
    first = Thumbnail(video.thumbnail_url, video.thumbnail_width, video.thumbnail_height)
    urls, sized = [], []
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
            sized.append(image | {name: f"{size} px" for name, size in sizes.items()})
    out += [
        (key, found[0] if len(found) == 1 else found)
        for key, found in (("thumbnailUrl", urls), ("thumbnail", sized))
        if found
    ]


def _read_identifiers(node: Node, values: Values, draft: Draft, notes: Notes) -> None:
    for entry in values.entries:
        if isinstance(entry, str):
            draft.state("id", _read("text", entry, "id", node, notes), notes, FieldRef("id", node.path))
            continue
        label = "propertyID" if "propertyID" in entry else "name"
        value = _read(
            "text", _member(entry, ("value",), node.path, notes, also=(label,)) or "", "external_ids", node, notes
        )
        name = _read("text", entry.get(label, ""), "external_ids", node, notes)
        if value or name:
            draft.list_of("external_ids").append(Named(value, name))


def _write_identifiers(video: Video, out: Pieces, notes: Notes) -> None:
    found: list[Json] = [video.id] if video.id else []
    for entry in video.external_ids:
        members = {"@type": "PropertyValue", "propertyID": entry.name, "value": entry.value}
        found.append({key: value for key, value in members.items() if value})
    out.append(("identifier", found[0] if len(found) == 1 else found))


def _read_subscription(node: Node, values: Values, draft: Draft, notes: Notes) -> None:
    for entry in values.entries:
        if isinstance(entry, dict):
            # A MediaSubscription names the one that is required.
            _member(entry, (), node.path, notes)
        required = isinstance(entry, dict) or _read("boolean", entry, "requires_subscription", node, notes)
        draft.state("requires_subscription", required, notes, FieldRef("requires_subscription", node.path))


def _write_subscription(video: Video, out: Pieces, notes: Notes) -> None:
    out.append(("requiresSubscription", video.requires_subscription))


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
        draft.state(
            "seek_template",
            _read("template", target, "seek_template", node, notes),
            notes,
            FieldRef("seek_template", node.path),
        )


def _write_seek(video: Video, out: Pieces, notes: Notes) -> None:
    action = {"@type": "SeekToAction", "target": video.seek_template, "startOffset-input": SEEK_INPUT}
    out.append(("potentialAction", action))


class Place(NamedTuple):
    # As the source spells it.
    country: str
    is_part: bool = False


class PlaceReader:
    def __init__(self, graph: Graph, path: str, notes: Notes) -> None:
        self.graph, self.path, self.notes = graph, path, notes

    def places(self, value: Json, depth: int = 0) -> list[Place]:
        if isinstance(value, str):
            return [Place(value)]
        if isinstance(value, list):
            return [place for entry in value if entry is not None for place in self.places(entry, depth + 1)]
        if not isinstance(value, dict) or depth > _DEEPEST:
            return [Place(UNKNOWN_PLACE)]
        node = {term(key): entry for key, entry in self.graph.follow(value).items() if entry}
        for key in node:
            if key not in _READ and not key.startswith("@"):
                self.notes.unmapped(f"{self.path}/{key}", node[key])
        # A place that names no country must not pass for no limit.
        return self._of_node(node, depth + 1) or [Place(UNKNOWN_PLACE)]

    def _of_node(self, node: Object, depth: int) -> list[Place]:
        types = {name.lower() for name in types_of(node)}
        names = [text.strip() for key in _NAMES for text in _texts(node.get(key))]
        stated = next((node[key] for key in ("addressCountry", "address") if key in node), None)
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
        if container := next((node[key] for key in _CONTAINERS if key in node), None):
            return [Place(each.country, is_part=True) for each in self.places(container, depth)]
        if is_part or ("administrativearea" in types and any(map(_may_be_a_state, names))):
            return []
        return _country_among(names)


def _texts(value: Json) -> list[str]:
    entries = value if isinstance(value, list) else (value,)
    entries = [entry.get("value") if isinstance(entry, dict) else entry for entry in entries]
    return [entry for entry in entries if isinstance(entry, str)]


def _country_among(names: list[str]) -> list[Place]:
    """A node is one place, so its name is never split: "Los Angeles, CA" is not Canada."""
    return [Place(name) for name in names if countries_named(name) is not None][:1]


def _is_named_otherwise(place: Place, names: list[str]) -> bool:
    """A Place called Paris, whose address says only France."""
    return bool(names) and countries_named(place.country) not in map(countries_named, names)


def _may_be_a_state(name: str) -> bool:
    return name.upper() == "GEORGIA" or (len(name) <= 3 and name.upper() not in ("US", "USA", "GB", "UK"))


HOOKS: dict[str, Hook[Values, Piece]] = {
    "thumbnails": Hook(write=_write_thumbnails),
    "allowed_regions": _regions(allowed=True),
    "denied_regions": _regions(allowed=False),
    "identifier": Hook(_read_identifiers, _write_identifiers),
    "subscription": Hook(_read_subscription, _write_subscription),
    "keywords": Hook(_read_keywords, _write_keywords),
    "seek": Hook(_read_seek, _write_seek),
}
