"""How typer is given the options: their parameters, their headings in --help, and which of them it checks."""

from collections.abc import Callable, Sequence
from functools import partial
from inspect import Parameter
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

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
_NUMBERS = {name for name, flag in flags_of(topics.Options).items() if flag and flag.kind is not str}


class QuickCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _check_only_numbers(self.get_params(ctx))
        return super().parse_args(ctx, args)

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


class QuickGroup(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _check_only_numbers(self.get_params(ctx))
        return super().parse_args(ctx, args)


def _check_only_numbers(parameters: Sequence[Any]) -> None:
    """typer checks each value with pydantic, whose import is a third of a small job. Text needs no check, and
    neither does an option that is absent.
    """

    def process_value(parameter: Any, ctx: Any, value: object) -> object:
        is_text = bool(value) and isinstance(value, str | list | tuple) and parameter.name not in _NUMBERS
        is_absent = (value is None or value is False) and not parameter.required
        if is_text or is_absent:
            return value
        return type(parameter).process_value(parameter, ctx, value)

    for parameter in parameters:
        # Versions of typer without pydantic lack this method, and need their own step: it makes () of an absent list.
        if hasattr(parameter, "get_runtime_param"):
            parameter.process_value = partial(process_value, parameter)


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
