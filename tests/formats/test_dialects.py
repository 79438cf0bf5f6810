"""The vendors' and podcasts' own tags, and the loose ones that many feeds add."""

import pytest
from support import FILE, PAGE, THUMBNAIL, convert, feed, found, item, read, read_one, url, urlset
from vidcross import Caption, Credit, limits

XMLNS = (
    'xmlns:podcast="https://podcastindex.org/namespace/1.0" xmlns:fb="http://rssnamespace.org/feedburner/ext/1.0" '
    'xmlns:plmedia="http://xml.theplatform.com/media/data/Media" '
    'xmlns:plfile="http://xml.theplatform.com/media/data/MediaFile" '
    'xmlns:plrelease="http://xml.theplatform.com/media/data/Release"'
)
AUDIO = '<enclosure url="https://cdn.example.com/a.mp3" type="audio/mpeg" length="1"/>'
REDIRECT = "https://feeds.example.net/~r/1/v.mp4"


def one(inner, channel=""):
    return read_one(feed(f"<item><title>Title</title>{inner}</item>", channel=channel, xmlns=XMLNS))[0]


def entry(inner, head=""):
    return read_one(f'<feed xmlns="http://www.w3.org/2005/Atom">{head}<entry><title>T</title>{inner}</entry></feed>')


def test_an_alternate_enclosure_gives_its_first_source_on_the_web():
    sources = ("ipfs://abc", "https://cdn.example.com/v.torrent", "https://abc.onion/v.mp4", FILE, FILE + "?mirror")
    inner = "".join(f'<podcast:source uri="{uri}"/>' for uri in sources)
    video = one(
        f'{AUDIO}<podcast:alternateEnclosure type="video/mp4" bitrate="1500000" height="720">{inner}'
        '</podcast:alternateEnclosure><podcast:alternateEnclosure type="video/mp4" rel="trailer" height="1080">'
        '<podcast:source uri="https://cdn.example.com/trailer.mp4"/></podcast:alternateEnclosure>'
    )
    assert video.content_url == FILE
    assert video.bitrate == 1500
    assert video.height == 720
    assert video.renditions == ()


def test_transcripts_are_captions_and_persons_are_credits():
    video = one(
        f'<enclosure url="{FILE}"/><podcast:transcript url="https://example.com/t.vtt" type="text/vtt" language="de"/>'
        '<podcast:person>Ann</podcast:person><podcast:person role="Guest">Bo</podcast:person>'
    )
    assert video.captions == (Caption("https://example.com/t.vtt", "text/vtt", "de"),)
    assert video.credits == (Credit("Ann", "host"), Credit("Bo", "guest"))


def test_theplatform_keeps_the_file_in_a_release():
    video = one(
        f'<media:content type="video/mp4"><plfile:release><plrelease:url>{FILE}</plrelease:url></plfile:release>'
        f"</media:content><plmedia:defaultThumbnailUrl>{THUMBNAIL}</plmedia:defaultThumbnailUrl>"
    )
    assert video.content_url == FILE
    assert video.thumbnail_url == THUMBNAIL


def test_feedburners_original_replaces_its_redirect_only():
    original = f"<fb:origEnclosureLink>{FILE}</fb:origEnclosureLink>"
    video = one(f'<media:content url="{REDIRECT}" duration="5"/><enclosure url="{REDIRECT}" length="9"/>{original}')
    assert video.content_url == FILE
    assert video.duration == 5
    assert video.file_size == 9
    assert video.renditions == ()
    original = "<fb:origEnclosureLink>https://example.com/original.mp3</fb:origEnclosureLink>"
    assert one(f'<media:content url="{FILE}"/>{AUDIO}{original}').content_url == FILE


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("ann@example.com (Ann Lee)", "Ann Lee"),
        ("ann@example.com(Ann Lee)", "Ann Lee"),
        ("Ann Lee (ann@example.com)", "Ann Lee"),
        ('"Lee, Ann" &lt;ann@example.com&gt;', "Lee, Ann"),
        ("Ann (News)", "Ann (News)"),
        ("@ann", "@ann"),
        ("ann@example.com", None),
    ],
)
def test_an_author_is_named_without_the_address(text, name):
    assert one(f'<enclosure url="{FILE}"/><author>{text}</author>').uploader == name


@pytest.mark.parametrize("tag", ["duration", "media:duration"])
def test_a_loose_duration_only_fills_a_gap(tag):
    assert one(f'<enclosure url="{FILE}"/><{tag}>1:05</{tag}>').duration == 65
    assert one(f'<media:content url="{FILE}" duration="7"/><{tag}>65</{tag}>').duration == 7


@pytest.mark.parametrize("image", ["<image>{}</image>", "<image><url>{}</url></image>", '<image url="{}"/>'])
def test_a_loose_image_only_fills_a_gap(image):
    assert one(f'<enclosure url="{FILE}"/>{image.format(THUMBNAIL)}').thumbnail_url == THUMBNAIL
    assert read_one(feed(item(image.format("https://example.com/other.jpg"))))[0].thumbnail_url == THUMBNAIL


def test_atom_content_may_be_the_file_and_the_feed_names_the_author():
    video, _ = entry(
        f'<link type="application/xhtml+xml" href="{PAGE}"/><content type="video/mp4" src="{FILE}"/>',
        "<author><name>Ann</name></author>",
    )
    assert video.page_url == PAGE
    assert video.content_url == FILE
    assert video.mime_type == "video/mp4"
    assert video.uploader == "Ann"


def test_a_self_link_is_the_page_only_if_nothing_else_is():
    file = f'<link rel="enclosure" href="{FILE}"/>'
    video, report = entry(f'<link rel="self" href="{PAGE}"/>{file}')
    assert video.page_url == PAGE
    assert found(report, "field-inferred", "page_url")
    assert entry(f'<link rel="self" href="{PAGE}/self"/><link href="{PAGE}"/>{file}')[0].page_url == PAGE
    assert entry(f'<link rel="self" type="application/atom+xml" href="{PAGE}"/>{file}')[0].page_url is None


def titled(*labels):
    files = "".join(
        f'<media:content url="https://cdn.example.com/{number}.mp4"><media:title>{label}</media:title></media:content>'
        for number, label in enumerate(labels)
    )
    return [(video.title, len(video.renditions)) for video in read(feed(item(content=files)))[0]]


@pytest.mark.parametrize(
    "label", ["640 x 360 - Spanish", "720p", "HD", "MP4 (1.5 Mbps)", "H.264 1080p60", "High quality", "Title (720p)"]
)
def test_the_label_of_a_file_is_no_title(label):
    assert titled(label) == [("Title", 0)]
    assert titled(label, "Low") == [("Title", 1)]


@pytest.mark.parametrize("title", ["4K - Iceland", "1984", "HD Radio explained", "Title 2", "English", "High Noon"])
def test_a_title_with_a_technical_word_stays(title):
    assert titled(title) == [(title, 0)]


def test_a_mobile_alternate_needs_no_language():
    link = '<xhtml:link xmlns:xhtml="http://www.w3.org/1999/xhtml" rel="alternate" {} href="https://m.example.com/"/>'
    output, report = convert(urlset(url(before=link.format('media="handheld"'))))
    assert '<xhtml:link rel="alternate" media="handheld" href="https://m.example.com/"/>' in output
    assert not report.findings
    assert "xhtml:link" not in convert(urlset(url(before=link.format(""))))[0]


AVATAR = '<media:content url="https://0.gravatar.com/avatar/1?s=96" medium="image"/>'
IMAGE = f'<media:content url="{THUMBNAIL}" medium="image"/>'
TINY = '<media:thumbnail url="https://example.com/tiny.jpg" width="16" height="9"/>'
GOOD = f'<media:thumbnail url="{THUMBNAIL}"/>'


@pytest.mark.parametrize(
    ("in_content", "in_item", "in_channel"),
    [
        ("", AVATAR + IMAGE, ""),
        (TINY, GOOD, ""),
        (TINY, IMAGE, ""),
        (TINY, "", GOOD),
        (f'<media:thumbnail url="{FILE}"/>', IMAGE, ""),
        ("", IMAGE.replace(THUMBNAIL, 'https://example.com/icon.png" width="16') + IMAGE, ""),
        (GOOD, IMAGE.replace(THUMBNAIL, "https://example.com/other.jpg"), TINY),
    ],
)
def test_the_thumbnail_is_the_first_good_one_however_it_is_nested(in_content, in_item, in_channel):
    video = one(f'<media:content url="{FILE}">{in_content}</media:content>{in_item}', in_channel)
    assert video.thumbnail_url == THUMBNAIL


@pytest.mark.parametrize("batch_bytes", [200, 10**6])
def test_a_live_item_is_a_live_video_and_a_pending_one_waits(monkeypatch, batch_bytes):
    monkeypatch.setattr(limits, "BATCH_BYTES", batch_bytes)

    def live(status):
        inner = item(title=status, link=f"{PAGE}/{status}").removeprefix("<item>").replace("</item>", "")
        return f'<podcast:liveItem status="{status}" start="2999-01-01T10:00:00Z">{inner}</podcast:liveItem>'

    source = feed(live("live"), item(), live("pending"), item(link=PAGE + "/2"), live("ended"), xmlns=XMLNS)
    assert [video.live for video in read(source)[0]] == [True, None, True, None, False]
    assert "pending" not in convert(source)[0]
