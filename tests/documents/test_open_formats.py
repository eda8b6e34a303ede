import struct
import sys

import pytest

from sprag.documents import limits
from sprag.documents.result import Refusal
from tests.documents.builders import convert, package, part, table_rows, zipped

needs_reader = pytest.mark.skipif(sys.version_info < (3, 10), reason="this reader needs Python 3.10")

NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text", "table")
)


def odf(kind, body, **parts):
    content = f"<office:document-content {NAMESPACES}><office:body><office:{kind}>{body}</office:{kind}></office:body>"
    media_type = f"application/vnd.oasis.opendocument.{kind}"
    return zipped({"mimetype": media_type, "content.xml": f"{content}</office:document-content>", **parts})


def table(*rows):
    def cell(text):
        if text is None:
            return "<table:covered-table-cell/>"
        span = ' table:number-columns-spanned="2"' * (text == "Total")
        return f"<table:table-cell{span}><text:p>{text}</text:p></table:table-cell>"

    lines = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return f'<table:table table:name="S">{lines}</table:table>'


@needs_reader
def test_a_text_has_headings_lists_merged_cells_and_comments(tmp_path):
    comment = "<office:annotation><text:p>Too<text:s/>high</text:p></office:annotation>"
    body = f'<text:h text:outline-level="2">Plan</text:h><text:p>Costs{comment}</text:p>'
    body += "<text:list><text:list-item><text:p>One</text:p></text:list-item></text:list>"
    body += table(["Item", "Unit", "Sum"], ["Total", None, "7"])
    expected = "## Plan\n\nCosts [Comment: Too high]\n\n- One\n\n| Item | Unit | Sum |\n|-|-|-|\n| Total | | 7 |\n"
    assert convert(tmp_path, odf("text", body))[1] == expected


@needs_reader
def test_a_sheets_title_is_not_its_header(tmp_path):
    result = convert(tmp_path, odf("spreadsheet", table(["Ducks"], [""], ["Year", "Count"], ["2020", "5"])))[1]
    assert result == "Ducks\n\n| Year | Count |\n|-|-|\n| 2020 | 5 |\n"


@needs_reader
def test_rtf_in_a_korean_code_page(tmp_path):
    row = rb"\trowd\cellx900\cellx1800\intbl %s\cell %s\cell\row"
    data = rb"{\rtf1\ansi\ansicpg949 " + row % (rb"\'c0\'cc\'b8\'a7", b"n") + row % (b"a", b"1") + b"}\r\n\0"
    assert table_rows(convert(tmp_path, data)[1]) == [["이름", "n"], ["a", "1"]]


@needs_reader
def test_a_binary_workbook(tmp_path):
    def record(kind, data=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(data)]) + data

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    rows = b"".join(
        record(0, struct.pack("<I21x", number))
        + b"".join(record(6, struct.pack("<II", column, 0) + wide(text)) for column, text in enumerate(row))
        for number, row in enumerate([["이름", "n"], ["a", "1"]])
    )
    book = record(131) + record(143) + record(156, bytes(8) + wide("s") + wide("S")) + record(144) + record(132)
    parts = part("xl/workbook.bin", book, {"s": ("worksheet", "s.bin")})
    parts["xl/s.bin"] = record(129) + record(145) + rows + record(146) + record(130)
    summary, result = convert(tmp_path, package("xl/workbook.bin", parts))
    assert (summary["format"], table_rows(result)) == ("xlsb", [["이름", "n"], ["a", "1"]])


@needs_reader
def test_the_parts_count_together_but_pictures_do_not(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 50_000)
    assert convert(tmp_path, odf("text", "<text:p>Hi</text:p>", **{"a.png": bytes(60_000)}))[1] == "Hi\n"
    with pytest.raises(Refusal, match="unpacked"):
        convert(tmp_path, odf("text", "", **{"a.xml": bytes(30_000), "b.xml": bytes(30_000)}))


@needs_reader
def test_a_book_with_one_damaged_chapter_is_not_passed_off_as_whole(tmp_path):
    chapters = {f"{at}.xhtml": f"<html><body><p>Chapter {at}</p></body></html>" for at in (1, 2)}
    items = "".join(f'<item id="{name}" href="{name}" media-type="application/xhtml+xml"/>' for name in chapters)
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="a.opf"/></rootfiles></container>',
        "a.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
    }
    data = zipped({**parts, **chapters})
    assert convert(tmp_path, data)[1] == "Chapter 1\n\nChapter 2\n"
    at = data.index(b"2.xhtml") + 12
    with pytest.raises(Refusal, match="damaged"):
        convert(tmp_path, data[:at] + bytes(8) + data[at + 8 :])
