"""The findings of one record, and what reading or writing its values depends on."""

from collections.abc import Callable, Iterator
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct

from ..model.restrictions import is_restriction
from .codes import Code
from .faults import Fault
from .reasons import Reason

if TYPE_CHECKING:
    from ..normalize.platforms import Platforms


class Note(Struct, gc=False):
    """One finding about one record."""

    code: Code | Fault
    field: str | None = None
    # For display only. Decisions go by the code and the reason.
    detail: str | None = None
    value: object = None
    path: str | None = None
    reason: Reason | None = None
    # None stands for the record's own line.
    line: int | None = None


class Context(Struct, frozen=True, gc=False):
    """What values are read and written against."""

    base_url: str | None = None
    timezone: tzinfo | None = None
    date_order: str | None = None
    # None where no video is held back or let go by the time.
    now: datetime | None = None
    embeds: bool = False
    # False where nothing will look at a feed's foreign elements, which are slow to keep.
    keeps_extensions: bool = True
    # None stands for the built-in table.
    platforms: "Platforms | None" = None
    # What to add to a line of the batch to get the line of the input.
    line_offset: int = 0
    # Where the record says that it belongs, for URLs that begin with a slash when there is no base.
    site: Callable[[], str | None] | None = None


class Positioned(Protocol):
    """An XML element."""

    @property
    def sourceline(self) -> int | None: ...

    @property
    def base(self) -> str | None: ...


class Notes(Struct, gc=False):
    context: Context = Context()
    found: list[Note] = []
    # While XML is read: the element that gives a finding its line, and a URL its xml:base.
    element: Positioned | None = None

    def __iter__(self) -> Iterator[Note]:
        return iter(self.found)

    def add(
        self,
        code: Code | Fault,
        field: str | None = None,
        detail: str | None = None,
        value: object = None,
        path: str | None = None,
        reason: Reason | None = None,
        line: int | None = None,
    ) -> None:
        if self.element is not None and line is None:
            line = self.line_of(self.element)
        self.found.append(Note(code, field, detail, value, path, reason, line))

    def line_of(self, element: Positioned) -> int:
        return (element.sourceline or 0) + self.context.line_offset

    def dropped(
        self, field: str, why: str, value: object, path: str | None = None, reason: Reason | None = None
    ) -> None:
        code = Code.LIMIT_DROPPED if is_restriction(field, value) else Code.FIELD_DROPPED
        self.add(code, field, why, value, path, reason)

    def shadowed(self, field: str, value: object, path: str | None = None) -> None:
        self.add(Code.LIMIT_SHADOWED if is_restriction(field, value) else Code.VALUE_SHADOWED, field, None, value, path)

    def unmapped(self, path: str, value: object, reason: Reason | None = None) -> None:
        self.add(Code.NODE_UNMAPPED, None, path[:100], value, path, reason)
