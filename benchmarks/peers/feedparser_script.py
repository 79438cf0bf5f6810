"""mRSS to a video sitemap, as a careful Python user would script it: feedparser, dateutil and lxml."""

import re
import sys

import feedparser
from dateutil.parser import parse
from lxml import etree

CORE = "http://www.sitemaps.org/schemas/sitemap/0.9"
VIDEO = "http://www.google.com/schemas/sitemap-video/1.1"


def add(parent, name, text, **attributes):
    if text:
        etree.SubElement(parent, f"{{{VIDEO}}}{name}", attributes).text = text


root = etree.Element(f"{{{CORE}}}urlset", nsmap={None: CORE, "video": VIDEO})
for entry in feedparser.parse(sys.argv[1]).entries:
    url = etree.SubElement(root, f"{{{CORE}}}url")
    etree.SubElement(url, f"{{{CORE}}}loc").text = entry.link
    video = etree.SubElement(url, f"{{{VIDEO}}}video")
    add(video, "thumbnail_loc", entry.media_thumbnail[0]["url"])
    add(video, "title", entry.title[:100])
    add(video, "description", entry.get("summary", entry.title)[:2048])
    add(video, "content_loc", entry.media_content[0].get("url"))
    add(video, "player_loc", entry.get("media_player", {}).get("url"))
    add(video, "duration", entry.media_content[0].get("duration"))
    if end := re.search(r"end=([^;]+)", entry.get("dcterms_valid", "")):
        add(video, "expiration_date", parse(end[1]).isoformat())
    add(video, "publication_date", parse(entry.published).isoformat())
    for tag in entry.get("media_keywords", "").split(",")[:32]:
        add(video, "tag", tag.strip())
    add(video, "family_friendly", "no" if entry.get("media_rating", {}).get("content") == "adult" else "yes")
    if limit := entry.get("media_restriction"):
        add(video, "restriction", " ".join(limit["content"]).upper(), relationship=limit["relationship"])
etree.ElementTree(root).write(sys.argv[2], xml_declaration=True, encoding="UTF-8")
