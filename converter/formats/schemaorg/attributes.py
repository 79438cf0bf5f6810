"""Microdata and RDFa, through extruct, as the JSON-LD that they stand for."""

from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from .graph import Object, term

# RDFa resolves URLs as it reads. This base marks those that had nothing to be resolved against.
_NO_BASE = "http://no-base.invalid/-/"


def microdata(tree: LexborHTMLParser) -> list[Object]:
    scopes = tree.css('[itemscope][itemtype*="VideoObject" i]')
    if not scopes:
        return []
    # extruct takes 0.3 s to import and is slow on a whole page, so it gets only the videos' own elements.
    from extruct.w3cmicrodata import MicrodataExtractor

    if any(scope.css_first("[itemref]") for scope in scopes):
        fragments = [tree.html or ""]
    else:
        inside = {scope.mem_id for scope in scopes}
        fragments = [scope.html or "" for scope in scopes if not _has_ancestor_in(scope, inside)]
    extractor = MicrodataExtractor()
    return [_from_item(item) for html in fragments for item in extractor.extract(html.encode(), base_url="")]


def _has_ancestor_in(node: LexborNode, candidates: set[int]) -> bool:
    parent = node.parent
    while parent is not None and parent.mem_id not in candidates:
        parent = parent.parent
    return parent is not None


def _from_item(item: Any) -> Any:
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


def rdfa(tree: LexborHTMLParser, base: str | None) -> list[Object]:
    if not tree.css_first('[typeof*="VideoObject" i]'):
        return []
    from extruct.rdfa import RDFaExtractor

    # An RDF graph has no order, and its blank nodes get random names. Number them as they stand in the page.
    typed = tree.css("[typeof]")
    for number, node in enumerate(typed):
        if not {"about", "resource", "href", "src"} & node.attributes.keys():
            node.attrs["resource"] = f"#rdfa-{number}"
    html = tree.html or ""
    nodes = RDFaExtractor().extract(html.encode(), base_url=base or _NO_BASE)

    def position(value: Any) -> tuple[int, str]:
        text = value if isinstance(value, str) else str(value.get("@value") or value.get("@id") or "")
        fragment = text.rpartition("#")[2]
        return html.find(f'#{fragment}"' if "#" in text else text.rpartition("/")[2][:50]), text

    return [
        {
            term(key): sorted(map(_unbased, values), key=position) if isinstance(values, list) else _unbased(values)
            for key, values in sorted(node.items())
        }
        for node in sorted(nodes, key=position)
    ]


def _unbased(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: str(part).lower() if isinstance(part, bool) else _unbased(part) for key, part in value.items()}
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, str):
        return value.removeprefix(_NO_BASE).removeprefix(_NO_BASE[:-3])
    return value
