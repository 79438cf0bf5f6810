"""The modules that setup.py compiles avoid what mypyc gets wrong, and give the same results as their source."""

import ast
import os
import shutil
import subprocess
import sys
from functools import partial
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES

import pytest
from support import ROOT, SAMPLES, SHARED

MODULES = [
    path.relative_to(ROOT / "converter").with_suffix("").as_posix()
    for path in sorted(ROOT.glob("converter/**/*.py"))
    if "\n# Compiled with mypyc" in path.read_text()
]
IS_WANTED = os.environ.get("VIDCROSS_COMPILE") == "yes"


def is_compiled(module):
    return import_module("vidcross." + module.replace("/", ".")).__file__.endswith(tuple(EXTENSION_SUFFIXES))


def hazards_in(source):
    """What compiles without a word, and then behaves differently."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.alias) and node.name == "cached_property":
            yield "a cached_property would be computed at every use"
        if isinstance(node, ast.arguments) and node.posonlyargs and node.kwarg:
            yield "a keyword that is named like a positional-only parameter would be dropped"
        if isinstance(node, ast.arg) and node.annotation and ast.unparse(node.annotation) == "float":
            yield "a whole number would become a float"


@pytest.mark.parametrize("module", MODULES)
def test_a_compiled_module_has_nothing_that_compiling_changes(module):
    assert list(hazards_in((ROOT / "converter" / f"{module}.py").read_text("utf-8"))) == []


@pytest.mark.parametrize(
    "source", ["from functools import cached_property", "def f(name, /, **rest): ...", "def f(seconds: float): ..."]
)
def test_each_hazard_is_found(source):
    assert len(list(hazards_in(source))) == 1


def test_the_modules_are_compiled_all_together_or_not_at_all():
    assert set(map(is_compiled, MODULES)) in ([{True}] if IS_WANTED else [{True}, {False}])


if is_compiled(MODULES[0]):

    @pytest.mark.slow
    def test_compiled_and_source_give_the_same_bytes_and_findings(tmp_path):
        shutil.copytree(ROOT / "converter", tmp_path / "vidcross")
        shutil.copytree(ROOT / "mappings", tmp_path / "vidcross" / "mappings")
        folders = [SAMPLES, *(folder for name in ("corpus", "cases") if (folder := SHARED / name).is_dir())]
        command = [sys.executable, ROOT / "tests/fingerprints.py", *folders]
        run = partial(subprocess.run, command, capture_output=True, text=True, check=True)
        compiled = run().stdout.splitlines()
        source = run(env=os.environ | {"PYTHONPATH": str(tmp_path)}).stdout.splitlines()
        assert compiled[0] == "compiled"
        assert source[0] == "source"
        assert len(source) > 100
        assert compiled[1:] == source[1:]
