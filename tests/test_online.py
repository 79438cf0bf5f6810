"""`validate --online`, against servers on loopback."""

import io

import pytest
import vidcross
from PIL import Image
from support import codes, found, url, urlset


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
    assert codes(check()) == set() and len(site.requests) == 5


def test_nothing_is_fetched_unasked_or_from_a_host_that_was_not_named(check, site):
    assert codes(check(online=False)) == set()
    assert "--allow-host" in check(allow_host=[]).findings[0].message and site.requests == []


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
    assert found(report, "url-unreachable").field == field and report.counts()["invalid"] == 1


def test_a_bar_on_googles_video_crawler_counts_for_the_file(check, site):
    site.serve("/robots.txt", "User-agent: Googlebot-Video\nDisallow: /", "text/plain")
    assert found(check(), "url-blocked").field == "content_url"


@pytest.mark.parametrize(("size", "kind"), [((59, 30), "JPEG"), ((60, 29), "WEBP"), ((1, 1), "GIF")])
def test_a_small_thumbnail(check, site, size, kind):
    site.serve("/t.png", image(*size, kind), f"image/{kind.lower()}")
    assert codes(check()) == {"thumbnail-too-small"}


def test_a_video_is_not_downloaded(check, site):
    sent = []

    def endless(handler):
        handler.begin("video/mp4", Content_Length=10**12)
        while True:
            sent.append(handler.wfile.write(bytes(65536)))

    site.route("/v.mp4", endless)
    assert codes(check()) == set() and site.asked("/v.mp4")[0]["Range"] == "bytes=0-1023"
    assert sum(sent) < 50_000_000
