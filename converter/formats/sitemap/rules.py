"""What the XSD and Google demand of a sitemap, and a lenient reader does not care about."""

from functools import lru_cache
from typing import NamedTuple, cast

from ... import limits
from ...findings.codes import Code
from ...findings.faults import Fault
from ...findings.notes import Note, Notes
from ...findings.reasons import Reason
from ...model.video import Page, Video
from ...tables.tree import Binding, Node
from ..base import Origin, Record
from ..rules import Rules, Totals, as_fault
from ..xml.names import Element, as_written, split_tag
from .reader import DocumentSource, ElementSource
from .writer import SitemapWriter

# Extensions may follow the page's own tags in any order.
_ANY_ORDER = ("xhtml:link", "image:image", "news:news", "video:video")


class _Expected(NamedTuple):
    position: int
    node: Node
    once: bool
    has_more_rules: bool


class SitemapRules(Rules):
    is_submitted = True

    def inspect(self, record: Record, origin: Origin, totals: Totals) -> None:
        source, item, notes = record.source, record.item, record.notes
        if isinstance(source, DocumentSource):
            totals.entries += len(source.records)
            _check_document(source, origin.encoding, notes)
        elif isinstance(item, Video | Page):
            elements = cast(ElementSource, source)
            for element, node in elements:
                check_element(element, node, notes)
            page = item if isinstance(item, Page) else item.page if len(elements) > 1 else None
            if page:
                cast(SitemapWriter, self.writer).render_page("", page, notes)
                totals.news += bool(page.news)
            if isinstance(item, Page):
                self._check_page(item, notes)
            elif item.description is None:
                notes.add(Code.FIELD_MISSING, "description")

    def _check_page(self, page: Page, notes: Notes) -> None:
        if page.page_url:
            notes.found += cast(SitemapWriter, self.writer).check_page_url(page.page_url)
        elif not any(note.code is Code.VALUE_INVALID and note.field == "page_url" for note in notes):
            notes.add(Code.FIELD_MISSING, "page_url")

    def check_file(self, origin: Origin, totals: Totals, notes: Notes) -> None:
        super().check_file(origin, totals, notes)
        if totals.news > limits.SITEMAP_NEWS:
            notes.add(Fault.TOO_MANY_URLS, None, f"{limits.SITEMAP_NEWS:,} news entries", totals.news)
        if len(totals.hosts) > 1:
            why = "the file lists several hosts, each of which you must own"
            notes.add(Fault.DOUBTFUL_VALUE, "page_url", why, sorted(totals.hosts))

    def own_fault(self, note: Note) -> Note | None:
        match note.code:
            case Code.NODE_UNMAPPED if note.reason is not Reason.STYLESHEET:
                return as_fault(note, Fault.UNKNOWN_TAG)
            case Code.MARKUP_REMOVED:
                return as_fault(note, Fault.DOUBTFUL_VALUE, "it holds HTML, which Google shows as text or ignores")
            case Code.VALUE_EMPTY:
                return as_fault(note, Fault.DOUBTFUL_VALUE, "it is empty; fill it or leave it out")
            case Code.VALUE_APPROXIMATED:
                return as_fault(note, Fault.DOUBTFUL_VALUE)
            case Code.FIELD_DROPPED | Code.LIMIT_DROPPED if note.field not in ("id", "categories"):
                return self.value_fault(note, note.detail)
        return None


class IndexRules(SitemapRules):
    too_many = Fault.TOO_MANY_SITEMAPS

    def check_file(self, origin: Origin, totals: Totals, notes: Notes) -> None:
        super().check_file(origin, totals, notes)
        if origin.depth:
            notes.add(Fault.NESTED_INDEX)

    def value_fault(self, note: Note, advice: str | None) -> Note | None:
        if note.field == "page_url":
            return as_fault(note, Fault.INCOMPLETE_INDEX_URL, advice)
        return super().value_fault(note, advice)


def _check_document(source: DocumentSource, encoding: str, notes: Notes) -> None:
    document, records, names = source
    root = document.root
    namespace = split_tag(root.tag)[0]
    if document.opens_input:
        notes.element = root
        if encoding != "utf-8":
            notes.add(Fault.NOT_UTF_8, None, None, encoding)
        for name in root.attrib:
            if not name.endswith("}schemaLocation"):
                notes.add(Fault.UNKNOWN_TAG, None, as_written(root, name), root.get(name))
    for tag, notes.element in {element.tag: element for element in (*reversed(records), root)}.items():
        written, local = split_tag(tag)
        if not local.islower():
            notes.add(Fault.MISSPELLED_NAME, None, local.lower(), local)
        if written != namespace:
            notes.add(Fault.INCORRECT_NAMESPACE, None, names.standard[""], tag)
    notes.element = None


def check_element(element: Element, node: Node, notes: Notes) -> None:
    expected = _expected_in(node)
    seen = set()
    reached = 0
    for child in element:
        if (known := expected.get(child.tag)) is None:
            continue
        position, child_node, once, has_more_rules = known
        notes.element = child
        if position < reached:
            notes.add(Fault.TAG_ORDER, None, child_node.name)
        else:
            reached = position
        if once:
            if child_node in seen:
                notes.add(Fault.REPEATED_TAG, None, f"{child_node.name} may occur only once")
            seen.add(child_node)
        if has_more_rules:
            _check_child(child, child_node, notes)
    notes.element = None


@lru_cache(maxsize=64)
def _expected_in(parent: Node) -> dict[object, _Expected]:
    expected: dict[object, _Expected] = {}
    for position, (tag, node) in enumerate(parent.children.items()):
        field = node.record or (node.binding and node.binding.field)
        # The model has several categories, and a sitemap one.
        repeats = node.name == "video:video" or bool(field and field.many and node.name != "video:category")
        row = node.row
        is_simple = node.leaf and not (node.attributes or row.deprecated or row.max_length or row.pattern)
        place = len(parent.children) if node.name in _ANY_ORDER else position
        expected[tag] = _Expected(place, node, not repeats, not is_simple and node.name != "video:video")
    return expected


def _check_child(child: Element, node: Node, notes: Notes) -> None:
    text = child.text or ""
    if node.row.deprecated:
        notes.add(Fault.DEPRECATED_TAG, None, node.name)
    for name, binding in node.attributes.items():
        if (raw := child.get(name)) is not None:
            if binding.row.deprecated and not node.row.deprecated:
                notes.add(Fault.DEPRECATED_TAG, None, binding.ref.path)
            _check_spelling(raw, binding, notes)
    if node.binding:
        if child.get("type") is not None and "type" not in node.attributes:
            notes.add(Fault.UNKNOWN_TAG, None, f"{node.name}/@type")
        if len(child):
            notes.add(Fault.INVALID_TAG_VALUE, node.binding.ref.field, "markup in it must be escaped", text)
        _check_spelling(text, node.binding, notes)
    elif node.children:
        check_element(child, node, notes)
    elif node.hook:
        codes = " ".join(text.split())
        if text != (codes.lower() if node.name == "video:platform" else codes.upper()) or codes.lower() in (
            "all",
            "none",
        ):
            notes.add(Fault.INVALID_TAG_VALUE, node.row.field, "expected codes in the right case, unpadded", text)


def _check_spelling(raw: str, binding: Binding, notes: Notes) -> None:
    """The XSD counts padding towards a length or a pattern, and knows no `own`."""
    row = binding.row
    code = Fault.INVALID_ATTRIBUTE_VALUE if "@" in row.path else Fault.INVALID_TAG_VALUE
    if row.max_length and not row.min_length and len(raw) > row.max_length:
        notes.add(code, binding.ref.field, f"it is longer than {row.max_length} characters", raw, row.path)
    elif row.pattern and raw != (raw.strip().lower() if binding.codec == "word" else raw.strip()):
        notes.add(code, binding.ref.field, f"it must match {row.pattern}", raw, row.path)
    elif raw == "own" and row.values:
        notes.add(code, binding.ref.field, "expected purchase or rent", raw, row.path)
