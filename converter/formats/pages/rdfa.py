"""RDFa, as the JSON-LD that it stands for.

turbohtml reads RDFa Lite, and what is as good as that. The rest needs extruct, which takes 0.3 s to import.
"""

from turbohtml import Document, Element

from ..json.decode import Object
from .attributes import check_depth, node_of
from .elements import outermost, remove_attributes, shown_text

SCOPES = '[typeof*="VideoObject" i]'
_SUBJECTS = "[about], [resource], [typeof]"
_STATEMENTS = f"{_SUBJECTS}, [property], [rel], [rev]"
_GIVES_VALUE = "[content], [resource], [href], [src], [typeof], time[datetime]"


def rdfa(scopes: list[Element], document: Document, base: str | None) -> list[Object]:
    """The nodes of the videos' elements. It changes the tree. Raises Undecodable."""
    subjects = document.select(_SUBJECTS)
    videos, names = set(scopes), set(map(_name_of, scopes)) - {None}
    parts = outermost(element for element in subjects if element in videos or _name_of(element) in names)
    inner = {part: part.select(_STATEMENTS) for part in parts}
    statements = dict.fromkeys(element for elements in inner.values() for element in elements)
    check_depth(statements, _STATEMENTS)
    described = {_name_of(element) for element in subjects if not element.matches("[property]:not([typeof])")} - {None}
    is_page_a_video = not names.isdisjoint(("", base))
    if is_page_a_video or not all(_is_lite(each, part, described) for part in parts for each in inner[part]):
        from .rdfa_graph import rdfa_graph

        return rdfa_graph(scopes, document, base)
    for element in subjects:
        if element not in inner and element not in statements:
            remove_attributes(element, "typeof")
    for part, elements in inner.items():
        _write_as_lite(part, elements)
    return [node_of(item) for item in document.rdfa()]


def _name_of(element: Element) -> str | None:
    return element.attr("about", element.attr("resource"))


def _repeats_subject(element: Element, part: Element) -> bool:
    """As in <figure resource="#a"><video resource="#a" typeof="VideoObject">."""
    name = _name_of(element)
    return name is not None and name == _name_of(part) and not element.matches("[property], [rel]")


def _is_lite(element: Element, part: Element, described: set[str | None]) -> bool:
    """Whether it says something of the item around it and of nothing else."""
    if _repeats_subject(element, part):
        return element.parent is not None and element.parent.closest(_SUBJECTS) == part
    if element.matches("[about], [rev], [property][rel*=':']"):
        return False
    if element.attr("typeof") is not None:
        return element.attr("property") is not None
    target = element.attr("resource") or element.attr("href") or element.attr("src")
    if target in described:
        return False
    return element.attr("property") is not None or (target is not None and element.select_one(_STATEMENTS) is None)


def _write_as_lite(part: Element, elements: list[Element]) -> None:
    types = [part.attr("typeof")]
    for element in elements:
        if _repeats_subject(element, part):
            types.append(element.attr("typeof"))
            remove_attributes(element, "about", "resource", "typeof")
        elif element.attr("property") is None:
            element.attrs["property"] = element.attr("rel") or ""
        elif not element.matches(_GIVES_VALUE):
            element.attrs["content"] = shown_text(element)
    remove_attributes(part, "property")
    part.attrs["typeof"] = " ".join(filter(None, types))
