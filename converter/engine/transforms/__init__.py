"""The changes that options make to videos."""

from ...findings.tally import Tally
from ...formats import Formats
from ...options import Options
from .base import Transform


def transforms_for(options: Options, formats: Formats, tally: Tally) -> list[Transform]:
    """A join may be keyed on a URL that a rewrite would move, so it comes first and the rewrite after the rest."""
    transforms: list[Transform] = []
    if path := options["join"]:
        from .join import Join

        transforms.append(Join(path, options, formats, tally))
    if defaults := options["default"]:
        from .defaults import Defaults

        transforms.append(Defaults(defaults, formats.context(options)))
    if template := options["page_url"]:
        from .templates import PageUrl

        transforms.append(PageUrl(template))
    if options["rewrite"]:
        from .rewrite import Rewrite

        transforms.append(Rewrite(options["rewrite"]))
    if hook := options["hook"]:
        from .hook import UserHook

        transforms.append(UserHook(hook))
    return transforms
