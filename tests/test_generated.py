from generated import ROOT, generated_files


def test_the_generated_files_are_up_to_date():
    files = generated_files()
    stale = [name for name, content in files.items() if (ROOT / name).read_bytes() != content]
    assert stale == [], "run `make docs`, and read the changes before you commit them"
    assert {f"samples/expected/{path.name}" for path in (ROOT / "samples/expected").iterdir()} <= files.keys()
