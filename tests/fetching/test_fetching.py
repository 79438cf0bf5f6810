"""URLs as input, and crawling, against real servers on loopback."""

import gzip
import ssl
import threading
import time

import pytest
import trustme
import vidcross
from crawls import XML, crawl, fetch, names, video_page
from servers import Site
from support import (
    cli,
    codes,
    convert,
    feed,
    found,
    index,
    item,
    node,
    numbered_item,
    page,
    page_list,
    save,
    titles,
    url,
    urlset,
)
from vidcross.sources.guard import is_public


def test_every_command_takes_a_url(site):
    source = site.serve("/sitemap.xml", urlset(url()), XML)
    assert "<video:title>Title<" in cli("convert", source).stdout
    assert cli("validate", source).returncode == cli("diff", source, source).returncode == 0
    assert {headers["User-Agent"].partition("/")[0] for _, headers in site.requests} == {"vidcross"}


def test_a_page_is_where_its_redirects_end(site):
    site.serve("/a/", page(node(contentUrl="v.mp4")))
    (video,), _ = fetch(site.serve("/old", status=301, Location="/a/"))
    assert video.page_url == f"{site.url}/a/"
    assert video.content_url == f"{site.url}/a/v.mp4"


def test_an_index_is_followed_once(site):
    first = site.serve("/1.xml.gz", gzip.compress(urlset(url(title="One")).encode()), "application/gzip")
    second = site.serve("/2.xml", gzip.compress(urlset(url(title="Two")).encode()), XML, Content_Encoding="gzip")
    videos, report = fetch(site.serve("/index.xml", index(first, f"{site.url}/index.xml", second, first), XML))
    assert names(videos) == ["One", "Two"]
    assert len(site.requests) == 3
    assert report.ok


def test_a_missing_child_is_no_success(site):
    child = site.serve("/1.xml", urlset(url()), XML)
    videos, report = fetch(site.serve("/index.xml", index(f"{site.url}/gone.xml", child), XML))
    assert len(videos) == 1
    assert "404" in found(report, "input-unreadable").message


def test_a_local_index_finds_its_children_beside_it_and_fetches_nothing(site, tmp_path):
    save(tmp_path / "maps/1.xml", urlset(url(title="Beside")))
    save(tmp_path / "outside.xml", urlset(url(title="Outside")))
    children = (f"{site.url}/maps/1.xml", f"{site.url}/../outside.xml", (tmp_path / "outside.xml").as_uri())
    videos, report = fetch(save(tmp_path / "maps/index.xml", index(*children)))
    assert names(videos) == ["Beside"]
    assert site.requests == []
    assert not report.ok


def test_a_paged_feed_is_followed_until_it_loops(site):
    for number, following in ((1, 2), (2, 3), (3, 1)):
        link = f'<atom:link rel="next" href="?page={following}"/>'
        site.serve(f"/feed?page={number}", feed(numbered_item(number), channel=link), XML)
    videos, report = fetch(f"{site.url}/feed?page=1")
    assert names(videos) == ["Title 1", "Title 2", "Title 3"]
    assert "next-page-unread" not in codes(report)


def test_nothing_is_fetched_unasked(site, tmp_path):
    convert(feed(item(link=video_page(site, "/a")), channel=f'<atom:link rel="next" href="{site.url}/next"/>'))
    convert(page_list(f"{site.url}/a"))
    with pytest.raises(vidcross.InputError, match="--crawl"):
        convert(f"{site.url}/a\n")
    assert site.requests == []


def test_a_crawl_keeps_its_order_and_its_limit_per_host(site):
    lock, running, most = threading.Lock(), 0, 0

    def answer(handler):
        nonlocal running, most
        with lock:
            running += 1
            most = max(most, running)
        time.sleep(0.1 if handler.path.endswith("0") else 0.02)
        with lock:
            running -= 1
        handler.answer(page(node(name=handler.path), body='<a href="/linked">more</a>'))

    paths = [f"/{number}" for number in range(40)]
    videos, _ = crawl(site, *(site.route(path, answer) for path in paths))
    assert names(videos) == paths
    assert 1 < most <= 8
    assert not site.asked("/linked")


def test_a_text_file_of_urls(site, tmp_path):
    listing = save(tmp_path / "urls.txt", f"# pages\r\n{video_page(site, '/a')}\r\n\r\n{video_page(site, '/b')}\r\n")
    assert names(fetch(listing, crawl=True, allow_host=["127.0.0.1"])[0]) == ["/a", "/b"]
    videos, report = fetch(listing, crawl=True)
    assert videos == []
    assert "--allow-host 127.0.0.1" in found(report, "page-unfetched").message


def stall(handler):
    handler.server.closing.wait()


def endless(chunk, pause):
    def answer(handler):
        handler.begin("text/html", Connection="close")
        while not handler.server.closing.wait(pause):
            handler.wfile.write(chunk)

    return answer


BOMB = gzip.compress(b" " * (1 << 20)) * 100
FAILURES = {
    "403": (lambda handler: handler.answer(status=403), "403", 1),
    "a bot check": (lambda handler: handler.answer("<title>Just a moment...</title>"), "bot check", 1),
    "an empty reply": (lambda handler: handler.answer(), "empty", 1),
    "500": (lambda handler: handler.answer(status=500), "500", 3),
    "a stall": (stall, "did not answer", 1),
    "an endless reply": (endless(b" " * 65536, 0), "32 MiB", 1),
    "a trickle": (endless(b" ", 0.1), "too slowly", 1),
    "a gzip bomb": (lambda handler: handler.answer(BOMB, Content_Encoding="gzip"), "32 MiB", 1),
    "a redirect loop": (lambda handler: handler.answer(status=302, Location="/bad"), "redirects more", 11),
    "a redirect to a file": (lambda handler: handler.answer(status=302, Location="file:///page.html"), "only http", 1),
    "a hang-up": (lambda handler: setattr(handler, "close_connection", True), "connection failed", 3),
}


@pytest.mark.parametrize("case", FAILURES)
def test_a_page_that_fails_is_a_finding_and_the_rest_go_on(site, case):
    answer, message, requests = FAILURES[case]
    videos, report = crawl(site, video_page(site, "/a"), site.route("/bad", answer), video_page(site, "/b"), timeout=1)
    assert names(videos) == ["/a", "/b"]
    assert not report.ok
    assert message in found(report, "page-unfetched").message
    assert len(site.asked("/bad")) == requests


def test_retry_after_is_honoured(site):
    times = []

    def busy_at_first(handler):
        times.append(time.monotonic())
        handler.answer(page(node()), status=429 if len(times) == 1 else 200, Retry_After=1)

    assert len(crawl(site, site.route("/a", busy_at_first))[0]) == 1
    assert times[1] - times[0] >= 1


def test_robots_txt_is_obeyed_also_after_a_redirect(site):
    site.serve("/robots.txt", "User-agent: *\nDisallow: /private", "text/plain")
    moved = site.serve("/moved", status=302, Location=video_page(site, "/private/a"))
    videos, report = crawl(site, f"{site.url}/private/a", moved, video_page(site, "/open"))
    assert names(videos) == ["/open"]
    assert report.ok
    assert found(report, "page-gone").count == 2
    assert not site.asked("/private/a")
    assert len(site.asked("/robots.txt")) == 1


def test_headers_give_the_charset_and_noindex(site):
    body = page(node()).replace("Title", "Щи").encode("koi8-r")
    (video,), _ = crawl(site, site.serve("/a", body, "text/html; charset=KOI8-R", X_Robots_Tag="noindex"))
    assert video.title == "Щи"
    assert video.noindex is True


def test_a_host_that_was_not_named_is_not_asked_unless_public(site, other_site):
    target = video_page(other_site, "/a")
    videos, report = crawl(site, target, site.serve("/moved", status=302, Location=target))
    assert videos == []
    assert found(report, "page-unfetched").count == 2
    assert not fetch(site.serve("/index.xml", index(target), XML))[1].ok
    assert not fetch(site.serve("/feed", feed(item(), channel=f'<atom:link rel="next" href="{target}"/>'), XML))[1].ok
    assert other_site.requests == []
    assert names(crawl(site, target, allow_host=["127.0.0.2"])[0]) == ["/a"]


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.2",
        "10.0.0.1",
        "100.64.0.1",
        "169.254.0.1",
        "0.0.0.0",
        "::1",
        "fd00::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
    ],
)
def test_addresses_that_are_not_public(address):
    assert not is_public(address)


def test_a_login_goes_only_to_hosts_that_were_named(site, other_site, monkeypatch):
    monkeypatch.setattr("vidcross.sources.guard.is_public", lambda address: address == "127.0.0.2")
    moved = site.serve("/moved", status=302, Location=video_page(other_site, "/a"))
    source = site.serve("/sitemap.xml", page_list(moved), XML).replace("//", "//user:pass@")
    _, report = fetch(source, crawl=True, header={"X-Stage": "key"})
    assert "another site" in found(report, "page-gone").message
    assert {(each["X-Stage"], each["Authorization"]) for _, each in site.requests} == {("key", "Basic dXNlcjpwYXNz")}
    assert {(each["X-Stage"], each["Authorization"]) for _, each in other_site.requests} == {(None, None)}


@pytest.mark.parametrize("ending", ["json", "csv", "html"])
@pytest.mark.parametrize("status", [200, 403])
def test_credentials_reach_no_report_message_or_output(site, folder, ending, status):
    site.serve("/a?token=hunter2", page(node(duration="soon"), head='<link rel="canonical" href="/a">'), status=status)
    source = f"{site.url}/a?token=hunter2".replace("//", "//user:hunter2@")
    result = cli("convert", source, "--header", "X-Key: hunter2", "--report", f"r.{ending}", "--rejects", "rejects.csv")
    seen = result.stdout + result.stderr + "".join(path.read_text() for path in folder.iterdir())
    assert f"{site.server_port}/a" in result.stderr
    assert "hunter2" not in seen


def test_certificates_are_checked(tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("localhost").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.delenv("SSL_CERT_DIR")
    with Site("127.0.0.1", tls) as site:
        by_address = site.serve("/feed", feed(item()), XML)
        by_name = by_address.replace("127.0.0.1", "localhost")
        assert "CERTIFICATE_VERIFY_FAILED" in fetch(by_name)[1].findings[0].message
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert titles([by_name]) == ["Title"]
        assert "CERTIFICATE_VERIFY_FAILED" in fetch(by_address)[1].findings[0].message


def test_a_long_retry_after_stops_all_requests_to_the_host(site):
    pages = [site.serve(f"/{number}", status=429, Retry_After=120) for number in range(60)]
    _, report = crawl(site, *pages)
    assert found(report, "page-unfetched").count == 60
    # The sitemap, robots.txt, and the eight that may be on their way at once.
    assert len(site.requests) <= 10


@pytest.mark.parametrize("status", [201, 202, 206])
def test_only_a_full_answer_says_what_a_page_holds(site, status):
    _, report = crawl(site, site.serve("/a", page(), status=status))
    assert str(status) in found(report, "page-unfetched").message


def test_a_login_stays_with_its_port(site):
    with Site("127.0.0.1") as other_port:
        target = other_port.serve("/feed.xml", feed(item()), XML)
        given = site.serve("/feed.xml", status=302, Location=target).replace("//", "//ann:first@")
        assert names(fetch(given)[0]) == ["Title"]
    assert site.asked("/feed.xml")[0]["Authorization"] == "Basic YW5uOmZpcnN0"
    assert other_port.asked("/feed.xml")[0]["Authorization"] is None


@pytest.mark.parametrize("name", ["missing.pem", "text.pem"])
def test_a_bad_file_of_certificates_is_named(site, folder, monkeypatch, name):
    save(folder / "text.pem", "no certificate")
    monkeypatch.setenv("SSL_CERT_FILE", name)
    with pytest.raises(vidcross.UsageError, match=f"SSL_CERT_FILE={name}: no certificates"):
        vidcross.convert(site.url + "/feed.xml", "out.xml")
