"""What people publish by mistake earns a warning, and what only looks like it does not."""

from datetime import UTC, date, datetime

import pytest
import vidcross
from support import codes, convert, found, video

MISTAKES = [
    ("title", "undefined"),
    ("title", "undefined | Tea TV"),
    ("title", "Clip: [object Object]"),
    ("title", "{{ page.title }}"),
    ("title", "%%title%% - Tea TV"),
    ("title", "Final cut 2.MOV"),
    ("title", "IMG_0412"),
    ("description", "null"),
    ("description", "None"),
    ("description", "Watch ${video.name} now"),
    ("description", "{% if summary %}"),
    ("description", "<?php echo $text ?>"),
    ("uploader", "N/A"),
    ("page_url", "http://localhost:3000/watch"),
    ("page_url", "http://web/watch/1"),
    ("page_url", "https://tea.local/watch"),
    ("page_url", "https://example.com/watch/null"),
    ("page_url", "https://example.com/watch/{{slug}}"),
    ("page_url", "https://example.com/watch?id=undefined"),
    ("content_url", "http://192.168.1.20/v.mp4"),
    ("content_url", "http://user@10.0.0.1:8080/v.mp4"),
    ("content_url", "http://[::1]/v.mp4"),
    ("content_url", "https://cdn.example.com/None.mp4"),
    ("content_url", "https://cdn.example.com/[object Object]"),
    ("content_url", "https://cdn.example.com/poster.jpg"),
    ("thumbnail_url", "https://cdn.example.com/NaN/t.jpg"),
    ("thumbnail_url", "https://cdn.example.com/Blank.gif"),
    ("thumbnail_url", "https://cdn.example.com/placeholder-640x360.png?v=1"),
    ("player_url", "https://example.com/players/7.js?auto=1"),
    ("player_url", "https://rumble.com/v1abc-tea.html"),
    ("published", datetime(1970, 1, 20, 19, tzinfo=UTC)),
    ("published", date(1969, 12, 31)),
    ("modified", date(1, 1, 1)),
]
NO_MISTAKES = [
    ("title", "Undefined behaviour in C"),
    ("title", "Why x is undefined"),
    ("title", "None"),
    ("title", "How to open an .mkv"),
    ("title", "Debugging main.ts"),
    ("title", "Save 50% on {almost} anything [live]"),
    ("description", "From 10% to 20%, for ${5}"),
    ("page_url", "https://example.com/null-hypothesis"),
    ("page_url", "https://localhost.example.com/watch"),
    ("content_url", "http://8.8.8.8/v.mp4"),
    ("content_url", "https://cdn.example.com/my clip.mp4"),
    ("player_url", "https://example.com/video.js/player.html"),
    ("published", date(1970, 6, 21)),
    ("published", date(1969, 7, 20)),
]


@pytest.mark.parametrize(("field", "value"), MISTAKES)
def test_a_mistake_is_written_with_one_warning(field, value):
    _, report = convert([video(**{field: value})], "jsonl")
    finding = found(report, "value-suspicious", field)
    assert report.written == 1
    assert finding.count == 1
    assert finding.severity == "warning"


@pytest.mark.parametrize(("field", "value"), NO_MISTAKES)
def test_what_only_looks_like_a_mistake_passes(field, value):
    assert "value-suspicious" not in codes(convert([video(**{field: value})], "jsonl")[1])


def test_a_mistake_that_a_transform_fixes_is_not_reported():
    videos = [video(page_url="http://localhost/watch", title="undefined")]
    _, report = convert(videos, rewrite=["http://localhost/=https://example.com/"])
    assert [(each.field, each.count) for each in report.findings if each.code == "value-suspicious"] == [("title", 1)]


def test_validate_warns_of_it_too():
    report = vidcross.validate(convert([video(description="undefined")])[0].encode())
    assert [(each.field, each.severity) for each in report.findings] == [("description", "warning")]


@pytest.mark.parametrize(("name", "is_blank"), [("1x1.gif", True), ("1x1.png", True), ("1x1.jpg", False)])
def test_a_square_picture_is_no_tracking_pixel(name, is_blank):
    report = convert([video(thumbnail_url=f"https://cdn.example.com/{name}")])[1]
    assert ("value-suspicious" in codes(report)) == is_blank
