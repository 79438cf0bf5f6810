"""The functions that the tables in mappings/dialects/mrss name."""

from datetime import date
from typing import cast

from ...codecs import CODECS
from ...codecs.codec import FieldRef, read_or_note
from ...codecs.urls import read_url
from ...findings.codes import Code
from ...findings.notes import Notes
from ...model.video import Broadcast
from ...normalize.url_kinds import is_fetchable
from ...tables.draft import Draft
from ...tables.tree import Hook, Node
from ...urls import WEB_SCHEMES, host_of
from ..xml.names import Element
from ..xml.walk import text_and_attributes

# The distributor that itunes:block bars.
APPLE_PODCASTS = "https://podcasts.apple.com/"


def _blocks(text: str, path: str, notes: Notes) -> bool:
    """A block that cannot be read counts as one."""
    flag = read_or_note(CODECS["yesno"].read, text, FieldRef("denied_distributors", path), notes)
    return bool(text.strip()) and flag is not False


def _read_block(node: Node, block: Element, draft: Draft, notes: Notes) -> None:
    """Bars the one directory that the row names."""
    (text,) = text_and_attributes(block, (), notes)
    if _blocks(text, node.path, notes):
        draft.blocks = True
        draft.restrict("distributors", False, (str(node.row.implies["distributor"]),), notes)


def _read_podcast_blocks(node: Node, last: Element, draft: Draft, notes: Notes) -> None:
    """Each names a directory or means all, and a named "no" is an exception to "all". So they are read together."""
    if next(last.itersiblings(str(last.tag)), None) is not None:
        return
    blocked: dict[str, bool] = {}
    for block in reversed([last, *last.itersiblings(str(last.tag), preceding=True)]):
        text, slug = text_and_attributes(block, ("id",), notes)
        if text.strip():
            slug = "-".join(slug.lower().split())
            name = APPLE_PODCASTS if slug == "apple" else slug and f"urn:podcast:{slug}"
            blocked[name] = _blocks(text, node.path, notes) or blocked.get(name, False)
    draft.blocks = draft.blocks or any(blocked.values())
    if blocked.pop("", False):
        draft.restrict("distributors", True, tuple(name for name in blocked if not blocked[name]), notes)
    elif denied := tuple(name for name in blocked if blocked[name]):
        draft.restrict("distributors", False, denied, notes)


def _read_source(node: Node, source: Element, file: Draft, notes: Notes) -> None:
    """The sources of an alternateEnclosure are ways to fetch one file. The first on the web is taken."""
    _, uri, mime_type = text_and_attributes(source, ("uri", "contentType"), notes)
    uri = uri.strip()
    on_web = uri.startswith(WEB_SCHEMES) and is_fetchable(uri, mime_type) and not host_of(uri).endswith(".onion")
    if "content_url" in file.values or (":" in uri and not on_web):
        notes.unmapped(f"a further {node.name}", uri)
        return
    file.state("content_url", read_or_note(read_url, uri, FieldRef("content_url", f"{node.path}/@uri"), notes), notes)
    if mime_type.strip():
        file.values["mime_type"] = mime_type.strip()


def _read_original_file(node: Node, link: Element, draft: Draft, notes: Notes) -> None:
    (text,) = text_and_attributes(link, (), notes)
    draft.original_file = read_or_note(read_url, text, FieldRef("content_url", node.path), notes)


def use_original_file(item: Draft, original: str, notes: Notes) -> None:
    """FeedBurner turns the enclosure's URL into a redirect, and repeats that in media:content."""
    named = item.enclosures or item.files[:1] * (len(item.files) == 1)
    if not named:
        item.enclosures.append(Draft({"content_url": original}))
    elif (redirect := named[0].text("content_url")) != original:
        notes.add(Code.FIELD_INFERRED, "content_url", "taken from the original link, not FeedBurner's", redirect)
        for file in (named[0], *item.files, *(file for group in item.groups for file in group.files)):
            if file.text("content_url") == redirect:
                file.values["content_url"] = original


def add_broadcast(item: Draft, notes: Notes, status: str, start: str, end: str) -> None:
    """From the attributes of a podcast:liveItem. One that is pending cannot be watched before its start."""
    status = status.strip().lower()
    if status not in ("pending", "live", "ended", ""):
        notes.add(Code.VALUE_INVALID, "live", "expected pending, live or ended", status, "podcast:liveItem/@status")
    begins, ends = (
        cast("date | None", read_or_note(CODECS["date"].read, raw, FieldRef(field, f"podcast:liveItem/@{name}"), notes))
        for name, raw, field in (
            ("start", start, "available_from" if status == "pending" else "broadcasts"),
            ("end", end, "broadcasts"),
        )
    )
    item.values["live"] = status != "ended"
    if begins or ends:
        item.list_of("broadcasts").append(Broadcast(begins, ends, live=True))
    if status == "pending":
        item.state("available_from", begins, notes)


DIALECT_HOOKS: dict[str, Hook[Element, str]] = {
    "block": Hook(read=_read_block),
    "podcast_blocks": Hook(read=_read_podcast_blocks),
    "source": Hook(read=_read_source),
    "original_file": Hook(read=_read_original_file),
}
