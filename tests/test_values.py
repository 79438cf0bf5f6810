"""Values as people write them."""

from datetime import date, datetime
from xml.sax.saxutils import escape, quoteattr

import pycountry
import pytest
from support import FILE, feed, found, item, node, read_one, url, urlset


def from_sitemap(field, tag, text, **options):
    video, report = read_one(urlset(url(**{tag: escape(text)})), **options)
    return getattr(video, field), report


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("1431", 1431),
        (" 13.0 ", 13),
        ("4.12E+02", 412),
        ("２３：５１", 23 * 60 + 51),
        ("23:51", 23 * 60 + 51),
        ("1:02:03", 3723),
        ("PT1H17M57S", 3600 + 17 * 60 + 57),
        ("T1M02S", 62),
        ("PTH3M7S", 187),
        ("P0DT0H0M1S", 1),
        ("PT1M46.607S", 106.607),
        ("5 min 3 sec", 303),
    ],
)
def test_durations(text, seconds):
    assert from_sitemap("duration", "duration", text)[0] == seconds
    assert read_one(node(duration=text))[0].duration == seconds


@pytest.mark.parametrize(
    ("text", "cause"), [("P10M", "PT10M"), ("-5", "expected"), ("soon", "expected"), ("1,431", "comma")]
)
def test_unreadable_durations(text, cause):
    video, report = read_one(node(duration=text))
    assert video.duration is None and cause in found(report, "value-invalid", "duration").message


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("Tue, 03 Jun 2008 11:05:30 GMT", "2008-06-03T11:05:30+00:00"),
        ("3 Jun 2008 11:05 PDT", "2008-06-03T11:05:00-07:00"),
        ("TUE, 03 JUN 2008 11:05:30 +0530", "2008-06-03T11:05:30+05:30"),
        ("Tue, 03 Jun 2008 11:05:30 CEST", "2008-06-03T11:05:30+02:00"),
        ("2008-06-03T11:05:30+0100", "2008-06-03T11:05:30+01:00"),
        ("2008-06-03 11:05:30Z", "2008-06-03T11:05:30+00:00"),
        ("2008-06-03T11:05:30.250", "2008-06-03T11:05:30.250000"),
        ("Mon Sep 12 2016 16:44:06 GMT+0200 (CEST)", "2016-09-12T16:44:06+02:00"),
        ("May 3, 2025, 1:50 p.m.", "2025-05-03T13:50:00"),
        ("1/25/2014 12:49:46 AM", "2014-01-25T00:49:46"),
        ("1212491130", "2008-06-03T11:05:30+00:00"),
        ("Aug 26, 2024", "2024-08-26"),
        ("3rd June 2008", "2008-06-03"),
        ("25/12/2022", "2022-12-25"),
        ("25.12.2022", "2022-12-25"),
        ("2022/12/03", "2022-12-03"),
    ],
)
def test_dates(text, iso):
    assert read_one(feed(item(f"<pubDate>{text}</pubDate>")))[0].published.isoformat() == iso


@pytest.mark.parametrize("text", ["June 2008", "June 3", "2008", "yesterday", "2024-02-30", "11:05", "0000-00-00"])
def test_no_part_of_a_date_is_made_up(text):
    value, report = from_sitemap("published", "publication_date", text)
    assert value is None and found(report, "value-invalid", "published")


def test_a_spreadsheets_day_number_is_named_as_such():
    value, report = from_sitemap("published", "publication_date", "45951")
    assert value is None and "Format the column as dates" in found(report, "value-invalid").message


def test_an_ambiguous_date_names_the_option():
    value, report = from_sitemap("published", "publication_date", "03/12/2022")
    assert value is None and "--date-order" in found(report, "value-invalid").message
    assert from_sitemap("published", "publication_date", "03/12/2022", date_order="dmy")[0] == date(2022, 12, 3)
    assert from_sitemap("published", "publication_date", "03/12/2022", date_order="mdy")[0] == date(2022, 3, 12)


def test_an_ambiguous_zone_is_not_guessed():
    value, report = from_sitemap("published", "publication_date", "3 Jun 2008 11:05 IST")
    assert value == datetime(2008, 6, 3, 11, 5) and found(report, "value-approximated")


@pytest.mark.parametrize(
    ("text", "amount"),
    [("1,99", "1.99"), ("1.234,50", "1234.50"), ("1,234.50", "1234.50"), ("1 234", "1234"), (".5", "0.5")],
)
def test_amounts(text, amount):
    video, _ = read_one(urlset(url(f'<video:price currency="eur">{text}</video:price>')))
    assert (str(video.prices[0].amount), video.prices[0].currency) == (amount, "EUR")


@pytest.mark.parametrize(
    "text", ["1234567", "1,234,567", "1.234.567", "1 234 567", "1234567.0", "1.234567e+06", "１２３４５６７"]
)
def test_counts(text):
    assert from_sitemap("view_count", "view_count", text)[0] == 1234567


@pytest.mark.parametrize(("text", "flag"), [("Yes", True), ("true", True), ("1", True), (" NO\n", False), ("0", False)])
def test_flags(text, flag):
    assert from_sitemap("live", "live", text)[0] is flag


def allowed(text):
    return read_one(urlset(url(f'<video:restriction relationship="allow">{text}</video:restriction>')))[
        0
    ].allowed_countries


@pytest.mark.parametrize(
    "text", ["us gb", "US,GB", "Us, uk", "USA GBR", "United States; United Kingdom", "\nUS\n GB US"]
)
def test_countries(text):
    assert allowed(text) == ("US", "GB")


def test_every_iso_country():
    assert allowed(" ".join(each.alpha_3 for each in pycountry.countries)) == tuple(
        each.alpha_2 for each in pycountry.countries
    )


def test_an_unknown_country_never_widens_a_list():
    assert allowed("US Narnia") == ("US",)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("<p>One</p><p>Two <b>words</b></p>", "One\nTwo words"),
        ("One<br>Two<script>alert(1)</script>", "One\nTwo"),
        ("Fish &amp; chips &#8211; caf&eacute;", "Fish & chips – café"),
        ("Fish &amp;amp; chips", "Fish & chips"),
        ("&lt;p&gt;Escaped twice&lt;/p&gt;", "Escaped twice"),
        ("a < b and c > d", "a < b and c > d"),
        ("R&D at AT&T; see ?a=1&copy=2", "R&D at AT&T; see ?a=1&copy=2"),
        ("The <video> element", "The <video> element"),
    ],
)
def test_text(text, plain):
    assert from_sitemap("description", "description", text)[0] == plain
    assert read_one(node(description=text))[0].description == plain


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("https://a.example/my clip é.mp4", "https://a.example/my%20clip%20%C3%A9.mp4"),
        ("https://a.example/my%20clip 100%.mp4", "https://a.example/my%20clip%20100%25.mp4"),
        ("https://bücher.example/a.mp4", "https://xn--bcher-kva.example/a.mp4"),
        ("https://a.example/a.mp4?x=1&amp;y=2", "https://a.example/a.mp4?x=1&y=2"),
        ("//a.example/a.mp4", "http://a.example/a.mp4"),
        ("/a.mp4", "http://base.example/a.mp4"),
        ("../a.mp4", "http://base.example/feeds/a.mp4"),
        ("javascript:alert(1)", None),
        ("file:///a.mp4", None),
    ],
)
def test_urls(text, expected):
    document = feed(item(content=f'<media:content medium="video" url={quoteattr(text)}/>'))
    assert read_one(document, base_url="http://base.example/feeds/old/")[0].content_url == expected


def test_a_relative_url_without_a_base_names_the_option():
    video, report = read_one(feed(item()).replace(FILE, "v.mp4").replace("<item>", "<item><media:player url='/p'/>"))
    assert video.content_url is None and "--base-url" in found(report, "value-invalid").message
