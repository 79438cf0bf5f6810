"""Reads the videos of a web page: JSON-LD, microdata and RDFa, with Open Graph for the gaps."""

import re
from collections.abc import Iterator
from urllib.parse import urljoin

from msgspec import Struct
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from ...codecs.codec import FieldRef, read_or_note
from ...codecs.urls import read_url
from ...findings.codes import Code
from ...findings.notes import Context, Note, Notes
from ...model.video import Video
from ...normalize.locations import embed_url_for, same_place
from ..base import Batch, Damaged, Origin, Record, remark
from ..json.decode import Object, Undecodable
from ..schemaorg.graph import Graph
from ..schemaorg.lines import positions
from ..schemaorg.reader import NodeReader, NodeSource, add_document, drop_own_page_as_gallery
from . import opengraph
from .attributes import microdata, rdfa
from .elements import PageElements, elements_of
from .repeats import Distinct, absorb

_NO_MARKUP = "it has no VideoObject or og:video"
_MAYBE_SCRIPTED = f"{_NO_MARKUP}. If JavaScript adds the markup, save the rendered HTML and convert that"
# In lower case. Some templates write the colon of og:video as an entity.
_MARKUP_WORDS = (b"videoobject", b"og:video", b";video")
_SIGNS_OF_SCRIPTED_VIDEO = (
    rb"videoobject",
    rb"<(?:video[\s>]|iframe\s[^<>]*?(?:player|embed))",
    rb"""id=["']?(?:root|app|__next|__nuxt)["'\s>]""",
)


class PageFacts(Struct):
    """What a page says apart from its VideoObjects."""

    url: str | None
    tags: dict[str, str]
    is_noindex: bool
    has_one_video: bool


class MarkupSource(NodeSource):
    page: PageFacts | None = None


class PageReader(NodeReader):
    def read(self, batch: Batch, context: Context) -> Iterator[Record]:
        origin = batch.origin
        # Most pages of a site have no video, and searching one takes a fraction of the time that parsing does.
        if b"VideoObject" not in batch.data:
            lowered = batch.data.lower()
            if not any(word in lowered for word in _MARKUP_WORDS):
                yield remark(Note(Code.PAGE_WITHOUT_VIDEO, None, _why_no_markup(lowered), origin.url))
                return
        tree = LexborHTMLParser(batch.data)
        marks = elements_of(tree)
        tags = opengraph.tags_of(marks.metas)
        page_url, located = _locate(marks, tags, origin, context)
        context = located.context
        graph, notes = Graph(), Notes(context)
        damaged = _add_scripts(marks.scripts, batch.data, graph, notes)
        for nodes in (microdata(marks.microdata, tree), rdfa(marks.rdfa, tree, context.base_url)):
            _add(nodes, graph, notes)
        # A relative canonical link is valid HTML, and no business of the markup: only `complete` reports on it.
        yield Record(None, notes, source=located)
        facts = PageFacts(page_url, tags, _is_noindex(marks, origin), has_one_video=False)
        records = self._distinct_videos(graph, facts, batch.data, context)
        facts.has_one_video = len(records) == 1
        yield from records
        if not records:
            reason = "its video markup could not be read" if damaged else _why_no_markup(batch.data.lower())
            yield Record(None, Notes(context, [Note(Code.PAGE_WITHOUT_VIDEO, None, reason, page_url)]), source=facts)
        for line, why in damaged:
            note = Note(Code.RECORD_UNREADABLE, None, f"in a script with a VideoObject, {why}")
            yield Record(Damaged(), Notes(context, [note]), line)

    def _distinct_videos(self, graph: Graph, facts: PageFacts, data: bytes, context: Context) -> list[Record]:
        records: dict[int, tuple[Record, MarkupSource]] = {}
        distinct = Distinct()
        places = None
        for found in graph.videos():
            places = places or positions(data.decode("latin-1"), 1)
            position, notes = next(places), Notes(context)
            video = self.video_of(found, graph, notes)
            if video == Video() and _is_stub(found.node):
                continue
            _put_on_page(video, facts.url, notes)
            if kept := distinct.earlier_copy_of(video):
                absorb(kept, video, notes)
                record, source = records[id(kept)]
                record.notes.found += notes.found
                source.nodes.append(found.node)
            else:
                source = MarkupSource([found.node], position, facts)
                records[id(video)] = Record(video, notes, position.line, source), source
        for record, _ in records.values():
            assert isinstance(record.item, Video)
            drop_own_page_as_gallery(record.item, record.notes)
            record.item.noindex = facts.is_noindex or None
        return [record for record, _ in records.values()]

    def complete(self, records: list[Record]) -> list[Record]:
        for record in records:
            source, video = record.source, record.item
            if isinstance(source, Notes):
                record.notes.found[:0] = source.found
            elif isinstance(source, PageFacts) and opengraph.has_video(source.tags):
                record.item = Video(page_url=source.url, noindex=source.is_noindex or None)
                record.notes.found = [Note(Code.OPEN_GRAPH_ONLY)]
                opengraph.fill_gaps(record.item, source.tags, record.notes)
            elif (
                isinstance(source, MarkupSource)
                and isinstance(video, Video)
                and source.page
                and source.page.has_one_video
            ):
                opengraph.fill_gaps(video, source.page.tags, record.notes)
        return records


def _why_no_markup(lowered: bytes) -> str:
    return _MAYBE_SCRIPTED if any(re.search(sign, lowered) for sign in _SIGNS_OF_SCRIPTED_VIDEO) else _NO_MARKUP


def _is_stub(node: Object) -> bool:
    """A template's empty VideoObject, as opposed to one that says only things that the table lacks."""
    return not any(value for key, value in node.items() if not key.startswith("@"))


def _locate(marks: PageElements, tags: dict[str, str], origin: Origin, context: Context) -> tuple[str | None, Notes]:
    """The page's own URL, and findings whose context has the base of its relative URLs, as in a browser."""
    canonical = next(iter(marks.canonicals), "")
    stated = next((url for url in (canonical, tags.get("og:url", "")) if url.startswith("http")), None)
    # For a saved page, the place that it names is better evidence than the folder that it was saved in.
    base = (
        (origin.url if origin.fetched or not canonical.startswith("http") else canonical) or stated or context.base_url
    )
    notes = Notes()
    for href in marks.bases[:1]:
        try:
            base = urljoin(base or "", href)
        except ValueError:
            notes.add(Code.VALUE_INVALID, "page_url", "it is not a well-formed URL", href, "base")
    notes.context = replace(context, base_url=base)
    for url, path in ((canonical, "link rel=canonical"), (origin.url, None), (tags.get("og:url"), "og:url")):
        if url and (found := read_or_note(read_url, url, FieldRef("page_url", path), notes)):
            return found, notes
    return None, notes


def _add_scripts(texts: list[str], data: bytes, graph: Graph, notes: Notes) -> list[tuple[int, str]]:
    """Each script is read alone. Returns the line and the fault of those that held a video and were lost."""
    if not any("videoobject" in text.lower() for text in texts):
        return []
    damaged = []
    starts = re.finditer(rb"(?i)<script[^<>]*ld(?:\+|&#x2b;)json", data)
    position, line = 0, 1
    for text in texts:
        if start := next(starts, None):
            line += data.count(b"\n", position, start.start())
            position = start.start()
        try:
            add_document(graph, text if text.strip() else "null", line, notes)
        except Undecodable as error:
            if "videoobject" in text.lower():
                damaged.append((line + error.line - 1, str(error)))
            else:
                notes.add(Code.SCRIPT_UNREADABLE, None, str(error), text.strip(), line=line + error.line - 1)
    return damaged


def _add(nodes: list[Object], graph: Graph, notes: Notes) -> None:
    try:
        graph.add(nodes)
    except Undecodable as error:
        notes.add(Code.SCRIPT_UNREADABLE, None, str(error))


def _put_on_page(video: Video, page_url: str | None, notes: Notes) -> None:
    """The page that the markup is on is the video's page, whatever its own `url` says."""
    own = video.page_url
    if not page_url:
        return
    video.page_url = page_url
    if not own or same_place(own, page_url):
        return
    if embed_url_for(own) and not (video.player_url or video.content_url):
        video.player_url = own
    else:
        notes.shadowed("page_url", own, "url")


def _is_noindex(marks: PageElements, origin: Origin) -> bool:
    # A header line that names another crawler is not for Google.
    headers = [
        line for line in origin.robots.split("\n") if not re.match(r"(?i)\s*(?!googlebot|max-|unavail)[\w-]+\s*:", line)
    ]
    rules = [content for name, content in marks.metas if name in ("robots", "googlebot")] + headers
    words = re.split(r"[\s,;]+", re.sub(r"max-[\w-]+\s*:\s*[\w-]+|googlebot\s*:", "", ",".join(rules).lower()))
    return "noindex" in words or "none" in words
