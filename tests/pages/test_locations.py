"""Page, file, player and thumbnail, whatever the markup calls them."""

import pytest
from support import FILE, PAGE, PLAYER, THUMBNAIL, codes, convert, feed, found, item, node, read_one, save, url, urlset

ID = "AbCdEfGh_-1"
EMBED = f"https://www.youtube.com/embed/{ID}"
OWN_PICTURE = f"https://i.ytimg.com/vi/{ID}/hqdefault.jpg"


def located(**properties):
    video, report = read_one(node(**{"url": PAGE, "contentUrl": None} | properties))
    return (video.content_url, video.player_url), report


@pytest.mark.parametrize("key", ["contentUrl", "embedUrl"])
@pytest.mark.parametrize(
    ("given", "player"),
    [
        (f"https://youtu.be/{ID}?t=1m30s", f"{EMBED}?start=90"),
        (f"https://www.youtube.com/watch?v=https://youtu.be/{ID}", EMBED),
        (f"https://www.youtube-nocookie.com/v/{ID}", f"https://www.youtube-nocookie.com/embed/{ID}"),
        ("https://vimeo.com/showcase/7/video/81/abcdef0123", "https://player.vimeo.com/video/81?h=abcdef0123"),
        ("https://acme.wistia.com/medias/abcde12345", "https://fast.wistia.net/embed/iframe/abcde12345"),
        (
            "https://cdn.jwplayer.com/players/AAAA1111-BBBB2222.js",
            "https://cdn.jwplayer.com/players/AAAA1111-BBBB2222.html",
        ),
    ],
)
def test_a_platforms_page_gives_its_player_and_is_never_the_file(key, given, player):
    urls, report = located(**{key: given}, encodingFormat="video/mp4")
    assert urls == (None, player)
    assert found(report, "location-corrected")


@pytest.mark.parametrize(
    "given",
    [
        "https://www.youtube.com/watch?v=shorts",
        "https://www.youtube.com/embed/undefined",
        "https://www.youtube.com/embed/",
        "https://www.youtube.com/embed/videoseries",
        "https://www.youtube.com/embed/https://vimeo.com/81",
        "https://www.youtube.com/@potter",
        "https://vimeo.com/showcase/7",
        "https://player.vimeo.com/video/",
    ],
)
def test_a_platforms_url_without_a_video_is_refused(given):
    urls, report = located(embedUrl=given)
    assert urls == (None, None)
    assert found(report, "value-invalid", "player_url")


@pytest.mark.parametrize(
    "given",
    [
        "https://www.youtube.com/embed/videoseries?list=PL123",
        "https://www.youtube.com/embed/live_stream?channel=UC123",
        "https://www.youtube.com/embed/abc",
        "https://vimeo.com/event/81/embed",
        "https://geo.dailymotion.com/player.html?playlist=x1",
    ],
)
def test_a_player_that_may_play_something_is_kept_with_a_warning(given):
    video, report = read_one(node(contentUrl=None, thumbnailUrl=None, embedUrl=given))
    assert video.player_url == given
    assert video.thumbnail_url is None
    assert found(report, "value-suspicious", "player_url")


@pytest.mark.parametrize("file", [FILE, f"{FILE}?token=1", "https://player.vimeo.com/external/81.hd?s=1"])
def test_a_file_given_as_the_player_is_the_file(file):
    assert located(embedUrl=file)[0] == (file, None)
    assert located(embedUrl=file, contentUrl=file)[0] == (file, None)


def test_a_player_that_is_named_after_its_file_stays_the_player():
    assert located(embedUrl="https://example.com/embed/v.mp4")[0] == (None, "https://example.com/embed/v.mp4")


def test_a_permalink_beside_a_player_is_no_file():
    assert located(contentUrl="https://example.com/clips/tea/", embedUrl=EMBED)[0] == (None, EMBED)
    for file in ("https://example.com/download?id=1", "https://media.example.com/v/1/"):
        assert located(contentUrl=file, embedUrl=EMBED)[0] == (file, EMBED)


@pytest.mark.parametrize("home", ["https://example.com", "https://example.com/", "https://example.com/#image"])
def test_a_home_page_is_neither_file_nor_thumbnail(home):
    video, report = read_one(node(contentUrl=home, thumbnailUrl=home))
    assert video.content_url is None
    assert video.thumbnail_url is None
    assert found(report, "value-invalid", "content_url")
    assert found(report, "value-invalid", "thumbnail_url")


@pytest.mark.parametrize(
    ("link", "is_page"),
    [
        ("https://wiki.example.com/wiki/File:V.webm", True),
        (FILE, False),
        (f"{FILE}?source=rss", False),
        (FILE.replace(".mp4", ".mov"), False),
        ("https://count.example.net/r/cdn.example.com/v.mp4", False),
    ],
)
def test_a_link_that_ends_like_a_file_is_a_page_only_if_the_file_is_elsewhere(link, is_page):
    video, _ = read_one(urlset(url(loc=link)))
    assert video.page_url == (link if is_page else None)
    assert video.content_url == FILE


@pytest.mark.parametrize(
    ("content", "tag"),
    [
        (f'<media:player url="{PLAYER}"/>', "player_loc"),
        (f'<media:content url="{PLAYER}" medium="video"/>', "player_loc"),
    ],
)
def test_a_joined_page_frees_a_player_that_was_the_link(tmp_path, content, tag):
    document = feed(item("<guid>7</guid>", link=PLAYER, content=content))
    assert not convert(document)[0]
    output, _ = convert(document, join=save(tmp_path / "pages.csv", f"id,page_url\n7,{PAGE}\n"))
    assert f"<loc>{PAGE}</loc>" in output
    assert f"<video:{tag}>{PLAYER}<" in output


def with_links(*links):
    return feed(*(item(title=link, link=link, content=f'<media:player url="{PLAYER}{link[-1]}"/>') for link in links))


def test_pages_that_differ_only_by_anchor_are_one_url_and_a_feed_keeps_its_anchors():
    document = with_links(f"{PAGE}#a", f"{PAGE}/other", f"{PAGE}#b")
    output, report = convert(document)
    assert output.count("<url>") == 2
    assert output.count(f"<loc>{PAGE}</loc>") == 1
    assert report.written == 3
    assert found(report, "value-normalized", "page_url").count == 2
    assert f"<link>{PAGE}#a</link>" in convert(document, "mrss")[0]


def test_routes_are_pages_of_their_own():
    output, report = convert(with_links(f"{PAGE}#!/a", f"{PAGE}#/b"))
    assert output.count("<url>") == 2
    assert found(report, "value-suspicious", "page_url").count == 2


POOR = [
    {"@type": "ImageObject", "url": "https://cdn.example.com/s.jpg", "width": 48, "height": 27},
    "https://secure.gravatar.com/avatar/1?s=96",
    "https://cdn.example.com/no-image.png",
    "https://cdn.example.com/logo.png?v=2",
    "https://cdn.example.com/scan.tiff",
]


@pytest.mark.parametrize("poor", POOR)
def test_a_poor_thumbnail_is_used_only_if_there_is_no_other(poor):
    poor_url = poor if isinstance(poor, str) else poor["url"]
    assert read_one(node(thumbnailUrl=poor))[0].thumbnail_url == poor_url
    assert read_one(node(thumbnailUrl=poor, embedUrl=EMBED))[0].thumbnail_url == OWN_PICTURE
    video, _ = read_one(node(thumbnailUrl=[poor, THUMBNAIL, f"{THUMBNAIL}?2"], embedUrl=EMBED))
    assert video.thumbnail_url == THUMBNAIL
    assert video.thumbnail_width is None
    assert [each.thumbnail_url for each in video.extra_thumbnails] == [poor_url, f"{THUMBNAIL}?2"]


@pytest.mark.parametrize("name", ["default.jpg", "avatar.jpg", "blank-canvas.jpg", "logo-design-1.png", "v.mp4?fm=jpg"])
def test_a_real_picture_is_not_taken_for_a_poor_one(name):
    first = f"https://cdn.example.com/{name}"
    video, report = read_one(node(thumbnailUrl=[first, THUMBNAIL]))
    assert video.thumbnail_url == first
    assert not codes(report)


def test_the_thumbnail_of_a_platform_fills_a_gap_before_a_default_does():
    video, report = read_one(node(thumbnailUrl=None, embedUrl=EMBED), default={"thumbnail_url": THUMBNAIL})
    assert video.thumbnail_url == OWN_PICTURE
    assert found(report, "field-inferred", "thumbnail_url")
