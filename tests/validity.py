"""Judges output by the specifications and by other people's readers, never by vidcross itself."""

import csv
import io
import json
import re
from datetime import datetime
from functools import cache

import feedparser
import pytest
from extruct.jsonld import JsonLdExtractor
from lxml import etree
from support import CORE, SHARED, VIDEO

NAMESPACES = {"s": CORE, "v": VIDEO}


def spec(name):
    if not SHARED.is_dir():
        pytest.skip("../shared is absent")
    return SHARED / "specs" / name


@cache
def xsd(name="sitemap-all.xsd"):
    return etree.XMLSchema(file=str(spec(name)))


def xsd_errors(root):
    # The specs hold no schema for XHTML, and ask for its links to be left out.
    etree.strip_elements(root, "{http://www.w3.org/1999/xhtml}link")
    return [] if xsd().validate(root) else [error.message for error in xsd().error_log]


@cache
def vocabulary():
    return json.loads(spec("schemaorg-video.json").read_bytes())["types"]


def assert_valid(text, to):
    if to == "sitemap":
        assert_valid_sitemap(text)
    elif to == "mrss":
        assert_valid_feed(text)
    elif to == "csv":
        rows = list(csv.reader(io.StringIO(text, newline=""), strict=True))
        assert len({len(row) for row in rows}) == 1
        assert not [cell for row in rows for cell in row if cell.lstrip().startswith(("=", "+", "-", "@"))]
    else:
        for node in nodes_of(text, to):
            assert node["@type"] == "VideoObject"
            assert_known_properties(node)


def assert_valid_sitemap(text):
    root = etree.fromstring(text.encode())
    assert xsd_errors(root) == []
    # Google's prose asks for more than its XSD does.
    for video in root.iterfind("s:url/v:video", NAMESPACES):
        page = video.getparent().findtext("s:loc", None, NAMESPACES)
        places = video.xpath("v:content_loc/text() | v:player_loc/text()", namespaces=NAMESPACES)
        assert places
        assert page not in places
        for place in (page, *places, video.findtext("v:thumbnail_loc", None, NAMESPACES)):
            assert re.fullmatch(r"(?:https?|ftp)://[!-~]+", place)
        assert video.findtext("v:duration", None, NAMESPACES) != "0"
        assert len(video.findtext("v:uploader", "", NAMESPACES)) <= 255
        assert video.findtext("v:restriction", None, NAMESPACES) != ""
        for moment in video.xpath("v:publication_date/text() | v:expiration_date/text()", namespaces=NAMESPACES):
            assert len(moment) == 10 or datetime.fromisoformat(moment).tzinfo


def assert_valid_feed(text):
    parsed = feedparser.parse(text.encode())
    assert not parsed.bozo
    assert parsed.version == "rss20"
    channel = etree.fromstring(text.encode()).find("channel")
    assert all(channel.find(name) is not None for name in ("title", "link", "description"))
    for item, entry in zip(channel.iterfind("item"), parsed.entries, strict=True):
        assert item.find("title") is not None or item.find("description") is not None
        assert all(set(enclosure.attrib) == {"url", "type", "length"} for enclosure in item.iterfind("enclosure"))
        assert entry.get("link") == item.findtext("link") or item.find("link") is None


def nodes_of(text, to):
    if to == "html":
        return JsonLdExtractor().extract(text)
    return json.loads(text)["@graph"] if to == "jsonld" else [json.loads(line) for line in text.splitlines()]


def assert_known_properties(node):
    for key, value in node.items():
        if not key.startswith("@"):
            # Actions annotate a property with -input.
            assert key.removesuffix("-input") in [
                *vocabulary()[node["@type"]]["properties"],
                *_GOOGLE_ONLY.get(key, ()),
            ]
        for entry in value if isinstance(value, list) else [value]:
            if isinstance(entry, dict):
                assert_known_properties(entry)


_GOOGLE_ONLY = {"startOffset-input": ["startOffset"]}
