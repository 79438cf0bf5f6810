import gzip
import io

import pytest
from vidcross.errors import CompressionError
from vidcross.formats.base import UNREADABLE
from vidcross.sources.decode import EncodingError, encoding_named, open_stream

# More than is read at once.
PADDINGS = [0, 58_253, 58_254, 120_000]
ROW = b"aaa,bbbb\n"


def read(data, encoding=None, charset=None):
    stream = open_stream(io.BytesIO(data), encoding, None, charset)
    return b"".join(iter(lambda: stream.read(100_000), b"")).decode(), stream


LEGACY = [
    ("iso-8859-1", b"\x93ok\x94 \x80", "“ok” €"),
    ("Shift_JIS", b"\x87\x40\xfb\xfc", "①髙"),
    ("euc-jp", b"\xad\xa1", "①"),
    ("iso-2022-jp", "日本語".encode("iso-2022-jp"), "日本語"),
    ("tis-620", "วิดีโอ…".encode("cp874"), "วิดีโอ…"),
    ("gb2312", "镕😀".encode("gb18030"), "镕😀"),
    # These bytes are also valid UTF-8.
    ("gbk", "学习".encode("gbk"), "学习"),
    ("euc-kr", "똠".encode("cp949"), "똠"),
    ("windows-1251", "Відео".encode("cp1251"), "Відео"),
    ("latin1", "CAFÉ™".encode("cp1252"), "CAFÉ™"),
]


@pytest.mark.parametrize(("label", "data", "text"), LEGACY)
@pytest.mark.parametrize("way", ["meta", "late meta", "xml", "header", "option"])
def test_a_label_means_what_it_means_to_a_browser(label, data, text, way):
    start = {
        "meta": f'<html><!-- <meta charset="koi8-r"> --><meta charset="{label}">',
        "late meta": f'<html><!--{"x" * 3000}--><meta http-equiv="Content-Type" content="text/html; charset={label}">',
        "xml": f'<?xml version="1.0" encoding="{label}"?><rss>',
    }.get(way, '<meta charset="koi8-r">')
    charset = {"header": label, "option": "utf-8"}.get(way)
    result, stream = read(start.encode() + data, label if way == "option" else None, charset)
    assert result == start + text
    assert stream.is_assumed is False
    assert stream.error is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be"])
def test_a_byte_order_mark_wins_and_is_removed(encoding):
    assert read("\ufeffa😀".encode(encoding), "koi8-r", "gbk")[0] == "a😀"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "shift_jis", "gb18030", "iso-2022-jp", "cp932"])
@pytest.mark.parametrize("text", ["a" + "日本語" * 100_000, "ab" + "日本語 \n" * 100_000], ids=["one word", "lines"])
def test_characters_that_lie_across_two_reads(encoding, text):
    assert read(text.encode(encoding), encoding)[0] == text


@pytest.mark.parametrize("rows", PADDINGS)
def test_undeclared_text_that_is_not_utf8_is_windows_1252(rows):
    data = "„Spaß“ « café\xa0»\n".encode("cp1252") + ROW * rows + b"Caf\xe9"
    text, stream = read(data)
    assert text == data.decode("cp1252")
    assert stream.is_assumed


@pytest.mark.parametrize("rows", PADDINGS)
@pytest.mark.parametrize("is_first", [True, False])
def test_utf8_with_a_stray_byte_is_refused_wherever_it_lies(rows, is_first):
    good = "é\n".encode()
    before = b"A" if is_first else good + ROW * rows + b"A"
    text, stream = read(before + b"\xe9B\n" + (ROW * rows + good if is_first else b""))
    # Far from any UTF-8, the stray byte passes for Windows-1252, and it is the UTF-8 that does not fit.
    lines = (1, rows + 2) if is_first else (rows + 2,)
    assert "Ã" not in text
    assert isinstance(stream.error, EncodingError)
    assert any(f"line {line} " in str(stream.error) for line in lines)
    assert "--encoding" in str(stream.error)


@pytest.mark.parametrize("rows", PADDINGS)
@pytest.mark.parametrize("label", ["ISO-8859-1", "windows-1251", "Shift_JIS"])
def test_utf8_under_a_legacy_declaration_is_read_as_utf8(rows, label):
    document = f'<?xml version="1.0" encoding="{label}"?>{ROW.decode() * rows}Café’s'
    text, stream = read(document.encode())
    assert text == document
    assert stream.encoding == label.lower()


@pytest.mark.parametrize(
    "data",
    [
        b'{"name": "Caf\xe9"}',
        b'<?xml version="1.0"?><rss>Caf\xe9</rss>',
        b"<!-- a feed --><rss>Caf\xe9</rss>",
        b'<html><meta charset="utf-8">Caf\xe9</html>',
        b'<html><meta charset="latin1">A\x81B',
        b'<html><meta charset="latin2">\x93ok\x94',
        b'<html><meta charset="shift_jis">\x93',
        b'<?xml version="1.0" encoding="klingon"?><rss>\xe9',
        b'<?xml version="1.0" encoding="idna"?><rss>\xe9',
        "title\nПривет".encode("cp1251"),
    ],
)
def test_what_cannot_be_read_rightly_is_refused(data):
    text, stream = read(data)
    assert text.replace(UNREADABLE, "").isascii()
    assert UNREADABLE in text if data.startswith(b"<html") else "--encoding" in str(stream.error)


@pytest.mark.parametrize("charset", ["x-user-defined", "iso-2022-kr", "klingon", "hex", "utf-16", "a\0b", "undefined"])
def test_an_odd_charset_does_not_harm_ascii(charset):
    text, stream = read(b"<rss>a</rss>", charset=charset)
    assert text == "<rss>a</rss>"
    assert stream.error is None


def test_markup_in_a_cell_or_a_description_declares_nothing():
    for start in (b"title,description\nA,", b"<rss><![CDATA["):
        assert read(start + b'<meta charset="koi8-r">\xe9')[0][-1] in "é>"


def test_bad_bytes_are_marked_but_only_in_a_page():
    text, stream = read(b'<!doctype html><meta charset="utf-8">a\xe2\x80...b')
    assert text.endswith(f"a{UNREADABLE}...b")
    assert not stream.error
    assert isinstance(read(b"<rss>a\xe2\x80...b")[1].error, EncodingError)


def test_damage_below_is_not_blamed_on_the_encoding():
    text, stream = read(gzip.compress("日本語".encode() * 50_000)[:-30])
    assert text.startswith("日本語")
    assert isinstance(stream.error, CompressionError)


def test_a_text_file_is_not_decoded_again():
    document = '<?xml version="1.0" encoding="koi8-r"?>é'
    assert open_stream(io.StringIO("\ufeff" + document), "gbk", is_callers=True).read(99) == document.encode()
    stream = open_stream(io.StringIO("a\n\udce9"), None, is_callers=True)
    assert stream.read(99) == b"a\n"
    assert "line 2" in str(stream.error)


def test_a_label_that_browsers_lack_is_pythons():
    assert read(b"\x82", "cp437")[0] == "é"
    assert read(b"\x80", "latin_1")[0] == "€"
    assert encoding_named("rot13") is encoding_named("klingon") is None
