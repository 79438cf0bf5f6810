"""The whole job at its real size: 200 legacy feeds become split, indexed sitemaps, and their rejects come back.

`make test` runs it with 10 feeds, and a limit on URLs that is lowered to match.
"""

import csv
import json
from functools import partial

import pytest
from lxml import etree
from support import FULL, cli, contents, feed, needs_shared, save
from validity import NAMESPACES, xsd, xsd_errors

FEEDS, ITEMS = 200 if FULL else 10, 260
URLS = 250 * FEEDS
VIDEOS = FEEDS * ITEMS
WITHOUT_THUMBNAIL = range(7, VIDEOS, 1000)
SITE, CDN = "https://www.example.com", "https://cdn.example.com"
RUN = (
    f"convert feeds --join pages.csv --rewrite http://old.example/={CDN}/ --sitemap-url {SITE}/videos.xml "
    "--rejects rejects.csv -o public/videos.xml --report report.json"
).split()
cli = partial(cli, before="" if FULL else f"import vidcross.limits; vidcross.limits.SITEMAP_URLS = {URLS}")


def has_link(number):
    return number // ITEMS % 4 > 0


def legacy_item(number):
    link = f"<link>{SITE}/v/{number}</link>" * has_link(number)
    thumbnail = f'<media:thumbnail url="http://old.example/{number}.jpg"/>' * (number not in WITHOUT_THUMBNAIL)
    return (
        f'<item><title>Video {number}</title><guid isPermaLink="false">{number}</guid>{link}{thumbnail}'
        f'<media:content url="http://old.example/{number}.mp4" type="video/mp4"/></item>\n'
    )


def published(folder):
    """page -> file and thumbnail, from the parts that the index lists."""
    index = etree.parse(folder / "videos.xml")
    assert xsd("siteindex.xsd").validate(index)
    names = [loc.removeprefix(f"{SITE}/") for loc in index.xpath("//s:loc/text()", namespaces=NAMESPACES)]
    assert len(names) == 2
    assert set(contents(folder)) == {"videos.xml", *names}
    rows = []
    for name in names:
        root = etree.parse(folder / name).getroot()
        assert xsd_errors(root) == []
        assert len(root) <= URLS
        paths = ("s:loc", "v:video/v:content_loc", "v:video/v:thumbnail_loc")
        rows += [tuple(url.findtext(path, None, NAMESPACES) for path in paths) for url in root]
    return sorted(rows)


def expected(numbers):
    return sorted((f"{SITE}/v/{number}", f"{CDN}/{number}.mp4", f"{CDN}/{number}.jpg") for number in numbers)


@pytest.fixture
def legacy(folder):
    for start in range(0, VIDEOS, ITEMS):
        # Each feed also lists the first video of all.
        numbers = dict.fromkeys([*range(start, start + ITEMS), 0])
        save(folder / "feeds" / f"{start:05}.xml", feed(*map(legacy_item, numbers)))
    rows = (f"{number};{SITE}/v/{number}\r\n" for number in range(VIDEOS) if not has_link(number))
    save(folder / "pages.csv", "ID;Page URL\r\n" + "".join(rows))
    (folder / "public").mkdir()
    return folder


@needs_shared
def test_a_whole_migration(legacy):
    public, rejected = legacy / "public", len(WITHOUT_THUMBNAIL)
    assert cli(*RUN).returncode == 1
    counts = {"written": VIDEOS - rejected, "merged": FEEDS - 1, "rejected": rejected, "filtered": 0}
    assert json.loads((legacy / "report.json").read_bytes())["videos"] == {"read": VIDEOS + FEEDS - 1} | counts
    assert published(public) == expected(set(range(VIDEOS)).difference(WITHOUT_THUMBNAIL))

    first = contents(legacy)
    cli(*RUN, "--jobs", "3")
    assert contents(legacy) == first

    with open("rejects.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [int(row["id"]) for row in rows if "thumbnail_url" in row["reason"]] == list(WITHOUT_THUMBNAIL)
    with open("rejects.csv", "w", encoding="cp1252", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"thumbnail_url": f"{CDN}/{row['id']}.jpg"} for row in rows)
    assert cli("convert", "public/videos.xml", "rejects.csv", "-o", "public/videos.xml").returncode == 0
    assert published(public) == expected(range(VIDEOS))
