import struct

import pytest

from sprag.documents.result import Refusal
from tests.documents.builders import convert, package, part, table_rows


def record(kind, data=b""):
    def number(value):
        return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)

    return number(kind) + number(len(data)) + data


def wide(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def row(number, *texts, hidden=False):
    cells = (cell(6, column, wide(text)) for column, text in enumerate(texts))
    return record(0, struct.pack("<I7xB13x", number, 0x10 * hidden)) + b"".join(cells)


def cell(kind, column, value, style=0):
    return record(kind, struct.pack("<II", column, style) + value)


def xlsb(sheet, *, state=0, strings=b"", styles=b"", comments=b""):
    book = record(156, struct.pack("<II", state, 1) + wide("s") + wide("표"))
    links = {"s": ("worksheet", "s.bin"), "t": ("sharedStrings", "t.bin"), "y": ("styles", "y.bin")}
    parts = {**part("xl/workbook.bin", book, links), **part("xl/s.bin", sheet, {"c": ("comments", "c.bin")})}
    return package("xl/workbook.bin", {**parts, "xl/t.bin": strings, "xl/y.bin": styles, "xl/c.bin": comments})


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        (cell(2, 1, struct.pack("<i", -1234 << 2 | 3)), "-12.34"),
        (cell(2, 1, struct.pack("<d", 1.5)[4:]), "1.5"),
        (cell(5, 1, struct.pack("<d", 0.256), style=1), "25.6%"),
        (cell(9, 1, struct.pack("<d", 7) + b"formula"), "7"),
        (cell(3, 1, b"\x07"), "#DIV/0!"),
        (cell(4, 1, b"\x01"), "TRUE"),
        (cell(7, 1, struct.pack("<I", 0)), "이름"),
        (cell(62, 1, b"\x01" + wide("rich")), "rich"),
        (record(17, bytes(4) + wide("next")), "next"),
    ],
)
def test_each_kind_of_cell(tmp_path, stored, shown):
    formats = record(44, struct.pack("<H", 164) + wide("0.0%"))
    styles = formats + record(47, bytes(16)) + record(617) + record(47, bytes(16)) + record(47, b"\0\0\xa4" + bytes(13))
    data = xlsb(row(0, "a", "b") + row(1, "c") + stored, strings=record(19, b"\0" + wide("이름")), styles=styles)
    summary, result = convert(tmp_path, data)
    assert (summary["format"], table_rows(result)) == ("xlsb", [["a", "b"], ["c", shown]])


def test_what_is_hidden_or_lies_beside_the_cells_is_kept(tmp_path):
    sheet = row(0, "Area", "Sum") + row(1, "North", "1") + row(2, "", "2", hidden=True)
    sheet += record(176, struct.pack("<4I", 1, 2, 0, 0)) + record(479, bytes(2) + wide("&CDraft") + b"\xff" * 20)
    comments = record(632, wide("Ann")) + record(635, struct.pack("<5I", 0, 1, 1, 1, 1))
    result = convert(tmp_path, xlsb(sheet, state=1, comments=comments + record(637, b"\0" + wide("Low"))))[1]
    assert table_rows(result) == [["Area", "Sum"], ["North", "1"], ["North", "2"]]
    kept = ("Sheet: 표 (hidden)", "Hidden rows (included): 3", "Comment by Ann on B2: Low", "Header: Draft")
    assert all(text in result for text in kept)


def test_records_run_across_the_chunks_of_a_large_sheet(tmp_path):
    rows = [[f"r{number}", "x" * (1 + number % 300)] for number in range(1000)]
    assert table_rows(convert(tmp_path, xlsb(b"".join(row(at, *texts) for at, texts in enumerate(rows))))[1]) == rows


@pytest.mark.parametrize("sheet", [row(0, "a", "b")[:-1], row(0) + cell(6, 0, wide("ab")[:-2])])
def test_a_sheet_that_is_cut_off_is_refused(tmp_path, sheet):
    with pytest.raises(Refusal, match="damaged"):
        convert(tmp_path, xlsb(sheet))
