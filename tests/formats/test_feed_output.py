"""What every written feed has, and what it keeps of a feed that it was made from."""

import feedparser
import pytest
from lxml import etree
from support import FILE, MRSS, PAGE, THUMBNAIL, codes, convert, feed, found, item, node, numbered_item, read, video
from validity import assert_valid_feed
from vidcross import Channel, Credit, Extension, limits

ITUNES = "http://www.itunes.com/dtds/podcast-1.0.dtd"
XMLNS = f'xmlns:itunes="{ITUNES}" xmlns:x="urn:x" xmlns:podcast="https://podcastindex.org/namespace/1.0"'


def written(source, **options):
    output, report = convert(source, "mrss", **options)
    assert_valid_feed(output)
    return etree.fromstring(output.encode()).find("channel"), report


def guids(source):
    return {each.findtext("title"): each.findtext("guid") for each in written(source)[0].iter("item")}


def test_a_derived_guid_depends_on_neither_neighbours_nor_texts_nor_the_cdn():
    first, second = video(1, page_url=PAGE), video(2, page_url=PAGE)
    both = guids([first, second])
    assert len(set(both.values())) == 2
    assert guids([second, first]) == both
    moved = video(2, page_url=PAGE, description="New", content_url="https://new.example/v-2.mp4?token=9")
    assert guids([moved]) == {"Title-2": both["Title-2"]}
    assert found(written([first])[1], "field-inferred", "id").kind == "inferred"


def test_files_that_differ_only_in_their_query_get_their_own_guids():
    videos = [video(n, page_url=PAGE, content_url=f"https://example.com/get.mp4?id={n}") for n in range(4)]
    assert len(set(guids(videos).values())) == 4


@pytest.mark.parametrize("batch_bytes", [300, 10**6])
def test_no_guid_is_written_twice(monkeypatch, batch_bytes):
    monkeypatch.setattr(limits, "BATCH_BYTES", batch_bytes)
    source = feed(*(numbered_item(n, f"<guid>a&amp;{n % 3}</guid>") for n in range(12)))
    given = guids(source)
    assert len(set(given.values())) == 12
    assert [given[f"Title {n}"] for n in range(3)] == ["a&0", "a&1", "a&2"]
    assert guids(convert(source, "mrss")[0]) == given


def test_a_repeated_item_is_written_once():
    channel, report = written(feed(*[item("<guid>1</guid>")] * 2))
    assert len(channel.findall("item")) == 1
    assert report.merged == 1


@pytest.mark.parametrize(
    ("name", "stated", "expected"),
    [("v.mp4", None, "video/mp4"), ("v.WEBM?a=1", None, "video/webm"), ("v", "mp4", "video/mp4"), ("v", None, None)],
)
def test_a_type_follows_from_the_ending_and_gives_an_enclosure(name, stated, expected):
    channel, _ = written(node(contentUrl=f"https://example.com/{name}", encodingFormat=stated))
    assert channel.find(f"item/{{{MRSS}}}content").get("type") == expected
    assert channel.xpath("item/enclosure/@type") == [expected] * bool(expected)


def test_the_self_link_is_the_sitemap_url_or_else_the_sources():
    source = feed(item(), channel='<atom:link rel="self" href="https://example.com/old.rss"/>')
    links = "*[local-name()='link'][@rel='self']/@href"
    assert written(source)[0].xpath(links) == ["https://example.com/old.rss"]
    assert written(source, sitemap_url="https://example.com/new.rss")[0].xpath(links) == ["https://example.com/new.rss"]


def test_a_channel_is_named_after_the_pages_site_and_never_after_a_cdn():
    channel, _ = written([video(1, page_url=None), video(2)])
    assert channel.findtext("title") == "example.com"
    assert channel.findtext("link") == "https://example.com/"
    channel, _ = written([video(page_url=None)])
    assert channel.findtext("title") == "Videos"
    assert channel.findtext("link") == "https://cdn.example.com/"
    channel, _ = written([video(channel=Channel(title="News"))])
    assert channel.findtext("title") == "News"
    assert channel.findtext("link") == "https://example.com/"


@pytest.mark.parametrize(
    ("role", "scheme"),
    [
        ("director", None),
        ("publisher", "https://schema.org/"),
        ("owner", "urn:yvs"),
        ("cook", "https://schema.org/roleName"),
    ],
)
def test_a_credit_names_a_scheme_that_has_its_role(role, scheme):
    credits = (Credit("Ann", role),)
    channel, _ = written([video(credits=credits)])
    credit = channel.find(f"item/{{{MRSS}}}credit")
    assert credit.get("role") == role
    assert credit.get("scheme") == scheme
    assert read(etree.tostring(channel.getparent()))[0][0].credits == credits


def test_text_is_escaped_once():
    text = "R&D for n < 3"
    channel, _ = written([video(description=text, channel=Channel(description=text))])
    assert [channel.findtext(path) for path in ("description", "item/description")] == [text, text]


def test_a_long_title_and_description_survive_any_number_of_passes():
    title, description = " ".join(["word"] * 40), " ".join(["text"] * 600)
    first = convert([video(title=title, description=description)], "mrss")[0]
    assert convert(first, "mrss")[0] == first
    assert [(each.title, each.description) for each in read(first)[0]] == [(title, description)]
    assert len(etree.fromstring(first.encode()).findtext(f".//{{{MRSS}}}title")) <= 100


def test_a_date_without_a_time_is_a_warning_that_names_the_option():
    channel, report = written([video(published="2024-03-31")])
    assert channel.find("item/pubDate") is None
    assert "--timezone" in found(report, "pubdate-omitted").message
    channel, report = written([video(published="2024-03-31")], timezone="UTC")
    assert channel.findtext("item/pubDate") == "Sun, 31 Mar 2024 00:00:00 +0000"
    assert "pubdate-omitted" not in codes(report)


SHOW = (
    '<itunes:image href="https://cdn.example.com/art.jpg"/><itunes:explicit>false</itunes:explicit>'
    '<itunes:category text="Arts"><itunes:category text="Design"/></itunes:category><x:plan tier="1"/>'
    '<atom:link rel="hub" href="https://hub.example/"/><atom:link rel="prev" href="https://example.com/?page=1"/>'
)
EPISODE = (
    '<itunes:episode>4</itunes:episode><itunes:duration>1:00</itunes:duration><x:ad at="30">a &amp; <x:b>b</x:b></x:ad>'
    '<podcast:transcript url="https://cdn.example.com/t.vtt" type="text/vtt" rel="captions"/>'
    '<podcast:person role="guest" href="https://example.com/ann">Ann</podcast:person>'
    '<x:notes><![CDATA[<a href="https://cdn.example.com/n?a=1&amp;b=2">notes</a>]]></x:notes>'
)
PODCAST = feed(item(EPISODE), channel=SHOW, xmlns=XMLNS)


def foreign(parent):
    kept = (each for each in parent if each.prefix in ("itunes", "x", "podcast"))
    return [etree.tostring(each, method="c14n", exclusive=True, with_tail=False) for each in kept]


def test_elements_of_other_namespaces_stay_as_they_were_and_are_no_loss():
    before = etree.fromstring(PODCAST.encode()).find("channel")
    after, report = written(PODCAST)
    assert foreign(after) == foreign(before)
    assert foreign(after.find("item")) == foreign(before.find("item"))
    assert after.xpath("*[local-name()='link']/@rel") == ["hub"]
    assert [each.detail for each in report.findings if each.code == "node-unmapped"] == ["atom:link"]
    assert after.getparent().nsmap["itunes"] == ITUNES


def test_a_second_pass_over_a_podcast_changes_nothing():
    first = convert(PODCAST, "mrss")[0]
    assert convert(first, "mrss")[0] == first
    assert first.count("xmlns:itunes") == 1
    assert feedparser.parse(first.encode()).entries[0].itunes_episode == "4"


@pytest.mark.parametrize("to", ["sitemap", "jsonld", "csv"])
def test_other_formats_report_them_by_name(to):
    report = convert(PODCAST, to)[1]
    unmapped = {each.detail: each.count for each in report.findings if each.code == "node-unmapped"}
    assert unmapped.items() >= {"x:ad": 1, "x:plan": 1, "itunes:episode": 1}.items()
    assert "itunes:duration" not in unmapped
    assert "extensions" not in {each.field for each in report.findings}


def test_a_prefix_with_two_meanings_keeps_both():
    inner = '<x:a xmlns:x="urn:other" note=" xmlns:x="><x:b xmlns:x="urn:x"/> xmlns:x="urn:x"</x:a>'
    channel, _ = written(feed(numbered_item(1, "<x:a/>"), numbered_item(2, inner), xmlns=XMLNS))
    assert [each.tag for each in channel.iter("{*}a", "{*}b")] == ["{urn:x}a", "{urn:other}a", "{urn:x}b"]
    assert channel.find("item/{urn:other}a")[0].tail == ' xmlns:x="urn:x"'


def test_a_hook_can_read_them():
    (only,), _ = read(PODCAST)
    assert {each.name: each.element.text for each in only.extensions}["itunes:episode"] == "4"
    assert "x:plan" in [each.name for each in only.channel.extensions]


@pytest.mark.parametrize(
    "xml",
    [
        "</item>",
        "text",
        "<x:a/>",
        "<guid>1</guid>",
        '<x:a xmlns:x="urn:x">a & b</x:a>',
        '<x:a xmlns:x="urn:x">]]></x:a>',
        '<x:a xmlns:x="urn:x" xmlns="&quot;" xmlns="">a</x:b>',
        '<x:a xmlns:y="urn:x"/>',
        '<a xmlns="urn:x"/><a xmlns="urn:x"/>',
        '<a xmlns="urn:x">&nbsp;</a>',
        '<!DOCTYPE a [<!ENTITY e "1">]><a xmlns="urn:x">&e;</a>',
        f'<m:status xmlns:m="{MRSS}" state="active"/>',
    ],
)
def test_a_wrong_extension_is_left_out_and_reported(xml):
    extensions = (Extension(xml), Extension('<?xml version="1.0" encoding="latin-1"?><ok xmlns="urn:x">é</ok>'))
    channel, report = written([video(extensions=extensions, channel=Channel(extensions=extensions))])
    assert [each.text for each in channel.iter("{urn:x}*")] == ["é", "é"]
    assert {each.field for each in report.findings if each.code == "value-unfit"} == {
        "extensions",
        "channel.extensions",
    }


def test_a_kept_tag_never_undoes_a_restriction_or_a_new_file():
    extra = (
        '<itunes:explicit>no</itunes:explicit><podcast:alternateEnclosure type="video/mp4">'
        f'<podcast:source uri="{FILE}"/></podcast:alternateEnclosure>'
    )
    (only,), _ = read(feed(item(extra), xmlns=XMLNS))
    assert len(foreign(written([only])[0].find("item"))) == 2
    only.family_friendly, only.content_url = False, "https://new.example/v.mp4"
    channel, report = written([only])
    assert foreign(channel.find("item")) == []
    assert found(report, "field-dropped", "extensions")


def test_a_shows_tags_do_not_pass_to_the_videos_of_another_source():
    show = '<itunes:author>Ann</itunes:author><itunes:explicit>no</itunes:explicit><x:plan tier="1"/>'
    videos = read(feed(item(), channel=show, xmlns=XMLNS))[0] + [video(2)]
    output, report = convert(videos, "mrss")
    assert [(each.uploader, each.family_friendly) for each in read(output)[0]] == [("Ann", True), (None, None)]
    assert "x:plan" in output
    assert found(report, "field-dropped", "channel.extensions")


def test_a_block_reaches_apple_even_by_way_of_csv():
    table = convert(feed(item(), channel="<itunes:block>yes</itunes:block>", xmlns=XMLNS), "csv")[0]
    assert written(table)[0].findtext(f"item/{{{ITUNES}}}block") == "Yes"


def test_a_vendors_id_is_not_lost_while_its_tag_stays():
    tag = '<yt:videoId xmlns:yt="http://www.youtube.com/xml/schemas/2015">abc</yt:videoId>'
    assert "external_ids" not in {each.field for each in written(feed(item(tag)))[1].losses}


def test_rewrite_reaches_their_urls():
    output, _ = convert(PODCAST, "mrss", rewrite=["https://cdn.example.com/=https://new.example/"])
    assert "cdn.example.com" not in output
    assert "https://new.example/art.jpg" in output
    assert etree.fromstring(output.encode()).findtext(".//{urn:x}notes") == (
        '<a href="https://new.example/n?a=1&amp;b=2">notes</a>'
    )


def test_a_rewrite_for_one_role_reaches_the_same_url_in_them():
    source = feed(item(f'<x:file src="{FILE}" poster="{THUMBNAIL}"/>'), xmlns=XMLNS)
    channel, _ = written(source, rewrite=["content:https://cdn.example.com/=https://new.example/"])
    assert channel.find("item/{urn:x}file").attrib == {"src": "https://new.example/v.mp4", "poster": THUMBNAIL}


def test_a_withdrawal_is_written_without_media():
    channel, report = written(feed('<item><guid>7</guid><media:status state="deleted"/></item>'))
    assert [etree.QName(each).localname for each in channel.find("item")] == ["title", "guid", "status"]
    assert "field-missing" not in codes(report)
