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
    titles,
    url,
    urlset,
)
from validity import assert_valid, xsd_errors

# Several batches' worth.
MANY = 3000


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


def test_an_item_that_is_never_closed():
    assert titles(feed(numbered_item(1), numbered_item(2).replace("</item>", ""), numbered_item(3))) == [
        "Title 1",
        "Title 3",
    ]


@pytest.mark.parametrize("count", [3, MANY])
@pytest.mark.parametrize("cut", [len("</channel></rss>\n"), 60])
def test_a_truncated_file_gives_its_whole_items_and_is_no_success(count, cut):
    document = feed(*map(numbered_item, range(count)))[:-cut]
    _, report = convert(document)
    assert report.written == document.count("</item>")
    assert not report.ok
    assert "breaks off" in found(report, "input-unfinished").message
    with pytest.raises(vidcross.InputError, match="breaks off"):
        vidcross.loads(document)


def test_truncated_gzip_is_no_success():
    packed = gzip.compress(feed(*map(numbered_item, range(MANY))).encode())
    _, report = convert(packed[: len(packed) // 2])
    assert 0 < report.written < MANY
    assert not report.ok
    assert any("gzip" in finding.message for finding in report.unfinished)


@pytest.mark.parametrize("to", ["jsonld", "jsonl"])
def test_truncated_json_is_no_success(to):
    whole, _ = convert(feed(*map(numbered_item, range(3))), to)
    with pytest.raises(vidcross.InputError, match="line"):
        vidcross.loads(whole[:-40])


def test_bytes_that_contradict_the_declaration():
    document = feed(item(), item(title="Café")).encode("cp1252")
    videos, report = read(document)
    assert [each.title for each in videos] == ["Title"]
    assert not report.ok
    assert re.search(r"line 4 .*--encoding", found(report, "input-unfinished").message)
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
        lambda some: feed(some, channel="<description>a <br> b</description>" + DENY),
        lambda some: feed(some, channel="<!-- never closed" + DENY),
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
        lambda first, second: feed(first, f"<channel>{DENY}", second),
        lambda first, second: feed(first) + feed(second, channel=DENY),
        lambda first, second: feed(first).replace("</channel></rss>", "") + feed(second, channel=DENY),
    ],
)
def test_a_second_channel_restricts_only_its_own(shape, count):
    assert denied(shape(items(0, 2), items(2, 2 + count))) == [None] * 2 + [("DE",)] * count


@pytest.mark.parametrize("count", [2, MANY])
def test_a_damaged_restriction_of_the_channel_is_a_refusal(count):
    with pytest.raises(vidcross.InputError, match=rf"line {count + 3}, what may restrict"):
        read(feed(items(0, count), DENY.replace("</media:restriction>", "</media:restrictio>")))


def test_an_unclosed_item_does_not_take_the_restriction_of_its_channel_with_it():
    assert denied(feed(numbered_item(0), numbered_item(1).replace("</item>", ""), DENY)) == [("DE",)]


@pytest.mark.parametrize("between", ["", "</channel>"])
def test_an_allow_list_never_reaches_the_items_of_another(between):
    first, second = (DENY.replace("deny", "allow").replace(">de<", f">{code}<") for code in ("us", "fr"))
    with pytest.raises(vidcross.InputError, match="allowed_countries a second time"):
        read(feed(numbered_item(0), between, second, numbered_item(1), channel=first))


def in_cdata(text):
    return text.replace("<title>", "<title><![CDATA[").replace("</title>", "]]></title>")


@pytest.mark.parametrize("bad", [0, 1, 3])
@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text.replace("<item>", ""),
        lambda text: text.replace("<item>", "<itm>"),
        lambda text: text.replace("</item>", ""),
        lambda text: text.replace("]]>", ""),
        lambda text: text[: text.index("]]>")],
        lambda text: text.replace("<link>", "<link><!-- "),
        lambda text: text.replace("<link>", "<link><?php "),
        lambda text: text.replace("<link>", "<link><b>" + "x" * 300),
    ],
)
def test_a_damaged_item_is_rejected_whole_and_alone(damage, bad, tmp_path):
    parts = [in_cdata(numbered_item(number, "<!-- c --><?a b?>" + DENY * (number == bad))) for number in range(4)]
    parts[bad] = damage(parts[bad])
    videos, report = read(feed(*parts))
    expected = [(f"Title {number}", None) for number in range(4) if number != bad]
    assert [(each.title, each.denied_countries) for each in videos] == expected
    assert report.rejected == 1
    assert parts[bad].strip() in raw_texts(feed(*parts), tmp_path)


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
    videos, report = read(feed(item()) + urlset(url()))
    assert len(videos) == 1
    assert "<urlset>" in found(report, "input-unfinished").message


def numbered_node(number, **more):
    return json.dumps(node(name=f"Title {number}", contentUrl=f"https://cdn.example.com/{number}.mp4", **more))


@pytest.mark.parametrize("count", [3, MANY])
@pytest.mark.parametrize("around", ["[{}]", '{{"@graph": [{}], "@context": "https://schema.org"}}'])
@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text.replace("Text", 'a "b" c'),
        lambda text: text[1:],
        lambda text: text[:-1],
        lambda text: text[:100],
        lambda text: text.replace('"Text"', '"Text"}'),
    ],
)
def test_a_broken_node_costs_no_other(damage, around, count, tmp_path):
    nodes = list(map(numbered_node, range(count)))
    nodes[-2] = damage(nodes[-2])
    document = around.format(",\n".join(nodes))
    videos, report = read(document)
    assert [each.title for each in videos] == [f"Title {number}" for number in range(count) if number != count - 2]
    assert report.rejected == 1
    assert found(report, "record-unreadable").examples[0].line == count - 1
    assert count == MANY or nodes[-2] in raw_texts(document, tmp_path)


def test_the_clips_of_a_broken_node_are_not_counted_as_records():
    clips = [{"@type": "Clip", "name": name, "url": PAGE, "startOffset": 1} for name in "ab"]
    broken = json.dumps({"url": PAGE} | node(hasPart=clips)).replace("Text", 'a "b" c')
    videos, report = read(f"[{broken}, {numbered_node(1)}]")
    assert len(videos) == 1
    assert report.rejected == 1


def test_nodes_that_lost_both_braces_between_them_are_parted():
    document = f"[{numbered_node(0)[:-1]}, {numbered_node(1, ineligibleRegion='DE')[1:]}]"
    assert denied(document) == [None, ("DE",)]


def test_an_unclosed_comment_hides_no_video():
    videos, report = read(f"[{numbered_node(0)}, /* old\n{numbered_node(1)}, /* new */ {numbered_node(2)}]")
    assert len(videos) == 3
    assert not report.ok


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
    output, report = convert(feed(*items))
    assert report.written == before + 1
    assert report.rejected == 1
    assert "Parted" not in output
