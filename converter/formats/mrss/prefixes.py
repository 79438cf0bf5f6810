"""Moves the namespace declarations of kept elements to the root, where podcast directories look for them."""

import re
from collections.abc import Iterable
from functools import partial

# Text and attribute values have their angle brackets escaped, so this finds nothing but tags.
_TAG = re.compile(rb"<[^<>]* xmlns:[^<>]*>")
# An attribute's value is matched too, so that nothing in it is taken for a declaration.
_DECLARATION = re.compile(rb' xmlns:([^\s="]+)="[^"]*"|="[^"]*"')


class Prefixes:
    def __init__(self, head: bytes, items: Iterable[bytes]) -> None:
        """The root declares each prefix as the channel, or else the first of `items`, has it."""
        end = head.index(b">", head.index(b"<rss"))
        self._declared: dict[bytes, bytes] = {}
        self._learn(head[: end + 1])
        own = len(self._declared)
        for text in (head[end:], *items):
            self._learn(text)
        # The usual case: a declaration right after a tag's name.
        leading = b"|".join(map(re.escape, self._declared.values()))
        self._without_leading = partial(re.compile(rb"(<[^\s<>]++)(?:%b)" % leading).sub, rb"\1")
        added = b"".join(b"\n    " + declaration for declaration in list(self._declared.values())[own:])
        self.head = head[:end] + added + self.without_repeats(head[end:])

    def _learn(self, text: bytes) -> None:
        for tag in _TAG.findall(text) if b" xmlns:" in text else ():
            for found in _DECLARATION.finditer(tag):
                if found[1]:
                    self._declared.setdefault(found[1], found[0])

    def without_repeats(self, text: bytes) -> bytes:
        """Without the declarations that the root has. A prefix that has two meanings here keeps all of its own."""
        if b" xmlns:" not in text:
            return text
        if (short := self._without_leading(text)).count(b" xmlns:") == 0:
            return short
        parts = (found for tag in _TAG.findall(text) for found in _DECLARATION.finditer(tag))
        staying = {found[1] for found in parts if self._declared.get(found[1]) != found[0]}

        def cleaned(tag: re.Match[bytes]) -> bytes:
            return _DECLARATION.sub(lambda found: found[0] if found[1] in staying else b"", tag[0])

        return _TAG.sub(cleaned, text)
