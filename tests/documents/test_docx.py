import pytest

from tests.documents.builders import convert, docx, paragraph, run, table_rows, xml


@pytest.fixture
def markdown(tmp_path):
    return lambda *arguments, **parts: convert(tmp_path, docx(*arguments, **parts))[1]


def cell(text, properties=""):
    return f"<tc><tcPr>{properties}</tcPr>{text if text.startswith('<') else paragraph(text)}</tc>"


def table(*rows):
    return "<tbl>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</tbl>"


def item(text, list_id=1, level=0, more=""):
    return paragraph(text, f'{more}<numPr><ilvl val="{level}"/><numId val="{list_id}"/></numPr>')


def numbering(*levels, lists=""):
    defined = "".join(
        f'<lvl ilvl="{at}"><start val="1"/><numFmt val="{style}"/><lvlText val="{text}"/></lvl>'
        for at, (style, text) in enumerate(levels)
    )
    first = '<num numId="1"><abstractNumId val="0"/></num>'
    return xml("numbering", f'<abstractNum abstractNumId="0">{defined}</abstractNum>{first}{lists}')


def test_headings_come_from_style_names_and_inherited_outline_levels(markdown):
    styles = xml(
        "styles",
        '<style styleId="1"><name val="heading 1"/></style>'
        '<style styleId="base"><pPr><outlineLvl val="1"/></pPr></style>'
        '<style styleId="mine"><name val="장 제목"/><basedOn val="base"/></style>',
    )
    body = (
        paragraph("개요", '<pStyle val="1"/>') + paragraph("배경", '<pStyle val="mine"/>') + paragraph("# no heading")
    )
    assert markdown(body, styles=styles) == "# 개요\n\n## 배경\n\n\\# no heading\n"


def test_list_numbers_count_restart_and_carry_on(markdown):
    restarted = (
        '<num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="7"/></lvlOverride></num>'
    )
    definition = numbering(("decimal", "제%1조"), ("ganada", "%2."), ("lowerRoman", "%1.%3)"), lists=restarted)
    body = item("a") + item("b", 1, 1) + item("c", 1, 1) + item("d", 1, 2) + paragraph("between")
    body += item("e") + item("f", 1, 1) + item("g", 2) + item("h", 2)
    expected = "제1조 a\n   가. b\n   나. c\n      1.i) d\n\nbetween\n\n제2조 e\n   가. f\n제7조 g\n제8조 h\n"
    assert markdown(body, numbering=definition) == expected


def test_a_deleted_item_takes_no_number_and_a_heading_keeps_its_own(markdown):
    deleted = item("gone", more="<rPr><del/></rPr>").replace(run("gone"), f"<del>{run('gone')}</del>")
    body = item("one") + deleted + item("two", more='<outlineLvl val="0"/>')
    assert markdown(body, numbering=numbering(("decimal", "%1."))) == "1. one\n\n<del>gone</del>\n\n# 2. two\n"


def test_values_after_merged_and_missing_cells_stay_under_their_header(markdown):
    wide, start, more = '<gridSpan val="2"/>', '<vMerge val="restart"/>', "<vMerge/>"
    body = table(
        cell("Team", start) + cell("Half", wide) + cell("Note"),
        cell("", more) + cell("Q1") + cell("Q2") + cell("-"),
        cell("Sales", start) + cell("40", wide) + cell("late"),
        cell("", more) + cell("1", start) + cell("2") + cell("ok"),
        '<trPr><gridBefore val="1"/></trPr>' + cell("", more) + cell("3") + cell("new"),
    )
    assert table_rows(markdown(body)) == [
        ["Team", "Half", "Half", "Note"],
        ["Team", "Q1", "Q2", "-"],
        ["Sales", "40", "←", "late"],
        ["Sales", "1", "2", "ok"],
        ["", "↑", "3", "new"],
    ]


def test_a_cell_holds_bars_lines_controls_and_tables(markdown):
    controlled = f"<sdt><sdtContent>{cell('a|b')}</sdtContent></sdt>"
    body = table(controlled + cell(paragraph("one") + paragraph("two")) + cell(table(cell("x") + cell("y"))))
    assert markdown(body) == "| a\\|b | one<br>two | x ¦ y |\n|-|-|-|\n"


def test_notes_are_numbered_as_they_appear_and_comments_quote_their_place(markdown):
    body = (
        f'<p>{run("Pay")}<r><footnoteReference id="9"/></r><commentRangeStart id="0"/>{run(" in May")}'
        '<commentRangeEnd id="0"/><r><commentReference id="0"/></r><r><footnoteReference id="4"/></r></p>'
    )
    notes = "".join(f'<footnote id="{key}">{paragraph(text)}</footnote>' for key, text in ((4, "Late"), (9, "Early")))
    comments = xml("comments", f'<comment id="0" author="김민수">{paragraph("확인 필요")}</comment>')
    assert markdown(body, footnotes=xml("footnotes", notes), comments=comments) == (
        'Pay[^1] in May[^2][^c1]\n\n[^1]: Early\n[^2]: Late\n[^c1]: Comment by 김민수 on "in May": 확인 필요\n'
    )


def test_tracked_changes_hidden_text_and_powers_are_marked(markdown):
    body = f"<p><del><r><delText>ten</delText></r></del><ins>{run('12')}</ins>{run(' m')}"
    body += run("2", '<vertAlign val="superscript"/>') + run("psst", "<vanish/>") + run("!", '<b val="0"/>') + "</p>"
    assert markdown(body) == "<del>ten</del><ins>12</ins> m<sup>2</sup>[hidden: psst]!\n"


def test_a_text_box_appears_once(markdown):
    box = f"<txbxContent>{paragraph('Boxed')}</txbxContent>"
    twice = f"<Choice><drawing>{box}</drawing></Choice><Fallback><pict>{box}</pict></Fallback>"
    assert markdown(f"<p>{run('Text')}<r><AlternateContent>{twice}</AlternateContent></r></p>") == "Text\n\n> Boxed\n"


def test_links_fields_check_boxes_and_equations(markdown):
    def field(instruction, shown, data=""):
        begin = f'<r><fldChar fldCharType="begin">{data}</fldChar><instrText>{instruction}</instrText></r>'
        return f'{begin}{run(shown)}<r><fldChar fldCharType="end"/></r>'

    body = f'<p><hyperlink r:id="a">{run("one")}</hyperlink>' + field('HYPERLINK "https://b.example"', " two ")
    body += field("FORMCHECKBOX", " ", "<ffData><checkBox><checked/></checkBox></ffData>")
    body += (
        f"<oMath><f><num>{run('a')}</num><den><sSup><e>{run('b')}</e><sup>{run('2')}</sup></sSup></den></f></oMath></p>"
    )
    assert markdown(body, {"a": ("hyperlink", "https://a.example")}) == (
        "[one](https://a.example) [two](https://b.example) ☒ $\\frac{a}{b^{2}}$\n"
    )


def test_code_keeps_its_lines_and_indentation(markdown):
    body = "".join(paragraph(line, '<pStyle val="SourceCode"/>') for line in ("# start", "", "    go()"))
    assert markdown(body) == "```\n# start\n\n    go()\n```\n"


def test_headers_and_pictures_are_reported(tmp_path):
    body = '<p><r><drawing><inline><docPr descr="A map"/><graphic><pic/></graphic></inline></drawing></r></p>'
    summary, text = convert(
        tmp_path, docx(body, header=xml("hdr", paragraph("Draft")), footer=xml("f", paragraph("3")))
    )
    assert (text, summary["omitted"]) == ("Header: Draft\n\n[picture: A map]\n", {"pictures": 1})


def test_controls_go_and_korean_is_composed(markdown):
    assert markdown(paragraph("\u1112\u1161\u11ab\u202e\x9b글")) == "한글\n"


@pytest.mark.parametrize(
    ("header", "kept"), [("2026-03-14", True), ("02-555-0199", True), ("- 3 -", False), ("3 / 12", False)]
)
def test_a_header_of_figures_is_kept_unless_it_is_the_page_number(markdown, header, kept):
    assert (f"Header: {header}" in markdown(paragraph("Body"), header=xml("hdr", paragraph(header)))) == kept


def test_hidden_text_in_several_runs_is_marked_once(markdown):
    runs = "".join(run(piece, "<vanish/>") for piece in ("floor", " ", "price"))
    assert markdown(f"<p>{runs}</p>") == "[hidden: floor price]\n"


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_imported_html_reads_alike_in_each_encoding(markdown, codec):
    chunk = {"word/chunk.html": "<p>분기 보고</p>".encode(codec)}
    links = {"html": ("aFChunk", "chunk.html")}
    assert markdown('<altChunk r:id="html"/>', links, chunk=lambda name: chunk) == "분기 보고\n"
