"""Small documents, and ways to run vidcross on them."""

import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import forks
import pytest
import vidcross

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "samples"
SHARED = ROOT.parent / "shared"
CORPUS = SHARED / "corpus"
FORMATS = ("sitemap", "mrss", "jsonld", "jsonl", "html", "csv")
COMMAND = [sys.executable, "-m", "vidcross"]
# `make test-all` sets this. Each process then starts afresh, and tests that draw examples draw more.
FULL = bool(os.environ.get("VIDCROSS_FULL"))

PAGE = "https://example.com/watch"
FILE = "https://cdn.example.com/v.mp4"
THUMBNAIL = "https://cdn.example.com/t.jpg"
PLAYER = "https://example.com/embed/1"
MRSS = "http://search.yahoo.com/mrss/"
CORE = "http://www.sitemaps.org/schemas/sitemap/0.9"
VIDEO = "http://www.google.com/schemas/sitemap-video/1.1"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")


def slow(*values, **options):
    """A case of a parametrized test that only `make test-all` runs."""
    return pytest.param(*values, marks=pytest.mark.slow, **options)


def corpus_rows():
    if not SHARED.is_dir():
        return []
    with (CORPUS / "index.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def video(number=None, **fields):
    """A video that every format takes whole."""
    mark = "" if number is None else f"-{number}"
    urls = {"page_url": PAGE + mark, "content_url": FILE.replace(".mp4", f"{mark}.mp4"), "thumbnail_url": THUMBNAIL}
    return vidcross.Video(**{"title": f"Title{mark}", "description": "Text", **urls, **fields})


def item(extra="", *, title="Title", link=PAGE, content=f'<media:content url="{FILE}" medium="video"/>'):
    return (
        f"<item><title>{title}</title>{link and f'<link>{link}</link>'}{content}"
        f'<media:thumbnail url="{THUMBNAIL}"/>{extra}</item>\n'
    )


def numbered_item(number, extra=""):
    content = f'<media:content url="https://cdn.example.com/{number}.mp4" medium="video"/>'
    return item(extra, title=f"Title {number}", link=f"{PAGE}/{number}", content=content)


def item_without_page(number, title="No page"):
    return item(title=title, link="", content=f'<media:content url="{FILE}?{number}" medium="video"/>')


def feed(*items, channel="", xmlns=""):
    """Its first item is on line 3."""
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<rss version="2.0" xmlns:media="{MRSS}" xmlns:dcterms="http://purl.org/dc/terms/" '
        f'xmlns:atom="http://www.w3.org/2005/Atom" {xmlns}><channel><title>Feed</title>'
        f"<link>https://example.com/</link><description>About</description>{channel}\n"
        f"{''.join(items)}</channel></rss>\n"
    )


def url(extra="", *, loc=PAGE, before="", **tags):
    """A <url> with one video. A keyword sets a tag's text, or with None removes it."""
    tags = {"thumbnail_loc": THUMBNAIL, "title": "Title", "description": "Text", "content_loc": FILE} | tags
    inner = "".join(f"<video:{name}>{text}</video:{name}>" for name, text in tags.items() if text is not None)
    return f"<url>{loc and f'<loc>{loc}</loc>'}{before}<video:video>{inner}{extra}</video:video></url>\n"


def urlset(*urls):
    """Its first <url> is on line 3."""
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<urlset xmlns="{CORE}" xmlns:video="{VIDEO}">\n'
        f"{''.join(urls)}</urlset>\n"
    )


def page_list(*pages):
    return urlset(*(f"<url><loc>{page}</loc></url>\n" for page in pages))


def index(*children):
    entries = "".join(f"<sitemap><loc>{child}</loc></sitemap>\n" for child in children)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<sitemapindex xmlns="{CORE}">\n{entries}</sitemapindex>\n'


def node(**properties):
    """A VideoObject. None removes a property."""
    given = {
        "@context": "https://schema.org",
        "@type": "VideoObject",
        "name": "Title",
        "description": "Text",
        "thumbnailUrl": THUMBNAIL,
        "uploadDate": "2024-03-31T08:00:00+08:00",
        "contentUrl": FILE,
    } | properties
    return {key: value for key, value in given.items() if value is not None}


def page(*scripts, head="", body=""):
    texts = (script if isinstance(script, str) else json.dumps(script) for script in scripts)
    blocks = "".join(f'<script type="application/ld+json">{text}</script>\n' for text in texts)
    return f'<!doctype html>\n<html><head><meta charset="utf-8">{head}\n{blocks}</head><body>{body}</body></html>'


def as_source(document):
    if isinstance(document, dict):
        document = json.dumps(document, indent=1)
    return document.encode() if isinstance(document, str) else document


def read(document, **options):
    report = vidcross.Report()
    return list(vidcross.read(as_source(document), report=report, **options)), report


def read_one(document, **options):
    (only,), report = read(document, **options)
    return only, report


def convert(document, to="sitemap", **options):
    """The output, which is empty if no video was fit to write, and the report."""
    out = io.BytesIO()
    try:
        report = vidcross.convert(as_source(document), out, to, **options)
    except vidcross.OutputError as error:
        report = error.report
    assert report.read == sum(list(report.counts().values())[1:])
    return out.getvalue().decode("utf-8-sig"), report


def titles(source):
    return [each.title for each in read(source)[0]]


def codes(report):
    return {finding.code for finding in report.findings}


def found(report, code, field=None):
    """The one finding with this code, and with this field if one is named."""
    matches = [each for each in report.findings if each.code == code and field in (None, each.field)]
    assert len(matches) == 1, (code, field, [(each.code, each.message) for each in report.findings])
    return matches[0]


def lost_fields(report):
    return {finding.field for finding in report.losses}


def python(code, *arguments, **options):
    """Runs code in another process. An option such as `env` needs one that starts afresh."""
    if not FULL and options.keys() <= {"input", "encoding"}:
        return forks.run(code, *arguments, **options)
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, timeout=forks.SECONDS, **options)


def cli(*arguments, before="", **options):
    """`before` is code that the process runs first."""
    code = f"{before}\nimport runpy; runpy.run_module('vidcross', run_name='__main__')"
    options.setdefault("encoding", None if isinstance(options.get("input"), bytes) else "utf-8")
    result = python(code, *arguments, **options)
    assert "Traceback" not in str(result.stderr), result.stderr
    return result


def small_disk(size):
    """Code after which no file may grow past this size. Python would cut off the bytecode that it caches, too."""
    limit = f"resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))"
    return f"import resource, sys; sys.dont_write_bytecode = True; {limit}"


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_source(text))
    return path


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
