"""Microdata and RDFa, through extruct, as the JSON-LD that they stand for."""

import re
from collections.abc import Iterator
from html import escape, unescape
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..json.decode import Json, Object
from ..schemaorg.graph import term

# RDFa resolves URLs as it reads. This base marks those that had nothing to be resolved against.
_NO_BASE = "http://no-base.invalid/-/"
_NAMING = ("about", "resource", "href", "src")
# How far from the start of its node a value is looked for.
_REACH = 50_000


def microdata(scopes: list[LexborNode], tree: LexborHTMLParser) -> list[Object]:
    if not scopes:
        return []
    # extruct takes 0.3 s to import and is slow on a whole page, so it gets only the videos' own elements.
    from extruct.w3cmicrodata import MicrodataExtractor

    if any(scope.css_first("[itemref]") for scope in scopes):
        fragments = [tree.html or ""]
    else:
        fragments = [scope.html or "" for scope in _outermost(scopes)]
    extractor = MicrodataExtractor()
    return [_from_item(item) for html in fragments for item in extractor.extract(html.encode(), base_url="")]


def _ancestors(node: LexborNode) -> Iterator[LexborNode]:
    parent = node.parent
    while parent is not None and parent.is_element_node:
        yield parent
        parent = parent.parent


def _outermost(nodes: list[LexborNode]) -> list[LexborNode]:
    ids = {node.mem_id for node in nodes}
    return [node for node in nodes if not any(parent.mem_id in ids for parent in _ancestors(node))]


def _from_item(item: Json) -> Json:
    if isinstance(item, list):
        return [_from_item(entry) for entry in item]
    if not isinstance(item, dict):
        return item
    node = {key: _from_item(value) for key, value in item.get("properties", {}).items()}
    if not node and item.get("value") and "VideoObject" not in str(item.get("type")):
        return item["value"]
    if node.get("interactionType") == "" and "userInteractionCount" in node:
        # Google's own example leaves the type in an attribute that microdata does not read.
        node["interactionType"] = "WatchAction"
    return {f"@{key}": item[key] for key in ("type", "id") if key in item} | node


def rdfa(scopes: list[LexborNode], tree: LexborHTMLParser, base: str | None) -> list[Object]:
    if not scopes:
        return []
    from extruct.rdfa import RDFaExtractor

    # An RDF graph has no order, and its blank nodes get random names. Number them as they stand in the page.
    for number, node in enumerate(tree.css("[typeof]")):
        if node.attributes.keys().isdisjoint(_NAMING):
            node.attrs["resource"] = f"#rdfa-{number}"
    base = base or _NO_BASE
    html = _parts_about(scopes, tree, base)
    nodes = RDFaExtractor().extract(html.encode(), base_url=base)
    return _in_page_order(nodes, html, base)


def _in_page_order(nodes: list[Object], html: str, base: str) -> list[Object]:
    offsets: dict[str, int] = {}
    for found in re.finditer(rf' (?:{"|".join(_NAMING)})="([^"]*)"', html):
        offsets.setdefault(_resolved(base, unescape(found[1])), found.start())

    def position(value: Json, start: int = 0) -> tuple[int, str]:
        text = value if isinstance(value, str) else str(value.get("@value") or value.get("@id") or "")
        return offsets.get(text) or html.find(text[:50], start, start + _REACH), text

    def ordered(values: Json, start: int) -> Json:
        if not isinstance(values, list):
            return _unbased(values)
        if len(values) > 1:
            values = sorted(values, key=lambda value: position(value, start))
        return list(map(_unbased, values))

    return [
        {term(key): ordered(values, offsets.get(node.get("@id", ""), 0)) for key, values in sorted(node.items())}
        for node in sorted(nodes, key=position)
    ]


def _parts_about(scopes: list[LexborNode], tree: LexborHTMLParser, base: str) -> str:
    """The videos' elements and those that describe what they name: RDFa is very slow on a whole page."""

    def names_of(node: LexborNode, attributes: tuple[str, ...]) -> set[str]:
        values = (value or "" for name, value in node.attributes.items() if name in attributes)
        return {_resolved(base, value) for value in values}

    page = _resolved(base, "")
    if any(page in names_of(scope, _NAMING[:2]) for scope in scopes):
        return tree.html or ""  # The page is the video, so any of its properties may be the video's.
    describing: dict[str, list[LexborNode]] = {}
    subjects = tree.css("[about], [resource], [typeof]")
    for node in subjects:
        for name in names_of(node, _NAMING) - {page}:
            describing.setdefault(name, []).append(node)
    kept = list(scopes)
    for part in kept:
        for node in part.css("[typeof], [property], [rel]"):
            for name in names_of(node, _NAMING):
                kept += describing.pop(name, ())
    ids = {node.mem_id for node in kept}
    in_order = {node.mem_id: node for node in subjects if node.mem_id in ids}
    parts = _outermost(list(in_order.values()))
    if any(part.tag in ("html", "body") for part in parts):
        return tree.html or ""
    return f"<html><body>{''.join(map(_in_context, parts))}</body></html>"


def _resolved(base: str, name: str) -> str:
    try:
        return name if name.startswith("http") else urljoin(base, name.strip())
    except ValueError:
        return name


def _in_context(node: LexborNode) -> str:
    """An element, inside the vocabulary and the prefixes that its ancestors declare."""
    html = node.html or ""
    for parent in _ancestors(node):
        pairs = [
            pair for pair in parent.attributes.items() if pair[0].partition(":")[0] in ("vocab", "prefix", "xmlns")
        ]
        if declarations := "".join(f' {name}="{escape(value or "")}"' for name, value in pairs):
            html = f"<div{declarations}>{html}</div>"
    return html


def _unbased(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: str(part).lower() if isinstance(part, bool) else _unbased(part) for key, part in value.items()}
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, str):
        return value.removeprefix(_NO_BASE).removeprefix(_NO_BASE[:-3])
    return value
