"""Decides an input's encoding, once, and turns its bytes into UTF-8. Nothing after this looks at encodings.

webencodings knows the labels of the WHATWG Encoding standard. turbohtml has its decoders and reads <meta>, and is
imported only for input that is not UTF-8.
"""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import BytesIO
from tempfile import SpooledTemporaryFile

from .. import limits
from ..errors import InputError
from .bytestream import CHUNK, ByteStream

UTF_8 = "utf-8"
WINDOWS_1252 = "windows-1252"
# With `marks_pages`, this noncharacter stands where a page's bytes could not be read.
UNREADABLE = "\ufdd0"

# Decoders put a lone surrogate for bad bytes. No text holds one, and encoding to UTF-8 finds it at no cost.
_BAD = "\udfff"
_MARK_BAD = "vidcross-mark"
codecs.register_error(_MARK_BAD, lambda error: (_BAD, getattr(error, "end", 0)))

_MULTI_BYTE = ("big5", "euc-jp", "euc-kr", "gb18030", "gbk", "shift_jis")
_PROLOG = rb"(?:\s|<!--.*?-->|<\?.*?\?>)*+"
_PAGE = rb"(?is)" + _PROLOG + rb"(?:[^<{\[,]{0,200})<(?:!doctype\s+html|html|head)[\s>]"
# XML and JSON are UTF-8 by their standards, unless they say otherwise.
_XML_OR_JSON = (
    rb'(?is)\s*(?:\{|\[\s*[{\["]|<\?xml)|' + _PROLOG + rb"<(?:!doctype\s+)?(?:\w+:)?(?:rss|feed|urlset|sitemapindex)\b"
)
_XML_DECLARATION = rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)"""
_META_CHARSET = rb"""(?i)<meta\s[^<>]*?charset\s*=\s*["']?\s*([\w.:-]+)"""
# A UTF-8 character, except those that Windows-1252 spells as a letter and closing punctuation, like ß“ or É™.
_CLOSING = rb"[\x85\x91-\x94\x96\x97\x99\xa0\xab\xae\xb0\xb4\xbb]"
_SURELY_UTF_8 = (
    rb"[\xc2-\xf4](?:(?<=[\xc2-\xc5])[\x80-\xbf]|(?<=[\xc6-\xdf])(?!%s)[\x80-\xbf]|(?<=[\xe0-\xf4])(?!%s{2})[\x80-\xbf]{2})"
    % (_CLOSING, _CLOSING)
)
# No Western word has five accented letters in a row, but any Russian or Greek one would seem to.
_OTHER_SCRIPT = rb"[\xc0-\xff]{5}"


class EncodingError(InputError):
    """An input's bytes do not fit its encoding, or its encoding is unknown."""


def decoded(stream: ByteStream, *, forced: str | None, charset: str | None, marks_pages: bool = False) -> ByteStream:
    """Valid UTF-8 without a byte order mark. Bad bytes end it with an EncodingError.

    With `marks_pages`, bad bytes in an HTML page become UNREADABLE instead, because they are mostly in a part that
    has nothing to do with its videos. The caller must then refuse every value that holds that character.
    """
    head = stream.peek(CHUNK)
    chunks = iter(lambda: stream.read(CHUNK), b"")
    try:
        encoding = _from_first_bytes(head) or (forced and _known(forced))
        declared = encoding or _declared(head, charset)
        if not encoding:
            encoding = declared or UTF_8
            if declared != UTF_8 and (declared or not re.match(_XML_OR_JSON, head)):
                encoding, chunks = _checked(chunks, declared)
    except EncodingError as error:
        return _failed(error)
    except OSError as error:
        return _failed(InputError(f"it could not be copied to a temporary file ({error.strerror}); set TMPDIR"))
    texts = _as_utf_8(chunks, stream, encoding, marks_pages and bool(re.match(_PAGE, head)))
    result = ByteStream(lambda _: next(texts, b""))
    result.encoding, result.declared, result.is_assumed = encoding, declared, not declared and encoding != UTF_8
    return result


def encoding_of(page: bytes) -> str:
    """The encoding in which a page is read. All but UTF-16 and UTF-32 write markup in ASCII."""
    return decoded(ByteStream(BytesIO(page).read), forced=None, charset=None).encoding


def encoding_named(label: str) -> str | None:
    """The WHATWG encoding that a label means, or else the Python codec."""
    if label.lower() == UTF_8:
        return UTF_8
    from webencodings import lookup

    with suppress(LookupError, ValueError):
        found = lookup(label)
        if not found or found.name == "replacement":
            # Only a codec for text can encode a string.
            "".encode(label)
            label = codecs.lookup(label).name.removesuffix("-sig")
            found = lookup(label) or lookup(label.replace("_", "-"))
        return str(found.name) if found and found.name != "replacement" else label
    return None


def _known(label: str) -> str:
    if encoding := encoding_named(label):
        return encoding
    raise EncodingError(f"its encoding, {label[:40]}, is unknown; name the real one with --encoding")


def _failed(error: InputError) -> ByteStream:
    def read(_: int) -> bytes:
        raise error

    stream = ByteStream(read)
    stream.peek(1)
    return stream


def _from_first_bytes(head: bytes) -> str | None:
    """By a byte order mark, or by the zero bytes of UTF-16 and UTF-32."""
    found = json.detect_encoding(head[:4])
    if found in ("utf-16", "utf-32"):
        return found + ("le" if head[0] == 0xFF else "be")
    return None if found == UTF_8 else found.removesuffix("-sig").replace("-le", "le").replace("-be", "be")


def _declared(head: bytes, charset: str | None) -> str | None:
    """By the header, or else by the document. An unknown label in a header is ignored, as browsers do."""
    if not charset or not encoding_named(charset):
        found = re.match(_XML_DECLARATION, head)
        charset = found[1].decode() if found else _meta_charset(head)
    # ASCII is part of UTF-8. And the first bytes have shown that this is not UTF-16, whatever it says.
    if not charset or charset.lower() in ("ascii", "us-ascii"):
        return None
    encoding = _known(charset)
    return UTF_8 if encoding.startswith(("utf-16", "utf-32")) else encoding


def _meta_charset(head: bytes) -> str | None:
    is_markup = head.lstrip().startswith(b"<") or re.match(_PAGE, head)
    if not is_markup or (re.match(_XML_OR_JSON, head) and not re.match(_PAGE, head)):
        return None
    labels = [label.decode().lower() for label in re.findall(_META_CHARSET, head)]
    if set(labels) <= {UTF_8}:
        return UTF_8 if labels else None
    import turbohtml

    # Only a parser knows which <meta> counts, and which is in a comment or a script.
    page = turbohtml.parse(head)
    if page.encoding == "replacement":
        # The standard's name for encodings that browsers refuse, such as ISO-2022-KR. Python has some of them.
        return str(labels[0])
    return page.encoding if page.encoding_confidence == "certain" else None


def _checked(chunks: Iterator[bytes], declared: str | None) -> tuple[str, Iterator[bytes]]:
    """UTF-8 or a legacy encoding. That may show only in the last line, so what is read until then is set aside."""
    legacy = declared or WINDOWS_1252
    is_western = legacy == WINDOWS_1252
    # A short Chinese word can be valid two-byte UTF-8 by chance, so there only a longer character counts.
    sign = _SURELY_UTF_8 if is_western else rb"[\xe0-\xf4]" if legacy in _MULTI_BYTE else rb"[\xc2-\xf4]"
    if not declared:
        sign += b"|" + _OTHER_SCRIPT
    seen = SpooledTemporaryFile(4 * limits.MIB)  # noqa: SIM115
    decoder = codecs.getincrementaldecoder(UTF_8)(_MARK_BAD)
    is_valid, has_sign, tail = True, False, b""
    for chunk in chunks:
        seen.write(chunk)
        if not (chunk.isascii() and tail.isascii()):
            is_valid = is_valid and _BAD not in decoder.decode(chunk)
            has_sign = has_sign or bool(re.search(sign, tail + chunk))
            if has_sign if is_western else not is_valid:
                break
        tail = chunk[-4:]
    else:
        is_valid = is_valid and not decoder.decode(b"", True)
    # A sign that it is not Windows-1252 makes it UTF-8 even with bad bytes, which are then refused with their line.
    is_utf_8 = (has_sign or (is_valid and not declared)) if is_western else (has_sign and is_valid)

    def again() -> Iterator[bytes]:
        with seen:
            seen.seek(0)
            yield b""
            yield from iter(lambda: seen.read(CHUNK), b"")
        yield from chunks

    # Once it has started, the generator closes the file even if nobody reads on.
    next(replay := again())
    return UTF_8 if is_utf_8 else legacy, replay


def _as_utf_8(chunks: Iterator[bytes], source: ByteStream, encoding: str, marks: bool) -> Iterator[bytes]:
    line_feeds = returns = 0
    for number, text in enumerate(_texts(chunks, source, encoding)):
        if not number:
            text = text.lstrip("\ufeff")
        if not encoding.startswith("utf-"):
            # A C1 control in a legacy encoding is always a byte of some other encoding.
            text = re.sub("[\x80-\x9f\ufffd]", _BAD, text)
        try:
            data, is_whole = (text.replace(_BAD, UNREADABLE) if marks else text).encode(), True
        except UnicodeEncodeError as error:
            data, is_whole = text[: error.start].encode(), False
        if data:
            yield data
        line_feeds += data.count(b"\n")
        if not line_feeds:
            returns += data.count(b"\r")
        if not is_whole:
            name = encoding.upper() if encoding.startswith("utf-") else encoding
            line = 1 + (line_feeds or returns)
            raise EncodingError(f"the bytes at line {line} are not {name}; name the real encoding with --encoding")


def _texts(chunks: Iterator[bytes], source: ByteStream, encoding: str) -> Iterator[str]:
    decode = _decoder(encoding)
    try:
        for chunk in chunks:
            yield decode(chunk, False)
        rest = decode(b"", True)
    except UnicodeError:
        # Python's odd codecs, such as idna, take no error handler.
        rest = _BAD
    if source.error:
        # A character that the damage cut in two is no fault of the encoding.
        yield rest.rstrip(_BAD + "\ufffd")
        raise source.error
    yield rest


def _decoder(encoding: str) -> Callable[[bytes, bool], str]:
    if not encoding.startswith("utf-"):
        from webencodings import lookup

        if (found := lookup(encoding)) and found.name == encoding:
            return _whatwg_decoder(encoding)
    return codecs.getincrementaldecoder(encoding)(_MARK_BAD).decode


def _whatwg_decoder(encoding: str) -> Callable[[bytes, bool], str]:
    """Python's codecs of the same names lack thousands of characters. These take only whole characters."""
    import turbohtml.detect  # noqa: F401 (it registers the whatwg-* codecs)

    held = bytearray()

    def decode(chunk: bytes, is_last: bool) -> str:
        # White space is never part of another character.
        end = max(map(chunk.rfind, b" \r\n")) + 1
        held.extend(chunk[:end])
        text = ""
        if end or is_last:
            text = bytes(held).decode(f"whatwg-{encoding}")
            held.clear()
        held.extend(chunk[end:])
        if len(held) > limits.RECORD_BYTES:
            raise InputError(limits.RECORD_TOO_LARGE)
        return text

    return decode
