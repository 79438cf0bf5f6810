"""Reads the videos of a web page: JSON-LD, microdata and RDFa, with Open Graph for the gaps."""

import re
from collections.abc import Iterator
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser

from ...codecs.codec import Spot, read_or_note
from ...codecs.urls import read_url
from ...findings.notes import Note, Notes
from ...model import Video
from ...normalize.locations import embed_url_for, same_place
from ...tables.draft import build
from ...tables.statements import Values
from ..base import Batch, Damaged, Origin
from ..json.decode import Undecodable
from ..schemaorg.graph import Graph, Object
from ..schemaorg.lines import LineFinder
from ..schemaorg.reader import NodeReader, add_document, drop_own_page_as_gallery
from . import opengraph
from .attributes import microdata, rdfa
from .elements import Landmarks, landmarks_of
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


class PageReader(NodeReader):
    def read(self, batch: Batch, notes: Notes) -> Iterator[Video | Damaged]:
        origin = batch.origin
        # Most pages of a site have no video, and searching one takes a fraction of the time that parsing does.
        if b"VideoObject" not in batch.data:
            lowered = batch.data.lower()
            if not any(word in lowered for word in _MARKUP_WORDS):
                _note_no_video(_why_no_markup(lowered), origin.url, notes)
                return
        # A source with a known encoding has been recoded to UTF-8; otherwise lexbor sniffs as a browser does.
        tree = LexborHTMLParser(batch.data, encoding=origin.encoding is None)
        marks = landmarks_of(tree)
        tags = opengraph.tags_of(marks.metas)
        page_url = _locate(marks, tags, origin, notes)
        graph = Graph()
        damaged = _add_scripts(marks.scripts, batch.data, graph, notes)
        for nodes in (microdata(marks.microdata, tree), rdfa(marks.rdfa, tree, notes.base)):
            _add(nodes, graph, notes)
        notes.flush()
        videos = self._distinct_videos(graph, page_url, batch.data, notes)
        if not videos and opengraph.has_video(tags) and not notes.judging:
            videos = [({"page_url": page_url}, [(("open-graph-only", None, None), None, None, None)], None)]
        noindex = bool(videos) and _is_noindex(marks, origin)
        for values, pending, notes.line in videos:
            notes.pending += pending
            if len(videos) == 1 and not notes.judging:
                opengraph.fill_gaps(values, tags, notes)
            drop_own_page_as_gallery(values, notes)
            yield build(Video, values | {"noindex": noindex or None})
        if not videos:
            reason = "its video markup could not be read" if damaged else _why_no_markup(batch.data.lower())
            _note_no_video(reason, page_url, notes)
        for notes.line, why in damaged:
            notes.add("record-unreadable", None, f"in a script with a VideoObject, {why}")
            yield Damaged()

    def _distinct_videos(
        self, graph: Graph, page_url: str | None, data: bytes, notes: Notes
    ) -> list[tuple[Values, list[Note], int | None]]:
        """Each with its findings and its line."""
        videos: dict[int, tuple[Values, list[Note], int | None]] = {}
        distinct = Distinct()
        lines = None
        for found in graph.videos():
            lines = lines or LineFinder(data.decode("latin-1"), 1)
            line = lines.next_video()
            values = self.values_of(found, graph, notes)
            lines.refine(notes)
            if not values and _is_stub(found.node):
                notes.pending.clear()
                continue
            _put_on_page(values, page_url, notes)
            if kept := distinct.earlier_copy_of(values):
                absorb(kept, values, notes)
                videos[id(kept)][1].extend(notes.pending)
            else:
                videos[id(values)] = (values, list(notes.pending), line)
            notes.pending.clear()
        return list(videos.values())


def _why_no_markup(lowered: bytes) -> str:
    return _MAYBE_SCRIPTED if any(re.search(sign, lowered) for sign in _SIGNS_OF_SCRIPTED_VIDEO) else _NO_MARKUP


def _note_no_video(reason: str, page_url: str | None, notes: Notes) -> None:
    notes.line = None
    notes.add("page-without-video", None, reason, page_url)
    notes.flush()


def _is_stub(node: Object) -> bool:
    """A template's empty VideoObject, as opposed to one that says only things that the table lacks."""
    return not any(value for key, value in node.items() if not key.startswith("@"))


def _locate(marks: Landmarks, tags: dict[str, str], origin: Origin, notes: Notes) -> str | None:
    """The page's own URL. Also sets the base that its relative URLs resolve against, as in a browser."""
    canonical = next(iter(marks.canonicals), "")
    stated = next((url for url in (canonical, tags.get("og:url", "")) if url.startswith("http")), None)
    # For a saved page, the place that it names is better evidence than the folder that it was saved in.
    notes.base = origin.url if origin.fetched or not canonical.startswith("http") else canonical
    notes.base = notes.base or stated or notes.options.base_url
    for base in marks.bases[:1]:
        try:
            notes.base = urljoin(notes.base or "", base)
        except ValueError:
            notes.add("value-invalid", "page_url", "it is not a well-formed URL", base, "base")
    for url, path in ((canonical, "link rel=canonical"), (origin.url, None), (tags.get("og:url"), "og:url")):
        if url and (found := read_or_note(read_url, url, Spot("page_url", path), notes)):
            if notes.judging:
                notes.pending.clear()  # A relative canonical link is valid HTML, and no business of the markup.
            return str(found)
    return None


def _add_scripts(texts: list[str], data: bytes, graph: Graph, notes: Notes) -> list[tuple[int, str]]:
    """Each script is read alone. Returns the line and the fault of those that held a video and were lost."""
    if not any("videoobject" in text.lower() for text in texts):
        return []
    damaged = []
    starts = re.finditer(rb"(?i)<script[^<>]*ld(?:\+|&#x2b;)json", data)
    position, notes.line = 0, 1
    for text in texts:
        if start := next(starts, None):
            notes.line += data.count(b"\n", position, start.start())
            position = start.start()
        try:
            add_document(graph, text if text.strip() else "null", notes)
        except Undecodable as error:
            if "videoobject" in text.lower():
                damaged.append((notes.line + error.line - 1, str(error)))
            else:
                notes.place = notes.line + error.line - 1
                notes.add("script-unreadable", None, str(error), text.strip())
    return damaged


def _add(nodes: list[Object], graph: Graph, notes: Notes) -> None:
    try:
        graph.add(nodes)
    except Undecodable as error:
        notes.add("script-unreadable", None, str(error))


def _put_on_page(values: Values, page_url: str | None, notes: Notes) -> None:
    """The page that the markup is on is the video's page, whatever its own `url` says."""
    own = values.get("page_url")
    if not page_url:
        return
    values["page_url"] = page_url
    if not own or same_place(own, page_url):
        return
    if embed_url_for(own) and "player_url" not in values and "content_url" not in values:
        values["player_url"] = own
    else:
        notes.shadowed("page_url", own, "url")


def _is_noindex(marks: Landmarks, origin: Origin) -> bool:
    # A header line that names another crawler is not for Google.
    headers = [
        line for line in origin.robots.split("\n") if not re.match(r"(?i)\s*(?!googlebot|max-|unavail)[\w-]+\s*:", line)
    ]
    rules = [content for name, content in marks.metas if name in ("robots", "googlebot")] + headers
    words = re.split(r"[\s,;]+", re.sub(r"max-[\w-]+\s*:\s*[\w-]+|googlebot\s*:", "", ",".join(rules).lower()))
    return "noindex" in words or "none" in words
