"""A later input updates an earlier one, and neither a repeat nor a default lifts a restriction."""

from datetime import date

import pytest
import vidcross
from support import FILE, PAGE, PLAYER, THUMBNAIL, codes, convert, feed, found, item, read, titles, url, urlset, video

LONG = "Lecture series on the history of the early modern European state system and its many discontents, part "
DENY = '<media:restriction relationship="deny" type="country">de</media:restriction>'


def merged(*inputs, to="sitemap", **options):
    """Each input is a document, or a list of videos."""
    sources = [(each if isinstance(each, str) else convert(each, "csv")[0]).encode() for each in inputs]
    output, report = convert(sources, to, **options)
    return read(output)[0] if output else [], report


@pytest.mark.parametrize("to", ["sitemap", "mrss", "jsonl", "csv"])
@pytest.mark.parametrize("change", [{"title": "Corrected"}, {"content_url": "https://cdn.example.com/new.mp4"}])
def test_a_later_input_replaces_the_video_that_it_matches(to, change):
    videos, report = merged([video(1), video(2)], [video(1, **change)], to=to)
    assert [getattr(videos[0], name) for name in change] == list(change.values())
    assert len(videos) == 2
    assert report.merged == 1


def test_a_replaced_file_takes_its_details_with_it():
    (new,), _ = merged([video(bitrate=500, duration=9)], [video(content_url=f"{FILE}?v=2")], to="csv")
    assert new.bitrate is None
    assert new.duration == 9


def test_an_id_follows_a_video_to_its_new_page():
    (moved,), _ = merged([video(id="7")], [video(id="7", page_url=f"{PAGE}/new")])
    assert moved.page_url == f"{PAGE}/new"


@pytest.mark.parametrize(
    "inputs",
    [
        ([video(1, id="1")], [video(2, id="1")]),
        ([video(1, page_url=PAGE)], [video(2, page_url=PAGE)]),
        ([video(id="1")], [video(id="2", content_url=f"{FILE}?2")]),
        (
            [video(1, page_url=PAGE, title="A"), video(2, page_url=PAGE, title="A")],
            [video(3, page_url=PAGE, title="A")],
        ),
        *([[video(n, page_url=PAGE, title=f"{LONG}{n}", player_url=PLAYER) for n in range(3)]],),
        tuple([video(n, page_url=PAGE, title=f"{LONG}{n}", player_url=PLAYER)] for n in range(3)),
    ],
)
def test_different_videos_are_not_merged(inputs):
    count = sum(map(len, inputs))
    videos, report = merged(*inputs)
    assert len(videos) == count
    assert report.merged == 0
    assert convert(videos)[1].written == count


def test_a_deletion_needs_only_a_guid_and_a_link():
    deletion = feed(
        f'<item><guid isPermaLink="false">1</guid><link>{PAGE}-1</link><media:status state="deleted"/></item>'
    )
    videos, report = merged(convert([video(1), video(2)])[0], deletion)
    assert [each.title for each in videos] == ["Title-2"]
    assert "video-incomplete" not in codes(report)
    two_on_the_page = convert([video(1), video(2, page_url=f"{PAGE}-1")])[0]
    assert len(merged(two_on_the_page, deletion)[0]) == 2


def test_an_update_that_a_filter_drops_takes_the_earlier_video_with_it():
    videos, report = merged([video(1), video(2)], [video(1, expires="2020-01-01")], drop_expired=True)
    assert [each.title for each in videos] == ["Title-2"]
    assert report.merged == 1
    assert report.filtered == 1


@pytest.mark.parametrize("to", ["sitemap", "mrss", "jsonl"])
def test_a_default_comes_after_merging(to):
    restricted = feed(item(f"<media:rating>adult</media:rating>{DENY}"))
    defaults = {"family_friendly": "yes", "denied_countries": "KP", "view_count": 3}
    (one,), _ = merged(restricted, feed(item()), feed(item()), to=to, default=defaults)
    assert one.family_friendly is False
    assert one.denied_countries == ("DE",)
    assert one.view_count == 3


def test_only_a_statement_lifts_a_block():
    blocked = feed(item('<media:status state="blocked"/>'))
    assert merged(blocked, feed(item()))[0] == []
    assert len(merged(blocked, feed(item('<media:status state="active"/>')))[0]) == 1


@pytest.mark.parametrize("to", ["sitemap", "mrss", "jsonld"])
@pytest.mark.parametrize(
    ("tag", "field", "fix"),
    [
        ("expiration_date", "expires", "2099-01-01"),
        ("family_friendly", "family_friendly", "yes"),
        ("requires_subscription", "requires_subscription", "no"),
    ],
)
def test_a_restriction_that_cannot_be_read_rejects_the_video(to, tag, field, fix):
    document = urlset(url(**{tag: "vielleicht"}))
    assert convert(document, to, default={field: fix})[1].rejected == 1
    assert convert(read(document)[0], to)[1].rejected == convert(convert(document, "csv")[0], to)[1].rejected == 1
    assert convert(document, to, set={field: fix})[1].written == 1


def test_a_channels_unreadable_restriction_rejects_its_items():
    assert convert(feed(item(), channel="<dcterms:valid>end=soon</dcterms:valid>"))[1].rejected == 1


@pytest.mark.parametrize("published", ["", "<pubDate>Mon, 05 Jan 2026 10:00:00 +0000</pubDate>"])
def test_a_video_waits_for_its_window(published):
    document = feed(item(f"{published}<dcterms:valid>start=2030-06-01T00:00:00Z</dcterms:valid>"))
    for to in ("sitemap", "jsonld"):
        output, report = convert(document, to, as_of="2030-05-31")
        assert output == ""
        assert report.filtered == 1
        assert found(report, "video-embargoed").severity == "warning"
        output, report = convert(document, to, as_of=date(2030, 6, 1))
        assert titles(output) == ["Title"]
        assert "limit-dropped" not in codes(report)
    assert "start=2030-06-01" in convert(document, "mrss", as_of="2030-05-31")[0]


def test_merging_spans_batches(monkeypatch):
    monkeypatch.setattr(vidcross.limits, "BATCH_BYTES", 2000)
    videos, report = merged(list(map(video, range(300))), [video(n, title=f"New {n}") for n in range(0, 300, 7)])
    assert [each.title for each in videos] == [f"New {n}" if n % 7 == 0 else f"Title-{n}" for n in range(300)]
    assert report.merged == 43


def test_a_platforms_thumbnail_does_not_replace_a_stated_one():
    player = '<media:player url="https://www.youtube.com/embed/abcdefghijk"/>'
    (one,), _ = merged(feed(item(player)), feed(item(player).replace("media:thumbnail", "other")))
    assert one.thumbnail_url == THUMBNAIL
