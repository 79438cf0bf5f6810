"""Sizes past which vidcross refuses or splits. docs/damage.md and docs/fetching.md state them."""

from contextvars import ContextVar

MIB = 1 << 20

RECORD_BYTES = 32 * MIB
RECORD_TOO_LARGE = f"one record is larger than the limit of {RECORD_BYTES // MIB} MiB"
NODE_TOO_LARGE = f"{RECORD_TOO_LARGE}; write one video a line (JSON Lines)"
OUTSIDE_TOO_LARGE = f"what stands outside the records is larger than the limit of {RECORD_BYTES // MIB} MiB"
TEXT_TOO_LONG = "one text in it is longer than the limit of 10,000,000 bytes"
# The tree of a page takes up to 300 bytes for each.
PAGE_TAGS = 1_000_000
# A comment or CDATA section with no end within this is taken to have lost it.
SECTION_BYTES = 16 * MIB
# libxml2 stops at this depth, and JSON is held to the same.
NESTING = 256
TOO_DEEP = f"it is nested deeper than the limit of {NESTING} levels"
ATTRIBUTES = 1000
TOO_MANY_ATTRIBUTES = f"one tag has more than the limit of {ATTRIBUTES:,} attributes and namespaces"
# Each video of an item takes on all that the item says, so the work is the product of the two.
INHERITED_VALUES = 50_000
# Each item of a channel takes these on.
CHANNEL_THUMBNAILS = 20
# Entries of a deny list that is put together from several elements.
JOINED_DENIALS = 1000
# In a JSON-LD list past RECORD_BYTES: how many references in a row are followed, and how many nodes share one @id.
REFERENCE_STEPS = 4
PARTS_OF_AN_ID = 20
GZIP_FREE_BYTES = 64 * MIB
GZIP_RATIO = 250
DOWNLOAD_BYTES = 256 * MIB

# Large enough that handing a batch to a worker costs little, small enough to stay in the CPU's cache.
BATCH_BYTES = 256 * 1024
# A batch is held once for each output, so a run with many outputs makes its batches this many times smaller.
batch_divisor = ContextVar("batch_divisor", default=1)
# A JSON-LD list with @ids is read whole up to this many batches, which is quicker than looking its references up.
LINKED_BATCHES = 8
# How much of a document waits in memory for its end. The rest waits on disk.
BACKLOG_BYTES = 2 * MIB
# Each stage takes this many records in a row, as a processor favours code that has just run.
RECORDS_A_STAGE = 64

SITEMAP_URLS = 50_000
SITEMAP_BYTES = 52_428_800
SITEMAP_NEWS = 1_000


def batch_bytes() -> int:
    """Return the size of a batch in this run."""
    return max(1, BATCH_BYTES // batch_divisor.get())
