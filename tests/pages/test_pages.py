"""VideoObjects in pages and in JSON-LD documents."""

import html
import json

import pytest
from support import FILE, PAGE, PLAYER, THUMBNAIL, codes, convert, found, node, page, read, read_one, save, titles

SCHEMA = {"@context": "https://schema.org"}
BARE = node(**{"@context": None})
TEXT = json.dumps(node())
CANONICAL = f'<link rel="canonical" href="{PAGE}">'


@pytest.mark.parametrize("wrap", [page, json.dumps], ids=["page", "document"])
@pytest.mark.parametrize(
    "document",
    [
        node(),
        [node()],
        SCHEMA | {"@graph": [{"@type": "WebSite"}, BARE]},
        SCHEMA | {"@graph": BARE},
        SCHEMA | {"@graph": {"0": {"@type": "WebSite"}, "1": BARE}},
        SCHEMA | {"@type": "NewsArticle", "video": {"@list": [BARE]}},
        SCHEMA | {"@type": "ItemList", "itemListElement": [{"@type": "ListItem", "item": BARE}]},
        SCHEMA | {"@type": "Product", "subjectOf": [BARE]},
        node(**{"@type": ["VideoObject", "LearningResource"]}),
        node(**{"@type": "schema:VideoObject"}),
        node(**{"@type": "http://schema.org/VideoObject", "@context": None}),
        node(**{"@type": None, "type": "VideoObject"}),
        node(contentUrl=None, contentURL=FILE, thumbnailUrl=None, **{"thumbnailUrl ": THUMBNAIL}),
        node(name=[{"@value": "Title", "@language": "en"}], contentUrl=[FILE]),
        node(thumbnailUrl={"@type": "ImageObject", "url": THUMBNAIL}),
        node(thumbnailUrl=None, thumbnail={"@type": "ImageObject", "contentUrl": THUMBNAIL}),
    ],
)
def test_a_video_is_found_wherever_it_is(document, wrap):
    video, _ = read_one(wrap(document))
    assert video.title == "Title"
    assert video.content_url == FILE
    assert video.thumbnail_url == THUMBNAIL


def test_references_across_scripts_and_in_cycles():
    article = SCHEMA | {"@type": "Article", "@id": "#article", "video": {"@id": "#video"}}
    video = node(thumbnailUrl=None, thumbnail={"@id": "#image"}, subjectOf={"@id": "#article"}, **{"@id": "#video"})
    image = SCHEMA | {"@type": "ImageObject", "@id": "#image", "url": THUMBNAIL, "thumbnail": {"@id": "#image"}}
    assert read_one(page(article, video, image))[0].thumbnail_url == THUMBNAIL


@pytest.mark.parametrize("key", ["regionsAllowed", "author", "hasPart", "encoding", "contentLocation", "identifier"])
@pytest.mark.parametrize("inner", ["address", "name", "url", "value"])
def test_a_node_that_refers_to_itself(key, inner):
    assert titles(node(**{key: {"@id": "#loop", inner: {"@id": "#loop"}}})) == ["Title"]


MICRODATA = (
    '<div itemscope itemtype="https://schema.org/VideoObject"><h2 itemprop="name">Title</h2>'
    f'<img itemprop="thumbnailUrl" src="{THUMBNAIL}"><meta itemprop="duration" content="PT2M">'
    f'<link itemprop="contentUrl" href="{FILE}"></div>'
)
RDFA = (
    '<div vocab="https://schema.org/" typeof="VideoObject"><h2 property="name">Title</h2>'
    f'<img property="thumbnailUrl" src="{THUMBNAIL}"><meta property="duration" content="PT2M">'
    f'<link property="contentUrl" href="{FILE}"></div>'
)


@pytest.mark.parametrize("markup", [MICRODATA, RDFA], ids=["microdata", "RDFa"])
@pytest.mark.parametrize("scripts", [(), (node(),)], ids=["alone", "beside JSON-LD"])
def test_markup_in_attributes(markup, scripts):
    video, _ = read_one(page(*scripts, body=markup))
    assert video.title == "Title"
    assert video.content_url == FILE
    assert video.thumbnail_url == THUMBNAIL
    assert video.duration == 120


def test_rdfa_that_is_spread_over_the_page():
    body = (
        '<main prefix="s: https://schema.org/"><p property="s:name">Of the page</p>'
        '<div typeof="s:VideoObject" resource="#clip"><h2 property="s:name">Title</h2>'
        '<a property="s:author" href="#ann">by</a></div>'
        '<p about="#clip" property="s:description">Said elsewhere</p>'
        '<p resource="#ann" typeof="s:Person"><b property="s:name">Ann</b></p></main>'
    )
    video, _ = read_one(page(body=body), base_url=PAGE)
    assert video.title == "Title"
    assert video.description == "Said elsewhere"
    assert video.uploader == "Ann"


ANN = '<b property="name">Ann</b>'


@pytest.mark.parametrize(
    ("inside", "outside"),
    [
        (f'<p rel="author"><span typeof="Person">{ANN}</span></p>', ""),
        (f'<p rel="author">{ANN}</p>', ""),
        (f'<a rel="author" href="/ann">{ANN}</a>', ""),
        ('<p rel="author"><a href="/ann">by</a></p>', f'<p about="/ann">{ANN}</p>'),
        ("", f'<p about="#ann">{ANN}<a rev="author" href="#clip">made it</a></p>'),
        (f'<p xmlns:x="http://schema.org/" property="x:author" typeof="Person">{ANN}</p>', ""),
        (f'<p prefix="x: http://schema.org/" property="x:author" typeof="Person">{ANN}</p>', ""),
    ],
)
def test_each_way_of_rdfa_to_link_two_things(inside, outside):
    clip = f'<div typeof="VideoObject" resource="#clip"><h2 property="name">Title</h2>{inside}</div>'
    video, _ = read_one(page(body=f'<main vocab="https://schema.org/">{clip}{outside}</main>'), base_url=PAGE)
    assert video.title == "Title"
    assert video.uploader == "Ann"


def test_rdfa_of_another_vocabulary_is_reported():
    other = '<p vocab="http://purl.org/dc/terms/" property="description">Words</p></div>'
    video, report = read_one(page(body=RDFA.replace("</div>", other)))
    assert video.description is None
    assert found(report, "node-unmapped").examples[0].path == "http://purl.org/dc/terms/description"


def test_rdfa_that_names_the_video_after_its_file():
    video, _ = read_one(page(body=RDFA.replace("typeof", f'resource="{FILE}" typeof')))
    assert video.content_url == FILE


def test_a_file_that_is_typed_as_a_video_adds_nothing_unmapped():
    file = '<p itemprop="encoding" itemscope itemtype="https://schema.org/VideoObject"><meta itemprop="contentUrl" '
    _, report = read_one(page(body=MICRODATA.replace("</div>", f'{file}content="{FILE}"></p></div>')))
    assert "node-unmapped" not in codes(report)


def test_two_videos_that_have_lost_the_braces_between_them_are_rejected():
    first = json.dumps(node(name="A", regionsAllowed="US"))
    second = json.dumps(node(name="B", regionsAllowed="CA", contentUrl=f"{FILE}?2"))
    videos, report = read(page(f"[{first[:-1]}, {second[1:]}]"))
    assert videos == []
    assert report.rejected == 1


def test_what_is_no_video():
    state = f"<script>window.state = {TEXT}</script><!-- {TEXT} -->"
    stub = '<div itemscope itemtype="https://schema.org/VideoObject"><meta itemprop="name" content=""></div>'
    videos, report = read(page(SCHEMA | {"@type": "VideoObject", "name": ""}, body=state + stub))
    assert videos == []
    assert "rendered HTML" in found(report, "page-without-video").message


@pytest.mark.parametrize(
    "script",
    [
        TEXT.replace("Text", "Two\nlines"),
        TEXT.replace("}", ",}"),
        TEXT + ";",
        f"<!-- {TEXT} -->",
        f"//<![CDATA[\n{TEXT}\n//]]>",
        f"/* made by a plug-in */ {TEXT}",
        html.escape(TEXT),
        '{"@context": "https://schema.org", "@type": "WebSite"}\n' + TEXT,
    ],
)
def test_scripts_are_mended(script):
    video, report = read_one(page(script))
    assert video.content_url == FILE
    assert found(report, "syntax-repaired").kind == "repaired"


def test_a_broken_script_costs_no_other():
    videos, report = read(page('{"@type": "Article", "name": "a "quote" here"}', TEXT[:-30], node(name="Whole")))
    assert [each.title for each in videos] == ["Whole"]
    assert report.rejected == 1
    assert [found(report, code).examples[0].line for code in ("script-unreadable", "record-unreadable")] == [3, 4]


@pytest.mark.parametrize(
    ("other", "count"),
    [
        (node(description="Said otherwise"), 1),
        (node(contentUrl=FILE + "?other", description="Other", thumbnailUrl=THUMBNAIL + "?other", uploadDate=None), 2),
        (node(name="Other", description="Other", thumbnailUrl=THUMBNAIL + "?other", uploadDate=None), 2),
    ],
    ids=["the same", "only the title shared", "only the URL shared"],
)
def test_repeats(other, count):
    assert len(titles(page(node(), other))) == count


OG_URL = '<meta property="og:url" content="https://example.com/og">'


@pytest.mark.parametrize(
    ("name", "head", "base", "expected"),
    [
        ("a/index.html", CANONICAL + OG_URL, "https://base.example/", PAGE),
        ("a/index.html", OG_URL, "https://base.example/", "https://base.example/a/"),
        ("a/my page.html", "", "https://base.example/blog", "https://base.example/blog/a/my%20page.html"),
        ("a/index.html", '<link rel="canonical" href="/b">', "https://base.example/", "https://base.example/b"),
        ("a/index.html", OG_URL, None, "https://example.com/og"),
    ],
)
def test_the_pages_url(tmp_path, name, head, base, expected):
    save(tmp_path / name, page(node(url="https://example.com/own"), head=head))
    assert read_one(tmp_path, base_url=base)[0].page_url == expected


def test_relative_urls_resolve_as_in_a_browser():
    video, _ = read_one(
        page(node(contentUrl="v.mp4", thumbnailUrl="//img.example/t.jpg"), head=CANONICAL + '<base href="/m/">')
    )
    assert video.content_url == "https://example.com/m/v.mp4"
    assert video.thumbnail_url == "https://img.example/t.jpg"


@pytest.mark.parametrize(("rules", "written"), [("NOINDEX, follow", 0), ("none", 0), ("max-image-preview:none", 1)])
def test_noindex(rules, written):
    document = page(node(), head=f'{CANONICAL}<meta name="robots" content="{rules}">')
    _, report = convert(document)
    assert report.written == written
    assert ("page-noindex" in codes(report)) == (not written)
    assert convert(document, "jsonl")[1].written == 1


OPEN_GRAPH = f'<meta property="og:title" content="Shared"><meta property="og:image" content="{THUMBNAIL}">'


def test_open_graph_fills_gaps_only_for_a_single_video():
    video, report = read_one(page(node(thumbnailUrl=None), head=OPEN_GRAPH))
    assert video.title == "Title"
    assert video.thumbnail_url == THUMBNAIL
    assert found(report, "field-inferred", "thumbnail_url")
    two = page(node(thumbnailUrl=None), node(name="Two", thumbnailUrl=None, contentUrl=FILE + "?2"), head=OPEN_GRAPH)
    assert [each.thumbnail_url for each in read(two)[0]] == [None, None]


def test_a_page_with_only_open_graph():
    video, report = read_one(page(head=f'{OPEN_GRAPH}<meta property="og:video" content="{PLAYER}">'))
    assert video.title == "Shared"
    assert video.player_url == PLAYER
    assert "open-graph-only" in codes(report)


@pytest.mark.parametrize("script", [True, False], ids=["JSON-LD", "microdata"])
@pytest.mark.parametrize("encoding", ["utf-8", "windows-1251", "utf-16"])
def test_a_pages_own_encoding(encoding, script):
    document = page(TEXT) if script else page(body=MICRODATA)
    assert titles(document.replace("Title", "Щи").replace("utf-8", encoding).encode(encoding)) == ["Щи"]


@pytest.mark.parametrize("count", [3, 3000])
@pytest.mark.parametrize("indent", [None, 1])
def test_a_graph_is_read_whole_whatever_its_strings_hold(count, indent):
    nodes = [node(name=f'{n} }}, {{"a": ["', hasPart=[{"name": "a"}, {"name": "b"}]) for n in range(count)]
    assert titles(json.dumps(SCHEMA | {"@graph": nodes}, indent=indent)) == [each["name"] for each in nodes]


def test_a_damaged_line_costs_no_other():
    videos, report = read(f"{TEXT}\n{TEXT[:50]}\n\n{TEXT}\n", from_format="jsonl")
    assert len(videos) == 2
    assert report.rejected == 1
    assert found(report, "record-unreadable").examples[0].line == 2


def test_json_that_was_pasted_from_a_web_page():
    video, report = read_one('{\n\u00a0\u00a0"@type":\u00a0"VideoObject",\u200b "name": "Five\u00a0km"}')
    assert video.title == "Five\u00a0km"
    assert "no-break" in found(report, "syntax-repaired").message


def test_the_letter_case_of_a_type_makes_no_difference():
    video, _ = read_one(node(hasPart={"@type": "clip", "name": "Start", "startOffset": 5}))
    assert video.chapters[0].title == "Start"
    assert video.chapters[0].start == 5


@pytest.mark.parametrize("name", ["og:video", "OG:Video", "og&#x3A;video"])
def test_open_graph_in_any_spelling(name):
    video, _ = read_one(f'<html><head><meta property="{name}" content="{FILE}"></head></html>')
    assert video.content_url == FILE


def test_rdfa_videos_and_their_values_keep_the_order_of_the_page():
    words = ["pear", "apple", "quince", "fig"]
    tags = "".join(f'<i property="keywords">{word}</i>' for word in words)
    videos = (f'<div typeof="VideoObject"><b property="name">Clip {n}</b>{tags}</div>' for n in range(12, 0, -1))
    found_videos, _ = read(page(body=f'<div vocab="https://schema.org/">{"".join(videos)}</div>'))
    assert [(each.title, list(each.tags)) for each in found_videos] == [(f"Clip {n}", words) for n in range(12, 0, -1)]


def test_microdata_that_refers_to_properties_elsewhere_on_the_page():
    scope = '<div itemscope itemtype="https://schema.org/VideoObject" itemref="t">{}</div>'
    body = '<h1 id="t" itemprop="name">Far away</h1>' + scope.format(f'<meta itemprop="contentUrl" content="{FILE}">')
    video, _ = read_one(page(body=body))
    assert video.title == "Far away"
    assert video.content_url == FILE


def test_an_encoding_that_is_the_main_file_says_more_about_it():
    video, _ = read_one(node(encoding={"@type": "MediaObject", "contentUrl": FILE, "width": 640}))
    assert video.content_url == FILE
    assert video.width == 640
    assert video.renditions == ()


def test_a_page_with_no_address_asks_for_the_base_url():
    report = convert(page(node(contentUrl=None, embedUrl="/embed/1")))[1]
    for field in ("page_url", "content_url"):
        assert "--base-url" in found(report, "video-incomplete", field).message
