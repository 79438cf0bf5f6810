"""Whatever happens, the old output or the new one is there, whole."""

import json
import os
import signal
import subprocess
from itertools import count

import pytest
import vidcross
from support import (
    COMMAND,
    cli,
    contents,
    feed,
    found,
    item,
    numbered_item,
    python,
    save,
    slow,
    small_disk,
    titles,
    video,
)
from validity import assert_valid

# Writes five videos, two to a file, and signals itself just before its nth step on the disk.
INTERRUPTED_RUN = """
import os, sys
import vidcross, vidcross.limits, vidcross.cli
vidcross.limits.SITEMAP_URLS = 2
steps_left, number = int(sys.argv.pop(1)), int(sys.argv.pop(1))
def count_step(event, arguments):
    global steps_left
    if event in ("os.rename", "os.remove") or (event == "open" and ".vidcross-" in str(arguments[0])):
        steps_left -= 1
        if steps_left == 0:
            os.kill(os.getpid(), number)
sys.addaudithook(count_step)
vidcross.cli.main()
"""


def titles_on_disk(folder, to):
    if to == "sitemap":
        videos = vidcross.read(folder / "sitemap.xml")
    else:
        videos = vidcross.read([folder / name for name in json.loads((folder / "index.json").read_bytes()).values()])
    return [each.title for each in videos]


@pytest.mark.parametrize(
    ("to", "number"), [slow("sitemap", "SIGKILL"), slow("sitemap", "SIGINT"), slow("jsonld", "SIGKILL")]
)
def test_a_kill_at_each_step_leaves_one_set_whole(tmp_path, monkeypatch, to, number):
    monkeypatch.setattr(vidcross.limits, "SITEMAP_URLS", 2)
    source = save(tmp_path / "feed.xml", feed(*map(numbered_item, range(3))))
    old, new = [f"Title-{n}" for n in range(5)], [f"Title {n}" for n in range(3)]
    outcomes = []
    for step in count(1):
        folder = tmp_path / str(step)
        folder.mkdir()
        out = folder / "sitemap.xml" if to == "sitemap" else folder
        vidcross.write(map(video, range(5)), out, to=to)
        arguments = (step, int(signal.Signals[number]), "convert", source, "-o", out, "--to", to)
        result = python(INTERRUPTED_RUN, *arguments)
        outcomes.append(titles_on_disk(folder, to))
        assert outcomes[-1] in (old, new)
        assert b"Traceback" not in result.stderr
        assert number == "SIGKILL" or not list(folder.glob(".*.tmp"))
        if result.returncode == 0:
            break
    assert outcomes.count(old) > 5
    assert outcomes.count(new) > 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_stopping_a_run_with_workers_leaves_nothing_behind(folder, number):
    save(folder / "out.jsonl", "old")
    with subprocess.Popen(
        [*COMMAND, "convert", "-", "-o", "out.jsonl", "--jobs", "2"], stdin=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        # A pipe holds little, so once this is written the workers are busy.
        process.stdin.write(feed(*map(numbered_item, range(20_000))).encode()[:-100])
        process.send_signal(number)
        # The workers hold the pipe too, so it ends only when they have.
        assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 128 + number
    assert contents(folder) == {"out.jsonl": b"old"}


@pytest.mark.parametrize("name", ["out.xml", "out.rss", "out.csv", "out.jsonl.gz"])
def test_a_write_that_fails_leaves_the_old_output(tmp_path, name):
    source = save(tmp_path / "feed.xml", feed(*map(numbered_item, range(1000))))
    out = save(tmp_path / "out" / name, "old")
    result = cli("convert", source, "-o", out, before=small_disk(2000))
    assert result.returncode == 2
    assert "could not be written" in result.stderr.splitlines()[-1]
    assert contents(out.parent) == {name: b"old"}


@pytest.mark.parametrize("document", [feed(), feed(item(link=""))])
def test_an_empty_result_replaces_an_output_only_by_force(folder, document):
    save(folder / "feed.xml", document)
    out = save(folder / "out.xml", "old")
    refused = cli("convert", "feed.xml", "-o", out)
    assert refused.returncode == 2
    assert "--force" in refused.stderr
    assert out.read_text() == "old"
    cli("convert", "feed.xml", "-o", out, "--force")
    # A sitemap without a URL is invalid, so the empty result is no file.
    assert not out.exists()


@pytest.mark.parametrize("flags", [[], ["--force"]])
def test_a_feed_that_breaks_off_replaces_no_output_even_by_force(folder, flags):
    save(folder / "feed.xml", feed(item(), item())[:-50])
    out = save(folder / "out.xml", "old")
    refused = cli("convert", "feed.xml", "-o", out, *flags)
    assert refused.returncode == 2
    assert "breaks off at line 4" in refused.stderr
    assert out.read_text() == "old"


def test_in_a_folder_only_the_output_of_a_broken_input_is_held_back(folder):
    save(folder / "in/a.xml", feed(item(), item())[:-50])
    save(folder / "in/b.xml", feed(item()))
    save(folder / "out/b.xml", "old")
    vidcross.convert(feed(item(title="Old")).encode(), "out/a.xml")
    report = vidcross.convert("in", "out/")
    assert titles(folder / "out/a.xml") == ["Old"]
    assert titles(folder / "out/b.xml") == ["Title"]
    assert found(report, "output-kept")
    assert not report.ok


def test_a_replaced_output_keeps_its_mode_and_its_link(folder):
    real = save(folder / "real.xml", "old")
    real.chmod(0o640)
    (folder / "link.xml").symlink_to(real)
    vidcross.write([video()], "link.xml")
    assert (folder / "link.xml").is_symlink()
    assert titles(real) == ["Title"]
    assert real.stat().st_mode & 0o777 == 0o640


def test_many_outputs_keep_their_modes_and_links_and_come_after_their_parts(folder, monkeypatch):
    monkeypatch.setattr(vidcross.limits, "SITEMAP_URLS", 2)
    for number in range(40):
        save(folder / f"in/{number}.xml", feed(*map(numbered_item, range(number, number + 3))))
        save(folder / f"real/{number}.xml", "old").chmod(0o640)
    (folder / "out").symlink_to("real")
    (folder / "real/7.xml").rename(folder / "elsewhere.xml")
    (folder / "real/7.xml").symlink_to("../elsewhere.xml")
    placed, replace = [], os.replace
    monkeypatch.setattr(os, "replace", lambda old, new: (replace(old, new), placed.append(os.path.basename(new))))
    vidcross.convert("in", "out/")
    assert ["-" in name for name in placed] == [True] * 80 + [False] * 40
    assert (folder / "out/7.xml").is_symlink()
    assert titles(folder / "elsewhere.xml") == ["Title 7", "Title 8", "Title 9"]
    assert {path.stat().st_mode & 0o777 for path in (folder / "real").iterdir()} == {0o640}


def test_one_of_many_files_that_cannot_be_placed_is_an_error(folder, monkeypatch):
    def fail_once(old, new, replace=os.replace):
        if str(new).endswith("20.xml"):
            raise PermissionError(13, "Permission denied", new)
        replace(old, new)

    for number in range(40):
        save(folder / f"in/{number}.xml", feed(item()))
    monkeypatch.setattr(os, "replace", fail_once)
    with pytest.raises(vidcross.OutputError, match=r"20\.xml could not be written"):
        vidcross.convert("in", "out/")
    assert not list(folder.glob("out/.*"))


def test_a_second_run_into_a_folder_of_pages_touches_only_what_changed(folder):
    vidcross.write(map(video, range(3)), "out/", to="html")
    before = json.loads((folder / "out/index.json").read_bytes())
    kept, edited, changed = (folder / "out" / name for name in before.values())
    inode, text = kept.stat().st_ino, edited.read_text()
    edited.write_text("spoilt")
    vidcross.write([video(0), video(1), video(2, title="New")], "out/", to="html")
    assert kept.stat().st_ino == inode
    assert edited.read_text() == text
    assert changed.exists() is False
    assert titles_on_disk(folder / "out", "html") == ["Title-0", "Title-1", "New"]
    assert len(list((folder / "out").iterdir())) == 4


def test_a_refused_folder_of_pages_leaves_nothing(folder):
    with pytest.raises(vidcross.LossError):
        vidcross.write([video(autoplay="ap=1")], "new/pages/", to="html", strict=True)
    assert not list(folder.iterdir())


def test_an_empty_feed_that_is_forced_is_a_valid_feed(folder):
    out = save(folder / "out.rss", "old")
    vidcross.convert(feed().encode(), out, force=True, base_url="https://example.com/")
    assert_valid(out.read_text(), "mrss")
