"""RDFa whose statements do not nest as its elements do, through extruct."""

import re
from html import escape, unescape

from extruct.rdfa import RDFaExtractor
from turbohtml import Document, Element

from ..json.decode import Json, Object
from ..schemaorg.graph import term
from .attributes import one_or_many
from .elements import outermost, resolved

# RDFa resolves URLs as it reads. This base marks those that had nothing to be resolved against.
_NO_BASE = "http://no-base.invalid/-/"
_NAMING = ("about", "resource", "href", "src")
# How far from the start of its node a value is looked for.
_REACH = 50_000


def rdfa_graph(scopes: list[Element], document: Document, base: str | None) -> list[Object]:
    # An RDF graph has no order, and its blank nodes get random names. Number them as they stand in the page.
    for number, element in enumerate(document.select("[typeof]")):
        if not _names_of(element, _NAMING, None):
            element.attrs["resource"] = f"#rdfa-{number}"
    # extruct reads the text of a <time>, where HTML+RDFa takes its datetime.
    for element in document.select("time[property][datetime]:not([content])"):
        element.attrs["content"] = element.attr("datetime") or ""
    # With its datatype, a duration or a date would come back in rdflib's spelling.
    for element in document.select("[datatype]"):
        element.attrs["datatype"] = ""
    base = base or _NO_BASE
    html = _parts_about(scopes, document, base)
    return _in_page_order(RDFaExtractor().extract(html.encode(), base_url=base), html, base)


def _in_page_order(nodes: list[Object], html: str, base: str) -> list[Object]:
    offsets: dict[str, int] = {}
    for found in re.finditer(rf' (?:{"|".join(_NAMING)})="([^"]*)"', html):
        offsets.setdefault(resolved(unescape(found[1]).strip(), base), found.start())

    def position(value: Json, start: int = 0) -> tuple[int, str]:
        text = value if isinstance(value, str) else str(value.get("@value") or value.get("@id") or "")
        return offsets.get(text) or html.find(text[:50], start, start + _REACH), text

    def ordered(values: Json, start: int) -> Json:
        if not isinstance(values, list):
            return _unbased(values)
        if len(values) > 1:
            values = sorted(values, key=lambda value: position(value, start))
        # As in JSON-LD that people write: a literal is its text, and one value needs no list.
        return one_or_many([_unbased(each.get("@value", each) if isinstance(each, dict) else each) for each in values])

    return [
        {term(key): ordered(values, offsets.get(node.get("@id", ""), 0)) for key, values in sorted(node.items())}
        for node in sorted(nodes, key=position)
    ]


def _names_of(element: Element, attributes: tuple[str, ...], base: str | None) -> set[str]:
    return {resolved(value.strip(), base) for value in map(element.attr, attributes) if value is not None}


def _parts_about(scopes: list[Element], document: Document, base: str) -> str:
    """The videos' elements and those that describe what they name: extruct is very slow on a whole page."""
    if any(base in _names_of(scope, _NAMING[:2], base) for scope in scopes):
        return document.html  # The page is the video, so any of its properties may be the video's.
    describing: dict[str, list[Element]] = {}
    subjects = document.select("[about], [resource], [typeof]")
    for element in subjects:
        for name in _names_of(element, _NAMING, base) - {base}:
            describing.setdefault(name, []).append(element)
    kept = list(scopes)
    for part in kept:
        for element in (part, *part.select("[typeof], [property], [rel]")):
            for name in _names_of(element, _NAMING, base):
                kept += describing.pop(name, ())
    parts = outermost(filter(set(kept).__contains__, subjects))
    if any(part.tag in ("html", "body") for part in parts):
        return document.html
    return f"<html><body>{''.join(map(_in_context, parts))}</body></html>"


def _in_context(element: Element) -> str:
    """An element, inside the vocabulary and the prefixes that its ancestors declare."""
    html = element.html
    for parent in element.ancestors:
        if isinstance(parent, Element):
            names = [name for name in parent.attrs if name.partition(":")[0] in ("vocab", "prefix", "xmlns")]
            if declarations := "".join(f' {name}="{escape(parent.attr(name) or "")}"' for name in names):
                html = f"<div{declarations}>{html}</div>"
    return html


def _unbased(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _unbased(part) for key, part in value.items()}
    if isinstance(value, int | float):
        return str(value).lower()
    if isinstance(value, str):
        return value.removeprefix(_NO_BASE).removeprefix(_NO_BASE[:-3])
    return value
