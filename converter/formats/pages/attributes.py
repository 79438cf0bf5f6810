"""What microdata and RDFa have in common."""

from collections.abc import Iterable

from turbohtml import Element
from turbohtml.extract import MicrodataItem, RdfaItem

from ..json.decode import Json, Object, Undecodable
from ..schemaorg.graph import term

# A property's text holds that of all the properties inside it, so the work grows with their depth.
_DEEPEST_PROPERTY = 32


def check_depth(elements: Iterable[Element], properties: str) -> None:
    """Of elements in the page's order, and the selector of a property. Raises Undecodable."""
    depths: dict[Element | None, int] = {}
    for element in elements:
        parent = element.parent
        depths[element] = 1 + depths.get(None if parent is None else parent.closest(properties), 0)
        if depths[element] > _DEEPEST_PROPERTY:
            raise Undecodable(f"its properties are nested deeper than the limit of {_DEEPEST_PROPERTY} levels")


def node_of(item: MicrodataItem | RdfaItem) -> Object:
    types, name = (item.type, item.resource) if isinstance(item, RdfaItem) else ((item.type or "").split(), item.id)
    node: Object = {key: value for key, value in (("@type", one_or_many(types)), ("@id", name)) if value}
    for key, given in item.properties.items():
        node[term(key)] = one_or_many([value if isinstance(value, str) else node_of(value) for value in given])
    if node.get("interactionType") == "" and "userInteractionCount" in node:
        # Google's own example leaves the type in an attribute that microdata does not read.
        node["interactionType"] = "WatchAction"
    return node


def one_or_many(values: list[Json]) -> Json:
    return values[0] if len(values) == 1 else values
