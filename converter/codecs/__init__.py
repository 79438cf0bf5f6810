"""Codecs: how each kind of value is read and written. Table rows name them."""

from ..model.fields import Field
from . import choices, dates, media_types, numbers, regions, text, urls
from .codec import Codec

CODECS: dict[str, Codec] = text.CODECS | urls.CODECS | numbers.CODECS | dates.CODECS
CODECS |= choices.CODECS | regions.CODECS | media_types.CODECS

# For a codec that the model names, the others that give the same type of value.
_TEXTS = ("text", "name", "title", "prose", "rss_html", "keywords")
ALTERNATIVES = {
    "text": (*_TEXTS, "media_type"),
    "title": _TEXTS,
    "prose": _TEXTS,
    "count": ("pixels", "bytes"),
    "number": ("kbps",),
    "seconds": ("whole_seconds", "clock", "iso_duration"),
    "date": ("schema_date", "w3c_date", "xsd_date", "rfc822", "unix_time"),
    "boolean": ("yesno",),
}


def codec_of(field: Field) -> Codec:
    """Return the codec for a field's plain spelling."""
    if field.choices:
        return choices.choice({value: value for value in field.choices})
    return CODECS[field.codec]
