import sys

import pytest

from sprag.documents import limits
from sprag.documents.result import Refusal
from tests.documents.builders import convert, table_rows, zipped

needs_reader = pytest.mark.skipif(sys.version_info < (3, 10), reason="this reader needs Python 3.10")

PREFIXES = {"office": "office", "text": "text", "table": "table", "draw": "drawing"}
NAMESPACES = " ".join(f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for x, name in PREFIXES.items())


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
def test_rtf_keeps_comments_headers_and_footers(tmp_path):
    margins = rb"{\header\pard\b Draft\par}{\headerf\pard\b Draft\par}{\footer\pard - 3 -\par}{\footerl\pard Acme\par}"
    comment = rb"{\*\atnid A}{\*\atnauthor Ann}\chatn{\*\annotation{\*\atndate 1}\pard\plain Too {\b high}}"
    data = rb"{\rtf1\headery720" + margins + rb"\pard Costs" + comment + rb" rose{\footnote By 2%}\par}"
    notes = "[^1]: Comment by Ann: Too high\n[^2]: By 2%"
    assert convert(tmp_path, data)[1] == f"Costs[^1] rose[^2]\n\n{notes}\n\nHeader: Draft\n\nFooter: Acme\n"


@needs_reader
def test_rtf_may_hold_binary_data_escaped_braces_and_a_stray_control(tmp_path):
    data = rb"{\rtf1 {\*\blob\bin20 " + b"{\0" * 10 + rb"}a \{ b" + b"\x02}" + bytes(30)
    assert convert(tmp_path, data)[1] == "a { b\n"
    assert "bin64" in convert(tmp_path, rb"{\rtf1 Run {\b C:\\bin64\\run.exe} first.}")[1]


@needs_reader
def test_tracked_changes_are_marked(tmp_path):
    who = "<office:change-info><text:p>Ann</text:p></office:change-info>"
    body = (
        f'<text:tracked-changes><text:changed-region text:id="a"><text:deletion>{who}<text:p>R&amp;D</text:p>'
        f'</text:deletion></text:changed-region><text:changed-region text:id="b"><text:insertion>{who}'
        "</text:insertion></text:changed-region></text:tracked-changes>"
        '<text:p>Ask <text:change text:change-id="a"/><text:change-start text:change-id="b"/>Sales'
        '<text:change-end text:change-id="b"/></text:p>'
    )
    assert convert(tmp_path, odf("text", body))[1] == "Ask <del>R&D</del><ins>Sales</ins>\n"


@needs_reader
def test_a_slides_chart_gives_its_title_and_data(tmp_path):
    rows = [["Year", "Ducks"], ["2020", "5"]]
    chart = f"<office:chart><chart:title><text:p>Birds</text:p></chart:title>{table(*rows)}</office:chart>"
    page = '<draw:page><draw:frame><draw:object xlink:href="./Object 1"/><draw:image/></draw:frame></draw:page>'
    result = convert(tmp_path, odf("presentation", page, **{"Object 1/content.xml": chart}))[1]
    assert "Birds" in result and table_rows(result) == rows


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
    loose_listing = {"a.opf": parts["a.opf"].replace("<manifest>", "<metadata>&nbsp;</metadata><manifest>")}
    for odd in (loose_listing, {"2.xhtml": chapters["2.xhtml"].encode("utf-16")}):
        assert convert(tmp_path, zipped({**parts, **chapters, **odd}))[1] == "Chapter 1\n\nChapter 2\n"
    for rest in ({}, {"2.xhtml": "<html><body><p"}):
        result = convert(tmp_path, zipped({**parts, "1.xhtml": chapters["1.xhtml"], **rest}))[1]
        assert result == "Chapter 1\n\n[The chapter 2.xhtml is missing or cut off in this file]\n"
    at = data.index(b"2.xhtml") + 12
    with pytest.raises(Refusal, match="damaged"):
        convert(tmp_path, data[:at] + bytes(8) + data[at + 8 :])
