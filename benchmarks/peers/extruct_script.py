"""Extracts JSON-LD and microdata from each page of a folder with extruct, and writes nothing."""

import sys
from contextlib import suppress
from pathlib import Path

import extruct

for path in sorted(Path(sys.argv[1]).iterdir()):
    with suppress(ValueError):
        extruct.extract(path.read_bytes(), base_url="https://example.com/", syntaxes=["json-ld", "microdata"])
