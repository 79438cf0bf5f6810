"""The command line: options in, a summary and an exit code out. The work is the library's."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import typer

from . import api
from .engine.workers import tune_process, usable_cores
from .errors import InputError, LossError, UsageError, VidcrossError
from .findings.redact import show
from .findings.report import Report
from .registry import FORMATS
from .reporting.progress import progress_bar
from .reporting.summary import summary
from .version import VERSION

app = typer.Typer(
    help="Convert video metadata among Google video sitemaps, Media RSS and schema.org VideoObject.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _option(flag: str, metavar: str | None, text: str, *aliases: str) -> Any:
    return typer.Option(flag, *aliases, metavar=metavar, help=text, show_default=False)


_FORMATS = ", ".join(FORMATS)
Inputs = Annotated[
    list[str], typer.Argument(metavar="INPUT...", help="Files, folders, globs, URLs, or - for standard input.")
]
From = Annotated[str | None, _option("--from", "FORMAT", "The input's format, if its content does not tell.")]
ReportPath = Annotated[
    str | None,
    _option("--report", "PATH", "Write the full report: .html or .json, or .jsonl or .csv with every single finding."),
]
Jobs = Annotated[int | None, _option("--jobs", "N", "Worker processes. Default: one for each core.")]
BaseUrl = Annotated[
    str | None, _option("--base-url", "URL", "What relative URLs, and the paths of pages in a folder, are relative to.")
]
Timezone = Annotated[
    str | None, _option("--timezone", "ZONE", "The zone of times that have none, such as Europe/Berlin.")
]
DateOrder = Annotated[str | None, _option("--date-order", "dmy|mdy", "How to read dates such as 03/12/2022.")]
Encoding = Annotated[str | None, _option("--encoding", "NAME", "The input's real encoding, such as windows-1252.")]
Mapping = Annotated[list[str] | None, _option("--mapping", "FILE", "A TOML table with rows of your own. Repeats.")]
Rewrite = Annotated[
    list[str] | None,
    _option(
        "--rewrite",
        "[ROLE:]OLD=NEW",
        "Move URLs by prefix: all, or those of page, content, player or thumbnail. Repeats.",
    ),
]
SitemapUrl = Annotated[str | None, _option("--sitemap-url", "URL", "Where the sitemap or its index is published.")]
Crawl = Annotated[bool, _option("--crawl", None, "Fetch and read the pages that a sitemap or a text file lists.")]
AllowHost = Annotated[
    list[str] | None, _option("--allow-host", "HOST", "Also fetch from this non-public host. Repeats.")
]
Header = Annotated[
    list[str] | None, _option("--header", "NAME:VALUE", "Send a header to the hosts that you named. Repeats.")
]
Timeout = Annotated[float | None, _option("--timeout", "SECONDS", "How long a server may keep silent. Default: 15.")]
Quiet = Annotated[bool, _option("--quiet", None, "Print no summary.", "-q")]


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


@app.command()
def convert(
    source: Inputs,
    dest: Annotated[
        str,
        _option("--output", "PATH", "A file, or DIR/ for one file an input or a page. Default: standard output.", "-o"),
    ] = "-",
    to: Annotated[str | None, _option("--to", "FORMAT", f"{_FORMATS}. Default: what -o ends in, else sitemap.")] = None,
    from_format: From = None,
    report: ReportPath = None,
    strict: Annotated[bool, _option("--strict", None, "Write nothing if anything would be lost.")] = False,
    accept: Annotated[
        list[str] | None, _option("--accept", "CODE[:FIELD]", "A loss that --strict allows. Repeats.")
    ] = None,
    force: Annotated[bool, _option("--force", None, "Replace an output even by an empty or partial result.")] = False,
    page_url: Annotated[
        str | None,
        _option(
            "--page-url", "TEMPLATE", "Make missing pages from fields, as in https://example.com/v/{id} or {slug}."
        ),
    ] = None,
    join: Annotated[
        str | None, _option("--join", "CSV", "Set fields from a spreadsheet keyed on id or content_url.")
    ] = None,
    default: Annotated[
        list[str] | None, _option("--default", "FIELD=VALUE", "Fill a field where it is missing. Repeats.")
    ] = None,
    rewrite: Rewrite = None,
    rejects: Annotated[
        str | None, _option("--rejects", "CSV", "Write rejected videos here, to be mended and fed back.")
    ] = None,
    sitemap_url: SitemapUrl = None,
    drop_deprecated: Annotated[
        bool, _option("--drop-deprecated", None, "Leave out the sitemap tags that Google has retired.")
    ] = False,
    base_url: BaseUrl = None,
    timezone: Timezone = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    mapping: Mapping = None,
    crawl: Crawl = False,
    allow_host: AllowHost = None,
    header: Header = None,
    timeout: Timeout = None,
    jobs: Jobs = None,
    quiet: Quiet = False,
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
    _run(api.convert, locals())


@app.command()
def validate(
    source: Inputs,
    report: ReportPath = None,
    strict: Annotated[bool, _option("--strict", None, "Fail on warnings too.")] = False,
    online: Annotated[
        bool, _option("--online", None, "Also check that each URL answers and is open to Googlebot.")
    ] = False,
    sitemap_url: SitemapUrl = None,
    from_format: From = None,
    base_url: BaseUrl = None,
    encoding: Encoding = None,
    mapping: Mapping = None,
    crawl: Crawl = False,
    allow_host: AllowHost = None,
    header: Header = None,
    timeout: Timeout = None,
    jobs: Jobs = None,
    quiet: Quiet = False,
) -> None:
    """Judge sitemaps, feeds, JSON-LD and pages as Google would.

    \b
    Examples:
      vidcross validate sitemap.xml --sitemap-url https://example.com/sitemap.xml
      vidcross validate https://example.com/sitemap.xml --online --report report.html

    Exit code 0: no error. 1: an error, or with --strict a warning. 2: a wrong call, or nothing could be read.
    """
    _run(api.validate, locals())


@app.command()
def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help="A file, folder, glob or URL.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Another, in any format.")],
    report: ReportPath = None,
    rewrite: Rewrite = None,
    base_url: BaseUrl = None,
    timezone: Timezone = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    mapping: Mapping = None,
    crawl: Crawl = False,
    allow_host: AllowHost = None,
    header: Header = None,
    timeout: Timeout = None,
    jobs: Jobs = None,
    quiet: Quiet = False,
) -> None:
    """List the videos that were added, removed or changed. --rewrite applies to OLD, and --crawl to NEW.

    \b
    Examples:
      vidcross diff feed.xml sitemap.xml
      vidcross diff sitemap.xml ./public --base-url https://example.com/ --report diff.html

    Exit code 0: no difference. 1: a difference. 2: a wrong call, or a side could not be read.
    """
    _run(api.diff, locals())


@app.command()
def fields(
    from_format: Annotated[str | None, _option("--from", "FORMAT", "Only what this format can give.")] = None,
    to: Annotated[str | None, _option("--to", "FORMAT", "What becomes of each field in this format.")] = None,
) -> None:
    """Show each field's place in each format, and what is lost.

    \b
    Example:
      vidcross fields --from mrss --to sitemap
    """
    from .commands.settings import options_from
    from .reporting.crosswalk import fields_text

    options = options_from({"from_format": from_format, "to": to})
    print(fields_text(options.from_format, options.to))


def _run(job: Callable[..., Report], given: dict[str, Any]) -> None:
    arguments = {name: value for name, value in given.items() if value is not None and name != "quiet"}
    arguments.setdefault("jobs", usable_cores())
    if "default" in arguments:
        if not all("=" in pair for pair in arguments["default"]):
            raise UsageError("--default must be FIELD=VALUE")
        arguments["default"] = {
            name.strip(): value for name, _, value in (pair.partition("=") for pair in given["default"])
        }
    tell = partial(_tell, quiet=given["quiet"], has_report=bool(given["report"]))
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
    # Ending by exception lets the staged files be removed.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        app(prog_name="vidcross")
    except VidcrossError as error:
        print(f"vidcross: {show(str(error), 1000)}", file=sys.stderr)
        sys.exit(1 if isinstance(error, LossError) else 2)
    finally:
        gc.freeze()  # Spares the collection at exit.
