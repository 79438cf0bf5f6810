"""The transform that makes values from templates: --page-url."""

import re
from collections.abc import Hashable
from datetime import date
from string import Formatter
from urllib.parse import quote

from ...codecs.codec import FieldRef, read_or_note
from ...codecs.urls import absolute_url, read_url
from ...errors import UsageError
from ...findings.codes import Code
from ...formats.base import Record
from ...model.fields import fields_of, unknown_field
from ...model.video import Video
from ...tables.plain import cell_of
from .base import Transform


class PageUrl(Transform):
    """Gives a page to a video that has none."""

    def __init__(self, template: str) -> None:
        simple = [name for name, field in fields_of(Video).items() if not (field.many or field.record)]
        try:
            parsed = list(Formatter().parse(template))
        except ValueError as error:
            raise UsageError(f"--page-url: {error}") from None
        for _, name, spec, conversion in parsed:
            if name is not None and (spec or conversion or name not in (*simple, "slug")):
                problem = "a name takes no format" if spec or conversion else unknown_field(name, (*simple, "slug"))
                raise UsageError(f"--page-url: {problem}")
        self.pieces = [(text, name) for text, name, _, _ in parsed]
        absolute_url("--page-url", "".join(text + "x" * bool(name) for text, name in self.pieces))

    def change(self, video: Video, record: Record, used: set[Hashable]) -> None:
        notes = record.notes
        if video.page_url:
            return
        url = ""
        for text, name in self.pieces:
            value = _template_value(video, name) if name else ""
            # A value of dots alone would be a step up the path.
            if name and not value.strip("."):
                notes.add(Code.VALUE_INVALID, "page_url", f"--page-url needs {{{name}}}, which the video lacks")
                return
            url += text + quote(value, safe="")
        video.page_url = read_or_note(read_url, url, FieldRef("page_url"), notes)
        notes.add(Code.FIELD_INFERRED, "page_url", "made with --page-url", video.page_url)


def _template_value(video: Video, name: str) -> str:
    if name == "slug":
        return slug_of(video.title or "")
    value = getattr(video, name)
    if isinstance(value, date):
        return value.isoformat()[:10]
    return "" if value is None else cell_of(fields_of(Video)[name], value)


def slug_of(title: str) -> str:
    """Lower-case words joined by hyphens. Latin letters lose their accents, and other scripts stay."""
    from unicodedata import category, normalize

    text = title.casefold()
    if not text.isascii():
        text = normalize("NFC", re.sub("(?<=[a-z])[\u0300-\u036f]+", "", normalize("NFKD", text)))
        text = "".join(char if category(char)[0] in "LMN" or char in "'’" else " " for char in text)
    return "-".join(re.sub("[^a-z0-9\x80-\U0010ffff]", " ", re.sub("['’]", "", text)).split())
