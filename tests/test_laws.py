"""Compares vidcross with a plain model of the five laws. HYPOTHESIS_PROFILE=thorough tries many more cases."""

from pathlib import Path
from tempfile import TemporaryDirectory

import laws_cases as cases
import laws_checks as checks
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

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
    checks.check_in_place: (cases.inputs(least=2), cases.options(but=["limit", "where", "hook", "page_url"]), UPDATED),
    checks.check_file_for_each_input: (cases.inputs(NAMED_INPUTS), cases.options(but=["limit"]), FILES),
    checks.check_unedited_rejects: (cases.inputs(), cases.options(), STRICT_FORMATS, TABLES),
    checks.check_fixed_rejects: (cases.inputs(most=1), TABLES),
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
    compare(check)
