"""Prints a hash of the output and the report of each job on each file of some folders, and of some command lines.

Every build must print the same after the first line. .ci/run and test_compiling.py compare them.
"""

import io
import re
import shutil
import subprocess
import sys
from functools import partial
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import vidcross
from servers import Site
from vidcross.tables import draft

SAMPLES = Path(__file__).parent.parent / "samples"
OPTIONS = {"as_of": "2025-01-01", "base_url": "https://www.example.com/"}
# command line -> its exit code. Between them they use every dependency.
COMMANDS = {
    "convert samples/feed.xml -o sitemap.xml --report report.html": 0,
    "convert samples/site --base-url https://www.example.com/ -o site.csv": 0,
    "convert samples/exports/youtube.json samples/exports/brightcove.json -o exports.xlsx": 0,
    "convert exports.xlsx -o exports.jsonl --report report.json": 0,
    "convert samples/feed.xml -o roku.rss --profile roku --accept profile-broken --accept video-incomplete": 0,
    "convert samples/legacy-feed.xml -o legacy.xml --rejects rejects.csv --timezone Europe/Berlin": 1,
    "convert samples/migration/feeds --join samples/migration/pages.csv -o migrated.xml": 1,
    "convert --config samples/nightly/job.toml": 0,
    "convert long.xml -o long.jsonl --jobs 2": 0,
    "convert {site}/feed.xml -o fetched.xml": 0,
    "convert samples/feed.xml --to pdf": 2,
    "validate sitemap.xml": 0,
    "diff samples/feed.xml sitemap.xml": 0,
    "diff samples/feed.xml samples/sitemap.xml": 1,
    "inject samples/site --site samples/site --base-url https://www.example.com/": 0,
    "fields": 0,
}


def digest(*things):
    return sha256(repr(things).encode()).hexdigest()


def fingerprint(job, output):
    try:
        report, failure = job(**OPTIONS), None
    except vidcross.VidcrossError as error:
        report, failure = error.report, error
    return digest(output.getvalue(), failure, report and report.findings)


def print_jobs(folders):
    for path in sorted(path for folder in folders for path in Path(folder).rglob("*") if path.is_file()):
        for to in ("sitemap", "mrss", "jsonld", "csv"):
            output = io.BytesIO()
            print(ascii(str(path)), to, fingerprint(partial(vidcross.convert, path, output, to), output))
        print(ascii(str(path)), "validate", fingerprint(partial(vidcross.validate, path), io.BytesIO()))


def print_commands(folder, site):
    shutil.copytree(SAMPLES, folder / "samples")
    feed = (SAMPLES / "feed.xml").read_bytes()
    site.serve("/feed.xml", feed, "text/xml")
    # Long enough for workers to start.
    (folder / "long.xml").write_bytes(re.sub(rb"(?s)<item>.*</item>", lambda items: items[0] * 600, feed))
    for line, status in COMMANDS.items():
        command = [Path(sys.executable).with_name("vidcross"), *line.format(site=site.url).split()]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
        assert result.returncode == status, result
        print(line, digest((result.stdout + result.stderr).replace(site.url, "")))
    # A workbook's bytes depend on the version of its writer, so one of the commands reads it back.
    for path in sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix != ".xlsx"):
        print(path.relative_to(folder), digest(path.read_bytes()))


print("source" if draft.__file__.endswith(".py") else "compiled")
print_jobs(sys.argv[1:])
with TemporaryDirectory() as scratch, Site("127.0.0.1") as server:
    print_commands(Path(scratch), server)
