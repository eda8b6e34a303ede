import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sprag.documents import sheets
from sprag.documents.ooxml import number_formats
from tests.documents.builders import convert, grid, sheet, table_rows, xlsx, xml

ACCOUNTING = r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("stored", "code", "shown"),
    [
        ("0.30000000000000004", "General", "0.3"),
        ("123456789012", "", "123456789012"),
        ("1234567890123456", "General", "1234567890123456"),
        ("12.5", number_formats.BUILT_IN[44], "$12.50"),
        ("1234.5", "₩#,##0", "₩1,235"),
        ("2.675", "0.00", "2.68"),
        ("-0.001", "0.00", "0.00"),
        ("-5.5", ACCOUNTING, "$(5.50)"),
        ("0", ACCOUNTING, "$-"),
        ("-12", "0;[Red]0", "-12"),
        ("-3", "▲0;▼0", "▼3"),
        ("-0.123", "+0.0%;-0.0%", "-12.3%"),
        ("1234567", '#,##0,"천원"', "1,235천원"),
        ("1012345678", "000-0000-0000", "010-1234-5678"),
        ("5551234567", "[<=9999999]###-####;(###) ###-####", "(555) 123-4567"),
        ("12345.678", "[$€-407] #,##0.00", "€ 12,345.68"),
        ("0.000123", "0.0E+00", "1.2E-04"),
        ("12345", "##0.0E+0", "12.3E+3"),
        ("3.14159", "# ??/??", "3 14/99"),
        ("42", ";;;", "42"),
        ("1.75", "[h]:mm", "42:00"),
        ("0.0424", "mm:ss.0", "01:03.4"),
        ("46100.6", 'yyyy"년" m"월" d"일" (aaa)', "2026년 3월 19일 (목)"),
        ("46100.6", "[$-412]AM/PM h:mm", "오후 2:24"),
        ("46100.999999", "dd/mm/yyyy hh:mm:ss", "20/03/2026 00:00:00"),
        ("46100", "dddd, mmm d", "Thursday, Mar 19"),
        ("59", "yyyy-mm-dd", "1900-02-28"),
        ("-1", "yyyy-mm-dd", "-1"),
        ("1e30", "yyyy-mm-dd", "1E+30"),
    ],
)
def test_a_number_is_shown_as_its_format_asks(stored, code, shown):
    assert number_formats.apply(stored, code) == shown


@given(st.floats(), st.text('0#?.,%;"\\_*[]/ymdhsE+-@<=$ a', max_size=14))
def test_any_format_shows_something(number, code):
    assert number_formats.apply(repr(number), code)


def test_titles_are_text_and_merged_headers_stand_over_their_columns(tmp_path):
    rows = [["Budget"], ["Team", "H1", None, "H2"], [None, "Plan", "Real", "Plan", "Real"], ["Sales", 1, None, 3, 4]]
    rows += [[None, 5, 6, None, 8], [], ["NA", 9, None, None, 0], [], [None, None, None, None, 12]]
    merges = "".join(f'<mergeCell ref="{area}"/>' for area in ("A1:E1", "A2:A3", "B2:C2", "D2:E2", "A4:A5"))
    text = convert(tmp_path, xlsx({"Plan": sheet(grid(rows), merges)}))[1]
    assert text.startswith("## Sheet: Plan\n\nBudget\n\n|")
    assert table_rows(text) == [
        ["Team", "H1", "H1", "H2", "H2"],
        ["Team", "Plan", "Real", "Plan", "Real"],
        ["Sales", "1", "", "3", "4"],
        ["Sales", "5", "6", "", "8"],
        ["NA", "9", "", "", "0"],
        ["", "", "", "", "12"],
    ]


def test_tables_above_and_beside_each_other_each_get_their_header(tmp_path):
    rows = [["a", "b"], [1, 2, None, "c", "d"], [3, 4, None, 5, 6], [], ["e", "f"], [7, 8]]
    text = convert(tmp_path, xlsx({"S": sheet(grid(rows))}))[1]
    assert re.findall(r"(.*)\n\|-", text) == ["| a | b |", "| c | d |", "| e | f |"]


@pytest.mark.parametrize("top", [[[None, "Centred title"]], [["Date:", 5]], [["Made by", "Kim"], ["Unit", "won"]]])
def test_what_stands_directly_above_a_table_is_not_its_header(tmp_path, top):
    text = convert(tmp_path, xlsx({"S": sheet(grid([*top, list("abcd"), [1, 2, 3, 4]]))}))[1]
    assert text.endswith("\n\n| a | b | c | d |\n|-|-|-|-|\n| 1 | 2 | 3 | 4 |\n")


def test_uncached_formulas_and_all_that_is_hidden_are_marked(tmp_path):
    cells = grid(
        [["n", "twice"], [1, ("", '<f t="shared" si="0">A2*$A$2&amp;"A1"</f>')], [2, ("", '<f t="shared" si="0"/>')]]
    )
    cells.update(A4=3, B4=('t="str"', '<f>""</f><v></v>'), A5=4, B5=("", "<f>A5*2</f><v>8</v>"))
    first = sheet(cells, before='<cols><col min="1" max="1" hidden="1"/></cols>', hidden_rows=[3])
    text = convert(tmp_path, xlsx({"Open": first, "Shut": sheet({"A1": "x"})}, hidden=["Shut"]))[1]
    assert [row[1] for row in table_rows(text)] == ["twice", '=A2*$A$2&"A1"', '=A3*$A$2&"A1"', "", "8"]
    for mark in ("uncached formulas", "Hidden rows (included): 3", "Hidden columns (included): A", "Shut (hidden)"):
        assert mark in text


def test_shared_strings_styles_and_the_1904_calendar(tmp_path):
    strings = xml("sst", "<si><r><t>東</t></r><r><t>京_x000A_都</t></r><rPh><t>トウキョウ</t></rPh></si>")
    styles = xml("styles", '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>')
    cells = grid([[('t="s"', "<v>0</v>"), ('s="1"', "<v>1</v>"), ('t="b"', "<v>1</v>"), ('t="e"', "<v>#N/A</v>")]])
    book = xlsx({"S": sheet(cells)}, properties='date1904="1"', sharedStrings=strings, styles=styles)
    assert table_rows(convert(tmp_path, book)[1]) == [["東京<br>都", "1904-01-02", "TRUE", "#N/A"]]


def test_a_thread_is_given_once(tmp_path):
    thread = xml("T", '<threadedComment ref="A1" personId="p"><text>Why?</text></threadedComment>')
    notes = xml(
        "comments", '<commentList><comment ref="A1"><text><t>[Threaded] Why?</t></text></comment></commentList>'
    )
    people = xml("personList", '<person id="p" displayName="Ann"/>')
    book = xlsx({"S": sheet({"A1": "x"}, threadedComment=thread, comments=notes)}, person=people)
    assert convert(tmp_path, book)[1] == "## Sheet: S\n\nx\n\nComment by Ann on A1: Why?\n"


def test_the_far_corner_and_a_merge_of_everything_cost_nothing(tmp_path):
    book = xlsx({"S": sheet({"A1": "near", "XFD1048576": "far"}, '<mergeCell ref="A1:XFC1048576"/>')})
    assert convert(tmp_path, book)[1] == "## Sheet: S\n\nnear\nfar\n"


def test_a_long_sheet_is_whole_and_its_outline_points_at_the_right_lines(tmp_path):
    long = sheet(grid([["id", "n"], *([f"r{n}", n] for n in range(12_000))]))
    summary, text = convert(tmp_path, xlsx({"Long": long, "Last": sheet({"A1": "end"})}))
    lines = text.split("\n")[:-1]
    assert [row[0] for row in table_rows(text)[1:]] == [f"r{n}" for n in range(12_000)]
    assert summary["lines"] == len(lines)
    entries = [
        re.fullmatch(r" *- (?:from `)?(.*?)`?: (\d+)-(\d+)", line) for line in lines[1 : summary["outline_lines"]]
    ]
    for entry in (entries[0], *entries[2:]):
        assert lines[int(entry[2]) - 1].endswith(entry[1])
    assert (entries[-1][1], int(entries[-1][3])) == ("Sheet: Last", len(lines))


@given(st.dictionaries(st.tuples(st.integers(1, 12), st.integers(1, 7)), st.booleans(), max_size=40))
def test_every_cell_appears_exactly_once(cells):
    rows = {}
    for (row, column), numeric in sorted(cells.items()):
        rows.setdefault(row, {})[column] = f"{row * 100 + column}" + ("" if numeric else "x")
    found = re.findall(r"\d+x?", "\n".join(sheets.blocks(rows, [], addresses=False)))
    assert sorted(found) == sorted(text for row in rows.values() for text in row.values())


def test_a_row_with_gaps_after_an_empty_row_is_no_new_header(tmp_path):
    rows = [["Task", "Days", "Note"], ["Plan", 3, "ok"], [], ["Review", None, "blocked"], ["Ship", 2, "late"]]
    text = convert(tmp_path, xlsx({"S": sheet(grid(rows))}))[1]
    assert text.count("|-|-|-|") == 1
    assert table_rows(text)[2] == ["Review", "", "blocked"]


@pytest.mark.parametrize(("recalculate", "shown"), [(1, "=A2*2"), (0, "0")])
def test_the_zero_that_a_library_stores_for_every_formula_is_no_value(tmp_path, recalculate, shown):
    cells = grid([["a", "b", "c"], [0, ("", "<f>A2*2</f><v>0</v>"), ("", "<f>1+6</f><v>7</v>")]])
    book = xlsx({"S": sheet(cells)}, after=f'<calcPr fullCalcOnLoad="{recalculate}"/>')
    assert table_rows(convert(tmp_path, book)[1])[1] == ["0", shown, "7"]
