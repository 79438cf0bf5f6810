"""Folders, links, failed inputs, --exclude, and what a library call may pass."""

import io

import pytest
import vidcross
from support import cli, codes, feed, found, index, item, node, numbered_item, page, save, url, urlset, video
from vidcross.commands.settings import options_from
from vidcross.formats import built_in_formats
from vidcross.sources.inputs import Inputs

OUTAGE = "<!DOCTYPE html><html><body>Back soon</body></html>"
XML = "application/xml"


def read(source, **options):
    report = vidcross.Report()
    try:
        return [each.title for each in vidcross.read(source, report=report, **options)], report
    except vidcross.InputError:
        return [], report


def origins(source):
    inputs = Inputs(options_from({}), built_in_formats())
    try:
        return list(dict.fromkeys((each.origin.number, each.origin.relative_path) for each in inputs.batches(source)))
    finally:
        inputs.close()


@pytest.mark.parametrize(
    ("name", "text"),
    [("b.xml", OUTAGE), ("b.csv", OUTAGE), ("b.json", OUTAGE), ("b.csv", ""), ("b.rss", "<Error><Code/></Error>")],
)
@pytest.mark.parametrize("way", ["folder", "named", "fetched"])
def test_an_export_that_failed_is_a_failed_input(folder, site, name, text, way):
    good, bad = save(folder / "in/a.xml", feed(item())), save(folder / "in" / name, text)
    source = {"folder": "in", "named": [good, bad], "fetched": [good, site.serve(f"/{name}", text)]}[way]
    titles, report = read(source)
    assert titles == ["Title"]
    assert name in found(report, "input-unreadable").examples[0].input
    assert origins(source) == [(1, "a.xml"), (2, name)]


def test_what_is_simply_something_else_is_no_failure(folder):
    save(folder / "a.xml", feed(item()))
    for name, text in {"empty.html": "", "prices.csv": "a,b\n1,2", "404.html": OUTAGE, "feed": OUTAGE}.items():
        save(folder / name, text)
    assert read(".")[1].ok


def test_an_export_in_a_folder_is_read_beside_pages(folder):
    save(folder / "index.html", page(node()))
    save(folder / "videos.json", '[{"title": "Data", "content_url": "https://cdn.example.com/d.mp4"}]')
    save(folder / "search.json", '[{"id": 1, "title": "No video"}]')
    assert sorted(read(".")[0]) == ["Data", "Title"]


def test_a_page_under_a_feeds_name_is_read_on_request(folder):
    assert read(save(folder / "a.xml", page(node())), from_format="html")[0] == ["Title"]


@pytest.mark.parametrize("text", [OUTAGE, '{"error": "busy"}'])
def test_a_next_page_must_be_a_feed(site, text):
    link = f'<atom:link rel="next" href="{site.serve("/2", text)}"/>'
    titles, report = read(site.serve("/1", feed(item(), channel=link), XML))
    assert titles == ["Title"]
    assert found(report, "input-unreadable").examples[0].input == f"{site.url}/2"


def test_a_child_of_an_index_is_no_page(site):
    children = site.serve("/1", urlset(url()), XML), site.serve("/2", OUTAGE)
    assert "HTML" in found(read(site.serve("/all", index(*children), XML))[1], "input-unreadable").message


@pytest.mark.parametrize("source", ["in", "in/*"])
def test_a_link_to_nothing_is_a_failed_input(folder, source):
    save(folder / "in/a.xml", feed(item()))
    (folder / "in/archive").symlink_to("../unmounted")
    assert "link to nothing" in found(read(source)[1], "input-unreadable").message


def test_linked_folders_are_read_once_and_under_their_own_names(folder):
    for number, path in enumerate(["in/v2/a.xml", "elsewhere/b.xml", "beside.xml"]):
        save(folder / path, feed(numbered_item(number)))
    for link, target in {"in/latest": "v2", "in/old": "../elsewhere", "in/up": "..", "elsewhere/back": "../in"}.items():
        (folder / link).symlink_to(target)
    assert origins("in") == [(1, "old/b.xml"), (2, "v2/a.xml")]


@pytest.mark.parametrize("text", [feed(), urlset(), "page_url,title\n", "[]", index()])
def test_an_input_without_videos_has_a_batch(folder, text):
    assert origins(save(folder / "a.txt", text)) == [(1, "a.txt")]


def test_urls_that_differ_in_their_query_have_names_of_their_own(site):
    def names(*queries):
        return [name for _, name in origins([f"{site.url}/all.xml?{query}" for query in queries])]

    assert names("id=1&key=hunter2", "id=2&key=hunter2") == ["all-id-1.xml", "all-id-2.xml"]
    assert names("key=hunter2") == ["all.xml"]
    news, sport = names("c=news&key=hunter2", "c=sport&key=hunter2")
    assert news != sport
    assert names("c=sport&key=changed", "c=news&key=changed") == [sport, news]


@pytest.mark.parametrize(
    ("pattern", "left"),
    [("drafts", "a"), ("/drafts/", "ac"), ("drafts/*", "ac"), ("in/drafts", "ac"), ("*.rss", "bc"), ("in", "abc")],
)
def test_exclude_skips_paths(folder, pattern, left):
    for title, path in zip("abc", ["in/a.rss", "in/drafts/b.xml", "in/x/drafts/c.xml"], strict=True):
        save(folder / path, feed(item(title=title)))
    titles, report = read("in", exclude=pattern)
    assert "".join(titles) == left
    assert report.ok
    assert ("input-excluded" in codes(report)) == (left != "abc")


def test_a_closed_standard_input_is_an_error(monkeypatch):
    monkeypatch.setattr("sys.stdin", None)
    with pytest.raises(vidcross.InputError, match="closed"):
        list(vidcross.read("-"))


@pytest.mark.parametrize("error", [ConnectionResetError("mine"), KeyError("mine")])
def test_the_callers_own_exception_comes_through(error):
    class Failing(io.BytesIO):
        def read(self, size):
            if size:
                raise error
            return b""

    def rows():
        yield video()
        raise error

    for source in (Failing(), rows()):
        with pytest.raises(type(error)) as caught:
            list(vidcross.read(source))
        assert caught.value is error


ROWS = {"id": ["a", "b"], "title": ["One", "Two"], "duration": [5, 6]}


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_data_frame_is_a_source_of_rows(library):
    frame = pytest.importorskip(library).DataFrame(ROWS)
    frame = frame.set_index("id") if library == "pandas" else frame
    videos = vidcross.read([frame, frame], report=vidcross.Report())
    assert [(each.id, each.title, each.duration) for each in videos] == [("a", "One", 5), ("b", "Two", 6)] * 2
    assert read(frame)[0] == ["One", "Two"]


def test_a_page_with_a_bad_byte_outside_its_video_is_read(folder):
    save(folder / "a.html", page(node(name="Café"), body="X").encode().replace(b"X", b"\xe2\x80"))
    assert "<video:title>Café<" in cli("convert", "a.html", "--base-url", "https://example.com/").stdout
