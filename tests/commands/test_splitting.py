"""Google's limits, at their real values: 50,000 URLs and 52,428,800 bytes."""

import gzip
import io
import tracemalloc

import pytest
import vidcross
from lxml import etree
from support import PAGE, codes, contents, found, needs_shared, page_list, read, slow, video
from validity import xsd

URLS, BYTES = 50_000, 52_428_800


def listed(index):
    return [loc.text for loc in etree.parse(index).iterfind("{*}sitemap/{*}loc")]


def parts_of(index):
    return [index.with_name(url.rpartition("/")[2]) for url in listed(index)]


def test_the_limits_are_googles():
    assert vidcross.limits.SITEMAP_URLS == URLS
    assert vidcross.limits.SITEMAP_BYTES == BYTES


@pytest.mark.parametrize("urls", [500, slow(URLS)])
@pytest.mark.parametrize(("to", "entry"), [("sitemap", b"<url>"), ("mrss", b"<item>")])
def test_the_limit_on_urls(tmp_path, monkeypatch, to, entry, urls):
    monkeypatch.setattr(vidcross.limits, "SITEMAP_URLS", urls)
    out = tmp_path / "out.xml"
    vidcross.write(map(video, range(urls)), out, to=to, jobs=2)
    assert list(contents(tmp_path)) == ["out.xml"]
    assert out.read_bytes().count(entry) == urls
    report = vidcross.write(map(video, range(urls + 1)), out, to=to, jobs=2)
    assert [part.read_bytes().count(entry) for part in parts_of(out)] == [urls, 1]
    assert found(report, "index-url-inferred")
    assert listed(out)[0].startswith("https://example.com/out-1-")


@pytest.mark.parametrize(("size", "tag_size"), [(1_100_000, 100_000), slow(BYTES, 5_000_000)])
@pytest.mark.parametrize("to", ["sitemap", "mrss"])
def test_the_limit_on_bytes(tmp_path, monkeypatch, to, size, tag_size):
    monkeypatch.setattr(vidcross.limits, "SITEMAP_BYTES", size)

    def write(padding, name):
        tags = [*["x" * tag_size] * 10, "x" * padding]
        vidcross.write([video(n, tags=[tag]) for n, tag in enumerate(tags)], tmp_path / name, to=to)
        return tmp_path / name

    room = size - write(1, "out.xml").stat().st_size
    assert write(1 + room, "out.xml").stat().st_size == size
    assert len(contents(tmp_path)) == 1
    # The limit is on the bytes before compression.
    first, second = (gzip.decompress(part.read_bytes()) for part in parts_of(write(2 + room, "out.xml.gz")))
    assert len(first) < size
    assert [each.title for each in read(second)[0]] == ["Title-10"]


@pytest.fixture
def small_files(monkeypatch):
    monkeypatch.setattr(vidcross.limits, "SITEMAP_URLS", 2)


@needs_shared
def test_the_index_is_valid_and_leads_to_every_video(tmp_path, small_files):
    out = tmp_path / "my videos.xml"
    report = vidcross.write(map(video, range(5)), out, sitemap_url="https://example.com/maps/index.xml")
    assert xsd("siteindex.xsd").validate(etree.parse(out))
    assert "index-url-inferred" not in codes(report)
    assert all(url.startswith("https://example.com/maps/my%20videos-") for url in listed(out))
    assert read(out)[0] == [video(n) for n in range(5)]


def test_too_much_for_a_stream_names_the_option(small_files):
    stream = io.BytesIO()
    with pytest.raises(vidcross.OutputError, match=" -o"):
        vidcross.write(map(video, range(3)), stream)
    assert stream.getvalue() == b""


def test_a_page_with_more_videos_than_a_file_holds_is_continued(tmp_path, monkeypatch):
    monkeypatch.setattr(vidcross.limits, "SITEMAP_BYTES", 2000)
    videos = [video(n, page_url=PAGE) for n in range(20)]
    vidcross.write(videos, tmp_path / "out.xml")
    assert read(tmp_path / "out.xml")[0] == videos
    assert all(part.stat().st_size <= 2000 for part in parts_of(tmp_path / "out.xml"))


@pytest.mark.slow
def test_the_videos_of_one_page_are_not_all_in_memory(tmp_path):
    def peak(count):
        tracemalloc.start()
        try:
            vidcross.write((video(n, page_url=PAGE, tags=[f"{n:x>2000}"]) for n in range(count)), out)
            return tracemalloc.get_traced_memory()[1], out.stat().st_size
        finally:
            tracemalloc.stop()

    out = tmp_path / "out.xml"
    (few_peak, few_bytes), (many_peak, many_bytes) = peak(2000), peak(6000)
    assert many_peak - few_peak < (many_bytes - few_bytes) / 2


def test_a_split_set_is_updated_in_place(tmp_path, small_files):
    out = tmp_path / "out.xml"
    vidcross.write(map(video, range(4)), out)
    vidcross.convert([out, video(0, duration=5), page_list(PAGE).encode()], out)
    assert read(out)[0] == [video(0, duration=5), video(1), video(2), video(3)]
    assert {*tmp_path.iterdir()} == {out, *parts_of(out)}
    assert len(parts_of(out)) == 3


def test_only_parts_that_the_old_index_listed_and_vidcross_named_are_removed(tmp_path, small_files):
    out = tmp_path / "out.xml"
    vidcross.write(map(video, range(3)), out)
    unlisted, foreign = "out-9-0123456789ab.xml", "news.xml"
    for name in (unlisted, foreign):
        (tmp_path / name).write_text("kept")
    entry = f"<sitemap><loc>https://example.com/{foreign}</loc></sitemap></sitemapindex>"
    out.write_text(out.read_text().replace("</sitemapindex>", entry))
    vidcross.write([video()], out)
    assert contents(tmp_path).keys() == {"out.xml", unlisted, foreign}
