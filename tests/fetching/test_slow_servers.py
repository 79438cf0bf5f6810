"""Servers that never finish, and the type of each failure."""

from contextlib import closing

import pytest
from vidcross.sources.failures import GoneError, NotFetchableError, UncheckedError
from vidcross.sources.http import Fetcher


@pytest.fixture
def fetcher():
    with closing(Fetcher(0.5, [], ["127.0.0.1"])) as fetcher:
        yield fetcher


@pytest.mark.parametrize(
    ("start", "again", "pause"),
    [
        (b"HTTP/1.1 200 OK\r\nX-A: ", b"a", 0.05),
        (b"", b"HTTP/1.1 102 Processing\r\n\r\n", 0.05),
        (b"", b"HTTP/1.1 102 Processing\r\n\r\n", 0),
        (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1;", b"a", 0.05),
        (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nX-A: ", b"a", 0.05),
    ],
    ids=["headers", "102", "a flood of 102", "chunk extension", "trailer"],
)
def test_an_answer_that_never_ends_is_given_up(site, fetcher, start, again, pause):
    def answer(handler):
        handler.wfile.write(start)
        while not handler.server.closing.wait(pause):
            handler.wfile.write(again)

    # The first request leaves a connection open, which the second uses.
    fetcher.get(site.serve("/quick"), 100).body.close()
    with pytest.raises(UncheckedError, match="--timeout"):
        fetcher.get(site.route("/slow", answer), 100)


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        ({"status": 404, "Retry_After": 9999}, GoneError),
        ({"status": 410}, GoneError),
        *(({"status": status}, UncheckedError) for status in (304, 403, 429, 503)),
        ({"Content_Encoding": "br"}, UncheckedError),
        ({"body": "a" * 101}, UncheckedError),
        ({"status": 302, "Location": "?key=hidden"}, UncheckedError),
        ({"status": 302, "Location": "file:///a?key=hidden"}, NotFetchableError),
        ({"status": 302, "Location": "http://127.0.0.1:port/?key=hidden"}, NotFetchableError),
    ],
)
def test_a_failure_has_a_type_and_quotes_no_secret(site, fetcher, answer, kind):
    with pytest.raises(kind) as caught:
        fetcher.get(site.serve("/a?key=hidden", **answer).replace("//", "//me:hidden@"), 100)
    assert "hidden" not in str(caught.value)


def test_a_refused_address(other_site, fetcher):
    with pytest.raises(NotFetchableError):
        fetcher.get(other_site.serve("/a"), 100, crawling=True)
    assert not other_site.requests


@pytest.mark.parametrize(
    ("link", "path"),
    [
        ('</b>; rel="canonical"', "/b"),
        ('</x>; title="a, </y>; rel=canonical"; rel=preload, </b,c?d=1;2>; REL="alternate Canonical"', "/b,c?d=1;2"),
        ("</x>; rel=canonical; hreflang=de, </b>; rel=canonical", "/b"),
        ("</x>; rel=canonical, </y>; rel=canonical", None),
        ('</x>; rel=canonical; media="print"', None),
    ],
)
def test_what_the_headers_say(site, fetcher, link, path):
    response = fetcher.get(site.serve("/a", "", 'text/html; Charset="gbk"', Link=link, X_Robots_Tag="a: none"), 100)
    response.body.close()
    assert response.canonical == (path and site.url + path)
    assert response.robots_tags == ["a: none"]
    assert response.charset == "gbk"
