"""Part of the job only: feedparser-rs and f-strings, with no player, expiry, countries, checks or report."""

import sys
from html import escape
from pathlib import Path

import feedparser_rs

limits = feedparser_rs.ParserLimits(max_entries=10**6, max_feed_size_bytes=10**9)
feed = feedparser_rs.parse_with_limits(Path(sys.argv[1]).read_bytes(), limits=limits)
with open(sys.argv[2], "w", encoding="utf-8") as out:
    out.write('<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:video="urn:video">')
    for entry in feed.entries:
        out.write(
            f"<url><loc>{escape(entry.link)}</loc><video:video>"
            f"<video:thumbnail_loc>{escape(entry.media_thumbnail[0].url)}</video:thumbnail_loc>"
            f"<video:title>{escape(entry.title)}</video:title>"
            f"<video:description>{escape(entry.summary or entry.title)}</video:description>"
            f"<video:content_loc>{escape(entry.media_content[0].url)}</video:content_loc></video:video></url>"
        )
    out.write("</urlset>")
