"""What the catalog keeps of each statement, beside its entry in each output."""

from msgspec import Struct

from ..findings.counts import Key
from ..model.video import Channel
from ..output.listing import Fate
from .store import Packed


class Keys(Struct, array_like=True, gc=False):
    """The keys of one statement."""

    # The number of its input.
    input: int
    page: str | None = None
    file: str | None = None
    # For a platform's player, the video's key on that platform.
    player: str | None = None
    id: str | None = None
    # The channel or platform within which the id counts, if that is known.
    scope: str | None = None
    title: str | None = None
    thumbnail: str | None = None
    # The name of its input. For a row of a rejects file, that of the input which it was rejected from.
    source: str | None = None
    # False for a page without videos, and for a damaged record.
    is_video: bool = False
    is_on_platform: bool = False
    is_from_page: bool = False
    is_reject: bool = False
    has_templated_page: bool = False
    is_withdrawn: bool = False
    is_private: bool = False
    # Its place among the statements of the run, which is set when it is taken out of the store.
    number: int = 0


class InvalidValue(Struct, array_like=True, gc=False):
    field: str | None
    why: str | None
    text: str | None


class Statement(Struct, array_like=True, gc=False):
    """One record of one input."""

    input: str | None
    line: int | None
    # The video as JSON, without its channel. Empty for a page or a damaged record.
    video: bytes = b""
    format: str = ""
    # The key of its channel.
    channel: int = 0
    # The fields that only a default has set, and those of which it says that there is no limit.
    defaults: tuple[str, ...] = ()
    lifted: tuple[str, ...] = ()
    is_private: bool | None = None
    # Whether it is from a sitemap, whose pages stay listed when their videos are rejected.
    keeps_page: bool = False
    invalid: tuple[InvalidValue, ...] = ()
    has_unread_parts: bool = False
    # The fields that a row of rejects in the --join file has set, and the limits among them as they were, as JSON.
    fixed: tuple[str, ...] = ()
    limits_before_fix: bytes = b""


class KeptNote(Struct, array_like=True, gc=False):
    """A Note whose value is spelled out, so that it can be stored."""

    code: str
    field: str | None
    detail: str | None
    value: str | None
    path: str | None


class RejectedRow(Struct, array_like=True, gc=False):
    reason: str
    source: str
    # By label. An empty one needs filling.
    cells: dict[str, str]


class Remarks(Struct, array_like=True, gc=False):
    """The part of an outcome that most entries do not have."""

    input: str | None
    line: int | None
    label: str | None
    # The numbers of the inputs that the entry was merged from.
    inputs: list[int]
    notes: list[KeptNote] = []
    reject: RejectedRow | None = None
    is_embargoed: bool = False
    has_unread_parts: bool = False
    # For the HTML report: each field, and whether it was kept, changed or lost.
    fields: dict[str, str] = {}


class Outcome(Struct, array_like=True, gc=False):
    """What became of a statement. Like its entries, this is only a cache, which a merge refreshes."""

    # In each output. Empty for a page.
    fates: tuple[Fate, ...] = ()
    # The key of the set of findings that it has beyond those in its remarks. They are only counted.
    counted: int = 0
    remarks: Remarks | None = None


class Outline(Struct):
    """What the keys of one batch tell of how it has to be merged."""

    input: int
    # An array with a hash of each statement's page.
    pages: bytes
    # The indexes of the notices of withdrawal.
    notices: list[int] = []
    # Whether it has a statement that may be about several pages, one without a file, and one with only a title.
    has_general: bool = False
    has_fileless: bool = False
    has_bare: bool = False


class Rows(Struct):
    """The statements of one batch."""

    packed: Packed
    outline: Outline
    channels: dict[int, Channel]
    finding_sets: dict[int, list[Key]]
    # Whether a page has details in a namespace of their own.
    has_prefixes: bool
    has_videos_without_id: bool
