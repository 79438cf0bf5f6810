from operator import attrgetter

import vidcross
from generated import INTERNAL, ROOT, api_page, generated_files


def test_the_generated_files_are_up_to_date():
    files = generated_files()
    stale = [name for name, content in files.items() if (ROOT / name).read_bytes() != content]
    assert stale == [], "run `make docs`, and read the changes before you commit them"
    assert {f"samples/expected/{path.name}" for path in (ROOT / "samples/expected").iterdir()} <= files.keys()


def test_the_api_reference_leaves_out_what_is_internal():
    page = api_page()
    assert "`worst_inputs()`" in page
    for name in INTERNAL:
        assert attrgetter(name)(vidcross)
        assert f"`{name.partition('.')[2]}()`" not in page
