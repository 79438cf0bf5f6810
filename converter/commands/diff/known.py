"""What `diff` keeps of an entry."""

from msgspec import Struct


class Known(Struct, array_like=True, gc=False):
    # Videos with the same fingerprint are alike. Only the others get a close look.
    fingerprint: bytes
    state: bytes
    format: str
    label: str | None
    input: str | None
    line: int | None
    url: str | None
    # The code, the field and the detail of each reason why the other side's format would not take it.
    objections: list[tuple[str, str | None, str | None]]
    # Whether those reasons only leave it out, as that of a withdrawn video does.
    is_filtered: bool
