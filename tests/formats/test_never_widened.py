"""Where a source contradicts itself or puts a limit in an odd place, the video is not opened up."""

from datetime import date

import pytest
import vidcross
from support import FILE, PAGE, convert, feed, found, item, node, numbered_item, page, read, read_one, url, urlset

ONLY_US = '<media:restriction relationship="allow" type="country">us</media:restriction>'


def tags(name, *texts, attributes=""):
    return "".join(f"<video:{name}{attributes}>{text}</video:{name}>" for text in texts)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("tag", "texts", "field", "strictest"),
    [
        ("expiration_date", ("2040-01-01", "2035-01-01"), "expires", date(2035, 1, 1)),
        ("family_friendly", ("yes", "no"), "family_friendly", False),
        ("requires_subscription", ("no", "yes"), "requires_subscription", True),
    ],
)
def test_of_two_statements_the_stricter_counts(order, tag, texts, field, strictest):
    video, report = read_one(urlset(url(tags(tag, *texts[::order]))))
    assert getattr(video, field) == strictest
    assert field in {finding.field for finding in report.losses}


def test_two_deny_lists_add_up():
    video, _ = read_one(urlset(url(tags("restriction", "US", "CA", attributes=' relationship="deny"'))))
    assert video.denied_countries == ("US", "CA")


def test_a_second_allow_list_opens_no_further_place():
    video, report = read_one(urlset(url(tags("restriction", "US", "CA", attributes=' relationship="allow"'))))
    assert video.allowed_countries == ("US",)
    assert found(report, "limit-shadowed").examples[0].value == "CA"


def test_a_limit_in_either_copy_of_a_pages_markup_counts():
    video, _ = read_one(page(node(isFamilyFriendly=True), node(isFamilyFriendly=False, regionsAllowed="US")))
    assert video.family_friendly is False
    assert video.allowed_countries == ("US",)


def test_a_file_with_a_limit_of_its_own_is_not_offered_under_the_main_files():
    files = f'<media:content url="{FILE}" isDefault="true"/><media:content url="{FILE}?hd">{ONLY_US}</media:content>'
    video, report = read_one(feed(item(content=f"<media:group>{files}</media:group>")))
    assert video.content_url == FILE
    assert video.renditions == ()
    assert found(report, "media-unused", "renditions")


def test_a_channels_limit_after_its_items_applies_to_them():
    assert read_one(feed(item(), ONLY_US))[0].allowed_countries == ("US",)
    videos, _ = read(feed(*map(numbered_item, range(3000)), ONLY_US))
    assert [each.allowed_countries for each in videos] == [("US",)] * 3000


def test_a_damaged_channel_that_may_hold_a_limit_is_not_passed_over():
    with pytest.raises(vidcross.InputError, match="line 2"):
        read(feed(item(), channel=ONLY_US.replace("</media:restriction>", "</media:restrict>")))


def test_each_channel_limits_only_its_own_items():
    second = f"</channel><channel><title>Second</title>{ONLY_US}"
    videos, _ = read(feed(numbered_item(1), second, numbered_item(2)))
    assert [each.allowed_countries for each in videos] == [None, ("US",)]


@pytest.mark.parametrize("place", [{"@type": "GeoShape", "box": "1 2 3 4"}, "Atlantis"])
def test_a_denied_place_that_is_no_country_keeps_the_video_out_of_a_sitemap(place):
    output, report = convert(node(url="https://example.com/watch", ineligibleRegion=place))
    assert not output
    assert found(report, "video-barred")


@pytest.mark.parametrize("no", ["schema:False", {"@id": "https://schema.org/False"}, {"@value": False}])
def test_an_adult_flag_in_each_spelling(no):
    assert read_one(node(isFamilyFriendly=no))[0].family_friendly is False


def test_a_named_subscription_is_a_required_one():
    plan = {"@type": "MediaSubscription", "name": "Plus"}
    assert read_one(node(requiresSubscription=plan))[0].requires_subscription is True


@pytest.mark.parametrize(
    "text",
    [
        "0000-00-00",
        "0000-00-00 00:00:00",
        "Never",
        "null",
        "N/A",
        "0",
        "false",
        "0001-01-01T00:00:00Z",
        "-0001-11-30T00:00:00+00:00",
    ],
)
def test_a_spelling_of_no_expiry_is_no_restriction(text):
    for document in (urlset(url(tags("expiration_date", text))), node(url=PAGE, expires=text)):
        output, report = convert(document)
        assert report.written == 1
        assert "expiration_date" not in output
        assert not report.losses


@pytest.mark.parametrize("key", ["isFamilyFriendly", "requiresSubscription", "regionsAllowed", "ineligibleRegion"])
@pytest.mark.parametrize("value", ["null", "undefined", [], [None], {"@list": []}, {"@value": None}])
def test_nothing_in_place_of_a_restriction_states_nothing(key, value):
    assert read_one(node(**{key: value}))[0] == read_one(node())[0]


def window(text):
    return feed(item(f"<dcterms:valid>{text}; scheme=W3C-DTF</dcterms:valid>"))


@pytest.mark.parametrize(
    "document",
    [
        window("start=never"),
        window("end=soon"),
        node(url=PAGE, expires="2090-13"),
        node(url=PAGE, expires={"year": "2090"}),
    ],
)
def test_other_words_in_place_of_a_date_reject_the_video(document):
    assert convert(document)[1].rejected == 1


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("2096", date(2096, 1, 1), date(2096, 12, 31)),
        ("2096-02", date(2096, 2, 1), date(2096, 2, 29)),
        ("2096-02-00", date(2096, 2, 1), date(2096, 2, 29)),
        ("04/2096", date(2096, 4, 1), date(2096, 4, 30)),
        ("Sept. 2096", date(2096, 9, 1), date(2096, 9, 30)),
    ],
)
def test_a_year_or_a_month_gives_the_narrowest_window(text, first, last):
    video, report = read_one(window(f"end={text}"))
    assert video.expires == first
    assert found(report, "value-approximated", "expires")
    for document in (window(f"start={text}"), node(uploadDate=None, datePublished=text)):
        video, report = read_one(document)
        assert video.available_from == last
        assert video.published is None
        assert found(report, "value-approximated")


def test_a_past_year_of_publication_is_no_window_and_no_date():
    video, _ = read_one(node(uploadDate=None, datePublished="2015"))
    assert video.available_from is None
    assert video.published is None
    assert video.unreadable == ()


US = {"@type": "Country", "name": "United States"}
PARTS_OF_THE_US = [
    "US-UT",
    {"@type": "State", "name": "Utah", "identifier": "US-UT"},
    {"@type": "State", "name": "Georgia", "containedInPlace": US},
    {"@type": "City", "name": "Provo", "containedInPlace": {"@type": "State", "name": "UT", "containedInPlace": US}},
    {"@type": "Place", "address": {"addressRegion": "CA", "addressCountry": US}},
    {"@type": "Place", "name": "Provo", "address": {"addressCountry": "US"}},
    {"@type": "DefinedRegion", "addressCountry": "US", "postalCode": "84601"},
    {"@type": "GeoShape", "addressCountry": "US", "box": "1 2 3 4"},
]


@pytest.mark.parametrize("place", PARTS_OF_THE_US)
def test_a_part_of_a_country_allows_nothing_and_denies_the_whole(place):
    assert read_one(node(regionsAllowed=place))[0].allowed_countries == ()
    assert read_one(node(regionsAllowed=[place, "FR"]))[0].allowed_countries == ("FR",)
    video, report = read_one(node(ineligibleRegion=[place, "FR"]))
    assert video.allowed_countries is None
    assert set(video.denied_countries) == {"US", "FR"}
    assert found(report, "value-approximated", "denied_countries")


@pytest.mark.parametrize(
    "place",
    [
        {"@type": "State", "name": "CA"},
        {"@type": "AdministrativeArea", "name": "Georgia"},
        {"@type": "Place", "address": "Los Angeles, CA"},
        {"@type": "Place", "name": "Los Angeles, CA"},
        {"@id": "#loop", "@type": "City", "containedInPlace": {"@id": "#loop"}},
        {"@type": "Country"},
        "New Mexico",
        "es-MX",
        "Worldwide except US, CA",
    ],
)
@pytest.mark.parametrize("key", ["regionsAllowed", "ineligibleRegion"])
def test_a_place_whose_country_is_not_known_opens_none(key, place):
    assert read_one(node(**{key: place}))[0].allowed_countries == ()


@pytest.mark.parametrize(
    "place",
    [
        US,
        {"@type": "Country", "identifier": "Q30", "name": "USA"},
        {"@type": "Place", "name": "US"},
        {"@type": "Place", "name": "United States", "address": {"@type": "PostalAddress", "addressCountry": "US"}},
        {"@type": "DefinedRegion", "addressCountry": "US"},
        {"@type": "AdministrativeArea", "name": "United States"},
    ],
)
def test_a_whole_country_as_a_node(place):
    assert read_one(node(regionsAllowed=place))[0].allowed_countries == ("US",)


def test_a_part_of_a_country_in_a_sitemap():
    video, _ = read_one(urlset(url(tags("restriction", "FR US-UT", attributes=' relationship="deny"'))))
    assert video.allowed_countries is None
    assert video.denied_countries == ("FR", "US")


def test_past_the_limit_of_deny_lists_the_video_is_allowed_nowhere():
    deny = '<media:restriction relationship="deny" type="uri">https://{}.example</media:restriction>'
    assert len(read_one(feed(item("".join(map(deny.format, range(1000))))))[0].denied_distributors) == 1000
    assert read_one(feed(item("".join(map(deny.format, range(1001))))))[0].allowed_distributors == ()
