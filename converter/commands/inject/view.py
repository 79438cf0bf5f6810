"""Turns videos into the blocks of a site's pages."""

from ...catalog.rows import Keys, Statement
from ...findings.codes import Code
from ...findings.notes import Notes
from ...model.video import Video
from ...output.listing import Entry
from ..convert.render import Renderer
from .site import Site, key_of_file


class SiteView:
    """An entry's page is the key of its file, or "" if the run may not change one."""

    is_per_input = lists_pages = False

    def __init__(self, renderer: Renderer, site: Site) -> None:
        self._renderer, self._site, self.judge = renderer, site, renderer.judge

    def entry(self, video: Video, statement: Statement, keys: Keys, notes: Notes) -> Entry:
        entry = self._renderer.entry(video, statement, keys, notes)
        page = self._site.page_at(video.page_url or "")
        entry.page = ""
        if isinstance(page, str):
            if entry.body:
                notes.add(Code.PAGE_NOT_FOUND, None, page, video.page_url)
                entry.fate, entry.body = "rejected", None
        elif not self._site.is_excluded(page):
            entry.page = key_of_file(page)
        elif entry.body:
            notes.add(Code.INPUT_EXCLUDED, None, None, video.page_url)
            entry.fate, entry.body = "filtered", None
        return entry
