"""In Python 3.11.2, `(?:ab?c)*+` matches all of "aca", and such a group can loop for ever. `(?>ab?c)*+` is right."""

import ast
import re

import pytest
from support import ROOT


def has_possessive_plain_group(pattern):
    opened = []
    for token in re.findall(r"\\.|\[(?:\\.|[^\]])*\]|\(\?>|\(|\)(?:(?:[*+?]|\{[\d,]*\})\+)?", pattern, re.DOTALL):
        if token.startswith("("):
            opened.append(token)
        elif token.startswith(")") and opened and opened.pop() == "(" and token != ")":
            return True
    return False


def texts_in(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.JoinedStr):
            yield "".join(part.value if isinstance(part, ast.Constant) else "x" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
            yield node.value if isinstance(node.value, str) else node.value.decode("latin-1")


@pytest.mark.parametrize("pattern", ["(?:ab?c)*+", "(a)?+", r"(?>[)]\)(?:a|b)++)*+", "(?:a){0,9}+"])
def test_a_possessive_plain_group_is_found(pattern):
    assert has_possessive_plain_group(pattern)


def test_every_possessive_group_of_the_source_is_atomic():
    texts = [text for path in (ROOT / "converter").rglob("*.py") for text in texts_in(path.read_text("utf-8"))]
    patterns = [text for text in texts if "(?" in text]
    assert len(patterns) > 100
    assert list(filter(has_possessive_plain_group, patterns)) == []
