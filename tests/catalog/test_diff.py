import json

import pytest
import vidcross
from msgspec.structs import replace
from support import (
    FILE,
    FORMATS,
    PAGE,
    PLAYER,
    SAMPLES,
    THUMBNAIL,
    cli,
    convert,
    feed,
    found,
    index,
    item,
    node,
    page,
    page_list,
    save,
    titles,
    url,
    urlset,
    video,
)
from vidcross import limits


def diff(old, new, **options):
    report = vidcross.diff(old, new, **options)
    return {name: count for name, count in report.counts().items() if count and name != "read"}, report


def changes(report):
    return {each.field: each.examples[0].value for each in report.findings if each.code == "field-changed"}


def as_format(to, *videos):
    return convert(videos, to)[0].encode()


def test_added_removed_and_changed():
    counts, report = diff([video(1), video(2, duration=60), video(3)], [video(4), video(2, duration=61), video(1)])
    assert counts == {"same": 1, "changed": 1, "added": 1, "removed": 1}
    assert not report.ok
    assert changes(report) == {"duration": "60 → 61"}
    assert [found(report, f"video-{what}").examples[0].video for what in ("added", "removed")] == ["Title-4", "Title-3"]


@pytest.mark.parametrize(
    "shared",
    [
        {"id": "7"},
        {"content_url": FILE},
        {"player_url": PLAYER, "content_url": None},
        {"page_url": PAGE, "title": "Same"},
    ],
)
def test_what_makes_two_videos_a_pair(shared):
    assert diff([video(1, **shared)], [video(2, **shared)])[0] == {"changed": 1}


@pytest.mark.parametrize("shared", [{"page_url": PAGE}, {"title": "Same"}, {"player_url": PLAYER}])
def test_a_page_a_title_or_a_player_makes_no_pair_of_two_files(shared):
    assert diff([video(1, **shared)], [video(2, **shared)])[0] == {"added": 1, "removed": 1}


def test_a_player_that_many_videos_share_pairs_none_of_them():
    old, new = ([video(n, player_url=PLAYER) for n in numbers] for numbers in ((1, 2), (3, 4)))
    assert diff(old, new)[0] == {"added": 2, "removed": 2}


def test_spelling_is_no_difference():
    old = video(published="2024-03-31T08:00:00+08:00", allowed_countries="us ca", tags="a, b", duration="PT2M")
    new = video(published="2024-03-31T00:00:00Z", allowed_countries="CA US", tags="b, a", duration=120)
    for to in FORMATS:
        assert diff(as_format("mrss", old), as_format(to, new))[0] == {"same": 1}


@pytest.mark.parametrize("to", FORMATS)
@pytest.mark.parametrize("sample", ["all-media-elements.xml", "sitemap.xml", "video.jsonld", "videos.csv"])
def test_what_a_format_cannot_hold_is_no_difference(sample, to):
    output = convert(SAMPLES / sample, to)[0].encode()
    assert diff(SAMPLES / sample, output)[0].keys() == diff(output, SAMPLES / sample)[0].keys() == {"same"}


@pytest.mark.parametrize("to", ["sitemap", "jsonld", "csv"])
@pytest.mark.parametrize(
    "change",
    [{"title": "Other"}, {"denied_countries": "DE"}, {"expires": "2099-01-01"}, {"live": True}, {"tags": "a"}],
    ids=str,
)
def test_what_both_formats_can_hold_is_compared(to, change):
    assert changes(diff(as_format("mrss", video()), as_format(to, video(**change)))[1]).keys() == change.keys()


def test_a_video_that_the_other_format_cannot_take_is_counted_apart():
    document = feed(item(), item(title="No page", link="").replace("v.mp4", "2.mp4")).encode()
    assert diff(document, convert(document)[0].encode())[0] == {"same": 1, "unsupported": 1}


def test_a_planned_move_is_no_difference():
    old, new = [video(content_url="http://old.example/v.mp4")], [video()]
    assert diff(old, new)[0] == {"changed": 1}
    assert diff(old, new, rewrite={"http://old.example/": "https://cdn.example.com/"})[0] == {"same": 1}


def test_a_sitemap_against_the_pages_of_its_site(folder):
    save(folder / "public/watch/index.html", page(node()))
    options = ("--base-url", "https://example.com/")
    cli("convert", "public", *options, "-o", "sitemap.xml")
    assert cli("diff", "sitemap.xml", "public", *options).returncode == 0
    save(folder / "public/watch/index.html", page(node(name="Renamed")))
    result = cli("diff", "sitemap.xml", "public", *options)
    assert result.returncode == 1
    assert "Title → Renamed" in result.stdout
    assert cli("diff", "sitemap.xml", "absent.xml").returncode == 2


def test_a_side_that_breaks_off_is_never_the_same():
    whole = urlset(url()).encode()
    counts, report = diff(whole, [whole, whole.removesuffix(b"</urlset>\n")])
    assert counts == {"same": 1}
    assert not report.ok
    with pytest.raises(vidcross.InputError, match="breaks off"):
        diff(whole, whole[:-30])


@pytest.mark.parametrize("page_url", [PAGE, None])
def test_repeats_count_once_with_all_that_they_say(page_url):
    old = [video(page_url=page_url, duration=60), video(page_url=page_url, tags="a")]
    counts, report = diff(old, as_format("sitemap", video(duration=60, tags="a")))
    assert (counts, changes(report).keys()) == (({"same": 1}, set()) if page_url else ({"changed": 1}, {"page_url"}))


def test_one_video_on_two_pages_is_followed_to_two_new_ones():
    old, new = ([video(page_url=f"{PAGE}/{n}") for n in numbers] for numbers in ((1, 2), (3, 4)))
    assert diff(old, new)[0] == {"changed": 2}


def test_a_title_makes_no_pair_of_videos_without_a_page():
    old, new = ([video(n, page_url=None, title="Same")] for n in (1, 2))
    assert diff(old, new)[0] == {"added": 1, "removed": 1}


def test_videos_without_any_url_are_paired_by_title():
    old, new = ([{"title": "Same", "duration": seconds}] for seconds in (60, 61))
    assert diff(old, new)[0] == {"changed": 1}


SITE = "https://example.com/"


def test_a_site_as_a_result_is_its_pages_and_not_the_copies_in_its_folder(folder):
    save(folder / "public/watch/index.html", page())
    for name in ("sitemap.xml", "public/sitemap.xml", "public/feed.rss"):
        vidcross.write([video(page_url=f"{SITE}watch/")], name)
    for old in ("sitemap.xml", "public/sitemap.xml", "public/feed.rss"):
        assert diff(old, "public", base_url=SITE)[0] == {"removed": 1}


@pytest.mark.parametrize(
    ("output", "to"), [("s.xml", "sitemap"), ("public/s.xml", "sitemap"), ("public/blocks/", "html")]
)
def test_a_site_as_a_source_is_all_that_convert_reads_of_it(folder, monkeypatch, output, to):
    monkeypatch.setattr(limits, "SITEMAP_URLS", 2)
    markup = save(folder / "public/watch/index.html", page(node()))
    vidcross.write([video(1), video(2)], "public/feed.rss")
    assert vidcross.convert("public", output, to, base_url=SITE).written == 3
    assert diff("public", output, base_url=SITE)[0] == {"same": 3}
    save(markup, page())
    assert diff("public", output, base_url=SITE)[0] == {"same": 2, "added": 1}


def test_no_output_of_a_job_is_part_of_its_source(folder):
    markup = save(folder / "public/watch/index.html", page(node()))
    outputs = '[[output]]\npath = "public/s.xml"\n[[output]]\npath = "public/f.rss"\n'
    save(folder / "job.toml", f'source = ["public"]\nbase_url = "{SITE}"\n{outputs}')
    assert cli("convert", "--config", "job.toml").returncode == 0
    save(markup, page())
    assert diff("public", "public/s.xml", config="job.toml")[0] == {"added": 1}
    assert diff("public/s.xml", "public", config="job.toml")[0] == {"removed": 1}


def test_a_file_is_not_compared_with_itself_through_its_folder(folder):
    save(folder / "feeds/a.xml", as_format("mrss", video(1)))
    save(folder / "feeds/b.xml", as_format("mrss", video(2)))
    assert diff("feeds/a.xml", "feeds")[0] == diff("feeds/a.xml", "feeds/*.xml")[0] == {"added": 1, "removed": 1}


def test_two_sides_without_videos_are_not_called_the_same():
    with pytest.raises(vidcross.InputError, match="neither side"):
        diff(page_list(PAGE).encode(), page().encode())


def test_a_site_and_its_fresh_sitemap_differ_only_in_what_was_rejected(folder):
    save(
        folder / "public/a/index.html",
        page(node(), node(name="No picture", thumbnailUrl=None, contentUrl=f"{PAGE}.mp4")),
    )
    save(folder / "public/b/index.html", page(node(name="Hidden"), head='<meta name="robots" content="noindex">'))
    save(folder / "public/c.html", page(node(name="Long title " * 20, contentUrl=f"{PAGE}/c.mp4")))
    cli("convert", "public", "--base-url", SITE, "-o", "public/sitemap.xml")
    result = cli("diff", "public", "public/sitemap.xml", "--base-url", SITE)
    assert [line.split()[2] for line in result.stdout.splitlines()] == ["video-incomplete", "page-noindex"]
    assert result.returncode == 1
    accepted = ("--accept", "video-incomplete:thumbnail_url", "--accept", "page-noindex")
    assert cli("diff", "public", "public/sitemap.xml", "--base-url", SITE, *accepted).returncode == 0
    result = cli("diff", "public/sitemap.xml", "public", "--base-url", SITE)
    assert result.returncode == 0
    assert result.stdout == ""
    assert result.stderr.startswith("4 videos compared: 2 same, 2 unsupported by the other format\n")


def test_a_video_that_lost_what_a_sitemap_needs_has_changed():
    counts, report = diff(as_format("sitemap", video()), [video(thumbnail_url=None)])
    assert counts == {"changed": 1}
    assert changes(report) == {"thumbnail_url": f"{THUMBNAIL} → (none)"}


def test_within_one_format_an_invalid_entry_that_goes_is_listed_with_its_reason():
    broken = url(loc=f"{PAGE}/2", thumbnail_loc=None, content_loc=f"{PAGE}/2.mp4")
    counts, report = diff(urlset(url(), broken).encode(), urlset(url()).encode())
    assert counts == {"same": 1, "unsupported": 1}
    assert found(report, "video-incomplete", "thumbnail_url")
    assert not report.ok


@pytest.mark.parametrize(
    ("path", "count"),
    [
        ("a/index.html", "same"),
        ("a/index.htm", "same"),
        ("a/#b", "same"),
        ("a/#!/b", "changed"),
        ("a/myindex.html", "changed"),
    ],
)
def test_a_folder_and_its_index_are_one_page(path, count):
    assert diff([video(page_url=SITE + path)], [video(page_url=f"{SITE}a/")])[0] == {count: 1}


def test_a_filter_applies_to_old_alone():
    videos = [video(1, duration=30), video(2, duration=90)]
    assert diff(videos, videos[1:], where="duration>60")[0] == {"same": 1, "filtered": 1}
    assert diff(videos, videos, where="duration>60")[0] == {"same": 1, "filtered": 1, "added": 1}


JOB = """
source = "feeds"
from_format = "mrss"
join = "pages.csv"
where = ["duration>=10"]
default = { uploader = "Us" }
rewrite = ["https://cdn.example.com/=https://media.example.com/"]
drop_deprecated = true

[[output]]
path = "all.xml"

[[output]]
path = "top.rss"
where = ["duration<50"]
sort = "duration:desc"
limit = 2
"""


def test_a_planned_change_is_no_difference(folder):
    def entries(*numbers, **more):
        return [video(n, id=f"v{n}", page_url=None, categories="News", **{"duration": 10 * n} | more) for n in numbers]

    save(folder / "feeds/1.xml", as_format("mrss", *entries(0, 1, 2, 3, 4, 5, uploader="Them")))
    # A later file changes what passes the filter, and what comes first.
    save(folder / "feeds/2.xml", as_format("mrss", *entries(0, duration=45), *entries(4, duration=5)))
    save(folder / "pages.csv", "id,page_url\n" + "".join(f"v{n},{PAGE}/{n}\n" for n in range(6)))
    job = save(folder / "job.toml", JOB)
    vidcross.convert(config=job)
    assert titles(folder / "top.rss") == ["Title-0", "Title-3"]
    for name, counts in (("all.xml", {"same": 5, "filtered": 1}), ("top.rss", {"same": 2, "filtered": 4})):
        assert diff("feeds", name, config=job)[0] == diff(name, "feeds", config=job)[0] == counts
    save(folder / "feeds/3.xml", as_format("mrss", *entries(2, duration=40)))
    assert diff("top.rss", "feeds", config=job)[0] == {"same": 1, "removed": 1, "added": 1, "filtered": 4}


def test_a_page_that_could_not_be_checked_has_lost_no_video(site):
    def markup(number):
        return page(node(name=f"Title-{number}", contentUrl=video(number).content_url, uploadDate=None))

    answers = [{"body": markup(0)}, {"status": 503, "Retry_After": 0}, {"status": 404}, {"body": page()}]
    pages = [site.serve(f"/{number}", **answer) for number, answer in enumerate(answers)]
    listed = site.serve(
        "/s.xml", as_format("sitemap", *(video(n, page_url=each) for n, each in enumerate(pages))), "text/xml"
    )
    counts, report = diff(listed, listed, crawl=True)
    assert counts == {"same": 1, "unchecked": 1, "removed": 2}
    assert "1 not checked" in report.summary()
    assert [each.video for each in found(report, "video-removed").examples] == ["Title-2", "Title-3"]
    assert diff(listed, listed, crawl=True, exclude=["/2", "/3"])[0] == {"same": 1, "unchecked": 3}


def test_the_videos_of_a_sitemap_that_a_crawl_could_not_read_are_not_checked(site):
    here = site.serve("/a", page(node(uploadDate=None)))
    children = site.serve("/1.xml", page_list(here), "text/xml"), site.serve("/2.xml", status=500, Retry_After=0)
    old = as_format("sitemap", video(page_url=here), video(2, page_url=f"{site.url}/b"))
    counts, report = diff(old, site.serve("/index.xml", index(*children), "text/xml"), crawl=True)
    assert counts == {"same": 1, "unchecked": 1}
    assert not report.ok


def test_long_values_are_shown_where_they_differ():
    text, tags = "word " * 300, [f"tag{n}" for n in range(60)]
    report = diff([video(description=f"{text}old", tags=tags)], [video(description=f"{text}new", tags=[*tags, "x"])])[1]
    assert changes(report) == {"description": f"…{'word ' * 8}old → …{'word ' * 8}new", "tags": "… → …, x"}


def test_every_difference_is_listed_on_standard_output(folder):
    save(folder / "old.jsonl", as_format("jsonl", *(video(n, duration=60) for n in range(40))))
    save(folder / "new.jsonl", as_format("jsonl", *(video(n, duration=61) for n in range(10, 45))))
    result = cli("diff", "old.jsonl", "new.jsonl")
    lines = result.stdout.splitlines()
    assert [line.split()[2] for line in lines] == ["video-removed"] * 10 + ["video-added"] * 5 + ["field-changed"] * 30
    assert lines[0].startswith("old.jsonl:1: error ")
    assert lines[0].endswith(f'"Title-0"  {video(0).content_url}')
    assert lines[-1] == 'new.jsonl:30: warning field-changed duration changed.  "Title-39"  60 → 61'
    assert result.stderr.startswith("45 videos compared: 0 same, 30 changed, 5 added, 10 removed\n")


def test_an_export_is_compared_with_its_sitemap():
    export = json.dumps([{"title": "Rye", "page_url": PAGE, "content_url": FILE, "thumbnail_url": THUMBNAIL}]).encode()
    sitemap = convert(export)[0].encode()
    assert diff(export, sitemap)[0] == {"same": 1}
    assert changes(diff(export, sitemap.replace(b"t.jpg", b"u.jpg"))[1]).keys() == {"thumbnail_url"}


@pytest.mark.parametrize("guid", ["", "<guid>a</guid>"])
def test_the_guids_that_a_feed_is_given_are_no_difference(guid):
    files = "".join(f'<media:content url="{PAGE}/{n}.mp4"><media:title>{n}</media:title></media:content>' for n in "ab")
    document = feed(item(guid, content=files), item(guid, title="Other")).encode()
    assert diff(document, convert(document, "mrss")[0].encode())[0] == {"same": 3}


@pytest.mark.parametrize("to", ["sitemap", "jsonld"])
def test_a_withdrawn_repeat_takes_the_video_with_it(to):
    videos = [video(), video(status="blocked"), video(2)]
    counts, report = diff(videos, as_format(to, *videos))
    assert counts == {"same": 1, "filtered": 1}
    assert report.ok
    assert changes(diff(videos, as_format(to, video(), video(2)))[1]) == {"status": "blocked → (none)"}


@pytest.mark.parametrize("also", [{}, {"duration": "60"}], ids=["alone", "with an added field"])
def test_what_a_writer_derives_from_a_changed_field_is_no_further_change(also):
    source = feed(item()).encode()
    output, _ = convert(source, "jsonld", set={"title": "New", **also})
    changed = {each.field for each in vidcross.diff(source, output.encode()).findings if each.code == "field-changed"}
    assert changed == {"title", *also}


@pytest.mark.parametrize(("old_format", "new_format"), [("mrss", "sitemap"), ("sitemap", "jsonld"), ("csv", "mrss")])
def test_each_of_many_pairs_that_are_read_back_has_its_own_changes(folder, old_format, new_format):
    # Records of different lengths, on two sites, whose feeds differ in their channel.
    old = [
        video(n, page_url=f"https://{'ab'[n % 2]}.example/{n}", description="Text" + "\nmore" * n, duration=60 + n)
        for n in range(12)
    ]
    new = [replace(each, duration=None) if n % 3 else each for n, each in enumerate(old)]
    vidcross.diff(as_format(old_format, *old), as_format(new_format, *new), report="report.jsonl")
    lines = map(json.loads, (folder / "report.jsonl").read_text().splitlines())
    listed = [(line["video"], line["value"]) for line in lines if line["code"] == "field-changed"]
    assert listed == [(f"Title-{n}", f"{60 + n} → (none)") for n in range(12) if n % 3]


def test_an_error_of_the_callers_listener_comes_through_as_it_is():
    def fail(finding):
        raise PermissionError("the caller's own")

    with pytest.raises(PermissionError, match="the caller's own"):
        vidcross.diff([video(1), video(2)], [video(1)], on_finding=fail)
