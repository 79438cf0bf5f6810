"""Stages run ahead of one another for speed. That must not show in what is reported."""

import json

import pytest
import vidcross
from support import feed, item, numbered_item
from vidcross.findings.ahead import RECORDS_AHEAD, ahead
from vidcross.findings.notes import Notes
from vidcross.options import Options

FIRST_LINE = 3


def test_findings_keep_their_video_their_line_and_their_order(tmp_path):
    def entry(number):
        if number % 5 == 0:
            return item(title=f"Title {number}", content="")
        return numbered_item(number, f"<odd>{number}</odd>")

    numbers = range(3 * RECORDS_AHEAD + 2)
    vidcross.convert(feed(*map(entry, numbers)).encode(), tmp_path / "out.xml", report=tmp_path / "report.jsonl")
    events = map(json.loads, (tmp_path / "report.jsonl").read_text().splitlines())
    assert [
        (event["code"], event["video"], event["line"])
        for event in events
        if event.get("code") in ("node-unmapped", "item-without-video")
    ] == [("node-unmapped" if n % 5 else "item-without-video", f"Title {n}", FIRST_LINE + n) for n in numbers]


@pytest.mark.parametrize("count", [0, 1, RECORDS_AHEAD, RECORDS_AHEAD + 1])
def test_an_error_comes_after_the_records_before_it(count):
    def breaking():
        yield from range(count)
        raise vidcross.InputError("it breaks off")

    seen = []
    with pytest.raises(vidcross.InputError, match="breaks off"):
        seen.extend(ahead(breaking(), Notes(Options())))
    assert seen == list(range(count))
