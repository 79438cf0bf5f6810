"""Prints a hash of the output and the report of each job on each file of some folders, for test_compiling.py."""

import io
import sys
from functools import partial
from hashlib import sha256
from pathlib import Path

import vidcross
from vidcross.tables import draft

OPTIONS = {"as_of": "2025-01-01", "base_url": "https://www.example.com/"}


def fingerprint(job, output):
    try:
        report, failure = job(**OPTIONS), None
    except vidcross.VidcrossError as error:
        report, failure = error.report, error
    return sha256(repr((output.getvalue(), failure, report and report.findings)).encode()).hexdigest()


print("source" if draft.__file__.endswith(".py") else "compiled")
for path in sorted(path for folder in sys.argv[1:] for path in Path(folder).rglob("*") if path.is_file()):
    for to in ("sitemap", "mrss", "jsonld", "csv"):
        output = io.BytesIO()
        print(ascii(str(path)), to, fingerprint(partial(vidcross.convert, path, output, to), output))
    print(ascii(str(path)), "validate", fingerprint(partial(vidcross.validate, path), io.BytesIO()))
