"""What a nightly job needs: filters, templates, joins, a gate, a job file and data frames."""

import re
import subprocess
import sys
import tomllib
from datetime import UTC, date, datetime
from importlib import import_module
from zoneinfo import ZoneInfo

import pytest
import vidcross
from support import (
    FILE,
    PAGE,
    PLAYER,
    THUMBNAIL,
    cli,
    codes,
    convert,
    feed,
    found,
    item,
    item_without_page,
    read,
    save,
    titles,
    url,
    urlset,
    video,
)

VIDEOS = [
    video(title="a", page_url=f"{PAGE}/a", duration=30, tags=("News", "world"), published="2026-01-10T23:00:00Z"),
    video(title="B", page_url=f"{PAGE}/b", duration=100, tags=("sport",), published="2026-02-20", live=True),
    video(title="c", page_url=f"{PAGE}/c", allowed_countries=("US",), categories=("Film",), expires="2026-02-28"),
]


def kept(**options):
    output, report = convert(VIDEOS, as_of="2026-03-01", **options)
    names = "".join(titles(output)) if output else ""
    assert report.filtered == 3 - len(names)
    return names


@pytest.mark.parametrize(
    ("where", "names"),
    [
        ("duration>=60", "B"),
        ("duration < PT1M", "a"),
        ("duration!=30", "Bc"),
        ("tags=news", "a"),
        ("tags!=news", "Bc"),
        ("tags~or", "aB"),
        ("title = b", "B"),
        ("live=yes", "B"),
        ("published>now-30d", "B"),
        ("published<=2026-01-10", "a"),
        ("published=2026-01-10", "a"),
        ("published>2026-01-10", "B"),
        ("allowed_countries=usa", "c"),
        ("categories=film", "c"),
        ("page_url~/a", "a"),
        (["duration>0", "title!=a"], "B"),
    ],
)
def test_where(where, names):
    assert (
        kept(where=where) == names == "".join(each.title for each in read(VIDEOS, where=where, as_of="2026-03-01")[0])
    )


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("duraton>1", "did you mean 'duration'"),
        ("duration>long", "expected seconds"),
        ("title>a", "does not suit"),
        ("duration", "FIELD OP VALUE"),
        ("title==a", "FIELD OP VALUE"),
        ("published>yesterday", "now-30d"),
    ],
)
def test_a_wrong_condition_says_why(where, message):
    with pytest.raises(vidcross.UsageError, match=message):
        convert(VIDEOS, where=where)


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({"sort": "published:desc"}, "Bac"),
        ({"sort": "duration"}, "aBc"),
        ({"sort": "title:desc", "limit": 2}, "cB"),
        ({"limit": 1}, "a"),
        ({"drop_expired": True}, "aB"),
        ({"where": "title!=a", "limit": 1}, "B"),
    ],
)
def test_order_limit_and_expiry(options, names):
    assert kept(**options) == names


def test_an_expired_video_is_a_warning():
    assert found(convert(VIDEOS, as_of="2026-03-01")[1], "expiry-passed").severity == "warning"
    assert "expiry-passed" not in codes(convert(VIDEOS, as_of="2026-02-28T23:00:00Z")[1])


def test_sorting_keeps_a_pages_videos_and_details_together():
    second = url(title="Z", content_loc=f"{FILE}?2").partition("</loc>")[2]
    document = urlset(
        url(title="A", before="<lastmod>2024-01-01</lastmod>").replace("</url>", second),
        url(title="M", loc=f"{PAGE}/m"),
    )
    assert titles(output := convert(document, sort="title:desc")[0]) == ["Z", "A", "M"]
    assert output.count("<url>") == 2
    assert "<lastmod>2024-01-01" in convert(document, sort="title:desc", limit=1)[0]


def test_set_overrides_with_templates():
    sets = {
        "page_url": "https://new.example.com/{published:%Y/%m}/{slug}/",
        "description": "{title} {{x}}",
        "channel.title": "News",
    }
    videos, report = read(VIDEOS, set=sets, default={"channel.language": "en"})
    assert [each.page_url for each in videos] == [
        "https://new.example.com/2026/01/a/",
        "https://new.example.com/2026/02/b/",
        f"{PAGE}/c",
    ]
    assert videos[0].description == "a {x}"
    assert videos[0].channel.title == "News"
    assert videos[0].channel.language == "en"
    assert "{published}" in found(report, "template-unused").message


def test_what_matched_nothing_is_a_warning(tmp_path):
    report = convert(VIDEOS, page_url="https://a.example/{id}", sitemap_url="https://new.example.com/s.xml")[1]
    assert "--set" in found(report, "template-unused").message
    assert found(report, "page-out-of-scope").count == 3
    report = convert(VIDEOS, join=save(tmp_path / "j.csv", f"page_url,duration\n{PAGE}/a,5\n"))[1]
    assert found(report, "join-unmatched").count == 2


@pytest.mark.parametrize("to", ["sitemap", "jsonl"])
def test_two_videos_that_a_template_gives_one_page_are_a_warning(to):
    twins = [video(n, title="Same", page_url=None) for n in range(2)]
    report = convert(twins, to, page_url="https://example.com/{slug}/")[1]
    assert report.written == 2
    assert found(report, "page-shared").count == 1


@pytest.mark.parametrize(
    ("table", "is_matched"),
    [
        ("id,duration\n7,5", True),
        (f"content_url,duration\n{FILE},5", True),
        (f"player_url,duration\n{PLAYER},5", True),
        (f"Old page URL,duration\n{PAGE},5", True),
        (f"page_url,duration\n{PAGE},5", True),
        (f"id,content_url,duration\n,{FILE},5", True),
        (f"id,content_url,duration\n8,{FILE},5", False),
        ("id,duration\n12,5", False),
    ],
)
def test_a_join_goes_by_the_first_key_that_both_have(tmp_path, table, is_matched):
    given = video(id="7", player_url=PLAYER, external_ids=[{"value": "12", "name": "tms:series"}])
    assert read([given], join=save(tmp_path / "j.csv", table + "\n"))[0][0].duration == (5 if is_matched else None)


def test_a_redirect_map_and_the_columns_of_a_join(tmp_path):
    table = save(tmp_path / "j.csv", f"old_page_url,page_url,section\n{PAGE},https://new.example.com/a,food/baking\n")
    (one,), report = read([video()], join=table, set={"gallery_url": "https://new.example.com/{section}/"})
    assert one.page_url == "https://new.example.com/a"
    assert one.gallery_url == "https://new.example.com/food/baking/"
    assert report.losses == []


def test_a_join_with_another_source_lifts_no_restriction(tmp_path):
    other = save(tmp_path / "j.xml", urlset(url(duration="5", family_friendly="yes")))
    (one,), _ = read([video(family_friendly=False)], join=other)
    assert one.duration == 5
    assert one.family_friendly is False


def test_a_url_is_moved_once():
    rule = "https://cdn.example.com/=https://cdn.example.com/v2/"
    (twice,), _ = read(read([video()], rewrite=rule)[0], rewrite=rule)
    assert twice.content_url == "https://cdn.example.com/v2/v.mp4"


def test_the_gate(folder):
    source = save(folder / "f.xml", feed(item("<odd>1</odd>"), item_without_page(2)))
    assert cli("convert", source, "--accept", "video-incomplete:page_url").returncode == 0
    assert cli("convert", source, "--accept", "video-incomplete:title").returncode == 1
    for wrong in ("video-incomplet", "video-incomplete:page_ur"):
        assert "did you mean" in cli("convert", source, "--accept", wrong).stderr
    line = re.search(r"accept = .*", cli("convert", source, "--strict").stderr)[0]
    assert tomllib.loads(line)["accept"] == ["field-dropped:channel", "node-unmapped:odd", "video-incomplete:page_url"]
    assert (
        cli("convert", "--config", save(folder / "job.toml", f'source = ["f.xml"]\nstrict = true\n{line}')).returncode
        == 0
    )


JOB = """
source = ["in/*.csv"]
where = "duration>0"
as_of = 2026-03-01
set = { uploader = "${WHO}", channel.title = "News" }

[[output]]
path = "s.xml"

[[output]]
path = "longest"
format = "mrss"
sort = "duration:desc"
limit = 1
"""


def test_a_job_file(folder, monkeypatch):
    save(folder / "job/in/v.csv", convert(VIDEOS, "csv")[0])
    job = save(folder / "job/job.toml", JOB)
    with pytest.raises(vidcross.UsageError, match="WHO is not set"):
        vidcross.convert(config=job)
    monkeypatch.setenv("WHO", "Ann")
    assert cli("convert", "--config", "job/job.toml").returncode == 0
    assert titles(folder / "job/s.xml") == ["a", "B"]
    ((one,), _) = read(folder / "job/longest")
    assert one.title == "B"
    assert one.uploader == "Ann"
    assert one.channel.title == "News"
    cli("convert", "--config", job, "--limit", 2, "--where", "title!=B")
    assert titles(folder / "job/longest") == ["a", "c"]
    assert vidcross.convert(dest="other.csv", config=job).outputs == ["other.csv"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("base-url = 'x'", "'base-url' is not a key here; did you mean 'base_url'"),
        ("limit = 'five'", "limit must be a whole number"),
        ("[[output]]\npath = 'a.xml'\nlimt = 5", "did you mean 'limit'"),
        ("[[output]]\nlimit = 5", "with a path"),
        ("strict = 'no'", "true or false"),
        ("source = [", "job.toml"),
        ("[[output]]\npath = 'a.xml'", "no input"),
    ],
)
def test_a_wrong_job_file_says_why(folder, text, message):
    with pytest.raises(vidcross.UsageError, match=message):
        vidcross.convert(config=save(folder / "job.toml", text))


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_data_frame(library):
    moment = datetime(2024, 3, 31, 8, tzinfo=UTC)
    columns = {
        "guid": [7.0, None],
        "link": [PAGE, f"{PAGE}/2"],
        "name": ["A", "B"],
        "thumbnail": [THUMBNAIL] * 2,
        "content_url": [FILE] * 2,
    }
    frame = import_module(library).DataFrame(
        columns | {"description": ["Text", None], "tags": [["x", "y"], None], "published": [moment, None]}
    )
    first, second = read(vidcross.dumps(frame, "csv", strict=True))[0]
    assert first.id == "7"
    assert first.tags == ("x", "y")
    assert first.published == moment
    assert second.id is None
    assert second.description is None
    assert second.tags == ()
    assert second.published is None


def test_gaps_and_arrays_in_rows():
    import pandas

    row = {"title": "A", "description": float("nan"), "expires": pandas.NaT, "uploader": pandas.NA}
    row |= {
        "tags": pandas.array(["x", None]),
        "duration": pandas.Series([5]).iloc[0],
        "published": pandas.Timestamp("2024-03-31").to_datetime64(),
    }
    (one,), report = read([row])
    assert one == vidcross.Video(title="A", tags=("x",), duration=5, published=datetime(2024, 3, 31))
    assert not report.losses


def test_options_take_zones_and_dates():
    output, _ = convert(
        [video(published="2024-07-01T12:00:00")], timezone=ZoneInfo("Europe/Berlin"), as_of=date(2025, 1, 1)
    )
    assert "2024-07-01T12:00:00+02:00" in output


def test_no_frame_library_is_imported():
    code = "import sys, vidcross; vidcross.dumps([{'title': 'A'}], 'csv'); "
    code += "assert not {'pandas', 'polars', 'numpy'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("ending", ["rss", "jsonld", "jsonl", "csv", "xlsx", "html"])
def test_an_output_whose_filter_matches_nothing_does_not_stop_the_others(ending, folder):
    newest = {"path": f"newest.{ending}", "where": ["duration>60"], "sort": "published"}
    for duration, written in ((30, 0), (90, 1), (30, 0)):
        report = vidcross.write([video(duration=duration)], ["sitemap.xml", newest])
        assert report.ok
        assert report.by_output[newest["path"]]["written"] == written
        assert ("cdn.example.com" in (folder / newest["path"]).read_text("latin-1")) == (written and ending != "xlsx")
    if ending == "rss":
        assert "<link>https://example.com/</link>" in (folder / "newest.rss").read_text()


def test_an_empty_sitemap_stops_the_job_and_is_named(folder):
    with pytest.raises(vidcross.OutputError, match=r"long\.xml"):
        vidcross.write([video(duration=30)], ["all.rss", {"path": "long.xml", "where": ["duration>60"]}])
    assert not list(folder.iterdir())
