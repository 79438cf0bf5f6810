"""What an earlier release wrote still opens, whole. That release made its folder of stored/ from the source.xml."""

import shutil
from datetime import datetime

import pytest
import vidcross
from support import ROOT, SAMPLES, codes, read


@pytest.fixture(autouse=True, params=["v1", "v2"])
def stored(request, folder):
    shutil.copytree(ROOT / "tests" / "stored" / request.param, folder, dirs_exist_ok=True)


def videos_in(source):
    return sorted(vidcross.read(source, report=vidcross.Report()), key=lambda video: video.page_url)


@pytest.mark.parametrize("source", ["export.csv", "html", "jsonld", ["split/sitemap.xml", "rejects.csv"]], ids=str)
def test_every_video_is_there_with_its_restrictions(source):
    first, second, third = videos_in(source)
    assert first.title == '=Glazing, "slowly"'
    assert first.duration == 90
    assert first.tags == ("clay", "glaze")
    assert first.published == datetime.fromisoformat("2024-03-31T08:00:00+02:00")
    assert first.allowed_countries == ("US", "CA")
    assert second.family_friendly is False
    assert third.denied_countries == ("DE",)


def test_an_export_has_all_that_its_source_had():
    assert vidcross.diff("source.xml", "export.csv").videos["same"] == 3


def test_rejects_can_be_fed_back_into_a_split_sitemap(folder):
    thumbnail = {"thumbnail_url": "https://cdn.example.com/3.jpg"}
    sources = ["split/sitemap.xml", "rejects.csv"]
    report = vidcross.convert(sources, "split/sitemap.xml", rejects="rejects.csv", default=thumbnail)
    assert report.ok
    assert report.written == 3
    assert [path.name for path in (folder / "split").iterdir()] == ["sitemap.xml"]
    assert "Turning" not in (folder / "rejects.csv").read_text("utf-8")


@pytest.mark.parametrize("to", ["html", "jsonld"])
def test_a_folder_of_pages_is_read_and_replaced(to, folder):
    report = vidcross.convert(to, "pages.csv")
    assert len(report.inputs) == 3
    assert "item-without-video" not in codes(report)
    vidcross.convert("source.xml", f"{to}/", to=to, limit=1)
    assert [video.id for video in videos_in(to)] == ["007"]


def test_a_mapping_file_applies():
    videos, _ = read(SAMPLES / "legacy-feed.xml", mapping="mapping.toml")
    assert 12045 in [video.view_count for video in videos]


@pytest.mark.parametrize("stored", ["v2"], indirect=True)
@pytest.mark.parametrize("name", ["rejects.csv", "rejects.xlsx"])
def test_unedited_rejects_are_known_by_their_check_values(name):
    assert [video.denied_countries for video in videos_in(name)] == [("DE",)]
    assert vidcross.convert("source.xml", "joined.xml", join=name).rejected == 1
    assert "rejects-kept" not in codes(vidcross.convert("source.xml", "sitemap.xml", rejects=name))
