"""Past a limit vidcross refuses, within a cap on memory and processor time. It never loads what a file points at."""

import gzip
import json

import pytest
from support import cli, convert, feed, item, node, page, read, save, slow, titles

MIB = 1 << 20
CAPS = f"""
import resource
resource.setrlimit(resource.RLIMIT_AS, ({700 * MIB}, {700 * MIB}))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
"""
LONGEST = ("gzip of XML", "unknown elements", "videos on one page")


def cases(table):
    return [slow(case) if case in LONGEST else case for case in table]


def with_entities(declarations, text):
    return feed(item(title=text)).replace("<rss", f"<!DOCTYPE rss [{declarations}]><rss")


def gzip_bomb(head, filler):
    return gzip.compress(head) + gzip.compress(filler * (MIB // len(filler))) * 2000


LAUGHS = '<!ENTITY a0 "ha">' + "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(10))
PAST_A_LIMIT = {
    "XML record": (lambda: feed(item("<a>b</a>" * 5 * MIB)), "32 MiB"),
    "XML text": (lambda: feed(item(title="a" * 11 * MIB)), "10,000,000 bytes"),
    "XML nesting": (lambda: feed(item("<a>" * 100_000 + "</a>" * 100_000)), "256 levels"),
    "nested entities": (lambda: with_entities(LAUGHS, "&a10;"), "entities expand"),
    "a repeated entity": (lambda: with_entities(f'<!ENTITY a "{"a" * 100_000}">', "&a;" * 50_000), "entities expand"),
    "attributes": (lambda: feed(item("<a " + " ".join(f'a{n}=""' for n in range(50_000)) + "/>")), "1,000 attributes"),
    "namespaces": (lambda: feed(item(), xmlns=" ".join(f'xmlns:n{n}="urn:{n}"' for n in range(1001))), "1,000 attr"),
    "a channel": (lambda: feed(channel=f"<a>{'b' * MIB}</a>" * 33), "outside the records"),
    "JSON record": (lambda: json.dumps(node(name="a" * 33 * MIB)), "JSON Lines"),
    "JSON line": (
        lambda: f"{json.dumps(node(name=None, contentUrl=None))}\n" * 2 + '{"a": "' + "a" * 33 * MIB,
        "32 MiB",
    ),
    "JSON nesting": (lambda: '{"a":' * 100_000 + "1" + "}" * 100_000, "256 levels"),
    "modest JSON nesting": (lambda: "[" * 300 + json.dumps(node()) + "]" * 300, "256 levels"),
    "page": (lambda: page(body="a" * 33 * MIB), "32 MiB"),
    "tags of a page": (lambda: page(node(), body="<p>" * 10_000_000), "1,000,000 tags"),
    "CSV row": (lambda: 'title,page_url\n"' + "a" * 33 * MIB, "32 MiB"),
    "gzip of XML": (lambda: gzip_bomb(b"<rss><channel>", b"<item>" + b" " * 1000 + b"</item>"), "250 times"),
    "gzip of JSON": (lambda: gzip_bomb(b"{}\n{}\n", b" " * 1023 + b"\n"), "250 times"),
}


@pytest.mark.parametrize("case", cases(PAST_A_LIMIT))
def test_a_refusal_names_its_limit(case, tmp_path):
    make, limit = PAST_A_LIMIT[case]
    result = cli("convert", save(tmp_path / "input", make()), "--jobs", 1, before=CAPS)
    assert result.returncode == 2
    assert limit in result.stderr
    assert result.stdout == ""


def test_a_page_that_memory_cannot_hold_fails_as_an_input(tmp_path):
    source = save(tmp_path / "a.html", page(node(), body="\0" * 31 * MIB))
    result = cli("convert", source, before=CAPS)
    assert result.returncode == 2
    assert "a.html: there is not enough memory" in result.stderr


AWKWARD = {
    "open tags in text": lambda: feed(item(title="&lt;p>" + "&lt;a href=" * 100_000)),
    "ampersands": lambda: feed(item(title="& " * 200_000)),
    "spaces in a date": lambda: feed(item(f"<pubDate>1{' ' * MIB}2</pubDate>")),
    "files in one item": lambda: feed(
        item("".join(f'<media:content url="http://a.example/{n}.mp4"/>' for n in range(30_000)))
    ),
    "unknown elements": lambda: feed(item("".join(f"<a{n}/>" for n in range(100_000)))),
    "flags in a title": lambda: feed(item(title="🇩🇪" * 200_000)),
    "quotes in a script": lambda: page(node(), "VideoObject" + '\\"' * 200_000),
    "videos on one page": lambda: page([node(contentUrl=f"http://a.example/{n}.mp4") for n in range(10_000)]),
    "parts of one id": lambda: page([node(keywords=str(n), **{"@id": "#v"}) for n in range(10_000)]),
}


@pytest.mark.parametrize("case", cases(AWKWARD))
def test_awkward_input_below_the_limits_is_converted(case, tmp_path):
    result = cli("convert", save(tmp_path / "input", AWKWARD[case]()), "--to", "mrss", before=CAPS)
    assert result.returncode in (0, 1)
    assert "<item>" in result.stdout


UNCLOSED = {
    "comments": lambda: feed(item(), item("<!--" * 100_000)),
    "items": lambda: feed(item(), "<item>" * 10_000),
    "elements between items": lambda: feed(*(item() + f"<a{n}>" for n in range(2000))),
    "sections in every item": lambda: feed(item(), *[item(title="<![CDATA[<!--<?a")] * 5000, item("]]>-->")),
    "JSON nodes": lambda: f"[{json.dumps(node())},\n" + '{"a": [{"b": "c",\n' * 3000 + "]",
}


@pytest.mark.parametrize("case", UNCLOSED)
def test_many_things_that_are_never_closed_fail_at_a_line(case, tmp_path):
    result = cli("convert", save(tmp_path / "input", UNCLOSED[case]()), "--to", "mrss", before=CAPS)
    assert result.returncode == 2
    assert ": at line " in result.stderr
    assert result.stdout == ""


def test_internal_entities_are_text():
    assert titles(with_entities('<!ENTITY site "Harbour">', "At &site;")) == ["At Harbour"]


def test_no_external_entity_is_loaded(tmp_path, site):
    secret = save(tmp_path / "private.txt", "private words")
    for place in (secret.as_uri(), site.serve("/entity", "private words")):
        output, report = convert(with_entities(f'<!ENTITY a SYSTEM "{place}">', "&a;"), "csv")
        assert output == ""
        assert "external entity" in report.findings[0].message
    assert site.requests == []


def test_no_local_dtd_is_loaded(folder):
    dtd = save(folder / "rss.dtd", '<!ENTITY a "private words">')
    for place in (dtd.as_uri(), dtd.name):
        document = feed(item(title="Caf&eacute; &a;")).replace("<rss", f'<!DOCTYPE rss SYSTEM "{place}"><rss')
        assert titles(document) == ["Café &a;"]


def test_no_dtd_or_context_is_loaded(site):
    assert titles(feed(item()).replace("<rss", f'<!DOCTYPE rss SYSTEM "{site.url}/rss.dtd"><rss')) == ["Title"]
    assert titles(node(**{"@context": f"{site.url}/context"})) == ["Title"]
    read(page(body=f'<div vocab="{site.url}/vocab#" typeof="VideoObject"><b property="name">Title</b></div>'))
    assert site.requests == []


def test_only_so_many_of_a_channels_thumbnails_reach_each_item():
    thumbnails = "".join(f'<media:thumbnail url="https://cdn.example.com/{n}.jpg"/>' for n in range(30))
    bare = '<item><title>T</title><media:content url="https://cdn.example.com/v.mp4"/></item>'
    (video,), report = read(feed(bare, channel=thumbnails))
    assert 1 + len(video.extra_thumbnails) == 20
    assert "/20.jpg" in next(each for each in report.losses if each.code == "media-unused").examples[0].value
