"""Tells which entries are on the pages that a crawl could not check."""

from collections.abc import Iterable

from ..catalog.keys import page_key
from ..engine.stages import Stages
from ..formats.base import Origin
from .outcome import BatchOutcome


class Crawl:
    """Pages go by their keys, after --rewrite."""

    def __init__(self, stages: Stages) -> None:
        self._stages = stages
        self.unchecked: set[str] = set()
        # The pages that gave an answer, under the URLs that they were asked by and are written under.
        self._answered: set[str] = set()
        # Whether a page's videos went under another URL than it was listed by, as a canonical link has them do.
        self._has_other_urls = False
        self._is_any_page_unchecked = False

    def add(self, origin: Origin, outcome: BatchOutcome, is_unchecked: bool) -> None:
        if origin.is_listing or not origin.listed_as:
            return
        listed = page_key(self._stages.moved_page(origin.listed_as))
        if is_unchecked:
            self.unchecked.add(listed)
        else:
            self._answered.update((listed, page_key(self._stages.moved_page(origin.url or "")), *outcome.pages))
            self._has_other_urls |= bool(outcome.pages - {listed})

    def look_among(self, pages: Iterable[str | None], is_cut_short: bool = False) -> None:
        """Take the pages of the earlier entries, before `covers` is asked about them."""
        # On a site whose pages go by other URLs, one that is not there under its own may be any that gave no answer.
        may_be_elsewhere = self._has_other_urls and not self.unchecked.issubset(pages)
        self._is_any_page_unchecked = is_cut_short or may_be_elsewhere

    def covers(self, page: str | None) -> bool:
        if page is None or page in self._answered:
            return False
        return page in self.unchecked or self._is_any_page_unchecked
