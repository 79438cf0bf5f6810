"""Damaged and resaved files."""

import csv
import gzip
import json
import random
import re
from xml.sax.saxutils import escape

import pytest
import vidcross
from lxml import etree
from support import (
    FORMATS,
    FULL,
    PAGE,
    SAMPLES,
    as_source,
    cli,
    codes,
    convert,
    feed,
    found,
    item,
    needs_shared,
    node,
    numbered_item,
    page,
    read,
    read_one,
    save,
    slow,
    titles,
    url,
    urlset,
)
from validity import assert_valid, xsd_errors

# Several batches' worth.
MANY = 3000


def failure(document):
    """The message for a document that fails without giving a video."""
    given = []
    with pytest.raises(vidcross.InputError) as raised:
        given.extend(vidcross.read(as_source(document)))
    assert given == []
    return str(raised.value).removeprefix("(bytes): ")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("R&D", "R&D"),
        ("caf&eacute;&nbsp;&hellip;", "café\xa0…"),
        ("a\x00b\x1bc", "abc"),
        ("a&#1;b", "ab"),
        ("a\uffffb\uff0cc\x01amp;", "ab\uff0ccamp;"),
        ("a <\x0cb", "a < b"),
        ("&#55357;&#56832; &#xD83D;&#xDE00;", "😀 😀"),
        ("1 < 2", "1 < 2"),
        ("& <![CDATA[x & y]]> &amp; z", "& x & y & z"),
    ],
)
def test_mending(written, meant):
    video, report = read_one(feed(item(title=written)))
    assert video.title == meant
    assert {finding.examples[0].line for finding in report.findings if finding.kind == "repaired"} == {3}


def test_a_bare_ampersand_keeps_its_meaning_and_later_ones_survive():
    videos, _ = read(feed(item(link=f"{PAGE}?a=1&copy=2"), item(link=f"{PAGE}?b=1&amp;c=2", title="A &amp; B")))
    assert [each.page_url for each in videos] == [f"{PAGE}?a=1&copy=2", f"{PAGE}?b=1&c=2"]
    assert videos[1].title == "A & B"


def test_leading_whitespace_and_undeclared_prefixes():
    video, report = read_one("\n\n " + feed(item("<itunes:duration>1:00</itunes:duration><acme:x>1</acme:x>")))
    assert video.duration == 60
    assert found(report, "node-unmapped").examples[0].line == 5
    assert sum(finding.kind == "repaired" for finding in report.findings) == 3


@pytest.mark.parametrize("count", [3, MANY])
@pytest.mark.parametrize("damage", ["<b>unclosed", "</i>", '<media:player url="a>', "<a b=c/>"])
def test_an_item_beyond_mending_costs_no_other(damage, count):
    bad = count - 2
    videos, report = read(feed(*(numbered_item(n, damage * (n == bad)) for n in range(count))))
    assert [each.title for each in videos] == [f"Title {n}" for n in range(count) if n != bad]
    assert report.rejected == 1
    assert found(report, "record-unreadable").examples[0].line == 3 + bad


@pytest.mark.parametrize("between", ["", "\n", "<!-- <item> -->\n\n"])
def test_the_neighbours_of_damaged_items_keep_their_lines_and_repairs(between):
    extras = {0: "<b>", 15: "<b>", 16: "</i>", 17: "<a>&</a>", 21: "<a>\n\n</a>", 38: "<a>&</a>", 39: "<b>", 40: "<a/>"}
    items = [numbered_item(n, extras.get(n, "")).strip() + between for n in range(41)]
    lines = [3 + "".join(items[:n]).count("\n") for n in range(41)]
    videos, report = read(feed(*items))
    assert [each.title for each in videos] == [f"Title {n}" for n in range(41) if n not in (0, 15, 16, 39)]
    assert [each.line for each in found(report, "syntax-repaired").examples] == [lines[17], lines[38]]
    assert [each.line for each in found(report, "node-unmapped").examples] == [lines[17], lines[21], lines[38]]
    assert report.rejected == 4


def test_a_prefix_is_reported_for_each_item_that_lacks_it():
    lacking = "<itunes:duration>1:00</itunes:duration>"
    videos, report = read(feed(*(numbered_item(n, lacking * (n != 20)) for n in range(40))))
    assert [each.duration for each in videos] == [60] * 20 + [None] + [60] * 19
    repaired = found(report, "syntax-repaired")
    assert repaired.count == 39
    assert [each.line for each in repaired.examples] == [3, 4, 5]


def test_a_prefix_that_another_item_lacks_does_not_mend_one_that_uses_it_out_of_its_scope():
    out_of_scope = '<a xmlns:acme="urn:acme"/><acme:x/>'
    assert titles(feed(numbered_item(1, "<acme:x/>"), numbered_item(2, out_of_scope))) == ["Title 1"]


def test_an_item_that_is_never_closed_fails_the_feed():
    document = feed(numbered_item(1), numbered_item(2).replace("</item>", ""), numbered_item(3))
    assert failure(document) == "at line 4, <item> is not closed before the next one begins"


@pytest.mark.parametrize("count", [3, MANY])
def test_a_truncated_feed_gives_no_video(count):
    whole = feed(*map(numbered_item, range(count)))
    last = count + 2
    assert failure(whole[:-60]) == f"it breaks off at line {last}, before the end of the <item> of line {last}"
    without_end = whole.removesuffix("</channel></rss>\n")
    assert failure(without_end) == f"it breaks off at line {last + 1}, before the end of the <channel> of line 2"


@pytest.mark.parametrize("count", [3, MANY])
def test_a_truncated_sitemap_is_read_up_to_there_and_is_no_success(count):
    document = urlset(*(url(loc=f"{PAGE}/{number}") for number in range(count)))[:-60]
    videos, report = read(document)
    assert len(videos) == count - 1
    assert not report.ok
    assert f"breaks off at line {count + 2}" in found(report, "input-unfinished").message


@pytest.mark.parametrize("to", ["mrss", "jsonld"])
@pytest.mark.parametrize("lost", [4, slow(5000)])
def test_truncated_gzip_gives_no_video_even_if_only_its_checksum_is_lost(to, lost):
    packed = gzip.compress(convert(feed(*map(numbered_item, range(MANY))), to)[0].encode())
    assert "gzip" in failure(packed[:-lost])


@pytest.mark.parametrize("to", ["jsonld", "jsonl"])
def test_truncated_json_is_no_success(to):
    whole, _ = convert(feed(*map(numbered_item, range(3))), to)
    with pytest.raises(vidcross.InputError, match="line"):
        vidcross.loads(whole[:-40])


def test_bytes_that_contradict_the_declaration():
    document = feed(item(), item(title="Café")).encode("cp1252")
    assert re.search(r"line 4 .*--encoding", failure(document))
    assert read(document, encoding="windows-1252")[0][1].title == "Café"


def redeclared(text, encoding):
    return text.replace("UTF-8", encoding).encode(encoding)


RESAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: redeclared(text, "UTF-16"),
    "UTF-16 that still declares UTF-8": lambda text: text.encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "blank lines at both ends": lambda text: f"\n\n{text}\n\n",
}
XML_RESAVED = {
    "Latin-1": lambda text: redeclared(text, "ISO-8859-1"),
    "capital tags": lambda text: re.sub(r"(</?(?:\w+:)?)(\w+)(?=[\s/>])", lambda m: m[1] + m[2].upper(), text),
    "another date spelling": lambda text: text.replace("Tue, 25 Mar 2025 09:30:00 +0100", "March 25, 2025 9:30 am CET"),
    "one line": lambda text: re.sub(r">\s+<", "><", text),
}


@pytest.mark.parametrize(
    ("name", "way"),
    [(name, way) for name in ("feed.xml", "sitemap.xml", "video.jsonld", "videos.csv") for way in RESAVED]
    + [(name, way) for name in ("feed.xml", "sitemap.xml") for way in XML_RESAVED],
)
def test_a_resaved_sample_gives_the_same_result(name, way):
    text = (SAMPLES / name).read_text("utf-8")
    assert convert((RESAVED | XML_RESAVED)[way](text))[0] == convert(text)[0] != ""


INSERTS = [
    b"&",
    b"<",
    b">",
    b'"',
    b"\0",
    b"\xff",
    b"]]>",
    b"<!--",
    b"<![CDATA[",
    b"{",
    b"]",
    b",",
    b"\\",
    b"-",
    b" ",
    b"%",
]
INSERTS += [b"9" * 30, b"&#xD800;", b"\\ud800", b"\n", b"[", b"null", b"x" * 300, b":", b"0"]


def mutants(name, count):
    data = (SAMPLES / name).read_bytes()
    chance = random.Random(name)
    # Most changes go where a value is, or few would get past the syntax.
    values = [match.span(match.lastindex) for match in re.finditer(rb'>([^<\n]+)<|[=:] ?"([^"]+)"|,([^,\n]+)', data)]
    for _ in range(count):
        lines = data.splitlines(keepends=True)
        start, end = chance.choice(values)
        at, other = chance.randrange(len(data)), chance.randrange(len(lines))
        line = lines.pop(chance.randrange(len(lines)))
        yield chance.choice(
            [
                data[:at] + chance.choice(INSERTS) + data[at:],
                data[:at] + data[at + chance.randrange(1, 40) :],
                data[:start] + chance.choice(INSERTS) + data[end:],
                data[:start] + data[slice(*chance.choice(values))] + data[end:],
                data[: (start + end) // 2] + chance.choice(INSERTS) + data[(start + end) // 2 :],
                data[:start] + data[start:end].swapcase() + data[end:],
                data[:start] + data[end:],
                data.replace(line, line * 2),
                b"".join([*lines[:other], line, *lines[other:]]),
                b"".join(lines),
            ]
        )


MUTATED = ["feed.xml", "legacy-feed.xml", "all-media-elements.xml", "sitemap.xml", "video.jsonld", "videos.csv"]
MUTATED += ["site/videos/sourdough/index.html", "site/videos/knife-skills/index.html"]


@needs_shared
@pytest.mark.parametrize("name", MUTATED)
def test_no_mutant_gives_a_traceback_or_invalid_output(name, count=150 if FULL else 50):
    written = 0
    for number, mutant in enumerate(mutants(name, count)):
        for to in ("sitemap", FORMATS[1 + number % 5]):
            try:
                output, _ = convert(mutant, to, base_url="https://www.example.com/")
            except vidcross.InputError:
                continue
            if output:
                assert_valid(output, to)
                written += 1
    assert written > count / 2


@needs_shared
def test_whatever_the_xsd_rejects_gets_at_least_a_warning(count=1000):
    clean = codes(vidcross.validate(SAMPLES / "sitemap.xml"))
    rejected = 0
    for mutant in mutants("sitemap.xml", count):
        try:
            errors = xsd_errors(etree.fromstring(mutant))
        except etree.XMLSyntaxError as error:
            errors = [error]
        if errors:
            rejected += 1
            try:
                report = vidcross.validate(mutant)
            except vidcross.InputError:
                continue
            assert {each.code for each in report.findings if each.severity != "info"} - clean, (errors, mutant)
    assert rejected > count / 4


def test_utf8_under_a_single_byte_declaration_is_read_as_utf8_however_late():
    document = feed(*map(numbered_item, range(2000)), item(title="Café")).replace("UTF-8", "ISO-8859-1")
    assert titles(document.encode())[-1] == "Café"


DENY = '<media:restriction relationship="deny" type="country">de</media:restriction>'


def items(start, end, extra=""):
    return "".join(numbered_item(number, extra) for number in range(start, end))


def denied(document):
    return [video.denied_countries for video in read(document)[0]]


def raw_texts(document, tmp_path):
    vidcross.convert(document.encode(), tmp_path / "out.jsonl", rejects=tmp_path / "rejects.csv")
    with (tmp_path / "rejects.csv").open(encoding="utf-8-sig", newline="") as file:
        return [cell for row in csv.reader(file) for cell in row]


@pytest.mark.parametrize("count", [2, MANY])
@pytest.mark.parametrize(
    "shape",
    [
        lambda some: feed(some, DENY),
        lambda some: feed(some, channel="<nav><item>Home</item></nav>" + DENY),
        lambda some: feed(f"<videos>{some}</videos>", DENY),
        lambda some: feed(some).replace("</rss>", DENY + "</rss>"),
        lambda some: feed(some, channel="<channel>A namesake</channel>" + DENY),
        lambda some: feed(some).replace("<channel>", DENY + "<channel></channel><channel>"),
    ],
)
def test_a_channel_restricts_all_its_items(shape, count):
    assert denied(shape(items(0, count))) == [("DE",)] * count


@pytest.mark.parametrize("count", [2, MANY])
@pytest.mark.parametrize(
    "shape",
    [
        lambda first, second: feed(first, f"</channel><channel>{DENY}", second),
        lambda first, second: feed(first, "</channel><channel>", second, DENY),
        lambda first, second: feed(first) + feed(second, channel=DENY),
        lambda first, second: feed(first) + "<!-- cached -->\ufeff" + feed(second, channel=DENY),
    ],
)
def test_a_second_channel_restricts_only_its_own(shape, count):
    assert denied(shape(items(0, 2), items(2, 2 + count))) == [None] * 2 + [("DE",)] * count


AFTER_THE_ITEMS = {
    DENY.replace("</media:restriction>", "</media:restrictio>"): "</media:restrictio> has no start tag",
    DENY.replace('"deny"', "deny"): "AttValue",
    DENY.replace('"deny"', '"deny'): "</media:restriction> has no start tag",
    '< media:status state="blocked"/>': "invalid element name",
    "<description>a <br> b</description>": "</description> has no start tag, or the <br> of line",
    "<!-- never closed" + DENY: "a comment is never closed",
    "<channel>" + item(): "a <channel> begins inside another",
    "</channel>" + DENY: "</channel> has no start tag",
    "</channel></rss>" + DENY: "a tag of <media:restriction> stands after the end of the document",
    "</channel></rss>" + item(): "a tag of <item> stands after the end of the document",
    f"<blocked>{item()}</blocked>": "<blocked> is never closed, or holds records that it should not",
}


@pytest.mark.parametrize("count", [2, MANY])
@pytest.mark.parametrize("damage", AFTER_THE_ITEMS)
def test_damage_outside_the_items_fails_the_feed_at_its_line(damage, count):
    message = failure(feed(items(0, count), damage))
    assert message.startswith(f"at line {count + 3}, ")
    assert AFTER_THE_ITEMS[damage] in message


def test_a_joined_feed_keeps_its_entities():
    second = feed(item(title="At &site;")).partition("\n")[2]
    assert titles(feed(item()) + '<!DOCTYPE rss [<!ENTITY site "Harbour">]>' + second) == ["Title", "At Harbour"]


def test_a_feed_that_has_lost_its_end_takes_no_other_feed_in():
    document = feed(items(0, 2)).replace("</channel></rss>", "") + feed(items(2, 4), channel=DENY)
    assert failure(document) == "at line 7, a <channel> begins inside another"


@pytest.mark.parametrize("text", ["\0\0", "<br /><b>Warning</b>: 1 < 2", '<script src="a.js"></script>'])
def test_what_a_server_adds_after_the_end_is_passed_over(text):
    _, report = read_one(feed(item()) + text)
    assert found(report, "syntax-repaired").detail == "text after the end of the document"
    assert found(report, "syntax-repaired").examples[0].line == 5


@pytest.mark.parametrize("damage", ["<a b=c/>", "<a><b></a>"])
def test_damage_between_the_urls_of_a_sitemap_fails_it(damage):
    _, report = read(urlset(url(), damage, url(loc=f"{PAGE}/2")))
    assert [each.detail[:10] for each in report.unfinished] == ["at line 4,"]


@pytest.mark.parametrize("indent", ["", "\n", "\n    "])
def test_nothing_is_guessed_of_a_restriction_after_an_unclosed_item(indent):
    document = feed(numbered_item(0), numbered_item(1).replace("</item>", ""), indent + DENY)
    assert failure(document).endswith("before the end of the <item> of line 4")


def test_an_allow_list_never_reaches_the_items_of_another():
    first, second = (DENY.replace("deny", "allow").replace(">de<", f">{code}<") for code in ("us", "fr"))
    with pytest.raises(vidcross.InputError, match="allowed_countries a second time"):
        read(feed(numbered_item(0), second, numbered_item(1), channel=first))


def in_cdata(text):
    return text.replace("<title>", "<title><![CDATA[").replace("</title>", "]]></title>")


def four_items(damage, bad):
    parts = [in_cdata(numbered_item(number, "<!-- c --><?a b?>" + DENY * (number == bad))) for number in range(4)]
    parts[bad] = damage(parts[bad])
    return parts


@pytest.mark.parametrize("bad", [0, 1, 3])
@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text.replace("<item>", "<item a=b>"),
        lambda text: text.replace("</link>", ""),
        lambda text: text.replace("<link>", "<link><b>" + "x" * 300),
        lambda text: text.replace("<link>", "</channel><link>"),
        lambda text: text.replace("<link>", '< media:status state="blocked"/><link>'),
    ],
)
def test_a_damaged_item_is_rejected_whole_and_alone(damage, bad, tmp_path):
    parts = four_items(damage, bad)
    videos, report = read(feed(*parts))
    expected = [(f"Title {number}", None) for number in range(4) if number != bad]
    assert [(each.title, each.denied_countries) for each in videos] == expected
    assert report.rejected == 1
    assert parts[bad].strip() in raw_texts(feed(*parts), tmp_path)


@pytest.mark.parametrize("bad", [0, 1, 2])
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text.replace("<item>", ""), "</item> has no start tag"),
        (lambda text: text.replace("<item>", "<itm>"), "</item> has no start tag, or the <itm>"),
        (lambda text: text.replace("</item>", ""), "<item> is not closed before the next one begins"),
        (lambda text: text.replace("]]>", ""), "a CDATA section is never closed"),
        (lambda text: text.replace("<link>", "<link><!-- "), "a comment is never closed"),
        (lambda text: text.replace("<link>", "<link><?php "), "a processing instruction is never closed"),
    ],
)
def test_an_item_whose_start_or_end_is_not_certain_fails_the_feed(damage, cause, bad):
    assert failure(feed(*four_items(damage, bad))).startswith(f"at line {3 + bad}, {cause}")


def test_a_cdata_section_that_has_lost_its_end_with_the_end_tag_takes_no_other_item_in():
    parts = four_items(lambda text: text.replace("]]></title>", ""), 1)
    assert failure(feed(*parts)) == "at line 4, a CDATA section is never closed"


def test_items_that_lost_both_tags_between_them_are_not_one_video():
    videos, report = read(feed(items(0, 2).replace("</item>\n<item>", ""), numbered_item(2)))
    assert [each.title for each in videos] == ["Title 2"]
    assert report.rejected == 1


@pytest.mark.parametrize(
    "text",
    [
        "a </item> b <item> c",
        "</title></item><item><title>",
        "<![CDATA[ opens a section",
        "<p>a</p><script>//<![CDATA[ b //]]&gt;</script>",
        'xmlns="  x " &copy=2 <!-- -- <?',
    ],
)
def test_cdata_is_left_alone_while_its_neighbour_is_repaired(text):
    document = feed(item(title="A & B"), item(f'<media:credit role="a"><![CDATA[{text}]]></media:credit>'))
    clean = feed(item(f'<media:credit role="a">{escape(text)}</media:credit>'))
    assert read(document)[0][1].credits == read(clean)[0][0].credits != ()


def test_items_that_are_commented_out_stay_out():
    assert titles(feed(items(0, 1), f"<!-- {items(1, MANY)} -->", "<!-- a -- b -->", item())) == ["Title 0", "Title"]


def test_a_document_of_another_kind_is_not_passed_over():
    assert failure(feed(item()) + urlset(url())) == "at line 6, a <urlset> document begins; give it a file of its own"


def numbered_node(number, **more):
    return json.dumps(node(name=f"Title {number}", contentUrl=f"https://cdn.example.com/{number}.mp4", **more))


AROUND_NODES = ["[{}]", '{{"@graph": [{}], "@context": "https://schema.org"}}']


def with_damaged_node(damage, around, count):
    """The last node but one is damaged. Each is on a line of its own."""
    nodes = list(map(numbered_node, range(count)))
    nodes[-2] = damage(nodes[-2])
    return around.format(",\n".join(nodes)), nodes[-2]


@pytest.mark.parametrize("count", [3, MANY])
@pytest.mark.parametrize("around", AROUND_NODES)
@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text.replace("Text", 'a "b" c'),
        lambda text: text.replace('"Text"', "'Text'"),
        lambda text: text.replace('"name":', '"name"'),
        lambda text: text.replace('"name"', '"ineligible\\Region": "DE", "name"'),
    ],
)
def test_a_broken_node_costs_no_other(damage, around, count, tmp_path):
    document, text = with_damaged_node(damage, around, count)
    videos, report = read(document)
    assert [each.title for each in videos] == [f"Title {number}" for number in range(count) if number != count - 2]
    assert report.rejected == 1
    assert found(report, "record-unreadable").examples[0].line == count - 1
    assert count == MANY or text in raw_texts(document, tmp_path)


@pytest.mark.parametrize("count", [3, MANY])
@pytest.mark.parametrize("around", AROUND_NODES)
@pytest.mark.parametrize(
    ("damage", "lines_later"),
    [
        (lambda text: text[1:], 0),
        (lambda text: text[:-1], 1),
        (lambda text: text[:100], 0),
        (lambda text: text.replace('"Text"', '"Text"}'), 0),
        (lambda text: text.replace('"Text"', '"Text'), 0),
    ],
)
def test_a_node_whose_end_is_not_certain_fails_the_document(damage, lines_later, around, count):
    document, _ = with_damaged_node(damage, around, count)
    assert failure(document).startswith(f"at line {count - 1 + lines_later}, it is not valid JSON (")


@pytest.mark.parametrize(
    "restriction",
    [
        """{"@id": "#v", "ineligibleRegion": 'DE'}""",
        '{"@id": "#v\n", "ineligibleRegion": "DE"}',
        '{"@id": "#other", "ineligibleRegion": "FR",, "@id": "#v", "ineligibleRegion": "DE"}',
    ],
)
def test_a_broken_node_fails_a_document_whose_nodes_may_depend_on_it(restriction):
    message = failure(f"[{numbered_node(0, **{'@id': '#v'})},\n{restriction}]")
    assert message.startswith("at line 2, it is not valid JSON")
    assert "@id" in message


@pytest.mark.parametrize("count", [2, MANY])
@pytest.mark.parametrize("end", ["", ",", '] [{"@id": "#v", "inel'])
def test_a_truncated_list_gives_no_video(count, end):
    assert f"at line {count}," in failure("[" + ",\n".join(map(numbered_node, range(count))) + end)


def test_the_clips_of_a_broken_node_are_not_counted_as_records():
    clips = [{"@type": "Clip", "name": name, "url": PAGE, "startOffset": 1} for name in "ab"]
    broken = json.dumps({"url": PAGE} | node(hasPart=clips)).replace("Text", 'a "b" c')
    videos, report = read(f"[{broken}, {numbered_node(1)}]")
    assert len(videos) == 1
    assert report.rejected == 1


def test_nodes_that_lost_both_braces_between_them_are_not_one_video():
    fused = f"{numbered_node(0)[:-1]}, {numbered_node(1, ineligibleRegion='DE')[1:]}"
    videos, report = read(f"[{fused}, {numbered_node(2)}]")
    assert [each.title for each in videos] == ["Title 2"]
    assert report.rejected == 1


def test_an_unclosed_comment_hides_no_video():
    document = f"[{numbered_node(0)},\n/* old\n{numbered_node(1)}, /* new */ {numbered_node(2)}]"
    assert failure(document) == "at line 2, a comment is never closed"


def test_entities_in_place_of_quotes_leave_a_url_alone():
    address = "https://cdn.example.com/v.mp4?a=1&copy=2&region=eu&timestamp=5"
    assert read_one(page(json.dumps(node(contentUrl=address)).replace('"', "&quot;")))[0].content_url == address


@pytest.mark.parametrize("key", ["id", "@id"])
def test_references_resolve_in_a_long_list(key):
    author = json.dumps({key: "#a", "@type": "Person", "name": "Ann"})
    nodes = (numbered_node(number, author={key: "#a"}) for number in range(MANY))
    assert [each.uploader for each in read(f"[{','.join([*nodes, author])}]")[0]] == ["Ann"] * MANY


@pytest.mark.parametrize("before", [0, 2, 3000])
@pytest.mark.parametrize("between", ["", "<category>Food</category>"])
def test_a_stray_end_tag_does_not_part_an_item_from_its_restriction(before, between):
    rest = f'</item>{between}<guid>7</guid><media:restriction type="country" relationship="deny">de</media:restriction>'
    items = [*map(numbered_item, range(before)), item(rest, title="Parted"), numbered_item(9000)]
    assert failure(feed(*items)).startswith(f"at line {before + 3}, </item> has no start tag")


@pytest.mark.parametrize("format", ["mrss", "sitemap", slow("jsonld"), slow("jsonl"), "csv"])
@pytest.mark.parametrize("flags", [slow([]), ["-o", "new.xml", "--force", "--jobs", 2]])
def test_no_video_is_written_from_a_file_that_is_cut_off(folder, format, flags):
    whole = convert(feed(items(0, MANY)), format)[0]
    save(folder / "cut", whole[: whole.rindex(f"Title {MANY - 1}")])
    result = cli("convert", "cut", *flags)
    assert result.returncode == 2
    assert "at line " in result.stderr
    assert result.stdout == ""
    assert not (folder / "new.xml").exists()
