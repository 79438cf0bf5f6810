import pytest
import vidcross
from support import FILE, FORMATS, PAGE, PLAYER, SAMPLES, cli, convert, feed, found, item, node, page, save, video


def diff(old, new, **options):
    report = vidcross.diff(old, new, **options)
    return {name: count for name, count in report.counts().items() if count and name != "read"}, report


def changes(report):
    return {each.field: each.examples[0].value for each in report.findings if each.code == "field-changed"}


def as_format(to, *videos):
    return convert(videos, to)[0].encode()


def test_added_removed_and_changed():
    counts, report = diff([video(1), video(2, duration=60), video(3)], [video(4), video(2, duration=61), video(1)])
    assert counts == {"same": 1, "changed": 1, "added": 1, "removed": 1} and not report.ok
    assert changes(report) == {"duration": "60 → 61"}
    assert [found(report, f"video-{what}").examples[0].video for what in ("added", "removed")] == ["Title-4", "Title-3"]


@pytest.mark.parametrize(
    "shared", [{"id": "7"}, {"content_url": FILE}, {"player_url": PLAYER}, {"page_url": PAGE, "title": "Same"}]
)
def test_what_makes_two_videos_a_pair(shared):
    assert diff([video(1, **shared)], [video(2, **shared)])[0] == {"changed": 1}


@pytest.mark.parametrize("shared", [{"page_url": PAGE}, {"title": "Same"}])
def test_a_page_or_a_title_alone_makes_no_pair(shared):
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
    assert result.returncode == 1 and "Title → Renamed" in result.stdout
    assert cli("diff", "sitemap.xml", "absent.xml").returncode == 2


def test_a_side_that_breaks_off_is_never_the_same():
    whole = feed(item()).encode()
    counts, report = diff(whole, whole.removesuffix(b"</channel></rss>\n"))
    assert counts == {"same": 1} and not report.ok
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
