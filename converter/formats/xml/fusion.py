"""Finds records that have lost both tags between them, which leaves the XML well-formed."""

from functools import lru_cache
from itertools import groupby

from lxml import etree

from .names import Element, local_name, split_tag

# A record -> the child that it has only one of
_KEYS = {"item": "link", "entry": "id", "url": "loc"}
_MEDIA = ("content", "group", "enclosure", "video")


def holds_fused_records(container: Element) -> bool:
    if not len(container) or not (find := _second_keys(str(container[0].tag))):
        return False
    return any(_is_fused(key.getparent(), key.tag) for key in find(container))


@lru_cache(maxsize=16)
def _second_keys(record_tag: str) -> etree.XPath | None:
    namespace, name = split_tag(record_tag)
    if not (key := _KEYS.get(name.lower())):
        return None
    return etree.XPath(f"*/n:{key}[2]", namespaces={"n": namespace}) if namespace else etree.XPath(f"*/{key}[2]")


def _is_fused(record: Element, key_tag: str) -> bool:
    """Two addresses that differ, each with media of its own."""
    children = [child for child in record if child.tag == key_tag or _is_media(child)]
    turns = len(list(groupby(child.tag == key_tag for child in children)))
    return turns >= 4 and len({(child.text or "").strip() for child in children if child.tag == key_tag}) > 1


def _is_media(element: Element) -> bool:
    return local_name(element) in _MEDIA or element.get("rel") == "enclosure"
