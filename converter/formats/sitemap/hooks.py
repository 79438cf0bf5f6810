"""Reads and writes the hard cases that mappings/sitemap.toml names."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from ...findings.notes import Notes
from ...model.video import Named, Video
from ...tables.draft import Draft
from ...tables.tree import Hook, Node
from ..xml.names import Element
from ..xml.restriction import read_restriction
from ..xml.walk import text_and_attributes

VIDEO_DEPTH = 3


def is_own_id(entry: Named, video: Video) -> bool:
    """True for an id of type url, which names this very video as a guid does. Other types are catalogues' keys."""
    is_url = (entry.value or "").startswith(("http://", "https://"))
    return is_url and entry.name == "url" and entry.value != video.page_url


def _keep_video(node: Node, element: Element, draft: Draft, notes: Notes) -> None:
    # Each is read later by itself, so that its findings are its own.
    draft.list_of("videos").append(element)


def _restriction(tag: str, subject: str) -> Hook[Element, str]:
    def read(node: Node, element: Element, draft: Draft, notes: Notes) -> None:
        text, relationship = text_and_attributes(element, ("relationship",), notes)
        read_restriction(subject, relationship, text, tag, draft, notes)

    def write(video: Video, out: list[str], notes: Notes) -> None:
        allowed = getattr(video, f"allowed_{subject}")
        if entries := allowed or getattr(video, f"denied_{subject}"):
            relationship = "allow" if allowed else "deny"
            out.append(f'{"  " * VIDEO_DEPTH}<{tag} relationship="{relationship}">{" ".join(entries)}</{tag}>\n')

    return Hook(read, write, recurs=True)


HOOKS: dict[str, Hook[Element, str]] = {
    "video": Hook(read=_keep_video),
    "countries": _restriction("video:restriction", "countries"),
    "platforms": _restriction("video:platform", "platforms"),
}
