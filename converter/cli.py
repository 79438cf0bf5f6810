"""The command line: options in, a summary and an exit code out. The work is the library's."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from inspect import Parameter, Signature, signature
from typing import Annotated

import typer

from . import api
from .commands.job import JobFile, read_job
from .engine.workers import tune_process, usable_cores
from .errors import InputError, LossError, UsageError, VidcrossError
from .findings.redact import show
from .findings.report import Report
from .findings.summary import summary
from .options import ConvertOptions, DiffOptions, Flag, Target, ValidateOptions, flags_of
from .reporting.progress import progress_bar
from .version import VERSION

app = typer.Typer(
    help="Convert video metadata among Google video sitemaps, Media RSS and schema.org VideoObject.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


Command = Callable[..., None]
_INPUTS = typer.Argument(metavar="INPUT...", help="Files, folders, globs, URLs, or - for standard input.")


def _parameter(name: str, flag: Flag) -> Parameter:
    kind = list[str] if flag.repeats else flag.kind if flag.metavar else bool
    text = flag.help + " Can be repeated." * flag.repeats
    text += f" Default: {flag.default:g}." if isinstance(flag.default, float) else ""
    names = flag.names or (f"--{name.replace('_', '-')}",)
    option = typer.Option(None, *names, metavar=flag.metavar, help=text, show_default=False)
    return Parameter(name, Parameter.KEYWORD_ONLY, default=option, annotation=kind)


def _command(*topics: type) -> Callable[[Command], Command]:
    """A command that takes the options of these topics after its own parameters."""

    def register(function: Command) -> Command:
        own = [each for each in signature(function).parameters.values() if each.kind is not each.VAR_KEYWORD]
        flags = {name: flag for topic in topics for name, flag in flags_of(topic).items() if flag}
        flags["quiet"] = Flag(None, "Print no summary.", names=("--quiet", "-q"))
        function.__signature__ = Signature(own + [_parameter(*pair) for pair in flags.items()])  # type: ignore[attr-defined]
        return app.command()(function)

    return register


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"vidcross {VERSION}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@_command(Target, ConvertOptions)
def convert(
    source: Annotated[list[str] | None, _INPUTS] = None,
    dest: Annotated[
        list[str] | None,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            show_default=False,
            help="A file, or DIR/ for one file an input or a page. Can be repeated. Default: standard output.",
        ),
    ] = None,
    **options: object,
) -> None:
    """Convert videos to another format, and say what did not fit.

    \b
    Examples:
      vidcross convert feed.xml -o sitemap.xml
      vidcross convert sitemap.xml --to jsonld
      vidcross convert ./public --base-url https://example.com/ -o video-sitemap.xml
      vidcross convert https://example.com/sitemap.xml --crawl -o video-sitemap.xml
      vidcross convert feeds/ --join pages.csv --rejects rejects.csv -o sitemap.xml

    Exit code 0: every video was written. 1: something was rejected, or --strict met a loss.
    2: a wrong call, or nothing could be written.
    """
    job = read_job(str(options["config"]), {}) if options["config"] else JobFile([], [], {})
    options["jobs"] = options["jobs"] or job.options.get("jobs")
    _run(partial(api.convert, source or None, dest or (None if job.outputs else "-")), options)


@_command(ValidateOptions)
def validate(source: Annotated[list[str], _INPUTS], **options: object) -> None:
    """Check sitemaps, feeds, JSON-LD and pages as Google would.

    \b
    Examples:
      vidcross validate sitemap.xml --sitemap-url https://example.com/sitemap.xml
      vidcross validate https://example.com/sitemap.xml --online --report report.html

    Exit code 0: no error. 1: an error, or with --strict a warning. 2: a wrong call, or nothing could be read.
    """
    _run(partial(api.validate, source), options)


@_command(DiffOptions)
def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help="A file, folder, glob or URL.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Another, in any format.")],
    **options: object,
) -> None:
    """List the videos that were added, removed or changed. --rewrite applies to OLD, and --crawl to NEW.

    \b
    Examples:
      vidcross diff feed.xml sitemap.xml
      vidcross diff sitemap.xml ./public --base-url https://example.com/ --report diff.html

    Exit code 0: no difference. 1: a difference. 2: a wrong call, or a side could not be read.
    """
    _run(partial(api.diff, old, new), options)


@app.command()
def fields(
    from_format: Annotated[
        str | None, typer.Option("--from", metavar="FORMAT", help="Only what this format can give.")
    ] = None,
    to: Annotated[
        str | None, typer.Option("--to", metavar="FORMAT", help="What becomes of each field in this format.")
    ] = None,
) -> None:
    """Show each field's place in each format, and what is lost.

    \b
    Example:
      vidcross fields --from mrss --to sitemap
    """
    from .reporting.crosswalk import fields_text

    print(fields_text(from_format, to))


def _run(job: Callable[..., Report], given: dict[str, object]) -> None:
    arguments = {name: value for name, value in given.items() if value is not None and name != "quiet"}
    arguments.setdefault("jobs", usable_cores())
    tell = partial(_tell, quiet=bool(given["quiet"]), has_report=bool(given["report"] or given.get("config")))
    try:
        with progress_bar(enabled=sys.stderr.isatty() and not given["quiet"]) as progress:
            report = job(**arguments, progress=progress)
    except VidcrossError as error:
        # An input that cannot be read at all needs its one line and no more.
        if (
            error.report
            and (error.report.read or error.report.by_key)
            and not (isinstance(error, InputError | UsageError))
        ):
            tell(error.report, written=False)
        raise
    tell(report, written=True)
    raise typer.Exit(0 if report.ok else 1)


def _tell(report: Report, written: bool, quiet: bool, has_report: bool) -> None:
    if not quiet:
        print(summary(report, written, colour=sys.stderr.isatty() and "NO_COLOR" not in os.environ), file=sys.stderr)
        if not has_report and (report.losses or not report.ok):
            print("For every finding with examples, add --report report.html", file=sys.stderr)


def main() -> None:
    tune_process()
    # Under cron or a daemon, standard error may be closed.
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    # Ending by exception lets the staged files be removed.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        app(prog_name="vidcross")
    except VidcrossError as error:
        print(f"vidcross: {show(str(error), 100_000)}", file=sys.stderr)
        sys.exit(1 if isinstance(error, LossError) else 2)
    finally:
        gc.freeze()  # Spares the collection at exit.
