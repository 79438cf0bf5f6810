"""The changes that options make to videos."""

from collections.abc import Collection

from ...findings.note import Context
from ...options import Options
from .base import Transform


def templates_in(options: Options) -> list[object]:
    return [each for each in (*(options["set"] or {}).values(), options["page_url"]) if each is not None]


def setters_for(options: Options, columns: Collection[str], context: Context) -> list[Transform]:
    """The transforms that set fields. `columns` are those of the --join file that are no fields."""
    transforms: list[Transform] = []
    if defaults := options["default"]:
        from .defaults import Defaults

        transforms.append(Defaults(defaults, context))
    if templates_in(options):
        from .templates import FillPage, SetField

        transforms += [SetField(name, value, columns, context) for name, value in (options["set"] or {}).items()]
        transforms += [FillPage(options["page_url"], columns)] if options["page_url"] else []
    return transforms
