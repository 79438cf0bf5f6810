"""A finding names the one cause, and the one field, that it is about."""

import json

import pytest
from support import FILE, found, node, read_one


def left_out(export):
    _, report = read_one(json.dumps(export))
    return {each.detail for each in report.findings if each.field == "renditions"}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"acodec": "none"}, "it has no sound"),
        ({"vcodec": "none"}, "it has no picture"),
        ({"has_drm": True}, "only a downloader can play it"),
    ],
)
def test_a_format_of_ytdlp_that_is_left_out_has_its_cause(keys, cause):
    formats = [{"url": FILE}, {"url": f"{FILE}?2", **keys}]
    assert left_out({"id": "a", "title": "Title", "extractor_key": "Generic", "formats": formats}) == {cause}


@pytest.mark.parametrize(
    ("source", "cause"),
    [({"width": 640}, "it has no URL"), ({"file": f"{FILE}?2", "type": "audio/mp4"}, "it has only sound")],
)
def test_a_file_of_an_export_that_is_left_out_has_its_cause(source, cause):
    entry = {"mediaid": "abcd1234", "title": "Title", "sources": [{"file": FILE}, source]}
    assert left_out({"kind": "MANUAL", "feed_instance_id": "1", "playlist": [entry]}) == {cause}


@pytest.mark.parametrize("given", ["2015", "March 2015", "soon", {"@type": "Thing", "url": FILE}])
def test_a_faulty_date_published_is_a_fault_of_the_publication_date_alone(given):
    video, report = read_one(node(uploadDate=None, datePublished=given))
    assert found(report, "value-invalid", "published")
    assert "available_from" not in {each.field for each in report.findings}
    assert video.unreadable == ()
