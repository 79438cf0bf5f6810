"""Extracts the raw structured data of each page of a folder with turbohtml, on one core, and writes nothing."""

import sys
from pathlib import Path

import turbohtml

for path in sorted(Path(sys.argv[1]).iterdir()):
    turbohtml.parse(path.read_bytes()).structured_data()
