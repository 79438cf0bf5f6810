from contextlib import closing

import pytest
from vidcross.sources.failures import RobotsRefusedError, UncheckedError
from vidcross.sources.http import Fetcher
from vidcross.sources.robots import Robots


@pytest.fixture
def fetcher():
    with closing(Fetcher(5, [], ["127.0.0.1"])) as fetcher:
        yield fetcher


@pytest.mark.parametrize(
    ("named", "applies"),
    [
        *((name, True) for name in ("Googlebot", "GOOGLEBOT", "Googlebot/2.1", "Googlebot*", "*", "* all")),
        *((name, False) for name in ("Google", "bot", "Googlebot-News", "Googlebot-Image", "*bot", "")),
    ],
)
def test_an_agent_is_a_whole_token(named, applies):
    assert Robots(f"User-agent: {named}\nDisallow: /".encode()).allows(b"/a", "Googlebot") != applies


def test_only_the_most_specific_agent_with_a_group_counts():
    robots = Robots(b"User-agent: *\nDisallow: /\nUser-agent: Googlebot\nDisallow: /a\nUser-agent: Googlebot-Video\n")
    assert robots.allows(b"/a", "Googlebot-Video", "Googlebot")
    assert not robots.allows(b"/a", "Googlebot-Image", "Googlebot")
    assert robots.allows(b"/b", "Googlebot-Image", "Googlebot")
    assert not robots.allows(b"/b", "vidcross")


@pytest.mark.parametrize(
    ("rules", "path", "allowed"),
    [
        ("Disallow:", "/a", True),
        ("Disallow: /A", "/a", True),
        ("Disallow: /a # why", "/ab", False),
        ("Dissallow /a", "/a", False),
        ("Disallow: /a\rAllow: /a", "/a", True),
        ("Allow: /a\nDisallow: /a/b", "/a/b", False),
        ("Disallow: /*.mp4$", "/a.mp4/b.mp4", False),
        ("Disallow: /*.mp4$", "/a.mp4?x", True),
        ("Disallow: /a$b", "/a$b", False),
        ("Disallow: /*?page=", "/a?page=2", False),
        ("Disallow: /é", "/%c3%a9", False),
        ("Disallow: /a%2Fb", "/a/b", True),
        ("Disallow: /\nAllow: /a/index.html", "/a/", True),
        ("Disallow: /", "/robots.txt", True),
        ("Disallow: /" + "*a" * 200 + "b", "/" + "a" * 2000, True),
        ("Sitemap: /s.xml\n\nUser-agent: other\nDisallow: /a", "/a", False),
        ("Disallow:\nUser-agent: other\nDisallow: /a", "/a", True),
        ("Disallow: /b\nUser-agent: *\nDisallow: /a", "/a", False),
    ],
)
def test_rules(rules, path, allowed):
    assert Robots(f"\ufeffUser-agent: *\n{rules}".encode()).allows(path.encode(), "vidcross") == allowed


def test_a_crawl_delay_is_for_the_agents_above_it():
    robots = Robots(b"User-agent: *\nCrawl-delay: 1.5\nUser-agent: b\nCrawl-delay: 30\nUser-agent: c\nCrawl-delay: nan")
    assert [robots.delay(agent) for agent in "abc"] == [1.5, 30, 0]


def test_a_refusal_has_its_own_type(site, fetcher):
    site.serve("/robots.txt", "User-agent: vidcross\nDisallow: /a")
    with pytest.raises(RobotsRefusedError):
        fetcher.get(site.serve("/a"), 100, crawling=True)
    assert not site.asked("/a")


@pytest.mark.parametrize("answer", [{"status": 404}, {"status": 403}, {"status": 302, "Location": "/robots.txt"}])
def test_no_file_allows_all(site, fetcher, answer):
    site.serve("/robots.txt", **answer)
    assert fetcher.allows(site.url + "/a", "vidcross")
    assert fetcher.sitemaps_of(site.url) == []


def test_an_unreadable_file_leaves_pages_unchecked(site, fetcher):
    site.serve("/robots.txt", status=501)
    with pytest.raises(UncheckedError):
        fetcher.get(site.serve("/a"), 100, crawling=True)


def test_sitemaps(site, fetcher):
    site.serve(
        "/robots.txt", f"Sitemap: {site.url}/a.xml\nsitemap: /b.xml\nSitemap: /a.xml\nSitemap:\nSitemap: http://["
    )
    assert fetcher.sitemaps_of(site.url.replace("//", "//me:pw@") + "/x/?k=1") == [
        site.url + "/a.xml",
        site.url + "/b.xml",
    ]
