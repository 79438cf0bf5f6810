"""The notation of the platforms table: patterns that match URLs, and templates that build them."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_SYNTAX = {"[": "(?:", "]": ")?", "(": "(?:", ")": ")", "|": "|", "*": "[^/]+"}


class Pattern(NamedTuple):
    # Matches the start of the host and path, up to the end of a segment.
    place: re.Pattern[str]
    query: dict[str, re.Pattern[str]]

    def parts_in(self, place: str, query: Mapping[str, str]) -> dict[str, str] | None:
        if not (found := self.place.match(place)):
            return None
        parts = found.groupdict()
        for name, pattern in self.query.items():
            if not (found := pattern.match(query.get(name, ""))):
                return None
            parts |= found.groupdict()
        return {name: value for name, value in parts.items() if value}


def compile_pattern(pattern: str, parts: Mapping[str, str]) -> Pattern:
    """Raises KeyError for a part that is not defined, and re.error for brackets that do not pair."""

    def translate(text: str) -> str:
        return "".join(
            f"(?P<{token[1:-1]}>{parts[token[1:-1]]})" if token[1:] else _SYNTAX.get(token) or re.escape(token)
            for token in re.findall(r"\{[^{}]+\}|.", text)
        )

    place, _, query = pattern.partition("?")
    host, slash, path = place.removeprefix("www.").partition("/")
    host_regex = r"(?:[^/]+\.)?" + translate(host[2:]) if host.startswith("*.") else translate(host or "*")
    parameters = (pair.partition("=") for pair in query.split("&") if pair)
    return Pattern(
        re.compile(host_regex + translate((slash + path).rstrip("/")) + r"(?:/|$)", re.ASCII),
        {name: re.compile(translate(value) + r"(?![\w-])", re.ASCII) for name, _, value in parameters},
    )


def domains_of(pattern: str) -> list[str]:
    """The last two labels of each host that a pattern names: "*" for any host, and none if it starts at its path."""
    host = pattern.partition("/")[0]
    if host == "*":
        return [host]
    return re.findall(r"[\w-]+\.[\w-]+(?=\)?$|\|)", host)


def fixed_text(pattern: str) -> str:
    """The longest run of text that every URL of a pattern holds."""
    required = re.sub(r"\[.*\]|\(.*\)|\{[^{}]*\}", "*", pattern)
    return max(re.split(r"[*?&]", required), key=len)


def fill(template: str, value_of: Callable[[str], str | None]) -> str | None:
    """The URL, or None if a value outside brackets is missing. A bracket with a missing value is left out."""
    url = ""
    for is_optional, text, rest in _pieces(template):
        for name, following in rest:
            if not (value := value_of(name)):
                if not is_optional:
                    return None
                break
            text += value + following
        else:
            url += f"&{text[1:]}" if text.startswith("?") and "?" in url else text
    return url


@cache
def _pieces(template: str) -> list[tuple[bool, str, list[tuple[str, str]]]]:
    """For each stretch: whether it is in brackets, its first text, and each name with the text that follows it."""
    stretches = [PLACEHOLDER.split(stretch) for stretch in re.split(r"[][]", template)]
    return [
        (index % 2 == 1, texts[0], list(zip(texts[1::2], texts[2::2], strict=True)))
        for index, texts in enumerate(stretches)
        if texts != [""]
    ]
