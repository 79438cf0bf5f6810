"""Reads VideoObjects from JSON-LD documents and JSON Lines."""

import re
from collections.abc import Iterator, Sequence

from ...codecs.codec import Spot, read_or_note
from ...codecs.urls import read_url
from ...errors import InputError
from ...findings.notes import Notes
from ...model import Video
from ...normalize.locations import same_place
from ...tables.draft import build, use_ranked
from ...tables.load import reading_table
from ...tables.rows import TableFile
from ...tables.statements import Values
from ...tables.thumbnails import place_thumbnails
from ...tables.tree import build_tree
from ..base import Batch, Damaged
from ..json.decode import Undecodable, decode
from .graph import CONTEXT, Found, Graph, Object, term
from .hooks import HOOKS
from .lines import LineFinder
from .walk import Walker, add_aliases

_REQUIRED = {
    "title": ("name",),
    "thumbnail_url": ("thumbnailUrl",),
    "published": ("uploadDate",),
    "content_url": ("contentUrl", "embedUrl"),
}


class NodeReader:
    """Turns one VideoObject into a Video, whichever syntax it was written in."""

    def __init__(self, user_tables: Sequence[TableFile] = ()) -> None:
        table = reading_table("schemaorg", user_tables)
        self.tree = build_tree(table.rows["video"], HOOKS)
        self.types = table.types
        add_aliases(self.tree)

    def values_of(self, found: Found, graph: Graph, notes: Notes) -> Values:
        values: Values = {}
        Walker(self.types, graph).fill(found.node, self.tree, values, notes)
        place_thumbnails(values, notes)
        use_ranked(values, notes)
        _interpret(values, notes)
        if notes.judging:
            _check_required(found.node, notes)
        return values


def _check_required(node: Object, notes: Notes) -> None:
    """Google asks for these very properties, whatever else could stand in for them."""
    given = {term(key) for key, value in node.items() if value}
    for field, names in _REQUIRED.items():
        if given.isdisjoint(names):
            notes.add("missing-property", field, " or ".join(names))


def _interpret(values: Values, notes: Notes) -> None:
    """What one property implies of another."""
    if "uploader" not in values:
        for name in ("uploader_kind", "uploader_url"):
            if name in values:
                notes.add("node-unmapped", None, "An author without a name", values.pop(name))
        creator = next((credit for credit in values.get("credits", ()) if credit.role == "author"), None)
        if creator and creator.name:
            notes.add("field-inferred", "uploader", "taken from the creator", creator.name)
            values.update(uploader=creator.name, uploader_kind=creator.kind, uploader_url=creator.url)
    if "rating" in values and "rating_max" not in values and values["rating"] <= 5:
        notes.add("field-inferred", "rating_max", "taken to be 5, which is schema.org's default")
        values["rating_max"] = 5
    if values.get("rating", 0) >= 1 and "rating_min" not in values and "rating_max" in values:
        notes.add("field-inferred", "rating_min", "taken to be 1, which is schema.org's default")
        values["rating_min"] = 1


def drop_own_page_as_gallery(values: Values, notes: Notes) -> None:
    """SEO plug-ins say that a video is part of its own page, which makes that no gallery."""
    if "gallery_url" in values and same_place(values["gallery_url"], values.get("page_url") or ""):
        notes.add("value-normalized", "gallery_url", "it is the video's own page", values.pop("gallery_url"))
        if "gallery_title" in values:
            notes.add("node-unmapped", None, "isPartOf/name", values.pop("gallery_title"))


class JsonReader(NodeReader):
    def read(self, batch: Batch, notes: Notes) -> Iterator[Video | Damaged]:
        if batch.origin.format == "jsonl":
            yield from self._read_lines(batch, notes)
            return
        data = batch.head + batch.data + (b"" if batch.last else batch.foot)
        offset = batch.line - 1 - batch.head.count(b"\n")
        notes.line = offset + 1
        try:
            text = _text_of(data)
            graph = _graph_of(text, notes)
        except Undecodable as error:
            raise InputError(f"at line {error.line + offset}, {error}") from None
        notes.flush()
        lines = LineFinder(text, offset + 1)
        for found in graph.videos():
            notes.line = lines.next_video()
            video = self._video(found, graph, notes)
            lines.refine(notes)
            yield video
        if batch.first and batch.last and not lines.count:
            notes.add("item-without-video")
            notes.flush()

    def _read_lines(self, batch: Batch, notes: Notes) -> Iterator[Video | Damaged]:
        for notes.line, line in enumerate(batch.data.split(b"\n"), batch.line):
            if not line.strip(b" \t\r\xef\xbb\xbf"):
                continue
            try:
                graph = _graph_of(_text_of(line), notes)
            except Undecodable as error:
                notes.add("record-unreadable", None, str(error), line[:200].decode(errors="replace"))
                yield Damaged()
                if batch.last and batch.data.endswith(line):
                    raise InputError(f"it breaks off at line {notes.line}") from None
                continue
            videos = list(graph.videos())
            for found in videos:
                yield self._video(found, graph, notes)
            if not videos:
                notes.add("item-without-video")
                notes.flush()

    def _video(self, found: Found, graph: Graph, notes: Notes) -> Video:
        own = found.node.get("url")
        notes.site = lambda: own if isinstance(own, str) and "://" in own else found.around
        values = self.values_of(found, graph, notes)
        if "page_url" not in values and (page := found.around):
            notes.add("field-inferred", "page_url", "taken from the node around the video", page)
            values["page_url"] = read_or_note(read_url, page, Spot("page_url", "url"), notes)
        drop_own_page_as_gallery(values, notes)
        return build(Video, values)


def _text_of(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        why = "the bytes are not UTF-8; name the real encoding with --encoding"
        raise Undecodable(why, 1 + data.count(b"\n", 0, error.start)) from None


def _graph_of(text: str, notes: Notes) -> Graph:
    graph = Graph()
    add_document(graph, text, notes)
    return graph


def add_document(graph: Graph, text: str, notes: Notes) -> None:
    """Raises Undecodable."""
    document = decode(text, notes)
    if not graph.add(document, has_ids='id"' in text):
        return
    for node in document if isinstance(document, list) else (document,):
        if isinstance(node, dict) and not _has_vocabulary(node):
            notes.add("namespace-respelled", None, CONTEXT, node.get("@context"), "@context")
            return


def _has_vocabulary(node: Object) -> bool:
    """Without schema.org as its context, a node means nothing to Google. The context is never loaded."""
    context = node.get("@context") or node.get("@type")
    return context == CONTEXT or bool(re.search(r"(?i)//(?:www\.)?schema\.org\b", str(context)))
