"""The changes that options make to videos."""

from collections.abc import Collection

from ...findings.tally import Tally
from ...formats import Formats
from ...options import Options
from .base import Transform


def transforms_for(options: Options, formats: Formats, tally: Tally) -> list[Transform]:
    """A join may be keyed on a URL that a rewrite would move, so it comes first and the rewrite after the rest."""
    transforms: list[Transform] = []
    context = formats.context(options)
    templates = [*(options["set"] or {}).values(), options["page_url"]]
    columns: Collection[str] = ()
    if path := options["join"]:
        from .join import Join

        transforms.append(join := Join(path, options, formats, tally, " ".join(map(str, templates))))
        columns = join.columns
    if defaults := options["default"]:
        from .defaults import Defaults

        transforms.append(Defaults(defaults, context))
    if any(template is not None for template in templates):
        from .templates import FillPage, SetField

        transforms += [SetField(name, value, columns, context) for name, value in (options["set"] or {}).items()]
        transforms += [FillPage(options["page_url"], columns)] if options["page_url"] else []
    if options["rewrite"]:
        from .rewrite import Rewrite

        transforms.append(Rewrite(options["rewrite"]))
    if hook := options["hook"]:
        from .hook import UserHook

        transforms.append(UserHook(hook))
    if options["where"] or options["drop_expired"]:
        from .filters import Filter

        transforms.append(Filter(options, context))
    return transforms
