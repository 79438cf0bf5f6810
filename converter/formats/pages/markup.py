"""Gathers a page's JSON-LD, microdata and RDFa into one graph."""

from collections.abc import Callable
from typing import NamedTuple

from turbohtml import Element

from ...findings.codes import Code
from ...findings.notes import Notes
from ..json.decode import Json, Object, Undecodable
from ..schemaorg.graph import Graph, has_type
from ..schemaorg.reader import add_document
from . import microdata, rdfa
from .elements import outermost
from .page import WebPage

# A property that is added to each marked-up element, to find the element again from its node.
_ELEMENT = "urn:vidcross:element"


class Lost(NamedTuple):
    """Markup that held a video and could not be read."""

    line: int | None
    why: str
    text: str


class Markup(Graph):
    def __init__(self, page: WebPage, notes: Notes) -> None:
        super().__init__()
        self.lost: list[Lost] = []
        # The nodes that are items of an ItemList, by id(), and the URL that their ListItem gives.
        self.listed: dict[int, str | None] = {}
        self._elements = page.scopes
        self._has_lists = False
        document = page.document
        self._add_scripts(document.select("script"), notes)
        scopes = list(filter(_is_live, document.select(f"{microdata.SCOPES}, {rdfa.SCOPES}")))
        items = [scope for scope in scopes if scope.matches(microdata.SCOPES)]
        self._add_items(items, "microdata", "itemprop", lambda: microdata.microdata(items, document))
        typed = [scope for scope in scopes if scope.matches(rdfa.SCOPES)]
        self._add_items(typed, "RDFa", "property", lambda: rdfa.rdfa(typed, document, page.context.base_url))

    def take_element(self, node: Object) -> Element | None:
        """The element that a video's node was read from."""
        numbers = node.pop(_ELEMENT, [])
        number = str(next(iter(numbers), "") if isinstance(numbers, list) else numbers)
        return self._elements[int(number)] if number.isdecimal() and int(number[:9]) < len(self._elements) else None

    def add(self, value: Json, has_ids: bool = True) -> int:
        count = super().add(value, has_ids)
        if count and self._has_lists:
            self._find_lists(value)
        return count

    def _find_lists(self, value: Json) -> None:
        if isinstance(value, dict) and has_type(value, "ItemList"):
            entries = value.get("itemListElement")
            for entry in entries if isinstance(entries, list) else [entries]:
                if isinstance(entry, dict):
                    url = entry.get("url") if "item" in entry else None
                    self.listed[id(entry.get("item", entry))] = url if isinstance(url, str) else None
        for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
            if isinstance(inner, dict | list):
                self._find_lists(inner)

    def _add_scripts(self, scripts: list[Element], notes: Notes) -> None:
        """Each is read alone, so that a broken one costs no other."""
        texts = [
            (script.source_line or 1, text)
            for script in scripts
            if "ld+json" in (script.attr("type") or "").lower() and (text := script.text).strip() and _is_live(script)
        ]
        if not any(_names_video(text) for _, text in texts):
            return
        for line, text in texts:
            self._has_lists = "ItemList" in text
            try:
                add_document(self, text, line, notes)
            except Undecodable as error:
                if _names_video(text):
                    self.lost.append(Lost(line + error.line - 1, f"in a script with a VideoObject, {error}", text))
                else:
                    notes.add(Code.SCRIPT_UNREADABLE, None, str(error), text.strip(), line=line + error.line - 1)

    def _add_items(self, scopes: list[Element], syntax: str, attribute: str, read: Callable[[], list[Object]]) -> None:
        if not scopes:
            return
        self._has_lists = False
        links = [
            Element("meta", {attribute: _ELEMENT, "content": str(len(self._elements) + n)}) for n in range(len(scopes))
        ]
        self._elements += scopes
        for scope, link in zip(scopes, links, strict=True):
            scope.insert(0, link)
        try:
            self.add(read())
        except Undecodable as error:
            for link in links:
                link.extract()
            why = f"in the {syntax} of a VideoObject, {error}"
            self.lost += [Lost(scope.source_line, why, scope.html) for scope in outermost(scopes)]


def _names_video(text: str) -> bool:
    return "VideoObject" in text or "videoobject" in text.lower()


def _is_live(element: Element) -> bool:
    """What is in a <template> is a pattern for a script to fill in."""
    return not any(isinstance(node, Element) and node.tag == "template" for node in element.ancestors)
