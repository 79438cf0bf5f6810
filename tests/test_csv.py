import csv
import io
from datetime import date

import pytest
from support import FILE, PAGE, codes, convert, found, read, read_one, titles, url, urlset, video
from validity import assert_valid
from vidcross.formats.spreadsheet.header import columns_of, find_header
from vidcross.tables.load import own_table

ROWS = [
    ["page_url", "title", "description", "content_url", "published"],
    [PAGE, "Crème, brûlée", 'One "line";\nanother – €5', FILE, "2024-03-25"],
    [f"{PAGE}/2", "Second", "", f"{FILE}?2", ""],
]


def saved(rows=ROWS, encoding="utf-8", before="", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return (before + text.getvalue()).encode(encoding)


AS_SAVED = {
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "line feeds": saved(lineterminator="\n"),
    "BOM": saved(encoding="utf-8-sig"),
    "Windows code page": saved(encoding="cp1252", delimiter=";"),
    "Unicode text": saved(encoding="utf-16", delimiter="\t"),
    "header as typed": saved([[" Page URL", "TITLE ", "Description", "Content-Url", "Published"], *ROWS[1:]]),
    "empty rows": saved([[], ROWS[0], [""] * 5, ROWS[1], [], ROWS[2], [" "] * 5]),
    "empty columns": saved([[*row, "", ""] for row in ROWS]),
    "a title": saved([["Videos, March", "", ""], [], *ROWS]),
    "a separator hint": saved(before="sep=;\r\n", delimiter=";"),
    "a row of totals": saved([*ROWS, ["", "Total:", "2", "", ""]]),
    "a local date": saved().replace(b"2024-03-25", b"25.03.2024"),
    "no last line end": saved().rstrip(),
}


@pytest.mark.parametrize("case", AS_SAVED)
def test_a_file_as_spreadsheets_save_it_reads_as_a_clean_one(case):
    videos, report = read(AS_SAVED[case])
    assert [(each.page_url, each.title, each.description, each.published) for each in videos] == [
        (PAGE, "Crème, brûlée", 'One "line";\nanother – €5', date(2024, 3, 25)),
        (f"{PAGE}/2", "Second", None, None),
    ]
    assert report.losses == []


def test_cells_with_line_breaks_survive_in_a_long_file():
    videos = [video(n, description='A "quote",\nand a line\n' * 20 + "end") for n in range(2000)]
    assert read(convert(videos, "csv")[0])[0] == videos


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "'=1", "''-", "＝1", '=HYPERLINK("a","b")', "'Tis"])
def test_no_cell_is_a_formula_and_each_reads_back(text):
    given = video(id=text, title=text, tags=(text, "b"), description=f"a;{text}\t{text}")
    output, _ = convert([given], "csv")
    assert_valid(output, "csv")
    assert read_one(output)[0] == given


def test_an_unknown_column_is_reported():
    assert found(read(saved([["title", "page_url", "Notes"], ["A", PAGE, "check"]]))[1], "node-unmapped").count == 1


def test_a_row_with_too_many_cells_is_rejected_with_its_line():
    videos, report = read(f"title,page_url\nOne, two,{PAGE}\nThree,{PAGE}\n")
    assert titles(videos) == ["Three"] and found(report, "record-unreadable").examples[0].line == 2


def test_a_row_with_no_readable_value_is_no_video():
    videos, report = read(f"title,page_url,duration\n,,(seconds)\nTotal,{PAGE},5\n")
    assert titles(videos) == ["Total"] and found(report, "record-unreadable").examples[0].line == 2


def test_a_quote_that_never_closes_is_no_success():
    videos, report = read(f'title,page_url\nOne,{PAGE}\n"Two,{PAGE}\nThree,{PAGE}\n')
    assert titles(videos) == ["One"] and "input-unfinished" in codes(report)


def test_no_header_can_mean_two_fields():
    for row in own_table("csv").rows["column"]:
        assert find_header([row.path], columns_of(own_table("csv"))).fields == [row.field]


def test_a_page_keeps_its_details_in_a_spreadsheet():
    sheet = convert(urlset(url(before="<lastmod>2024-03-25</lastmod>")), "csv")[0]
    assert read_one(sheet)[0].page.lastmod == date(2024, 3, 25)
