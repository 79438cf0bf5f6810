"""Convert video metadata among Google video sitemaps, Media RSS and schema.org VideoObject."""

from . import transforms
from .api import convert, diff, dumps, inject, loads, read, validate, write
from .errors import InputError, LossError, LossWarning, OutputError, UsageError, VidcrossError
from .findings.finding import Example, Finding
from .findings.report import Report
from .model.video import (
    Alternate,
    Broadcast,
    Caption,
    Category,
    Channel,
    Chapter,
    ContentRating,
    Credit,
    Cue,
    Episode,
    Extension,
    Image,
    Location,
    Named,
    News,
    Page,
    PeerLink,
    Price,
    Rendition,
    Segment,
    Thumbnail,
    Video,
)
from .options import Output
from .version import VERSION

__version__ = VERSION
__all__ = [
    "Alternate",
    "Broadcast",
    "Caption",
    "Category",
    "Channel",
    "Chapter",
    "ContentRating",
    "Credit",
    "Cue",
    "Episode",
    "Example",
    "Extension",
    "Finding",
    "Image",
    "InputError",
    "Location",
    "LossError",
    "LossWarning",
    "Named",
    "News",
    "Output",
    "OutputError",
    "Page",
    "PeerLink",
    "Price",
    "Rendition",
    "Report",
    "Segment",
    "Thumbnail",
    "UsageError",
    "VidcrossError",
    "Video",
    "convert",
    "diff",
    "dumps",
    "inject",
    "loads",
    "read",
    "transforms",
    "validate",
    "write",
]
