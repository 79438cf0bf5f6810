"""Repairs the XML damage whose meaning is certain, and leaves every other byte and every line number alone.

lxml's `recover` is no substitute: it turns ?x=1&y=2 into ?x=1=2 and then drops every later &amp;.
"""

import re
from collections.abc import Iterator
from html.entities import html5

from .scan import BARE_LESS, NAME_START, Root

Repair = tuple[int, str]  # the offset of the damage, and what it was

_CONTROLS = rb"[\x00-\x08\x0b\x0c\x0e-\x1f]+|\xef\xbf[\xbe\xbf]"
_REFERENCE = rb"&#(?:0*[0-9]{1,8}|[xX]0*[0-9a-fA-F]{1,8});"
_PADDED_NAMESPACE = rb"""(xmlns(?<=\sxmlns)(?::[\w.-]+)?\s*+=\s*+["'])(?:\s++([^\s"']++)\s*+|([^\s"']++)\s++)(["'])"""
_BARE_AMPERSAND = rb"&(?!(?:amp|lt|gt|quot|apos);)"
_SECTION = rb"<(?:!\[CDATA\[.*?(?:\]\]>|\Z)|!--.*?(?:-->|\Z)|\?%b.*?(?:\?>|\Z))" % NAME_START
_DAMAGE = re.compile(
    rb"(?s)(?P<literal>%b)|(?P<less>%b)" % (_SECTION, BARE_LESS)
    + rb"|%b(?:(?P<name>%b[\w.:\x80-\xff-]*+);|(?P<references>%b(?:%b)*))?|%b"
    % (_BARE_AMPERSAND, NAME_START, _REFERENCE[1:], _REFERENCE, _CONTROLS)
)
# Where _DAMAGE may match, once each byte that may begin one of _CONTROLS is a NUL.
_SUSPECTS = [re.compile(pattern) for pattern in (rb"<[^A-Za-z/<]", _BARE_AMPERSAND, rb"\x00")]
_CONTROLS_AS_NUL = bytes(0 if re.match(_CONTROLS, b"%c\xbf\xbf" % byte) else byte for byte in range(256))
_TAG = rb"(?s)%b|(?P<tag><%b[^<>]*+>)" % (_SECTION, NAME_START)
_PREFIX = rb"""\A<([\w.-]++):|"[^"]*+"|'[^']*+'|\s([\w.-]++):([\w.-]++)\s*+="""


def repair(data: bytes, declared_entities: frozenset[bytes]) -> tuple[bytes, list[Repair]]:
    repairs: list[Repair] = []

    def trim(tag: re.Match[bytes]) -> bytes:
        trimmed, count = re.subn(_PADDED_NAMESPACE, _trimmed, tag[0]) if tag["tag"] else (tag[0], 0)
        repairs.extend([(tag.start(), "spaces around a namespace")] * count)
        # Its length is kept, so that the offsets of the other repairs hold.
        return trimmed

    if re.search(_PADDED_NAMESPACE, data):
        data = re.sub(_TAG, trim, data)
    parts: list[bytes] = []
    position = 0
    for found in _damage_in(data):
        repaired, what = _repaired(found, declared_entities)
        if repaired != found[0]:
            repairs.append((found.start(), what))
            parts += data[position : found.start()], repaired
            position = found.end()
    return b"".join([*parts, data[position:]]), sorted(repairs)


def _damage_in(data: bytes) -> Iterator[re.Match[bytes]]:
    """What `_DAMAGE.finditer` gives. `re` finds a pattern that begins with a fixed byte twenty times as fast."""
    marked, end = data.translate(_CONTROLS_AS_NUL), 0
    for start in sorted([found.start() for suspect in _SUSPECTS for found in suspect.finditer(marked)]):
        if start >= end and (found := _DAMAGE.match(data, start)):
            end = found.end()
            yield found


def _trimmed(found: re.Match[bytes]) -> bytes:
    trimmed = found[1] + (found[2] or found[3]) + found[4]
    return (trimmed + b"\n" * (found[0].count(b"\n") - trimmed.count(b"\n"))).ljust(len(found[0]))


def undeclared_prefixes(data: bytes) -> list[str]:
    """Those that its tags use and none of them declares."""
    used: dict[bytes, None] = {}
    declared = {b"xml", b""}
    for tag in filter(None, re.findall(_TAG, data)):
        for of_element, of_attribute, name in re.findall(_PREFIX, tag):
            if of_attribute == b"xmlns":
                declared.add(name)
            else:
                used[of_element or of_attribute] = None
    return [prefix.decode() for prefix in used if prefix not in declared]


def _repaired(found: re.Match[bytes], declared_entities: frozenset[bytes]) -> tuple[bytes, str]:
    text = found[0]
    if found["less"] is not None:
        return b"&lt;", "a bare <"
    if name := found["name"]:
        if name in declared_entities:
            return text, ""
        if characters := html5.get(name.decode(errors="replace") + ";"):
            return _as_references(characters), "an HTML entity"
        return b"&amp;" + text[1:], "a bare &"
    if found["references"]:
        return _repaired_references(text), "a character reference that XML forbids"
    if text == b"&":
        return b"&amp;", "a bare &"
    if text.startswith(b"<!--") and text.endswith(b"-->") and b"--" in text[4:-2] and b"<!--" not in text[4:]:
        return b"<!--%b-->" % (b"\n" * text.count(b"\n")), "-- within a comment"
    return re.sub(_CONTROLS, _without_controls, text), "a control character"


def _without_controls(found: re.Match[bytes]) -> bytes:
    # A vertical tab or a form feed parts two words.
    return b" " if b"\x0b" in found[0] or b"\x0c" in found[0] else b""


def _repaired_references(text: bytes) -> bytes:
    spelled = re.findall(rb"#([xX]?)(\w+)", text)
    numbers = [int(digits, 16 if mark else 10) for mark, digits in spelled]
    if all(map(_is_xml_character, numbers)) and b"X" not in text:
        return text
    units = "".join(" " if n in (11, 12) else chr(n) for n in numbers if n <= 0x10FFFF)
    paired = units.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return _as_references("".join(char for char in paired if _is_xml_character(ord(char))))


def _is_xml_character(number: int) -> bool:
    return number in (9, 10, 13) or 0x20 <= number < 0xD800 or 0xE000 <= number < 0xFFFE or 0xFFFF < number <= 0x10FFFF


def _as_references(characters: str) -> bytes:
    return b"".join(b"&#%d;" % ord(char) for char in characters)


def declaration_first(head: bytes) -> bytes:
    """Move whitespace from before the XML declaration to after it."""
    return re.sub(rb"\A(\xef\xbb\xbf)?((?:\s|\xef\xbb\xbf)+)(<\?xml\s[^>]*>)", _swap, head)


def _swap(found: re.Match[bytes]) -> bytes:
    return (found[1] or b"") + found[3] + b"\n" * found[2].count(b"\n")


def declare(head: bytes, root: Root, prefix: str, namespace: str) -> bytes:
    return head[: root.name_end] + f' xmlns:{prefix}="{namespace}"'.encode() + head[root.name_end :]
