"""Reads the places of regionsAllowed and ineligibleRegion. A state or a city is never taken for its country."""

from typing import NamedTuple

from ...codecs.countries import countries_named, country_of_part
from ...codecs.regions import UNKNOWN_PLACE
from ...findings.notes import Notes
from ..json.decode import Json, Object
from .graph import Graph, term, types_of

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
