"""What a report counts beside its findings: each input, and the videos that each kind of fault affects."""

from msgspec import Struct
from msgspec.structs import replace

EXAMPLES_KEPT = 3

Key = tuple[str, str | None, str | None]  # code, field, detail


class Example(Struct, gc=False):
    """Where one finding arose."""

    input: str | None = None
    line: int | None = None
    video: str | None = None
    path: str | None = None
    value: str | None = None


class Share(Struct, gc=False):
    """The part of an impact that comes from one input, and its first finding there."""

    videos: int
    key: Key
    example: Example


class Impact(Struct):
    """How many videos have an error or a warning of one code in one field, whatever its detail."""

    videos: int = 0
    # Inputs are read one after another. So only the first and the last can still grow when reports are added up,
    # and of those between them only the largest is kept.
    shares: list[Share] = []

    @property
    def largest(self) -> Share:
        return max(self.shares, key=lambda share: share.videos)

    def add_share(self, share: Share) -> None:
        shares = self.shares
        if shares and shares[-1].example.input == share.example.input:
            shares[-1].videos += share.videos
            return
        shares.append(replace(share))
        if len(shares) > 3:
            del shares[1 if shares[1].videos < shares[2].videos else 2]

    def add(self, other: "Impact") -> None:
        self.videos += other.videos
        for share in other.shares:
            self.add_share(share)


class InputCounts(Struct, gc=False):
    videos: int = 0
    # Rejected by `convert`, or invalid for `validate`.
    failed: int = 0
    errors: int = 0
    warnings: int = 0
    # Its first error, or else its first warning.
    cause: Key | None = None

    def add(self, other: "InputCounts") -> None:
        if not self.cause or (other.errors and not self.errors):
            self.cause = other.cause
        self.videos += other.videos
        self.failed += other.failed
        self.errors += other.errors
        self.warnings += other.warnings


class RejectedVideo(Struct):
    example: Example
    reasons: list[Key]
