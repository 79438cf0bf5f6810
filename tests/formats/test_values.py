"""Values as people write them."""

from datetime import date, datetime
from xml.sax.saxutils import escape, quoteattr

import pycountry
import pytest
from support import FILE, codes, feed, found, item, node, read_one, url, urlset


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
    assert video.duration is None
    assert cause in found(report, "value-invalid", "duration").message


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
        ("Sat, 07 Sep 02 00:00:01 GMT", "2002-09-07T00:00:01+00:00"),
        ("Sunday, 06-Nov-94 08:49:37 GMT", "1994-11-06T08:49:37+00:00"),
        ("Wed Aug 27 13:08:45 +0000 2008", "2008-08-27T13:08:45+00:00"),
        ("Sun Nov  6 08:49:37 1994", "1994-11-06T08:49:37"),
        ("Sept. 3, 2024, noon", "2024-09-03T12:00:00"),
        ("March 3, 2024, midnight", "2024-03-03T00:00:00"),
        ("March 3, 2024, 4 p.m.", "2024-03-03T16:00:00"),
        ("Sunday, March 3rd, 2024 at 4:05 PM EST", "2024-03-03T16:05:00-05:00"),
        ("Sunday the 3rd of March, 2024", "2024-03-03"),
        ("Sun, 03/31/2024 - 08:00", "2024-03-31T08:00:00"),
        ("2024-03-31 08:00:00 UTC", "2024-03-31T08:00:00+00:00"),
        ("2024-03-31 08:00:00.5 +0200 CEST", "2024-03-31T08:00:00.500000+02:00"),
        ("2024-03-31 08:00:00+02", "2024-03-31T08:00:00+02:00"),
        ("2024-03-31T08:00:00+02:00[Europe/Paris]", "2024-03-31T08:00:00+02:00"),
        ("2024-03-31T08:00:00.1234567Z", "2024-03-31T08:00:00.123456+00:00"),
        ("/Date(1212491130000+0200)/", "2008-06-03T11:05:30+00:00"),
        ("31-Mar-24", "2024-03-31"),
        ("2024-Mar-31", "2024-03-31"),
        ("31. März 2024 um 08:00 Uhr", "2024-03-31T08:00:00"),
        ("mar. 3 déc. 2024", "2024-12-03"),
        ("1er juillet 2024", "2024-07-01"),
        ("domingo, 31 de marzo de 2024", "2024-03-31"),
        ("31 марта 2024 г.", "2024-03-31"),
    ],
)
def test_dates(text, iso):
    assert read_one(feed(item(f"<pubDate>{text}</pubDate>")))[0].published.isoformat() == iso


@pytest.mark.parametrize(
    "text", ["June 2008", "June 3", "2008", "yesterday", "2024-02-30", "11:05", "0000-00-00", "3 jui 2008"]
)
def test_no_part_of_a_date_is_made_up(text):
    value, report = from_sitemap("published", "publication_date", text)
    assert value is None
    assert found(report, "value-invalid", "published")


def test_a_spreadsheets_day_number_is_named_as_such():
    value, report = from_sitemap("published", "publication_date", "45951")
    assert value is None
    assert "Format the column as dates" in found(report, "value-invalid").message


def test_an_ambiguous_date_names_the_option():
    value, report = from_sitemap("published", "publication_date", "03/12/2022")
    assert value is None
    assert "--date-order" in found(report, "value-invalid").message
    assert from_sitemap("published", "publication_date", "03/12/2022", date_order="dmy")[0] == date(2022, 12, 3)
    assert from_sitemap("published", "publication_date", "03/12/2022", date_order="mdy")[0] == date(2022, 3, 12)


def test_an_ambiguous_zone_is_not_guessed():
    value, report = from_sitemap("published", "publication_date", "3 Jun 2008 11:05 IST")
    assert value == datetime(2008, 6, 3, 11, 5)
    assert found(report, "value-approximated")


@pytest.mark.parametrize(
    ("text", "amount"),
    [("1,99", "1.99"), ("1.234,50", "1234.50"), ("1,234.50", "1234.50"), ("1 234", "1234"), (".5", "0.5")],
)
def test_amounts(text, amount):
    video, _ = read_one(urlset(url(f'<video:price currency="eur">{text}</video:price>')))
    assert str(video.prices[0].amount) == amount
    assert video.prices[0].currency == "EUR"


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


@pytest.mark.parametrize("name", ["name", "common_name"])
def test_every_iso_name_of_a_country(name):
    countries = [each for each in pycountry.countries if hasattr(each, name)]
    assert allowed(", ".join(getattr(each, name) for each in countries)) == tuple(each.alpha_2 for each in countries)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("Republic of Korea", "KR"),
        ("South Korea", "KR"),
        ("Czech Republic", "CZ"),
        ("Ivory Coast", "CI"),
        ("Cote d’Ivoire", "CI"),
        ("Democratic Republic of the Congo", "CD"),
        ("Republic of the Congo", "CG"),
        ("the Netherlands", "NL"),
        ("U.S.A.", "US"),
        ("St. Kitts &amp; Nevis", "KN"),
        ("British Virgin Islands", "VG"),
        ("Kingdom of Spain", "ES"),
        ("Papua New Guinea", "PG"),
    ],
)
def test_everyday_names_of_countries(name, code):
    assert allowed(name) == (code,)
    assert allowed(f"FR, {name}, DE") == ("FR", code, "DE")


def test_an_unknown_country_never_widens_a_list():
    assert allowed("US Narnia") == ("US",)
    assert allowed("Republic of China") == ()
    assert allowed("in the US") == ("US",)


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
        ("https://a.examplehttps://b.example/a.mp4", None),
        ("https://a.examplehttps//b.example/a.mp4", None),
        ("https://https://a.example/a.mp4", None),
        ("https://a..example/a.mp4", None),
        ("https://.example/a.mp4", None),
        ("https://a.example-/a.mp4", None),
        ("https://300.1.1.1/a.mp4", None),
        ("https://a.example2024/a.mp4", None),
        ("https://a.example:99999/a.mp4", None),
        ("https://203.0.113.9/a.mp4", "https://203.0.113.9/a.mp4"),
        ("https://пример.рф/a.mp4", "https://xn--e1afmkfd.xn--p1ai/a.mp4"),
    ],
)
def test_urls(text, expected):
    document = feed(item(content=f'<media:content medium="video" url={quoteattr(text)}/>'))
    assert read_one(document, base_url="http://base.example/feeds/old/")[0].content_url == expected


def test_a_relative_url_without_a_base_names_the_option():
    video, report = read_one(feed(item()).replace(FILE, "v.mp4").replace("<item>", "<item><media:player url='/p'/>"))
    assert video.content_url is None
    assert "--base-url" in found(report, "value-invalid").message


@pytest.mark.parametrize(
    "text",
    [
        "HTTPS://A.example/a.mp4",
        "https://a.example:/a.mp4",
        "https://a.example/a|b.mp4",
        "rtmp://a.example/a b",
        "https://a.example/\na.mp4",
    ],
)
def test_every_change_to_a_url_is_a_finding(text):
    video, report = read_one(node(encoding={"contentUrl": text}))
    assert video.renditions[0].content_url != text
    assert found(report, "value-respelled")


def test_valid_but_unusual_values_give_no_finding():
    video, report = read_one(node(duration="P0Y0M0DT0H3M5S", url="https://example.com:443/watch"))
    assert video.duration == 185
    assert video.page_url == "https://example.com:443/watch"
    assert not codes(report)
    assert not codes(read_one(urlset(url('<video:restriction relationship="allow">US  CA</video:restriction>')))[1])


def test_a_wrong_weekday_is_named_and_the_date_counts():
    video, report = read_one(feed(item("<pubDate>Mon, 31 Mar 2024 08:00:00 GMT</pubDate>")))
    assert video.published.day == 31
    assert "which is Sun" in found(report, "value-respelled").message


@pytest.mark.parametrize(
    ("text", "media_type"),
    [
        ("MP4", "video/mp4"),
        (".mp4", "video/mp4"),
        ("MPEG-4 Video", "video/mp4"),
        ("mp4/video", "video/mp4"),
        ("WebM", "video/webm"),
        ("video/mov", "video/quicktime"),
        ("HLS", "application/vnd.apple.mpegurl"),
        ("application/x-mpegURL", "application/x-mpegURL"),
        ('video/mp4; codecs="avc1.42E01E"', 'video/mp4; codecs="avc1.42E01E"'),
        ("HD", None),
    ],
)
def test_media_types(text, media_type):
    assert read_one(node(encodingFormat=text))[0].mime_type == media_type
