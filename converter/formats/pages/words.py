"""Searches a page's bytes for many words at once."""

from collections.abc import Iterable

from ahocorasick_rs import BytesAhoCorasick, MatchKind

# The library compares up to 64 words with SIMD, ten times as fast as a regular expression, if they are varied enough.
_WORDS_A_PASS = 48


class Words:
    def __init__(self, words: Iterable[str]) -> None:
        listed = sorted(set(words))
        count = -(-len(listed) // _WORDS_A_PASS)
        groups = (listed[start::count] for start in range(count))
        self._passes = [
            (group, BytesAhoCorasick([word.encode() for word in group], MatchKind.LeftmostLongest)) for group in groups
        ]

    def find(self, page: bytes) -> list[tuple[str, int]]:
        """Each word that occurs, and its offset. Of two that begin at one place, the shorter may be missing."""
        return [
            (words[number], start)
            for words, search in self._passes
            for number, start, _ in search.find_matches_as_indexes(page)
        ]
