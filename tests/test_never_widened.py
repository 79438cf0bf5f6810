"""Where a source contradicts itself or puts a limit in an odd place, the video is not opened up."""

from datetime import date

import pytest
import vidcross
from support import FILE, convert, feed, found, item, node, numbered_item, page, read, read_one, url, urlset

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
    assert getattr(video, field) == strictest and field in {finding.field for finding in report.losses}


def test_two_deny_lists_add_up():
    video, _ = read_one(urlset(url(tags("restriction", "US", "CA", attributes=' relationship="deny"'))))
    assert video.denied_countries == ("US", "CA")


def test_a_second_allow_list_opens_no_further_place():
    video, report = read_one(urlset(url(tags("restriction", "US", "CA", attributes=' relationship="allow"'))))
    assert video.allowed_countries == ("US",) and found(report, "limit-shadowed").examples[0].value == "CA"


def test_a_limit_in_either_copy_of_a_pages_markup_counts():
    video, _ = read_one(page(node(isFamilyFriendly=True), node(isFamilyFriendly=False, regionsAllowed="US")))
    assert (video.family_friendly, video.allowed_countries) == (False, ("US",))


def test_a_file_with_a_limit_of_its_own_is_not_offered_under_the_main_files():
    files = f'<media:content url="{FILE}" isDefault="true"/><media:content url="{FILE}?hd">{ONLY_US}</media:content>'
    video, report = read_one(feed(item(content=f"<media:group>{files}</media:group>")))
    assert (video.content_url, video.renditions) == (FILE, ()) and found(report, "media-unused", "renditions")


def test_a_channels_limit_after_its_items_applies_or_stops_the_run():
    assert read_one(feed(item(), ONLY_US))[0].allowed_countries == ("US",)
    with pytest.raises(vidcross.OutputError, match="above the first item"):
        read(feed(*map(numbered_item, range(3000)), ONLY_US))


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
    assert not output and found(report, "video-barred")


def test_a_named_subscription_is_a_required_one():
    plan = {"@type": "MediaSubscription", "name": "Plus"}
    assert read_one(node(requiresSubscription=plan))[0].requires_subscription is True
