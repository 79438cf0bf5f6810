"""The login and the query of a URL that the user gave show nowhere."""

import io

import pytest
import vidcross
from crawls import XML, crawl, fetch
from support import cli, codes, feed, found, item, node, page

SECRET = "hunter2"


def everything(folder, *arguments):
    result = cli("convert", *arguments, "--report", "r.jsonl", "--rejects", "r.csv")
    return result.stdout + result.stderr + "".join(path.read_text() for path in folder.glob("r.*"))


@pytest.mark.parametrize(
    "form",
    [
        "http://{host}/a?x={secret}&page=2",
        "http://{host}/a?{secret}",
        "http://{host}/a?x=1 {secret}",
        "http://{host}/a?{secret}==",
        "http://{secret}@{host}/a",
        "http://127.0.0.1:{secret}/x@{host}/a",
        "http://127.0.0.1:{secret}#x@{host}/a",
        "http://127.0.0.1:x?y@{secret}@{host}/a",
        "htp://me:12/{secret}@{host}/a",
        "htp://me:{secret}@{host}/a",
        "me:{secret}@{host}/a",
        "{host}/a?x={secret}",
    ],
)
def test_a_url_that_fails(folder, site, form):
    host = site.url.removeprefix("http://")
    shown = everything(folder, form.format(host=host, secret=SECRET))
    assert f"{host}/a" in shown
    assert SECRET not in shown
    assert ("page=2" in shown) == ("page=2" in form)


def test_a_feed_that_repeats_the_token(folder, site):
    following = f"{site.url}/login?next=%2Ff%3Fx%3D{SECRET}"
    extra = f"<odd>{site.url}/b?y={SECRET}</odd><odder>https://example.com/watch?v=abcDEF</odder>"
    site.serve(
        f"/f?x={SECRET}", feed(item(extra, link="#a"), channel=f'<atom:link rel="next" href="{following}"/>'), XML
    )
    shown = everything(folder, f"{site.url}/f?x={SECRET}")
    assert SECRET not in shown
    assert "watch?v=abcDEF" in shown
    assert f"{site.url}/f" in shown


@pytest.mark.parametrize(
    ("path", "head", "address", "warns"),
    [
        ("/watch?v=12", "", "/watch?v=12", False),
        (f"/watch?v=12&x={SECRET}", "", "/watch?v=12", True),
        (f"/watch?v=abc&x={SECRET}", '<link rel="canonical" href="?v=abc">', "/watch?v=abc", False),
    ],
)
def test_the_address_of_a_page(site, path, head, address, warns):
    (video,), report = fetch(site.serve(path, page(node(), head=head)))
    assert video.page_url == site.url + address
    assert ("value-unfit" in codes(report)) == warns


def test_a_query_that_the_site_gives_is_public(site):
    listed = site.serve("/watch?v=listed", page(node()))
    videos, report = crawl(site, listed, f"{site.url}/watch?v=missing")
    assert videos[0].page_url == listed
    assert found(report, "page-gone").examples[0].input.endswith("v=missing")
    assert fetch(site.serve("/latest", status=302, Location=listed))[0][0].page_url == listed


@pytest.mark.parametrize(
    "option",
    [
        ("--base-url", "https://me:{0}@example.com/a?x={0}"),
        ("--base-url", "example.com/a?x={0}"),
        ("--rewrite", "page:https://me:{0}/x@old.example/?x={0}=https://me:{0}@example.com/?y={0}"),
        ("--join", "htp://me:{0}@example.com/a?x={0}"),
        ("--rewrite", "old.example/?x={0}"),
    ],
)
def test_the_url_of_an_option(folder, option):
    (folder / "feed.xml").write_text(feed(item(link="#a"), item(link="b")))
    assert SECRET not in everything(folder, "feed.xml", option[0], option[1].format(SECRET))


def test_a_worker_that_is_started_afresh_knows_the_secrets(site):
    rest = feed(*[item()] * 9000, item(f"<odd>{site.url}/b?x=hunter3</odd>"))
    report = vidcross.convert(site.serve("/f?x=hunter3", rest, XML), io.BytesIO(), "jsonl", jobs=2)
    assert found(report, "node-unmapped").examples[0].value == f"{site.url}/b?x=***"
