"""What a feed or a podcast holds back stays held back."""

import pytest
from support import PAGE, PLAYER, codes, convert, feed, found, item, numbered_item, read, read_one, url, urlset

PODCAST = (
    'xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd" xmlns:podcast="https://podcastindex.org/namespace/1.0" '
    'xmlns:googleplay="http://www.google.com/schemas/play-podcasts/1.0"'
)
APPLE = "https://podcasts.apple.com/"


def podcast(extra="", channel=""):
    return feed(item(extra), channel=channel, xmlns=PODCAST)


def test_leave_to_embed_is_no_restriction():
    output, report = convert(urlset(url(f'<video:player_loc allow_embed="yes">{PLAYER}</video:player_loc>')), "mrss")
    assert "media:restriction" not in output
    assert "allow_embed" not in {finding.field for finding in report.losses}


@pytest.mark.parametrize(
    ("channel", "extra", "allowed", "denied"),
    [
        ("", "<itunes:block>Yes</itunes:block>", None, (APPLE,)),
        ("", "<itunes:block>perhaps</itunes:block>", None, (APPLE,)),
        ("", "<itunes:block>no</itunes:block><googleplay:block/>", None, None),
        ("<itunes:block>yes</itunes:block>", "<itunes:block>no</itunes:block>", None, (APPLE,)),
        (
            "<itunes:block>yes</itunes:block>",
            "<googleplay:block>yes</googleplay:block>",
            None,
            ("urn:podcast:google", APPLE),
        ),
        ("<podcast:block>yes</podcast:block>", "", (), None),
        ('<podcast:block id="amazon">yes</podcast:block>', "", None, ("urn:podcast:amazon",)),
        ('<podcast:block id="amazon">no</podcast:block>', "", None, None),
        (
            '<podcast:block id="amazon">no</podcast:block><podcast:block>yes</podcast:block>',
            "<itunes:block>yes</itunes:block>",
            ("urn:podcast:amazon",),
            (APPLE,),
        ),
        (
            "<podcast:block>yes</podcast:block>",
            '<media:restriction type="uri" relationship="allow">urn:a</media:restriction>',
            (),
            None,
        ),
        (
            '<media:restriction type="uri" relationship="allow">urn:a</media:restriction>',
            "<itunes:block>yes</itunes:block>",
            ("urn:a",),
            (APPLE,),
        ),
    ],
)
def test_a_block_bars_its_directory_and_nothing_lifts_it(channel, extra, allowed, denied):
    video, _ = read_one(podcast(extra, channel))
    assert video.allowed_distributors == allowed
    assert video.denied_distributors == denied


def test_a_block_is_a_warning_for_a_sitemap_and_stays_in_a_feed():
    source = podcast("<itunes:block>Yes</itunes:block>")
    assert found(convert(source)[1], "limit-dropped").severity == "warning"
    assert read_one(convert(source, "mrss")[0])[0].denied_distributors == (APPLE,)


@pytest.mark.parametrize("tag", ["itunes:explicit", "googleplay:explicit"])
def test_an_explicit_show_covers_its_episodes(tag):
    assert read_one(podcast(channel=f"<{tag}>yes</{tag}>"))[0].family_friendly is False


@pytest.mark.parametrize("place", ["item", "channel"])
@pytest.mark.parametrize(
    ("markup", "field", "raw"),
    [
        ("<dcterms:valid>end=soon</dcterms:valid>", "expires", "soon"),
        ("<dcterms:valid>start=later; end=2999-01-01</dcterms:valid>", "available_from", "later"),
        ("<dcterms:valid>until=2020-01-01</dcterms:valid>", "expires", "until=2020-01-01"),
        ("<dcterms:valid>next week</dcterms:valid>", "expires", "next week"),
        ("<dcterms:valid><end>next week</end></dcterms:valid>", "expires", "next week"),
        ('<media:rating scheme="urn:simple">racy</media:rating>', "family_friendly", "racy"),
        ("<media:adult>partly</media:adult>", "family_friendly", "partly"),
        ("<itunes:explicit>partly</itunes:explicit>", "family_friendly", "partly"),
        ('<media:status state="hidden"/>', "status", "hidden"),
        ('<media:price type="members" price="5" currency="EUR"/>', "requires_subscription", "members"),
    ],
)
def test_an_unreadable_restriction_rejects_the_video_even_after_csv(place, markup, field, raw):
    source = podcast(markup) if place == "item" else podcast(channel=markup)
    assert [example.value for example in found(read(source)[1], "value-invalid", field).examples] == [raw]
    table = convert(source, "csv")[0]
    assert raw in table
    for document in (source, table):
        for to in ("sitemap", "mrss", "jsonl"):
            report = convert(document, to)[1]
            assert report.written == 0
            assert found(report, "video-barred").field == field


@pytest.mark.parametrize(("relationship", "text"), [("maybe", "none"), ("allow", "partners"), ("", "")])
def test_unreadable_sharing_forbids_embedding(relationship, text):
    markup = f'<media:restriction type="sharing" relationship="{relationship}">{text}</media:restriction>'
    assert read_one(feed(item(markup)))[0].allow_embed is False


def test_unprefixed_tags_are_the_feeds_own_where_it_uses_the_prefix():
    video, report = read_one(feed(item("<rating>3</rating><text>More</text><restriction>none</restriction>")))
    assert video.content_ratings == ()
    assert video.transcript == ()
    assert video.allowed_countries is None
    assert [each.detail for each in report.findings if each.code == "node-unmapped"] == [
        "rating",
        "restriction",
        "text",
    ]


def test_a_restriction_that_only_lost_its_prefix_still_holds():
    markup = '<restriction relationship="deny" type="country">de</restriction><rating>adult</rating>'
    video, _ = read_one(feed(item(markup)))
    assert video.denied_countries == ("DE",)
    assert video.family_friendly is False


@pytest.mark.parametrize(
    ("inner", "status"),
    [
        ('<guid isPermaLink="false">7</guid><media:status state="deleted"/>', "deleted"),
        (f'<link>{PAGE}</link><media:status state="blocked"/>', "blocked"),
        ('<guid>7</guid><media:group><media:status state="deleted"/></media:group>', "deleted"),
        ('<guid>7</guid><media:content><media:status state="deleted"/></media:content>', "deleted"),
    ],
)
def test_a_withdrawal_needs_only_a_guid_or_a_link(inner, status):
    videos, report = read(feed(numbered_item(1), f"<item>{inner}</item>"))
    assert [video.status for video in videos] == [None, status]
    assert "item-without-video" not in codes(report)


@pytest.mark.parametrize(
    "inner",
    [
        '<guid>7</guid><media:status state="active"/>',
        '<media:status state="deleted"/>',
        '<guid>7</guid><enclosure url="https://example.com/a.mp3" type="audio/mpeg"/><media:status state="deleted"/>',
    ],
)
def test_a_status_alone_makes_no_video(inner):
    assert read(feed(f"<item>{inner}</item>"))[0] == []
