"""Microdata, as the JSON-LD that it stands for."""

from turbohtml import Document, Element

from ..json.decode import Object, Undecodable
from .attributes import check_depth, node_of
from .elements import outermost, remove_attributes, shown_text

SCOPES = '[itemscope][itemtype*="VideoObject" i]'
# Where the standard takes the value of each element from. Any other gives its text.
_VALUE_ATTRIBUTES = {"meta": "content", "object": "data", "data": "value", "meter": "value", "time": "datetime"}
_VALUE_ATTRIBUTES |= dict.fromkeys(("a", "area", "link"), "href")
_VALUE_ATTRIBUTES |= dict.fromkeys(("audio", "embed", "iframe", "img", "source", "track", "video"), "src")


def microdata(scopes: list[Element], document: Document) -> list[Object]:
    """The items of the videos' elements. It changes the tree. Raises Undecodable."""
    outer = outermost(scopes)
    parts = outer + _referred_to(outer, document)
    needed = {scope for part in parts for scope in (part, *part.select("[itemscope]"))}
    for scope in document.select("[itemscope]"):
        if scope not in needed:
            remove_attributes(scope, "itemscope")
    for scope in outer:
        remove_attributes(scope, "itemprop")
    elements = dict.fromkeys(element for part in parts for element in (part, *part.select("[itemprop]")))
    check_depth(elements, "[itemprop]")
    for element in elements:
        _spell_out(element)
    try:
        return [node_of(item) for item in document.microdata()]
    except RecursionError:
        raise Undecodable("its itemref attributes form a loop, or repeat too much") from None


def _referred_to(scopes: list[Element], document: Document) -> list[Element]:
    if not any(scope.matches("[itemref], :has([itemref])") for scope in scopes):
        return []
    ids = {name for element in document.select("[itemref]") for name in (element.attr("itemref") or "").split()}
    return outermost(element for element in document.select("[id]") if element.attr("id") in ids)


def _spell_out(element: Element) -> None:
    """Puts in a <meta> what Google reads and the standard does not: `content` anywhere, and text as it is shown."""
    if not (name := element.attr("itemprop")):
        return
    if element.attr("itemscope") is not None:
        if element.matches(f"{SCOPES}, [itemref], [itemid], :has([itemprop])"):
            return
        remove_attributes(element, "itemscope")
    source = _VALUE_ATTRIBUTES.get(element.tag)
    if source and element.attr(source):
        return
    value = element.attr("content") or ("" if source in ("href", "src") else shown_text(element))
    remove_attributes(element, "itemprop")
    element.insert(0, Element("meta", {"itemprop": name, "content": value}))
