"""Reads the videos of a web page: JSON-LD, microdata and RDFa, then Open Graph and the players themselves."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from ...codecs.codec import FieldRef, read_or_note
from ...codecs.urls import read_url
from ...findings.codes import Code
from ...findings.note import Context, Note
from ...findings.notes import Notes
from ...model.fields import stated
from ...model.restrictions import RESTRICTIONS, is_restriction
from ...model.video import Video
from ...normalize.platforms import platforms_of
from ...tables.rows import Table
from ...urls import page_key, same_site
from ..base import Batch, Damaged, Origin, Record
from ..pending import SeenPage
from ..schemaorg.lines import positions
from ..schemaorg.reader import NodeReader, NodeSource, drop_own_page_as_gallery
from .completion import media_field_of
from .head import glimpse_canonical
from .hints import Words, player_selector
from .markup import Markup
from .page import Marked, WebPage
from .placement import place_all
from .sameness import Distinct, absorb, urls_of
from .videos import PageVideos

_NO_MARKUP = "it has no VideoObject or og:video"
_MAYBE_SCRIPTED = f"{_NO_MARKUP}. If JavaScript adds the markup, save the rendered HTML and convert that"
_VIDEO = ("video", "Video", "VIDEO")
# Some templates write the colon of og:video as an entity.
_MARKUP = Words(
    [f"{before}{word}" for before in ("g:", "G:", ";") for word in _VIDEO]
    + [f"{word}{after}" for word in _VIDEO for after in ("object", "Object", "OBJECT")]
)
_SIGNS_OF_SCRIPTS = Words(["VideoObject", "<video", "<iframe", 'id="root"', 'id="app"', "__next", "__nuxt"])
_OTHER_FRAME = re.compile(rb"<iframe(?![^<>]{0,500}(?:player|embed))")
# A VideoObject that has none of these is a template's stub.
_SUBSTANCE = frozenset({"title", "description", "thumbnail_url", "content_url", "player_url", "renditions"})


class MarkupSource(NodeSource, kw_only=True):
    marked: Marked
    videos: PageVideos


class PageEnd(Struct):
    """The source of a page's last record."""

    videos: PageVideos


class PageReader(NodeReader):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        # The start of a window is datePublished, which nearly all markup has.
        rows = (row for row in table.rows["video"] if row.field in RESTRICTIONS - {"available_from"})
        self._restricts = "(?i)" + "|".join(re.escape(row.path) for row in rows)

    def read(self, batch: Batch, context: Context) -> Iterator[Record]:
        data, origin = batch.data, batch.origin
        # Most pages of a site have no video, and searching one takes a fraction of the time that parsing does.
        selector = None if _MARKUP.find(data) else player_selector(data, platforms_of(context))
        if selector == "":
            note = Note(Code.PAGE_WITHOUT_VIDEO, None, _why_no_markup(data), origin.url)
            yield Record(None, Notes(context, [note]), source=SeenPage(glimpse_canonical(data, origin)))
            return
        page = WebPage(data, origin, context, selector)
        for record in self._records(page):
            page.reject_if_undecodable(record)
            yield record

    def _records(self, page: WebPage) -> Iterator[Record]:
        notes = Notes(page.context)
        markup = Markup(page, notes)
        yield Record(None, notes)
        videos = PageVideos(page, bool(markup.lost), any(re.search(self._restricts, lost.text) for lost in markup.lost))
        yield from self._marked_up(page, markup, videos)
        for line, why, text in markup.lost:
            yield Record(Damaged(text), Notes(page.context, [Note(Code.RECORD_UNREADABLE, None, why)]), line)
        last = Record(None, Notes(page.context), source=PageEnd(videos))
        if not page.marked:
            why = "its video markup could not be read" if markup.lost else _why_no_markup(page.data)
            last.notes.add(Code.PAGE_WITHOUT_VIDEO, None, why, page.url)
        yield last

    def _marked_up(self, page: WebPage, markup: Markup, videos: PageVideos) -> Iterable[Record]:
        records: dict[int, tuple[Record, MarkupSource]] = {}
        distinct, places = Distinct(page.platforms), None
        in_lists = set()
        for found in markup.videos():
            places = places or positions(page.data.decode("latin-1"), 1)
            position, notes, element = next(places), Notes(page.context), markup.element_of(found.node)
            video = self.video_of(found, markup, notes)
            marked = Marked(video, element)
            _put_on_page(marked, markup.listed.get(id(found.node)) or found.around, page, notes)
            if _is_stub(marked, page, notes):
                continue
            if kept := distinct.earlier_copy_of(video, _implied_urls(marked, page)):
                absorb(kept, video, notes)
                record, source = records[id(kept)]
                record.notes.found += notes.found
                source.nodes.append(found.node)
                source.marked.absorb(marked)
            else:
                source = MarkupSource([found.node], position, marked=marked, videos=videos)
                records[id(video)] = Record(video, notes, position.line, source), source
            if id(found.node) in markup.listed:
                in_lists.add(id(kept or video))
        page.marked = [source.marked for _, source in records.values()]
        is_list = _is_list(page)
        for key, (record, source) in records.items():
            if not is_list and key not in in_lists:
                source.marked.listed_page = None
            drop_own_page_as_gallery(source.marked.video, record.notes)
            page.restrictions.apply(source.marked.video, record.notes)
        return [record for record, _ in records.values()]

    def complete(self, records: list[Record]) -> list[Record]:
        completed = []
        for record in records:
            source, made = record.source, [record]
            if isinstance(source, SeenPage):
                made.append(Record(None, Notes(), seen_page=source))
            elif isinstance(source, MarkupSource | PageEnd):
                if isinstance(source, PageEnd):
                    made = list(source.videos.finish(record))
                elif isinstance(record.item, Video):
                    source.videos.complete(record, source.marked)
                for each in made:
                    line = source.videos.page.reject_if_undecodable(each)
                    if each.pending:
                        each.pending.undecodable_line = line
            completed += made
        return completed

    def resolve(
        self, held: Iterable[tuple[Origin, Record]], seen_pages: Iterable[tuple[Origin, SeenPage]]
    ) -> Iterator[tuple[Origin, Record]]:
        return place_all(held, seen_pages)


def _why_no_markup(data: bytes) -> str:
    has_sign = any(not _OTHER_FRAME.match(data, offset) for _, offset in _SIGNS_OF_SCRIPTS.find(data))
    return _MAYBE_SCRIPTED if has_sign else _NO_MARKUP


def _put_on_page(marked: Marked, around: str | None, page: WebPage, notes: Notes) -> None:
    """The page that the markup is on is the video's page, unless it proves to be a list."""
    video = marked.video
    if not page.url:
        return
    own, video.page_url = video.page_url, page.url
    here = {page_key(url) for url in (page.url, page.origin.url) if url}
    around = around and read_or_note(read_url, around, FieldRef("page_url"), Notes(notes.context))
    marked.is_in_article = bool(around and page_key(around) in here)
    marked.names_this_page = bool(own and page_key(own) in here)
    marked.own_url = None if marked.names_this_page else own
    named = own if own and not media_field_of(own, page) else around
    # Templates give the home page as the `url` of anything.
    if named and page_key(named) not in here and same_site(named, page.url) and "/" in page_key(named):
        marked.listed_page = named.partition("#")[0]


def _is_stub(marked: Marked, page: WebPage, notes: Notes) -> bool:
    """A template prints one on every page, with no more than the page's own date, address or publisher."""
    said = stated(marked.video)
    if not _SUBSTANCE.isdisjoint(said) or any(is_restriction(name, value) for name, value in said.items()):
        return False
    if any(note.code is Code.VALUE_INVALID and note.field in _SUBSTANCE for note in notes):
        return False
    return not (marked.own_url or (marked.video.page_url and not page.url) or page.player_in(marked.element))


def _implied_urls(marked: Marked, page: WebPage) -> list[str]:
    if urls_of(marked.video):
        return []
    if player := page.player_in(marked.element):
        return player.urls
    return [marked.own_url] if marked.own_url and media_field_of(marked.own_url, page) else []


def _is_list(page: WebPage) -> bool:
    """Whether its videos belong to several pages. An article holds those that it embeds, wherever they come from."""
    is_article = page.metas.get("og:type") == "article" or any(marked.is_in_article for marked in page.marked)
    pages = {marked.listed_page for marked in page.marked} - {None}
    has_own_video = any(marked.names_this_page for marked in page.marked)
    return has_own_video or (len(pages) > 1 and not is_article)
