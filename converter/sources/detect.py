"""Tells an input's format from its first bytes."""

import re
from collections.abc import Sequence

from ..errors import EmptyInputError, FormatError
from ..formats.xml.scan import find_root
from ..registry import XML_ROOTS
from ..tables.rows import TableFile

SNIFF_BYTES = 64 * 1024
INDEX = "index"
URL_LIST = "urls"
_BY_ROOT = {name: root.format for name, root in XML_ROOTS.items()} | {b"sitemapindex": INDEX}
_HTML = rb"(?i)<(?:!doctype html|html|head|body|meta|div|script|span|p|h[1-6]|a|article|section|video)[\s>]"
_KNOWN = "a video sitemap, Media RSS, JSON-LD, HTML or CSV"


class ForeignFormat(FormatError):
    """It is recognisably something else, as opposed to a damaged file."""


def sniff(head: bytes, name: str, user_tables: Sequence[TableFile] = ()) -> str:
    text = head.lstrip(b"\xef\xbb\xbf \t\r\n")
    name = name.lower().removesuffix(".gz")
    if not text:
        raise EmptyInputError("it is empty")
    if re.match(rb'(?://[^\n]*\n\s*|/\*[^\n]*\*/\s*)*(?:\{|\[\s*[{\[\]"])', text):
        is_lines = re.match(rb"\{[^\n]*\}[ \t\r]*\n\s*\{|\{[^\n]+\n\{[^\n]+\}[ \t\r]*\n", text)
        return "jsonl" if is_lines or (name.endswith((".jsonl", ".ndjson")) and text[1:2] not in b"\r\n") else "jsonld"
    if text.startswith(b"<"):
        root = find_root(text)
        if root and root.local_name in _BY_ROOT:
            return _BY_ROOT[root.local_name]
        # A DOCTYPE names the root, however far its declarations push that back.
        if not root and (doctype := re.search(rb"<!DOCTYPE\s+(?:\w+:)?(\w+)", text)) and doctype[1].lower() in _BY_ROOT:
            return _BY_ROOT[doctype[1].lower()]
        is_foreign = root and root.local_name != b"html" and (text.startswith(b"<?xml") or root.local_name == b"svg")
        if not is_foreign and (re.search(_HTML, text) or name.endswith((".html", ".htm"))):
            return "html"
        if root:
            raise ForeignFormat(
                f"its root element is <{root.name[:40].decode(errors='replace')}>, so it is not {_KNOWN}"
            )
    elif name.endswith((".html", ".htm")):
        return "html"
    elif re.match(rb"(?:#[^\n]*\n\s*)*https?://\S+[ \t\r]*(?:\n|\Z)", text):
        return URL_LIST
    else:
        from ..formats.spreadsheet.header import columns_of, find_header

        header = find_header(text.decode("ascii", "ignore").splitlines(), columns_of(user_tables))
        if header and (sum(map(bool, header.fields)) > 1 or name.endswith((".csv", ".tsv"))):
            return "csv"
        if name.endswith((".csv", ".tsv")):
            raise ForeignFormat("it has no header row that names fields such as page_url and title")
    raise FormatError(f"its format is unknown: it is not {_KNOWN}. If it is one of them, name it with --from")
