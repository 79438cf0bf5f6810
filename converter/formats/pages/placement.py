"""Decides what depends on the other pages of a run: which page a video belongs to, and what is only a template."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from ...findings.codes import Code
from ...findings.note import Note
from ...model.fields import stated
from ...model.restrictions import is_restriction
from ...model.video import Video
from ...urls import page_key, same_site
from ..base import Origin, Record
from ..pending import Pending, SeenPage
from .head import ELSEWHERE, NOT_CANONICAL
from .seen import Holding, SeenPages
from .undecodable import reject_if_undecodable
from .unmarked import take_summary

_TEMPLATE = "its player is part of the site's template"
_WHY_NOT = {Holding.GONE: "is gone", Holding.LACKS: "does not hold the video"}


def names_other_page(page_url: str | None, origin: Origin) -> bool:
    return bool(page_url and origin.url and page_key(page_url) != page_key(origin.url))


def place_all(
    held: Iterable[tuple[Origin, Record]], seen_pages: Iterable[tuple[Origin, SeenPage]]
) -> Iterator[tuple[Origin, Record]]:
    with SeenPages(seen_pages) as seen:
        for origin, pairs in groupby(held, key=itemgetter(0)):
            claims = [(record, record.pending) for _, record in pairs if record.pending]
            for record, claim in claims:
                if claim.signatures and all(seen.is_template(each, claim.page_url) for each in claim.signatures):
                    _drop_template(record, claim)
            is_alone = sum(claim.summary is not None for _, claim in claims) == 1
            for record, claim in claims:
                if isinstance(video := record.item, Video):
                    if claim.summary:
                        take_summary(video, record.notes, claim.summary, is_alone and claim.lacks_markup)
                    _place(record, video, claim, origin, seen)
                if claim.undecodable_line:
                    reject_if_undecodable(record, claim.undecodable_line)
                yield origin, record


def _drop_template(record: Record, claim: Pending) -> None:
    video = record.item
    if isinstance(video, Video):
        note = Note(Code.MEDIA_UNUSED, None, _TEMPLATE, video.player_url or video.content_url)
    else:
        note = Note(Code.PAGE_WITHOUT_VIDEO, None, _TEMPLATE, claim.page_url)
    record.item, record.notes.found, claim.summary = None, [note], None


def _place(record: Record, video: Video, claim: Pending, origin: Origin, seen: SeenPages) -> None:
    notes = record.notes
    if claim.listed_page:
        holding = seen.holding(claim.listed_page, claim.keys, by_canonical=True)
        if holding not in _WHY_NOT:
            video.page_url = claim.listed_page
            notes.add(Code.FIELD_INFERRED, "page_url", "taken from the list that the video is in", video.page_url)
            _drop_if_copy(record, video, holding)
            return
        why = f"taken from the list's page, as the page that the list names {_WHY_NOT[holding]}"
        notes.add(Code.FIELD_INFERRED, "page_url", why, claim.listed_page)
    if claim.page_url and origin.url and names_other_page(claim.page_url, origin):
        holding = seen.holding(claim.page_url, claim.keys, by_canonical=False)
        is_elsewhere = not same_site(claim.page_url, origin.url) and seen.is_one_site()
        if why_not := ELSEWHERE if is_elsewhere else _WHY_NOT.get(holding):
            notes.add(Code.FIELD_INFERRED, "page_url", NOT_CANONICAL.format(why_not), claim.page_url)
            video.page_url = origin.url
        else:
            _drop_if_copy(record, video, holding)


def _drop_if_copy(record: Record, video: Video, holding: Holding) -> None:
    """A video's own page knows it best. But a restriction that only the copy states must still reach it."""
    is_restricted = video.unreadable or any(
        is_restriction(name, value) for name, value in stated(video).items() if name != "noindex"
    )
    if holding is Holding.GIVES and not is_restricted:
        record.name, record.item = record.label, None
        record.notes.found = [Note(Code.VIDEO_MERGED, value=video.page_url)]
    elif holding is Holding.GIVES:
        video.noindex = None
