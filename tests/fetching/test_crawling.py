"""Where a crawl starts, what it skips, and what it makes of each answer."""

import subprocess
import threading
import time

import pytest
import vidcross
from crawls import XML, crawl, fetch, names, video_page
from support import COMMAND, cli, codes, found, index, node, page, page_list
from vidcross.commands.settings import options_from
from vidcross.findings.reasons import Reason
from vidcross.formats import built_in_formats
from vidcross.options import Fetching
from vidcross.sources.inputs import Inputs


@pytest.mark.parametrize("start", ["", "/", "/robots.txt"])
def test_robots_txt_leads_to_the_sitemaps(site, start):
    site.serve("/", page(body='<a href="/linked">more</a>'))
    child = site.serve("/a.xml", page_list(f"{site.url}/", video_page(site, "/a")), XML)
    site.serve("/all.xml", index(child), XML)
    site.serve("/b.xml", page_list(video_page(site, "/b")), XML)
    site.serve("/robots.txt", f"Sitemap: {site.url}/all.xml\nSitemap: {child}\nSitemap: /b.xml", "text/plain")
    videos, report = fetch(site.url + start, crawl=True)
    paths = [path for path, _ in site.requests]
    assert names(videos) == ["/a", "/b"]
    assert report.ok
    assert len(paths) == len(set(paths))
    assert "nested-index" not in codes(vidcross.validate(site.url + start, crawl=True))


def test_a_sitemap_at_a_usual_place_is_found(site):
    for path in ("/", "/sitemap.xml"):
        site.serve(path, page())
    assert "names no sitemap" in found(fetch(site.url, crawl=True)[1], "input-unreadable").message
    site.serve("/wp-sitemap.xml", page_list(video_page(site, "/a")), XML)
    assert names(fetch(site.url, crawl=True)[0]) == ["/a"]


def test_a_saved_robots_txt(site, folder):
    sitemap = site.serve("/a.xml", page_list(video_page(site, "/a")), XML)
    (folder / "robots.txt").write_text(f"User-agent: *\nSitemap: {sitemap}\n")
    assert names(fetch("robots.txt", crawl=True, allow_host="127.0.0.1")[0]) == ["/a"]


def test_any_other_page_is_only_itself(site):
    assert names(fetch(video_page(site, "/a/"), crawl=True)[0]) == ["/a/"]
    assert len(site.requests) == 1


def test_each_answer_has_its_reason_and_the_url_as_listed(site):
    site.serve("/robots.txt", "User-agent: *\nDisallow: /private", "text/plain")
    expected = {
        f"{site.url}/missing": Reason.GONE,
        site.serve("/deleted", status=410): Reason.GONE,
        site.serve("/moved", status=301, Location="/missing"): Reason.GONE,
        f"{site.url}/private": Reason.REFUSED,
        site.serve("/busy?v=abc", status=429): Reason.UNCHECKED,
    }
    moved = site.serve("/old", status=301, Location=video_page(site, "/new"))
    inputs = Inputs(options_from({"crawl": True}, Fetching), built_in_formats())
    _, *failed, last = inputs.batches(site.serve("/list", page_list(*expected, moved), XML))
    inputs.close()
    assert {each.origin.url: each.problem.reason for each in failed} == expected
    assert last.origin.listed_as == moved
    assert last.origin.url == f"{site.url}/new"


def test_a_page_that_is_gone_is_only_a_warning(site):
    videos, report = crawl(site, f"{site.url}/missing", video_page(site, "/a"))
    assert names(videos) == ["/a"]
    assert report.ok
    assert found(report, "page-gone").severity == "warning"


def test_a_redirect_to_another_site_counts_only_if_that_was_named(site, other_site):
    moved = site.serve("/old", status=301, Location=video_page(other_site, "/new"))
    assert names(crawl(site, moved, allow_host="127.0.0.2")[0]) == ["/new"]


@pytest.mark.parametrize("pattern", ["/tag/*", "tag", "*/tag/*", "http://*/tag", "*?page=*", "/tag/é"])
def test_an_excluded_page_is_not_asked_for(site, pattern):
    skipped = site.serve("/tag/%C3%A9?page=2", page(node()))
    videos, report = crawl(site, skipped, video_page(site, "/tagged"), exclude=[pattern])
    assert names(videos) == ["/tagged"]
    assert found(report, "input-excluded").count == 1
    assert not site.asked("/tag/%C3%A9?page=2")


def test_an_excluded_sitemap_is_not_asked_for(site):
    child = site.serve("/posts.xml", page_list(video_page(site, "/a")), XML)
    source = site.serve("/all.xml", index(child, f"{site.url}/tags.xml"), XML)
    videos, report = fetch(source, crawl=True, exclude="tags.xml")
    assert names(videos) == ["/a"]
    assert report.ok
    assert not site.asked("/tags.xml")


def test_a_crawl_that_was_killed_resumes_from_the_cache(site, folder):
    sent, may_answer = [], threading.Event()

    def answer(handler):
        if handler.path == "/last":
            may_answer.wait(60)
        if handler.headers["If-None-Match"] == '"1"':
            return handler.answer(status=304)
        sent.append(handler.path)
        return handler.answer(page(node(name=handler.path)), ETag='"1"')

    pages = [site.route(path, answer) for path in ("/1", "/2", "/3", "/last")]
    command = ["convert", site.serve("/list", page_list(*pages), XML), "--crawl", "--cache", "cache", "-o", "out.xml"]
    with subprocess.Popen([*COMMAND, *command]) as first:
        while len([path for path in folder.glob("cache/*/*") if not path.suffix]) < 3 and first.poll() is None:
            time.sleep(0.02)
        first.kill()
    may_answer.set()
    for may_be_sent in ({"/last"}, set()):
        sent.clear()
        assert cli(*command).returncode == 0
        assert set(sent) <= may_be_sent
        assert (folder / "out.xml").read_text().count("<video:video>") == 4
