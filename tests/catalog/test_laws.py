"""Compares vidcross with a plain model of the five laws. `make test-all` tries more cases."""

from collections import Counter
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import laws_cases as cases
import laws_checks as checks
import pytest
import vidcross
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from support import FULL
from vidcross.catalog import merge
from vidcross.catalog.catalog import Catalog
from vidcross.catalog.settle import Settler
from vidcross.commands.convert.reject_rows import RejectRows
from vidcross.commands.diff.view import SideView
from vidcross.output.staging import Staged

FORMATS = st.sampled_from(cases.OUTPUTS)
FILES = st.sampled_from(["sitemap", "mrss", "jsonl", "csv"])
STRICT_FORMATS = st.sampled_from(["sitemap", "mrss", "jsonld"])
TABLES = st.sampled_from(["csv", "csv", "xlsx"])
# A DataFrame has no name to give a file.
NAMED_INPUTS = [kind for kind in cases.LACKS if kind != "rows"]
# One file of script blocks is read as a page, and a page is not updated by `convert`.
UPDATED = st.sampled_from([kind for kind in cases.OUTPUTS if kind != "html"])


PROPERTIES = {
    checks.check_outputs: (cases.inputs(), cases.options(), st.lists(FORMATS, min_size=1, max_size=3)),
    checks.check_diff: (cases.inputs(), cases.options(), FORMATS),
    checks.check_inject: (cases.inputs(), cases.options(but=["sort", "limit"])),
    checks.check_in_place: (cases.inputs(least=2), cases.options(), UPDATED),
    checks.check_file_for_each_input: (cases.inputs(NAMED_INPUTS), cases.options(but=["limit"]), FILES),
    checks.check_unedited_rejects: (cases.inputs(), cases.options(), STRICT_FORMATS, TABLES),
    checks.check_fixed_rejects: (cases.inputs(), TABLES),
}


def compare(check, **changed_settings):
    @settings(**changed_settings)
    @given(st.tuples(*PROPERTIES[check]))
    def on_each_case(case):
        with TemporaryDirectory() as folder:
            check(Path(folder), *case)

    on_each_case()


@pytest.mark.parametrize("check", PROPERTIES, ids=lambda check: check.__name__)
def test_vidcross_agrees_with_the_model(check):
    quick = 80 if check is checks.check_outputs else 30
    compare(check, max_examples=600 if FULL else quick)


def count_no_merged(patch):
    counts = Catalog.counts
    patch.setattr(Catalog, "counts", lambda *arguments: counts(*arguments) - Counter(merged=1))


def forget_page_details(patch):
    place = Settler._place

    def place_without_details(settler, judged, members):
        for member in members:
            member.claim.values.pop("page", None)
        place(settler, judged, members)

    patch.setattr(Settler, "_place", place_without_details)


def let_the_last_limit_count(patch):
    patch.setattr(merge, "_stricter", lambda name, one, other: other)


def keep_limits_on_their_entry(patch):
    patch.setattr(merge.VideoLimits, "reaching", lambda limits, claims: [])


def merge_only_what_is_written(patch):
    settle_all = Settler.settle_all

    def settle_written(settler, clusters):
        entries = settler._tables.entries[0]
        settle_all(settler, ([keys for keys in cluster if entries[keys.number].body] for cluster in clusters))

    patch.setattr(Settler, "settle_all", settle_written)


def show_private_videos_to_diff(patch):
    entry = SideView.entry

    def as_public(view, video, statement, keys, notes):
        return entry(view, video, statement, replace(keys, is_private=False), notes)

    patch.setattr(SideView, "entry", as_public)


def number_each_run(patch):
    runs, close = count(), Staged.close

    def close_with_blank_lines(file):
        if file.destination.name.endswith(".xml") and not file._file.closed:
            file.write(b"\n" * next(runs))
        close(file)

    patch.setattr(Staged, "close", close_with_blank_lines)


def drop_limits_from_rejects(patch):
    of_video = RejectRows.of_video

    def without_limits(rows, video, statement, notes):
        return of_video(rows, replace(video, unreadable=(), allowed_countries=None), statement, notes)

    patch.setattr(RejectRows, "of_video", without_limits)


# Compiled code cannot be changed.
if merge.__file__.endswith(".py"):

    @pytest.mark.slow
    @pytest.mark.parametrize(
        "law, break_it, check, complaint",
        [
            ("counted", count_no_merged, checks.check_outputs, "other counts"),
            ("counted", forget_page_details, checks.check_outputs, "lost without a word"),
            ("never wider", let_the_last_limit_count, checks.check_outputs, "other entries|other counts"),
            ("never wider", keep_limits_on_their_entry, checks.check_outputs, "other entries|other counts"),
            ("merged first", merge_only_what_is_written, checks.check_outputs, "other entries|other counts"),
            ("one truth", show_private_videos_to_diff, checks.check_diff, "diff has other counts"),
            ("stable", number_each_run, checks.check_outputs, "other bytes"),
            ("stable", drop_limits_from_rejects, checks.check_unedited_rejects, "not the model's"),
        ],
    )
    def test_the_comparison_fails_if_a_law_is_broken(monkeypatch, law, break_it, check, complaint):
        break_it(monkeypatch)
        with pytest.raises((AssertionError, vidcross.OutputError), match=complaint):
            compare(check, max_examples=3000, phases=[Phase.generate], report_multiple_bugs=False)
