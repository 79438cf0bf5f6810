"""Each rule has a file that fails it, and a neighbour that passes."""

import gzip
import json

import pytest
import vidcross
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from support import (
    CORE,
    FILE,
    PAGE,
    PLAYER,
    SAMPLES,
    THUMBNAIL,
    VIDEO,
    as_source,
    cli,
    codes,
    feed,
    found,
    index,
    needs_shared,
    node,
    page,
    page_list,
    save,
    url,
    urlset,
)
from validity import xsd_errors
from vidcross.findings.faults import Fault

GOOD = urlset(url())


def sitemap(extra="", **tags):
    return urlset(url(extra, **tags))


def google_feed(extra="", content=f'url="{FILE}" medium="video"', **tags):
    """A feed as Google documents it. A keyword replaces an element, or with "" removes it."""
    tags = {
        "link": f"<link>{PAGE}</link>",
        "title": "<media:title>Title</media:title>",
        "description": "<media:description>Text</media:description>",
        "thumbnail": f'<media:thumbnail url="{THUMBNAIL}"/>',
    } | tags
    return feed(f"<item><title>Title</title><media:content {content}/>{''.join(tags.values())}{extra}</item>")


def restriction(text="DE", attribute=' relationship="allow"'):
    return sitemap(f"<video:restriction{attribute}>{text}</video:restriction>")


def clip(**properties):
    return {"@type": "Clip", "name": "Part", "startOffset": 30, "url": f"{PAGE}?t=30"} | properties


def seek(**properties):
    action = {"@type": "SeekToAction", "target": PAGE + "?t={seek_to_second_number}"}
    return action | {"startOffset-input": "required name=seek_to_second_number"} | properties


def broadcast(**properties):
    times = {"startDate": "2024-10-27T14:00:00+00:00", "endDate": "2024-10-27T15:00:00+00:00"}
    return {"@type": "BroadcastEvent", "isLiveBroadcast": True} | times | properties


def tags(count):
    return sitemap("<video:tag>a</video:tag>" * count)


def period(end):
    return google_feed(f"<dcterms:valid>end={end}; scheme=W3C-DTF</dcterms:valid>")


def price(attributes):
    return google_feed(f'<media:price price="2.00" {attributes}/>')


# code, a file that fails, a file that passes
RULES = [
    ("compression-error", gzip.compress(GOOD.encode())[:-20], gzip.compress(GOOD.encode())),
    ("empty-sitemap", urlset(), page_list(PAGE)),
    ("empty-sitemap", "", GOOD),
    ("parsing-error", sitemap(title="R&D"), sitemap(title="R&amp;D")),
    ("parsing-error", sitemap(title="a&nbsp;b"), sitemap(title="a&#160;b")),
    ("parsing-error", sitemap(title="<b>"), sitemap(title="<![CDATA[1 < 2]]>")),
    ("parsing-error", GOOD[:-5], GOOD),
    ("parsing-error", page(json.dumps(node())[:-1] + ",}"), page(node())),
    ("leading-whitespace", "\n" + GOOD, "\ufeff" + GOOD),
    ("incorrect-namespace", GOOD.replace(CORE, CORE.replace("http", "https")), GOOD),
    (
        "incorrect-namespace",
        GOOD.replace(VIDEO, VIDEO.replace("1.1", "1.0")),
        GOOD.replace("video:", "v:").replace(":video=", ":v="),
    ),
    ("incorrect-namespace", node(**{"@context": None}), node(**{"@context": "http://schema.org/"})),
    ("unsupported-format", "<?xml version='1.0'?><catalog/>", GOOD),
    ("not-utf-8", GOOD.replace("UTF-8", "ISO-8859-1"), GOOD.replace("UTF-8", "utf-8")),
    ("missing-tag", sitemap(loc=""), GOOD),
    ("missing-tag", sitemap(description=None), GOOD),
    ("missing-tag", sitemap(content_loc=None), sitemap(content_loc=None, player_loc=PLAYER)),
    ("missing-tag", google_feed(link=""), google_feed()),
    ("missing-tag", google_feed(title=""), google_feed()),
    ("missing-tag", google_feed(description=""), google_feed()),
    ("missing-tag", google_feed().replace("<description>About</description>", ""), google_feed()),
    ("missing-attribute", restriction(attribute=""), restriction()),
    ("missing-attribute", sitemap(id="a"), sitemap('<video:id type="freebase">a</video:id>')),
    (
        "missing-attribute",
        google_feed(f'<enclosure url="{FILE}"/>'),
        google_feed(f'<enclosure url="{FILE}" type="video/mp4" length="0"/>'),
    ),
    ("missing-thumbnail", sitemap(thumbnail_loc=None), GOOD),
    ("missing-thumbnail", google_feed(thumbnail=""), google_feed()),
    ("missing-title", sitemap(title=None), GOOD),
    ("missing-property", node(name=None), node(description=None)),
    ("missing-property", node(thumbnailUrl=None), node(thumbnailUrl=[THUMBNAIL])),
    ("missing-property", node(uploadDate=None, datePublished="2024-03-31T08:00:00Z"), node()),
    ("missing-property", node(contentUrl=None), node(contentUrl=None, embedUrl=PLAYER)),
    ("repeated-tag", sitemap("<video:live>no</video:live>" * 2), sitemap(live="no")),
    ("repeated-tag", tags(33), tags(32)),
    ("unknown-tag", sitemap(length="5"), sitemap(duration="5")),
    ("misspelled-name", sitemap(Duration="5"), sitemap(duration="5")),
    ("misspelled-name", node(embedURL=PLAYER), node(embedUrl=PLAYER)),
    ("invalid-tag-value", sitemap(title="a" * 101), sitemap(title="a" * 100)),
    ("invalid-tag-value", sitemap(description="a" * 2049), sitemap(description="a" * 2048)),
    ("invalid-tag-value", sitemap(uploader="a" * 256), sitemap(uploader="a" * 255)),
    ("invalid-tag-value", sitemap(duration="0"), sitemap(duration="1")),
    ("invalid-tag-value", sitemap(duration="28801"), sitemap(duration="28800")),
    ("invalid-tag-value", sitemap(duration="1:30"), sitemap(duration="90")),
    ("invalid-tag-value", sitemap(rating="5.1"), sitemap(rating="5.0")),
    ("invalid-tag-value", sitemap(view_count="-1"), sitemap(view_count="0")),
    ("invalid-tag-value", sitemap(live="true"), sitemap(live="YES")),
    ("invalid-tag-value", sitemap(live=" yes "), sitemap(live="yes")),
    ("invalid-tag-value", restriction("de"), restriction("DE AT")),
    ("invalid-tag-value", restriction("DE ZZ"), restriction("DE GB")),
    ("invalid-tag-value", sitemap(before="<priority>1.1</priority>"), sitemap(before="<priority>1.0</priority>")),
    (
        "invalid-tag-value",
        google_feed(title=f"<media:title>{'a' * 101}</media:title>"),
        google_feed(title=f"<media:title>{'a' * 100}</media:title>"),
    ),
    ("invalid-attribute-value", restriction(attribute=' relationship="block"'), restriction()),
    ("invalid-attribute-value", google_feed(content=f'url="{FILE}" medium="video" duration="1:30"'), google_feed()),
    (
        "invalid-url",
        sitemap('<video:uploader info="https://other.example/a">A</video:uploader>'),
        sitemap('<video:uploader info="https://example.com/a">A</video:uploader>'),
    ),
    ("invalid-property-value", node(regionsAllowed="Atlantis"), node(regionsAllowed=["US", "NLD"])),
    ("invalid-date", sitemap(publication_date="31/03/2024"), sitemap(publication_date="2024-03-31")),
    ("invalid-date", sitemap(publication_date="2024-02-30"), sitemap(publication_date="2024-02-29")),
    ("invalid-date", sitemap(publication_date="2024-03-31T08:00:00"), sitemap(publication_date="2024-03-31T08:00:00Z")),
    ("invalid-date", sitemap(publication_date="2024-03-31T08:00+01:00"), GOOD),
    ("invalid-date", period("2099-01-01T09:00"), period("2099-01-01T09:00+01:00")),
    ("invalid-date", node(uploadDate="March 31, 2024"), node()),
    ("invalid-url", sitemap(thumbnail_loc="/t.jpg"), GOOD),
    ("invalid-url", sitemap(loc=f"{PAGE}/a b"), sitemap(loc=f"{PAGE}/a%20b")),
    ("invalid-url", sitemap(loc=PAGE.ljust(2048, "a")), sitemap(loc=PAGE.ljust(2047, "a"))),
    ("invalid-url", sitemap(content_loc="rtmp://example.com/v"), sitemap(content_loc="ftp://example.com/v.mp4")),
    ("invalid-duration", node(duration="1:54"), node(duration="PT1M54S")),
    ("invalid-duration", node(duration="P10M"), node(duration="PT10M")),
    ("date-without-zone", node(uploadDate="2024-03-31T08:00:00"), node(uploadDate="2024-03-31T08:00:00Z")),
    ("location-is-page", sitemap(player_loc=PAGE), sitemap(player_loc=PLAYER)),
    ("location-is-page", google_feed(f'<media:player url="{PAGE}"/>'), google_feed(f'<media:player url="{PLAYER}"/>')),
    ("location-is-page", node(url=PAGE, contentUrl=PAGE), node(url=PAGE)),
    ("location-looks-like-page", sitemap(content_loc=f"{PAGE}/1.html"), sitemap(content_loc=f"{PAGE}/1.m3u8")),
    (
        "location-looks-like-page",
        sitemap(player_loc="https://www.youtube.com/watch?v=abc"),
        sitemap(player_loc="https://www.youtube.com/embed/abc"),
    ),
    ("invalid-feature", node(hasPart=clip(url=None)), node(hasPart=clip())),
    ("invalid-feature", node(hasPart=[clip(), clip()]), node(hasPart=[clip(), clip(startOffset=60)])),
    ("invalid-feature", node(hasPart=clip(endOffset=10)), node(hasPart=clip(endOffset=40))),
    ("invalid-feature", node(hasPart=clip(), duration="PT29S"), node(hasPart=clip(), duration="PT30S")),
    ("invalid-feature", node(potentialAction=seek(target=PAGE)), node(potentialAction=seek())),
    ("invalid-feature", node(potentialAction=seek(**{"startOffset-input": None})), node(potentialAction=seek())),
    ("invalid-feature", node(publication=broadcast(endDate=None)), node(publication=broadcast())),
    ("doubtful-value", node(regionsAllowed=["US", "CA"], ineligibleRegion="MX"), node(ineligibleRegion="MX")),
    ("doubtful-value", sitemap(thumbnail_loc=f"{PAGE}.tiff"), sitemap(thumbnail_loc=f"{PAGE}.avif")),
    ("doubtful-value", google_feed(content=f'url="{FILE}"'), google_feed()),
    ("doubtful-value", price('type="rent"'), price('type="rent" currency="EUR"')),
    ("doubtful-value", price('currency="EUR"'), price('type="rent" currency="EUR"')),
    ("doubtful-value", page_list(PAGE, "https://other.example/a"), page_list(PAGE, f"{PAGE}/2")),
    ("video-expired", sitemap(expiration_date="2020-01-01"), sitemap(expiration_date="2099-01-01")),
    ("video-expired", node(expires="2020-01-01T00:00:00Z"), node(expires="2099-01-01T00:00:00Z")),
    (
        "video-unavailable",
        google_feed('<media:status state="deleted"/>'),
        google_feed('<media:status state="active"/>'),
    ),
    ("video-unavailable", page(node(), head='<meta name="robots" content="noindex">'), page(node())),
    ("signed-url", sitemap(content_loc=f"{FILE}?Expires=1&amp;Signature=a"), sitemap(content_loc=f"{FILE}?v=2")),
    ("deprecated-tag", sitemap(category="News"), sitemap(tag="News")),
    ("tag-order", sitemap(live="no", duration="5"), sitemap(duration="5", live="no")),
    ("thumbnail-too-small", google_feed().replace('t.jpg"', 't.jpg" width="59"'), google_feed()),
]
# These take more than one small document, and have tests of their own here or in test_online.py.
OTHERS = "file-too-large too-many-urls too-many-sitemaps nested-index incomplete-index-url url-not-allowed not-checked"
PAGES = "video-without-markup markup-mismatch"
ONLINE = "url-unreachable url-blocked wrong-content-type"
WARNINGS = (
    "leading-whitespace unknown-tag date-without-zone doubtful-value video-expired video-unavailable signed-url "
    "deprecated-tag tag-order"
).split()


def validate(document, **options):
    return vidcross.validate(as_source(document), **options)


def test_every_rule_is_tested():
    assert {code for code, _, _ in RULES} | {*OTHERS.split(), *ONLINE.split(), *PAGES.split()} == set(Fault)


@pytest.mark.parametrize(("code", "failing", "passing"), RULES, ids=[rule[0] for rule in RULES])
def test_a_rule(code, failing, passing):
    assert [finding.message for finding in validate(passing).findings] == []
    report = validate(failing)
    assert code in codes(report), [finding.message for finding in report.findings]
    assert report.ok == (code in WARNINGS)


def test_the_limit_on_urls():
    pages = [f"{PAGE}/{n}" for n in range(50_001)]
    assert codes(validate(page_list(*pages[1:]))) == set()
    assert codes(validate(page_list(*pages))) == {"too-many-urls"}
    assert "too-many-sitemaps" in codes(validate(index(*pages)))
    assert codes(validate(index(*pages[1:]))) == {"not-checked"}


def test_the_limit_on_bytes():
    padded = urlset(*[url() + " " * 1_000_000] * 52)
    assert codes(validate(padded.ljust(52_428_800))) == set()
    assert codes(validate(padded.ljust(52_428_801))) == {"file-too-large"}


def test_an_index(tmp_path):
    save(tmp_path / "a.xml", GOOD)
    inner = save(tmp_path / "inner.xml", index("https://example.com/a.xml"))
    assert codes(validate(inner)) == set() and validate(inner).read == 1
    assert codes(validate(save(tmp_path / "outer.xml", index("https://example.com/inner.xml")))) == {"nested-index"}
    assert codes(validate(save(tmp_path / "relative.xml", index("a.xml")))) == {"incomplete-index-url"}


@pytest.mark.parametrize(
    ("place", "is_allowed"),
    [("https://example.com/", True), ("https://example.com/maps/", False), ("https://www.example.com/", False)],
)
def test_the_scope_of_a_sitemap(place, is_allowed):
    assert codes(validate(GOOD, sitemap_url=f"{place}sitemap.xml")) == (set() if is_allowed else {"url-not-allowed"})


def test_a_fault_has_its_file_line_value_and_name(folder):
    save(folder / "a.xml", urlset(url(), url("\n<video:publication_date>yesterday</video:publication_date>")))
    result = cli("validate", "a.xml")
    assert result.returncode == 1 and result.stderr.startswith("2 videos read: 1 valid, 1 invalid")
    assert "Invalid date" in result.stderr and 'a.xml:5  "Title"  yesterday' in result.stderr
    text = json.dumps(node(duration="1:54"), indent=1)
    assert (
        found(validate(text), "invalid-duration").examples[0].line == text.splitlines().index(' "duration": "1:54"') + 1
    )


def test_a_warning_fails_only_under_strict():
    assert [cli("validate", "-", *more, input=sitemap(category="a")).returncode for more in ([], ["--strict"])] == [
        0,
        1,
    ]


def edits(element):
    """Small changes to one element, many of which break the schema."""
    texts = st.sampled_from(["", " ", "x", "0", "-1", "1.5", "1e3", "+5", "true", "de", "2024-1-1", "é" * 300, "%"])
    names = st.sampled_from([*element.keys(), "type", "lang"])
    parent = element.getparent()
    return st.one_of(
        texts.map(lambda text: lambda: setattr(element, "text", text)),
        texts.map(lambda text: lambda: setattr(element, "tail", text)),
        st.just(lambda: setattr(element, "text", f" {element.text}\n")),
        st.just(lambda: setattr(element, "tag", element.tag.upper().rpartition("}")[2])),
        st.tuples(names, texts).map(lambda pair: lambda: element.set(*pair)),
        names.map(lambda name: lambda: element.attrib.pop(name, None)),
        names.map(lambda name: lambda: element.set(name, f" {element.get(name)}".title())),
        st.just(lambda: parent.remove(element)),
        st.just(lambda: parent.insert(0, element)),
        st.just(lambda: parent.append(element)),
        st.just(lambda: element.addnext(etree.fromstring(etree.tostring(element)))),
        st.just(lambda: etree.SubElement(element, element.tag)),
    )


@needs_shared
@given(st.data())
def test_nothing_that_the_schema_rejects_passes_in_silence(data):
    def doubts(tree):
        return {
            (each.message, each.count) for each in validate(etree.tostring(tree)).findings if each.severity != "info"
        }

    root = etree.parse(SAMPLES / "sitemap.xml", etree.XMLParser(remove_comments=True)).getroot()
    before = doubts(root)
    data.draw(edits(data.draw(st.sampled_from(list(root.iterdescendants())))))()
    after = doubts(root)
    if errors := xsd_errors(root):
        assert after - before, errors


def test_a_relative_url_in_a_page_of_unknown_address_is_not_called_wrong():
    document = as_source(page(node(thumbnailUrl="cover.jpg")))
    report = vidcross.validate(document)
    assert report.ok and "--base-url" in found(report, "not-checked").message
    assert not vidcross.validate(document, base_url=PAGE).findings
