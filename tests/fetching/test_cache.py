import gzip
from contextlib import closing

import pytest
from vidcross.errors import UsageError
from vidcross.sources.failures import GoneError, UncheckedError
from vidcross.sources.http import Fetcher

PAST = "Tue, 25 Mar 2025 09:30:00 GMT"


def publish(site, path, body, **headers):
    """Returns the URL, and a list that gets the status of each answer."""
    statuses = []

    def answer(handler):
        asked = (handler.headers["If-None-Match"], handler.headers["If-Modified-Since"])
        is_same = any(asked) and asked == (headers.get("ETag"), headers.get("Last_Modified"))
        statuses.append(304 if is_same else 200)
        if is_same:
            handler.begin("text/plain", 304)
        else:
            handler.answer(body, "text/html; charset=gbk", **headers)

    return site.route(path, answer), statuses


def run(url, folder, headers=(), limit=1000):
    with closing(Fetcher(5, headers, [], folder)) as fetcher:
        fetcher.name(url)
        response = fetcher.get(url, limit)
        with response.body:
            return response.body.read(), response


def files(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


@pytest.mark.parametrize("validator", [{"ETag": '"1"'}, {"Last_Modified": PAST}])
def test_an_unchanged_page_is_not_sent_again(site, tmp_path, validator):
    url, statuses = publish(site, "/a", "one", Link="</b>; rel=canonical", X_Robots_Tag="noindex", **validator)
    for _ in range(3):
        body, response = run(url, tmp_path)
        assert body == b"one"
        assert response.charset == "gbk"
        assert response.robots_tags == ["noindex"]
        assert response.canonical == site.url + "/b"
    assert statuses == [200, 304, 304]


def test_a_stored_page_is_never_used_without_the_servers_word(site, tmp_path):
    url, _ = publish(site, "/a", "one", ETag='"1"', Cache_Control="max-age=9999")
    run(url, tmp_path)
    publish(site, "/a", "two", ETag='"2"')
    assert run(url, tmp_path)[0] == b"two"
    site.serve("/a", status=501)
    with pytest.raises(UncheckedError):
        run(url, tmp_path)
    site.serve("/a", status=404)
    with pytest.raises(GoneError):
        run(url, tmp_path)
    assert not files(tmp_path)


def test_the_headers_of_a_304_count(site, tmp_path):
    url, _ = publish(site, "/a", "one", ETag='"1"')
    run(url, tmp_path)
    site.serve("/a", status=304, X_Robots_Tag="noindex")
    assert run(url, tmp_path)[1].robots_tags == ["noindex"]


@pytest.mark.parametrize(
    "headers", [{}, {"ETag": '"1"', "Cache_Control": "no-store"}, {"Last_Modified": PAST.replace("2025", "2999")}]
)
def test_what_cannot_be_asked_about_safely_is_not_stored(site, tmp_path, headers):
    run(publish(site, "/a", "one", **headers)[0], tmp_path)
    assert not files(tmp_path)


def test_other_headers_have_their_own_entry(site, tmp_path):
    url, statuses = publish(site, "/a", "one", Last_Modified=PAST)
    for language in ("de", "fr", "de"):
        run(url, tmp_path, [f"Accept-Language: {language}"])
    assert statuses == [200, 200, 304]


@pytest.mark.parametrize(
    ("body", "headers", "stored"),
    [
        ("one", {"Set_Cookie": "a=secret-cookie"}, 1),
        ("one", {"Link": "</a?key=secret-query>; rel=canonical"}, 0),
        ("next: /b?key=secret-query", {}, 0),
        (gzip.compress(b"secret-header"), {}, 0),
        ("secret-login", {}, 0),
    ],
)
def test_no_secret_is_stored(site, tmp_path, body, headers, stored):
    url, _ = publish(site, "/a?key=secret-query", body, ETag='"1"', **headers)
    assert run(url.replace("//", "//me:secret-login@"), tmp_path, ["X-Key: Bearer secret-header"])[0]
    assert len(files(tmp_path)) == stored
    assert not any(b"secret" in path.read_bytes() + path.name.encode() for path in files(tmp_path))


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-1], lambda data: data.replace(b"one", b"two")]
)
def test_a_damaged_entry_is_fetched_again(site, tmp_path, damage):
    url, statuses = publish(site, "/a", "one", ETag='"1"')
    run(url, tmp_path)
    (path,) = files(tmp_path)
    path.write_bytes(damage(path.read_bytes()))
    assert [run(url, tmp_path)[0] for _ in range(2)] == [b"one", b"one"]
    assert statuses == [200, 200, 304]
    path.unlink()
    path.mkdir()
    assert run(url, tmp_path)[0] == b"one"


def test_the_size_limit_holds_for_a_stored_page(site, tmp_path):
    url, _ = publish(site, "/a", "a" * 500, ETag='"1"')
    run(url, tmp_path)
    with pytest.raises(UncheckedError, match="limit"):
        run(url, tmp_path, limit=499)


def test_a_file_is_no_cache_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UsageError, match="--cache"):
        Fetcher(5, [], [], tmp_path / "file")


def test_the_headers_of_a_304_are_stored(site, tmp_path):
    def answer(handler):
        match len(site.asked("/a")):
            case 1:
                handler.answer("one", ETag='"1"')
            case 2:
                handler.begin("text/plain", 304, ETag='"2"', X_Robots_Tag="noindex")
            case _:
                handler.begin("text/plain", 304)

    url = site.route("/a", answer)
    results = [run(url, tmp_path) for _ in range(3)]
    assert [body for body, _ in results] == [b"one"] * 3
    assert [response.robots_tags for _, response in results] == [[], ["noindex"], ["noindex"]]
    assert [headers["If-None-Match"] for headers in site.asked("/a")] == [None, '"1"', '"2"']
