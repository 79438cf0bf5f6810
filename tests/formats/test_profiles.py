"""Partners' variants of Media RSS."""

import pytest
import vidcross
from lxml import etree
from support import FILE, MRSS, THUMBNAIL, cli, codes, convert, found, save, video
from vidcross import Caption, Rendition, Thumbnail

NOW = "2024-06-01"
SUITED = {
    "title": "A title that is long enough for anyone",
    "published": "2024-03-31T08:00:00Z",
    "duration": 60,
    "tags": ("clay",),
    "uploader": "Ann",
}
HLS = "https://cdn.example.com/v.m3u8"


def converted(profile, timezone=None, **fields):
    output, report = convert([video(**SUITED | fields)], "mrss", profile=profile, as_of=NOW, timezone=timezone)
    return etree.fromstring(output.encode()).find("channel/item") if output else None, report


def flagged(report, severity):
    return {finding.field for finding in report.findings if finding.severity == severity}


@pytest.mark.parametrize("profile", ["roku", "MSN"])
def test_a_suited_video_passes_and_its_feed_validates(profile):
    output, report = convert([video(**SUITED)], "mrss", profile=profile, as_of=NOW)
    assert report.written == 1
    assert not flagged(report, "warning")
    assert vidcross.validate(output.encode(), profile=profile, as_of=NOW).findings == []


def test_roku_has_its_tags_in_the_item_an_iso_date_and_a_short_description():
    captions = (Caption("https://example.com/a.srt"), Caption("https://example.com/b.srt", language="en"))
    item, report = converted("roku", description="word " * 60, captions=captions, renditions=(Rendition(HLS),))
    assert item.findtext("pubDate") == "2024-03-31T08:00:00+00:00"
    assert item.find(f"{{{MRSS}}}thumbnail").get("url") == THUMBNAIL
    assert [len(each) for each in item.iter(f"{{{MRSS}}}content")] == [0]
    assert item.find(f"{{{MRSS}}}group") is None
    assert [len(each.text) for each in item.iter("{*}description")] == [199, 199]
    assert [each.get("lang") for each in item.iter("{*}subTitle")] == ["en"]
    assert found(report, "field-dropped", "renditions")


@pytest.mark.parametrize(
    ("profile", "fields", "field"),
    [
        ("roku", {"tags": ()}, "categories"),
        ("roku", {"duration": None}, "duration"),
        ("roku", {"thumbnail_width": 640, "thumbnail_height": 450}, None),
        ("roku", {"thumbnail_width": 1000, "thumbnail_height": 1000}, "thumbnail_url"),
        ("roku", {"thumbnail_url": "https://example.com/t.webp"}, "thumbnail_url"),
        ("roku", {"denied_countries": ("DE",)}, "denied_countries"),
        ("roku", {"allowed_countries": ()}, "allowed_countries"),
        ("msn", {"content_url": HLS}, "content_url"),
        ("msn", {"content_url": "https://example.com/v", "mime_type": "video/webm"}, "content_url"),
        ("msn", {"content_url": "https://ann:secret@example.com/v.mp4"}, "content_url"),
        ("msn", {"content_url": None, "player_url": "https://example.com/embed/1"}, "content_url"),
        ("msn", {"duration": 9}, "duration"),
        ("msn", {"file_size": 3 * 10**9}, "file_size"),
        ("msn", {"published": "2024-03-31"}, "published"),
    ],
)
def test_a_confirmed_rule_leaves_the_video_out(profile, fields, field):
    item, report = converted(profile, **fields)
    assert item is None
    assert flagged(report, "error") == ({field} if field else {"thumbnail_width", "thumbnail_url"})


@pytest.mark.parametrize(("profile", "status"), [("roku", "deleted"), ("msn", "blocked")])
def test_a_withdrawn_video_is_filtered_where_the_partner_cannot_be_told(profile, status):
    item, report = converted(profile, status=status)
    assert item is None
    assert report.filtered == 1
    assert report.ok is True


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"title": "x" * 20}, "title"),
        ({"title": "x" * 151}, "title"),
        ({"published": "2023-05-31T08:00:00Z"}, "published"),
        ({"published": "2024-06-02T08:00:00Z"}, "published"),
        ({"uploader": None}, "copyright"),
        ({"thumbnail_url": "https://example.com/t.GIF?v=1"}, "thumbnail_url"),
        ({"thumbnail_url": None}, "thumbnail_url"),
    ],
)
def test_an_unconfirmed_rule_is_a_warning(fields, field):
    item, report = converted("msn", **fields)
    assert item is not None
    assert found(report, "profile-advice").field == field


@pytest.mark.parametrize("profile", ["roku", "msn"])
def test_the_remedy_for_a_missing_file_names_only_what_the_partner_takes(profile):
    _, report = converted(profile, content_url=None, player_url="https://example.com/embed/1")
    assert "player_url" not in found(report, "video-incomplete", "content_url").message
    _, report = convert([video(content_url=None)], "sitemap")
    assert "content_url or player_url" in found(report, "video-incomplete", "content_url").message


def test_msn_gets_its_own_dates():
    item, _ = converted("msn", "UTC", published="2024-03-31", modified="2024-04-01T00:00:00Z", expires="2025-01-01")
    assert item.findtext("pubDate") == "Sun, 31 Mar 2024 00:00:00 +0000"
    assert item.findtext("{http://purl.org/dc/terms/}modified") == "2024-04-01T00:00:00+00:00"
    assert item.findtext("{http://schemas.ingestion.microsoft.com/common/}expirationDate") == "2025-01-01"


def test_the_file_and_thumbnail_that_suit_the_partner_are_chosen():
    item, _ = converted("msn", content_url=HLS, renditions=(Rendition(FILE),))
    assert [(each.get("url"), each.get("duration")) for each in item.iter("{*}content")] == [(FILE, "60")]
    large = Thumbnail("https://example.com/large.jpg", 854, 480)
    item, _ = converted("roku", thumbnail_width=320, thumbnail_height=180, extra_thumbnails=(large,))
    assert [each.get("url") for each in item.iter("{*}thumbnail")] == [large.thumbnail_url]


def test_validate_holds_a_feed_to_the_profile():
    output = convert([video(**SUITED | {"duration": 5, "title": "Short"})], "mrss")[0].encode()
    assert vidcross.validate(output).ok
    report = vidcross.validate(output, profile="msn", as_of=NOW)
    assert flagged(report, "error") == {"duration"}
    assert flagged(report, "warning") == {"title"}


def test_validate_says_when_no_input_is_held_to_the_profile(folder):
    sitemap = save(folder / "sitemap.xml", convert([video(**SUITED)])[0])
    feed = save(folder / "feed.xml", convert([video(**SUITED)], "mrss", profile="roku", as_of=NOW)[0])
    result = cli("validate", "sitemap.xml", "--profile", "roku")
    assert result.returncode == 0
    assert "sitemap.xml:1: warning not-checked" in result.stdout
    assert "the profile roku is for mrss" in result.stdout
    assert not vidcross.validate(sitemap, profile="roku", strict=True).ok
    assert vidcross.validate([sitemap, feed], profile="roku", as_of=NOW).findings == []
    with pytest.raises(vidcross.InputError):
        vidcross.validate("missing.xml", profile="roku")


def test_a_feed_past_the_partners_size_is_a_warning(tmp_path):
    profile = save(tmp_path / "small.toml", 'extends = "mrss"\nmax_bytes = 2000')
    assert "profile-advice" not in codes(convert([video()], "mrss", profile=profile)[1])
    assert "2,000" in found(convert(list(map(video, range(9))), "mrss", profile=profile)[1], "profile-advice").message


def test_an_unknown_name_lists_the_known_and_another_format_is_refused():
    with pytest.raises(vidcross.UsageError, match="msn, roku"):
        convert([video()], "mrss", profile="rocu")
    with pytest.raises(vidcross.UsageError, match="roku"):
        convert([video()], "sitemap", profile="roku")


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ('field = "titel", min = 1', "did you mean 'title'"),
        ('field = "title"', "it needs one of"),
        ('field = "published", min = 1', "does not suit published"),
        ('field = "title", pattern = "("', "rule 1"),
        ('field = "thumbnail_url", ratios = [[16, 0]]', "ratios"),
        ('field = "title", least = 1', "least"),
    ],
)
def test_a_wrong_rule_is_named(tmp_path, rule, message):
    profile = save(tmp_path / "p.toml", f'extends = "mrss"\nrules = [{{ {rule} }}]')
    with pytest.raises(vidcross.UsageError, match=message):
        convert([video()], "mrss", profile=profile)
