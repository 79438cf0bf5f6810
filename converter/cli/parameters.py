"""How typer is given the options: their parameters, and their headings in --help."""

from collections.abc import Callable
from inspect import Parameter
from typing import Any

import typer
from typer.core import TyperCommand

from .. import options as topics
from ..formats import built_in_formats
from ..options import Flag, Target, flags_of

_OUTPUT, _CHECKING, _RESULTS, _OTHER = "Output", "Checking", "Results", "Other options"
# The headings of --help, in their order, with the topics under each.
_HEADINGS: dict[str, tuple[type, ...]] = {
    _OUTPUT: (Target, topics.Publishing, topics.Writing),
    _CHECKING: (topics.Checking, topics.Injecting, topics.Gate, topics.Rejects),
    "Reading": (topics.Reading, topics.Time),
    "Fetching": (topics.Fetching,),
    "Changing videos": (topics.Changing,),
    "Choosing videos": (topics.Filtering, topics.Ordering),
    _RESULTS: (topics.Reporting,),
    _OTHER: (),
}
_HEADING_OF = {name: heading for heading, each in _HEADINGS.items() for topic in each for name in flags_of(topic)}
_HEADING_OF |= {"dest": _OUTPUT, "site": _OUTPUT, "format": _RESULTS, "quiet": _RESULTS}


class GroupedCommand(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        """typer groups options only through rich, which is slow to import."""
        groups: dict[str, list[tuple[str, str]]] = {heading: [] for heading in ("Arguments", *_HEADINGS)}
        for parameter in self.get_params(ctx):
            is_argument = parameter.param_type_name == "argument"
            heading = "Arguments" if is_argument else _HEADING_OF.get(parameter.name or "", _OTHER)
            # What `validate` is told of a file says how to check it.
            heading = _CHECKING if heading == _OUTPUT and self.name == "validate" else heading
            groups[heading] += filter(None, [parameter.get_help_record(ctx)])
        for heading, rows in groups.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)


def _completions(metavar: str | None) -> Callable[[str], list[str]] | None:
    def matching(incomplete: str) -> list[str]:
        choices = built_in_formats().writable if metavar == "FORMAT" else str(metavar).split("|")
        return [choice for choice in choices if choice.startswith(incomplete)]

    return matching if metavar and (metavar == "FORMAT" or metavar.islower()) else None


def parameter_for(name: str, flag: Flag) -> Parameter:
    kind = list[str] if flag.repeats else flag.kind if flag.metavar else bool
    text = flag.help + " Can be repeated." * flag.repeats
    text += f" Default: {flag.default:g}." if isinstance(flag.default, float) else ""
    names = flag.names or (f"--{name.replace('_', '-')}",)
    option = typer.Option(
        None, *names, metavar=flag.metavar, help=text, show_default=False, autocompletion=_completions(flag.metavar)
    )
    return Parameter(name, Parameter.KEYWORD_ONLY, default=option, annotation=kind)
