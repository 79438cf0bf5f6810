"""Local pages that workers read for themselves."""

import gzip
import io
import os
import re
import threading

import pytest
import vidcross
from support import convert, feed, found, index, item, node, page, read, save, url, urlset

SITE = "https://kiln.example/"
# Enough for workers to start.
PAGES = 24
FILLER = "<p>" + "word " * 50_000


def clip_page(name, **properties):
    markup = node(name=name, contentUrl=f"{SITE}{name}.mp4", thumbnailUrl=f"{SITE}{name}.jpg", **properties)
    return page(markup, body=FILLER)


@pytest.fixture
def public(folder):
    for number in range(PAGES):
        save(folder / f"public/{number:02}.html", clip_page(f"clip{number}"))
    return folder / "public"


def converted(source, **options):
    """The titles and the report, which are the same with workers as without."""
    (alone, first), (shared, second) = (convert(source, "jsonl", base_url=SITE, jobs=n, **options) for n in (1, 2))
    assert shared == alone
    assert second.counts() == first.counts()
    assert second.summary() == first.summary()
    return [video.title for video in read(shared, from_format="jsonl")[0]] if shared else [], second


def test_pages_come_in_their_order(public):
    assert converted(public)[0] == [f"clip{number}" for number in range(PAGES)]


def test_a_page_is_read_once_though_it_is_given_twice(public):
    assert converted([public / "20.html", public])[1].read == PAGES


def test_a_worker_says_that_an_encoding_was_assumed(public):
    text = clip_page("Cafe").replace('<meta charset="utf-8">', "").replace('"Cafe"', '"Café"')
    save(public / "z.html", text.encode("cp1252"))
    titles, report = converted(public)
    assert titles[-1] == "Café"
    assert found(report, "encoding-assumed").examples[0].input.endswith("z.html")


def test_a_worker_takes_the_encoding_that_is_named(public):
    save(public / "z.html", clip_page("Cafe").replace('"Cafe"', '"Печь"').encode("koi8-r"))
    assert converted(public, encoding="koi8-r")[0][-1] == "Печь"


@pytest.mark.parametrize(
    "encode", [str.encode, lambda text: text.encode("utf-16-le"), lambda text: gzip.compress(text.encode())]
)
def test_an_index_that_is_named_as_a_page_is_followed(public, encode):
    save(public / "z.html", encode(index(f"{SITE}.child.xml")))
    save(public / ".child.xml", urlset(url()))
    assert converted(public)[1].read == PAGES + 1


def test_pages_are_passed_over_where_they_are_not_wanted(public):
    save(public / "z.xml", feed(item()))
    assert converted(public, from_format="mrss")[1].read == 1
    assert converted(public, exclude=["0*.html"])[1].read == PAGES - 10 + 1


def test_a_generator_may_use_one_file_for_all_its_pages(folder):
    paths = (save(folder / "page.html", clip_page(f"clip{number}")) for number in range(PAGES))
    vidcross.convert(paths, out := io.BytesIO(), "jsonl", base_url=SITE, jobs=2)
    assert re.findall(rb"clip(\d+)\.mp4", out.getvalue()) == [b"%d" % number for number in range(PAGES)]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes")
def test_a_pipe_that_is_named_as_a_page_is_read_whole(folder):
    os.mkfifo(pipe := folder / "page.html")
    threading.Thread(target=pipe.write_text, args=(clip_page("piped"),), daemon=True).start()
    assert "piped.mp4" in convert(pipe, base_url=SITE, jobs=2)[0]


def test_progress_ends_at_the_size_of_the_pages(public):
    steps = []
    convert(public, base_url=SITE, jobs=2, progress=lambda *step: steps.append(step))
    assert steps[-1] == (sum(path.stat().st_size for path in public.iterdir()),) * 2


def test_a_page_is_not_replaced_by_its_own_conversion(public):
    before = (public / "20.html").read_bytes()
    with pytest.raises(vidcross.OutputError):
        vidcross.convert(sorted(public.iterdir()), public / "20.html", "sitemap", base_url=SITE, jobs=2)
    assert (public / "20.html").read_bytes() == before


def test_validate_checks_every_page(public):
    alone, shared = (vidcross.validate(public, base_url=SITE, jobs=jobs) for jobs in (1, 2))
    assert shared.read == PAGES
    assert shared.summary() == alone.summary()
