from tests.documents.builders import convert, frame, paragraph, pptx, shape, slide, table_rows, xml

TITLE = '<ph type="title"/>'


def test_slides_follow_the_deck_with_titles_notes_and_comments(tmp_path):
    notes = shape("말할 내용", placeholder='<ph type="body"/>') + shape("7", placeholder='<ph type="sldNum"/>')
    reply = f'<replyLst><reply authorId="b"><txBody>{paragraph("Yes")}</txBody></reply></replyLst>'
    comments = xml("cmLst", f'<cm authorId="a">{reply}<txBody>{paragraph("Sure?")}</txBody></cm>')
    deck = pptx(
        slide(shape("Body", y=50) + shape("첫 장", y=90, placeholder=TITLE), notesSlide=xml("notes", notes)),
        slide(shape("Spare"), 'show="0"', comments=comments),
        authors=xml("authorLst", '<author id="a" name="Ann"/><author id="b" name="Bo"/>'),
    )
    summary, text = convert(tmp_path, deck)
    assert (summary["unit"], summary["count"]) == ("slides", 2)
    assert text == (
        "## Slide 1: 첫 장\n\nBody\n\nNotes: 말할 내용\n\n"
        "## Slide 2 (hidden)\n\nSpare\n\nComment by Ann: Sure?\nReply by Bo: Yes\n"
    )


def test_a_column_stays_with_its_heading_and_shapes_are_read_from_the_top(tmp_path):
    shapes = shape("End", y=200, width=400) + shape("Pros") + shape("Fast", y=30)
    shapes += shape("Cons", x=200) + shape("Dear", x=200, y=30)
    assert convert(tmp_path, pptx(slide(shapes)))[1].split()[3:] == ["Pros", "Fast", "Cons", "Dear", "End"]


def test_bullets_are_inherited_from_the_layout_and_numbers_counted(tmp_path):
    body = '<ph idx="1"/>'
    layout = xml("sldLayout", shape('<lstStyle><lvl1pPr><buChar char="•"/></lvl1pPr></lstStyle>', placeholder=body))
    numbered = '<buAutoNum type="alphaLcParenR" startAt="3"/>'
    content = paragraph("dot") + paragraph("x", numbered) + paragraph("y", numbered) + paragraph("none", "<buNone/>")
    deck = pptx(slide(shape(content, placeholder=body), slideLayout=layout))
    assert convert(tmp_path, deck)[1] == "## Slide 1\n\n- dot\nc) x\nd) y\nnone\n"


def test_a_templates_fixed_text_is_given_once_and_its_prompts_never(tmp_path):
    layout = xml("sldLayout", shape("대외비") + shape("Click to add a title", placeholder=TITLE))
    deck = pptx(slide(shape("One"), slideLayout=layout), slide(shape("Two"), slideLayout=layout))
    assert convert(tmp_path, deck)[1] == "## Slide 1\n\nOne\n\nTemplate text: 대외비\n\n## Slide 2\n\nTwo\n"


def test_merged_cells_keep_their_columns(tmp_path):
    def row(*cells):
        return "<tr>" + "".join(f"<tc {how}><txBody>{paragraph(text)}</txBody></tc>" for text, how in cells) + "</tr>"

    rows = row(("Year", 'gridSpan="2"'), ("", 'hMerge="1"'), ("Total", 'rowSpan="2"'))
    rows += row(("H1", ""), ("H2", ""), ("", 'vMerge="1"')) + row(("", ""), ("5", ""), ("5", ""))
    text = convert(tmp_path, pptx(slide(frame(f"<tbl>{rows}</tbl>"))))[1]
    assert table_rows(text) == [["Year", "Year", "Total"], ["H1", "H2", "Total"], ["", "5", "5"]]


def test_a_chart_with_a_gap_keeps_each_value_in_its_category(tmp_path):
    categories = "".join(f'<pt idx="{at}"><v>{name}</v></pt>' for at, name in enumerate(("Jan", "Feb", "Mar")))
    values = '<formatCode>0%</formatCode><pt idx="0"><v>0.25</v></pt><pt idx="2"><v>0.5</v></pt>'
    series = f"<ser><tx><v>Share</v></tx><cat>{categories}</cat><val>{values}</val></ser>"
    title = f"<title><tx>{paragraph('Growth')}</tx></title>"
    chart = xml("chartSpace", f"<chart>{title}<plotArea><bar3DChart>{series}</bar3DChart></plotArea></chart>")
    text = convert(tmp_path, pptx(slide(frame('<chart r:id="chart"/>'), chart=chart)))[1]
    assert "Chart (bar): Growth" in text
    assert table_rows(text) == [["", "Share"], ["Jan", "25%"], ["Feb", ""], ["Mar", "50%"]]


def test_smart_art_keeps_its_hierarchy(tmp_path):
    names = {"c": "Second", "b": "First", "a": "Chief", "root": ""}
    points = "".join(f'<pt modelId="{key}"><t>{paragraph(name)}</t></pt>' for key, name in names.items())
    links = (("root", "a", 0), ("a", "c", 1), ("a", "b", 0))
    joined = "".join(f'<cxn srcId="{one}" destId="{other}" srcOrd="{order}"/>' for one, other, order in links)
    model = xml("dataModel", f"<ptLst>{points}</ptLst><cxnLst>{joined}</cxnLst>")
    text = convert(tmp_path, pptx(slide(frame('<relIds r:dm="diagramData"/>'), diagramData=model)))[1]
    assert text.endswith("SmartArt:\n- Chief\n   - First\n   - Second\n")


def test_an_arrow_between_shapes_is_spelled_out(tmp_path):
    ends = '<nvCxnSpPr><cNvCxnSpPr><stCxn id="1"/><endCxn id="2"/></cNvCxnSpPr></nvCxnSpPr>'
    arrow = f'<cxnSp>{ends}<spPr><ln><tailEnd type="triangle"/></ln></spPr></cxnSp>'
    deck = pptx(slide(shape("Order", number=1) + shape("Ship", x=200, number=2) + arrow))
    assert convert(tmp_path, deck)[1].endswith("Connector: Order → Ship\n")


def test_a_charts_groups_and_typed_labels_are_kept(tmp_path):
    def points(*named):
        return "".join(f'<pt idx="{at}"><v>{name}</v></pt>' for at, name in named)

    levels = f"<lvl>{points(*enumerate(('H1', 'H2', 'H1')))}</lvl><lvl>{points((0, 2025), (2, 2026))}</lvl>"
    label = f"<dLbls><dLbl><tx>{paragraph('Record')}</tx></dLbl></dLbls>"
    series = f"<ser>{label}<cat>{levels}</cat><val>{points(*enumerate((4, 5, 6)))}</val></ser>"
    chart = xml("chartSpace", f"<chart><plotArea><barChart>{series}</barChart></plotArea></chart>")
    text = convert(tmp_path, pptx(slide(frame('<chart r:id="chart"/>'), chart=chart)))[1]
    assert "Labels: Record" in text
    assert table_rows(text)[1:] == [["2025 / H1", "4"], ["2025 / H2", "5"], ["2026 / H1", "6"]]


def test_a_footer_beside_the_slides_number_and_the_notes_header_are_given_once(tmp_path):
    footer = "<p><r><t>Board use only | </t></r><fld><t>{}</t></fld></p>"
    notes = xml("notes", shape("Rehearsal", placeholder='<ph type="hdr"/>'))
    shapes = (shape(footer.format(number), placeholder='<ph type="ftr"/>') for number in (1, 2))
    text = convert(tmp_path, pptx(*(slide(one, notesSlide=notes) for one in shapes)))[1]
    assert text == "## Slide 1\n\nFooter: Board use only\n\nNotes header: Rehearsal\n\n## Slide 2\n"
