"""`validate --online`, against servers on loopback."""

import gzip
import io
import os

import pytest
import vidcross
from PIL import Image
from support import found, url, urlset


def codes(report):
    """Every URL on loopback gets a warning that its host is private."""
    return {finding.code for finding in report.findings} - {"doubtful-value"}


def image(width, height, kind="PNG"):
    data = io.BytesIO()
    Image.new("RGB", (width, height)).save(data, kind)
    return data.getvalue()


@pytest.fixture
def check(site):
    """Validates a video all of whose URLs answer well, until a test changes one."""
    document = urlset(
        url(
            loc=site.serve("/page", "<html>"),
            thumbnail_loc=site.serve("/t.png", image(60, 30), "image/png"),
            content_loc=site.serve("/v.mp4", b"mp4", "video/mp4"),
            player_loc=site.serve("/player", "<html>"),
        )
    )
    return lambda **options: vidcross.validate(
        document.encode(), **{"online": True, "allow_host": ["127.0.0.1"]} | options
    )


def test_urls_that_answer_pass(check, site):
    assert codes(check()) == set()
    assert len(site.requests) == 5


def test_nothing_is_fetched_unasked_or_from_a_host_that_was_not_named(check, site):
    assert codes(check(online=False)) == set()
    assert "--allow-host" in check(allow_host=[]).findings[0].message
    assert site.requests == []


@pytest.mark.parametrize(
    ("path", "field"),
    [("/page", "page_url"), ("/t.png", "thumbnail_url"), ("/v.mp4", "content_url"), ("/player", "player_url")],
)
def test_each_url_is_checked(check, site, path, field):
    site.serve("/robots.txt", f"User-agent: Googlebot\nDisallow: {path}\n\nUser-agent: *\nAllow: /", "text/plain")
    assert found(check(), "url-blocked").field == field
    site.serve("/robots.txt", status=404)
    site.serve(path, "{}", "application/json")
    assert found(check(), "wrong-content-type").field == field
    site.serve(path, status=404)
    report = check()
    assert found(report, "url-unreachable").field == field
    assert report.counts()["invalid"] == 1


def test_a_bar_on_googles_video_crawler_counts_for_the_file(check, site):
    site.serve("/robots.txt", "User-agent: Googlebot-Video\nDisallow: /", "text/plain")
    assert found(check(), "url-blocked").field == "content_url"


@pytest.mark.parametrize(
    ("size", "kind"),
    [((59, 30), "JPEG"), ((60, 29), "WEBP"), ((1, 1), "GIF"), ((59, 30), "BMP"), ((58, 30), "AVIF"), ((60, 29), "PNG")],
)
def test_a_small_thumbnail(check, site, size, kind):
    site.serve("/t.png", image(*size, kind), f"image/{kind.lower()}")
    assert codes(check()) == {"thumbnail-too-small"}


@pytest.mark.parametrize("crawler", ["Googlebot", "Googlebot-Image"])
def test_a_thumbnail_must_be_open_to_both_crawlers(check, site, crawler):
    other = ({"Googlebot", "Googlebot-Image"} - {crawler}).pop()
    site.serve("/robots.txt", f"User-agent: {crawler}\nDisallow: /t.png\n\nUser-agent: {other}\nAllow: /", "text/plain")
    assert f"let {crawler} fetch thumbnail_url" in found(check(), "url-blocked").message


@pytest.mark.parametrize(
    ("path", "body", "headers", "field"),
    [
        ("/page", "<!--" + "x" * 5000 + '--><meta name="ROBOTS" content="follow, noindex">', {}, "page_url"),
        ("/page", '<meta name="googlebot" content="none">', {}, "page_url"),
        ("/page", "<html>", {"X_Robots_Tag": "googlebot: noindex"}, "page_url"),
        ("/page", gzip.compress(b"<meta name=robots content=noindex>" + os.urandom(900_000)), {}, "page_url"),
        ("/v.mp4", "mp4", {"X_Robots_Tag": "noindex"}, "content_url"),
        ("/page", '<meta name="bingbot" content="noindex"><p>noindex', {"X_Robots_Tag": "otherbot: noindex"}, None),
        ("/player", '<meta name="robots" content="noindex, indexifembedded">', {}, None),
    ],
    ids=range(7),
)
def test_noindex_on_the_page_or_the_file(check, site, path, body, headers, field):
    site.serve(path, body, "video/mp4" if path == "/v.mp4" else "text/html", **headers)
    report = check()
    assert [each.field for each in report.findings if each.code == "url-noindex"] == ([field] if field else [])
    assert report.counts()["invalid"] == bool(field)
    assert report.ok == (not field)


@pytest.mark.parametrize("kind", ["application/vnd.ms-asf", "video/x-ms-asf", "audio/x-pn-realaudio", "audio/mpegurl"])
def test_the_types_of_the_files_that_google_lists_pass(check, site, kind):
    site.serve("/v.mp4", b"data", kind)
    assert codes(check()) == set()


def test_a_video_is_not_downloaded(check, site):
    sent = []

    def endless(handler):
        handler.begin("video/mp4", Content_Length=10**12)
        while True:
            sent.append(handler.wfile.write(bytes(65536)))

    site.route("/v.mp4", endless)
    assert codes(check()) == set()
    assert site.asked("/v.mp4")[0]["Range"] == "bytes=0-1023"
    assert sum(sent) < 50_000_000
