"""Many inputs into one sitemap, and into one file each."""

import json

import pytest
import vidcross
from lxml import etree
from support import (
    FILE,
    PAGE,
    PLAYER,
    cli,
    codes,
    contents,
    convert,
    feed,
    found,
    item,
    node,
    numbered_item,
    page_list,
    read_one,
    save,
    titles,
    url,
    urlset,
    video,
)
from validity import assert_valid, nodes_of


def videos_by_page(sitemap):
    urls = etree.fromstring(sitemap.encode())
    return [(each.findtext("{*}loc"), [title.text for title in each.iterfind(".//{*}title")]) for each in urls]


def test_videos_are_grouped_by_page_however_far_apart():
    output, _ = convert([video(title="First"), *map(video, range(1000)), video(title="Last", content_url=f"{FILE}?2")])
    assert videos_by_page(output)[:2] == [(PAGE, ["First", "Last"]), (f"{PAGE}-0", ["Title-0"])]
    assert output.count("<url>") == 1001


@pytest.mark.parametrize(
    ("other", "merged"),
    [
        ({}, 1),
        ({"content_url": None}, 1),
        ({"title": "Another"}, 1),
        ({"page_url": None}, 1),
        ({"page_url": f"{PAGE}/#top"}, 1),
        ({"page_url": f"{PAGE}/2"}, 0),
        ({"content_url": f"{FILE}?2", "player_url": None}, 0),
    ],
)
def test_a_repeat_shares_its_page_and_its_file_or_player(other, merged):
    _, report = convert([video(player_url=PLAYER), video(**{"player_url": PLAYER} | other)])
    assert report.merged == merged
    assert report.written == 2 - merged


def test_the_later_wins_and_the_earlier_fills_its_gaps():
    output, report = convert([video(view_count=1, duration=60, denied_countries="DE"), video(view_count=2)])
    assert read_one(output)[0] == video(view_count=2, duration=60, denied_countries=("DE",))
    assert found(report, "merge-conflict", "view_count").examples[0].value == "1"


def test_a_title_that_stands_in_does_not_replace_a_description():
    output, _ = convert([video(description="Kept", duration=5), video(description=None)])
    assert read_one(output)[0].description == "Kept"


def test_a_later_withdrawal_removes_the_video():
    output, report = convert([video(1), video(2), video(1, status="deleted")])
    assert titles(output) == ["Title-2"]
    assert report.merged == 1
    assert report.filtered == 1
    assert report.ok is True


def test_a_sitemap_is_updated_in_place(folder):
    old = urlset(
        url(before="<lastmod>2024-01-01</lastmod>", view_count="1"), "<url><loc>https://example.com/a</loc></url>"
    )
    save(folder / "sitemap.xml", old)
    save(folder / "new.xml", feed(item('<media:community><media:statistics views="2"/></media:community>')))
    save(folder / "more.json", node(url=f"{PAGE}/2", name="Second"))
    results = []
    for _ in range(2):
        assert cli("convert", "sitemap.xml", "new.xml", "more.json", "-o", "sitemap.xml").returncode == 0
        results.append((folder / "sitemap.xml").read_text())
    assert results[0] == results[1]
    assert videos_by_page(results[0]) == [(PAGE, ["Title"]), ("https://example.com/a", []), (f"{PAGE}/2", ["Second"])]
    assert "<lastmod>2024-01-01<" in results[0]
    assert "<video:view_count>2<" in results[0]


def test_entries_for_one_page_become_one():
    output, _ = convert([page_list(PAGE).encode(), urlset(url(before="<priority>0.8</priority>")).encode()])
    assert videos_by_page(output) == [(PAGE, ["Title"])]
    assert "<priority>0.8<" in output
    assert_valid(output, "sitemap")


def test_folders_and_globs_are_read_in_sorted_order(folder):
    for number, name in enumerate(("feeds/a/z.xml", "feeds/b.xml", "feeds/c.rss")):
        save(folder / name, feed(numbered_item(number)))
    save(folder / "feeds/notes.txt", "Nothing to read")
    assert titles(convert(folder / "feeds")[0]) == ["Title 0", "Title 1", "Title 2"]
    assert titles(cli("convert", "feeds/**/*.xml").stdout) == ["Title 0", "Title 1"]


def test_an_output_in_the_input_folder_is_not_read_again(folder):
    save(folder / "feed.xml", feed(item()))
    for _ in range(2):
        report = vidcross.convert(folder, "sitemap.xml", rejects="rejects.csv", report="report.json")
        assert report.read == 1
        assert "file-skipped" not in codes(report)


def test_one_bad_input_does_not_stop_the_rest(folder):
    save(folder / "a.xml", "<rss><chan")
    save(folder / "b.xml", feed(item()))
    result = cli("convert", "a.xml", "absent.xml", "b.xml")
    assert result.returncode == 1
    assert titles(result.stdout) == ["Title"]
    assert "a.xml" in result.stderr
    assert "absent.xml" in result.stderr


def test_a_folder_gets_one_output_for_each_input(folder):
    for number, name in enumerate(("in/a.rss", "in/a.xml", "in/sub/a.xml", "other/A.xml")):
        save(folder / name, feed(numbered_item(number)))
    assert cli("convert", "in", "other/A.xml", "-o", "out/").returncode == 0
    written = {name: titles(data) for name, data in contents(folder / "out").items()}
    assert written == {"a.xml": ["Title 0"], "a-2.xml": ["Title 1"], "sub/a.xml": ["Title 2"], "A-3.xml": ["Title 3"]}


@pytest.mark.parametrize("to", ["html", "jsonld"])
def test_each_page_gets_a_file_inside_the_folder(folder, to):
    paths = ("../../up", "%2e%2e/%2e%2e/up", "a", "A", "a/", "a?b", "x" * 1500, "index.json", "猫")
    videos = [video(n, page_url=f"https://example.com/{path}") for n, path in enumerate(paths)]
    report = vidcross.write([*videos, video(page_url="https://example.com/a"), video(99, page_url=None)], "a/b/", to=to)
    files = contents(folder)
    index = json.loads(files.pop("a/b/index.json"))
    assert report.written == 10
    assert report.rejected == 1
    assert len(index) == len(paths)
    assert sorted(files) == sorted(f"a/b/{name}" for name in index.values())
    for page, name in index.items():
        assert [each["url"] for each in nodes_of(files[f"a/b/{name}"].decode(), to)] == [page] * (
            1 + page.endswith("/a")
        )
