"""Takes vidcross's own script blocks out of a page's bytes, and puts new ones at the end of its head.

No parser gives the byte offsets that it takes to leave all else as it is. So this follows the HTML standard's tokenizer
just far enough to know a tag from what only looks like one, in a comment, a script or an attribute.
"""

import json
import re
from collections.abc import Iterable

_MARK = b"data-vidcross"
_ATTRIBUTES = rb"""(?>[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+"""
_RAW_TEXT = rb"script|style|title|textarea|noscript|template|noframes|xmp|iframe"
# Each is many times as fast as a lazy .*? is.
_IN_COMMENT = rb"(?>[^-]++|-(?!-!?>))*+"
_IN_RAW_TEXT = rb"(?>[^<]++|<(?!/(?P=raw)[\s/>]))*+"
# What is left open runs to the end, so that no part of a damaged page is scanned twice.
_TOKEN = re.compile(
    rb"<!--(?:-?>|%b(?:--!?>|(?P<endless>\Z)))|<[!?][^>]*+>?"
    rb"|<(?P<raw>%b)(?=[\s/>])(?P<attributes>%b)>?%b(?:</(?P=raw)[^>]*+(?P<closed>>)?|\Z)"
    rb"|<(?P<tag>/?[a-z][^\s/>]*+)%b>?|(?P<text>[^\s<][^<]*+)"
    % (_IN_COMMENT, _RAW_TEXT, _ATTRIBUTES, _IN_RAW_TEXT, _ATTRIBUTES),
    re.IGNORECASE,
)
_OWN = re.compile(rb"(?:^|[\s\"'])%b(?:[\s=]|$)" % _MARK)
_IN_HEAD = frozenset(b"html head meta link base script style title noscript template noframes".split())
_BOM = b"\xef\xbb\xbf"


def has_mark(data: bytes) -> bool:
    """A quick test that may be wrongly true."""
    return _MARK in data or _wide_encoding(data) is not None


def marked(block: bytes) -> bytes:
    """A block as the html format writes it, with the attribute by which a later run knows it."""
    return block.replace(b">", b" %b>" % _MARK, 1)


def _wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32. Every other encoding writes markup in ASCII."""
    found = json.detect_encoding(data[:4])
    if found in ("utf-16", "utf-32"):
        return found + ("-le" if data[0] == 0xFF else "-be")
    return None if found.startswith("utf-8") else found


class HtmlFile:
    """Raises UnicodeError for UTF-16 that is cut in two."""

    def __init__(self, data: bytes) -> None:
        self._wide = _wide_encoding(data)
        if self._wide:
            data = data.decode(self._wide, "surrogatepass").encode("utf-8", "surrogatepass")
        self.blocks: list[bytes] = []
        # What lies around them.
        self._rest: list[bytes] = []
        position, last_mark = 0, data.rfind(_MARK)
        for token in _tokens(data) if last_mark >= 0 else ():
            if token.start() > last_mark:
                break
            if token["closed"] and token["raw"].lower() == b"script" and _OWN.search(token["attributes"]):
                # The line end after a block came with it.
                end = token.end() + len(_line_end(data[token.end() : token.end() + 2], at_start=True))
                self._rest.append(data[position : token.start()])
                self.blocks.append(re.sub(rb"\r\n?", b"\n", data[token.start() : token.end()]) + b"\n")
                position = end
        self._rest.append(data[position:])

    def blanked(self) -> bytes:
        """Without the blocks, but with their lines, so that findings name the right ones."""
        lines = [b"\n" * block.count(b"\n") for block in self.blocks]
        return self._encoded(b"".join(part + gap for part, gap in zip(self._rest, [*lines, b""], strict=True)))

    def with_blocks(self, blocks: Iterable[bytes]) -> bytes:
        """Each block is in ASCII, and ends its lines in LF."""
        data = b"".join(self._rest)
        end = _end_of_head(data)
        return self._encoded(data[:end] + b"".join(blocks).replace(b"\n", _line_end(data) or b"\n") + data[end:])

    def _encoded(self, data: bytes) -> bytes:
        return data.decode("utf-8", "surrogatepass").encode(self._wide, "surrogatepass") if self._wide else data


def _line_end(data: bytes, at_start: bool = False) -> bytes:
    found = (re.match if at_start else re.search)(rb"\r\n?|\n", data)
    return found[0] if found else b""


def _tokens(data: bytes) -> Iterable[re.Match[bytes]]:
    if b"\x1b" in data:
        # ISO-2022-JP spells Japanese with ASCII's bytes, < and " among them.
        data = re.sub(rb"\x1b\$[^\x1b]*", lambda found: b"x" * len(found[0]), data)
    return _TOKEN.finditer(data, len(_BOM) * data.startswith(_BOM))


def _end_of_head(data: bytes) -> int:
    """Where </head> is. HTML lets a page leave that out, and then the head ends where its content begins."""
    content = None
    for token in _tokens(data):
        name = (token["tag"] or token["raw"] or b"").lower()
        if name == b"/head":
            return token.start()
        is_left_open = token["endless"] is not None or (token["raw"] and not token["closed"]) or token[0][-1:] != b">"
        if content is None and (token["text"] or is_left_open or (name and name.lstrip(b"/") not in _IN_HEAD)):
            content = token.start()
        if name in (b"body", b"/html"):
            return token.start() if content is None else content
    return len(data) if content is None else content
