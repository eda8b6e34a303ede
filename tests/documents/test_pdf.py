import random
import re

import pypdfium2
import pytest

from sprag.documents.pdf import geometry
from tests.documents.builders import SCAN, convert, lines, pdf, rule, table_rows, text

LEFT = [
    "Marshes store carbon in their wet soil and",
    "the layers build up for centuries, so teams",
    "core them in spring and weigh what they",
]
LEFT += ["find in a field laboratory near the shore,", "where the samples are dried and sent to a"]
RIGHT = [
    "second team that dates each of the layers",
    "and works out how fast the store has grown",
    "since the sea wall was built along the bay",
]
RIGHT += ["by farmers who wanted more land for their", "cattle and sheep to graze on in the summer."]


@pytest.fixture
def markdown(tmp_path):
    return lambda *pages, **options: convert(tmp_path, pdf(*pages, **options))[1]


def cells(rows, xs, y=100, step=16, by_column=False):
    placed = [(x, y + at * step, words) for at, row in enumerate(rows) for x, words in zip(xs, row) if words]
    return "".join(text(*cell) for cell in (sorted(placed) if by_column else placed))


@pytest.mark.parametrize("line_by_line", [False, True])
def test_columns_are_read_one_after_the_other_however_they_were_drawn(markdown, line_by_line):
    page = text(60, 60, "A title that runs right across both of the columns", 18)
    page += cells(list(zip(LEFT, RIGHT)), (60, 290), step=12, by_column=not line_by_line)
    expected = f"# A title that runs right across both of the columns {' '.join(LEFT + RIGHT)}"
    assert " ".join(markdown(page).split()) == expected


@pytest.mark.parametrize("by_column", [False, True])
def test_a_table_without_lines_keeps_its_empty_cells(markdown, by_column):
    rows = [
        ["Part", "Bin", "Count", "State"],
        ["Bolt M4", "", "12", "ok"],
        ["", "B-7", "", "lost"],
        ["Nut", "C-1", "9", ""],
    ]
    assert table_rows(markdown(cells(rows, (60, 160, 260, 360), by_column=by_column))) == rows


def test_a_table_on_its_side_is_read_upright(markdown):
    rows = [["Part", "Bin", "Count"], ["Bolt", "", "12"], ["Nut", "C-1", "9"]]
    assert table_rows(markdown("0 1 -1 0 800 0 cm\n" + cells(rows, (60, 160, 260), y=300))) == rows


def test_a_ruled_table_has_its_merges_and_wrapped_cells(markdown):
    page = "".join(rule(50, y, 350, y) for y in (88, 120, 150)) + rule(150, 104, 350, 104)
    page += "".join(rule(x, 88, x, 150) for x in (50, 150, 350)) + rule(250, 104, 250, 150)
    page += cells([["Area", "Sales"], ["", "May", "June"], ["North and", "", "7"]], (55, 155, 255)) + text(
        55, 144, "east"
    )
    assert table_rows(markdown(page)) == [
        ["Area", "Sales", "←"],
        ["↑", "May", "June"],
        ["North and east", "", "7"],
    ]


def test_a_table_that_runs_on_gets_its_header_again(markdown):
    first, second = [["Name", "Count"], ["a", "1"], ["b", "2"]], [["c", "3"], ["d", "4"]]
    assert table_rows(markdown(cells(first, (60, 200)), cells(second, (60, 200)))) == [*first, first[0], *second]


def test_a_long_label_keeps_the_figures_beside_its_last_line(markdown):
    rows = [["Item", "Sum"], ["Rent", "10"], ["Costs that are not named", ""], ["anywhere else", "4"]]
    assert table_rows(markdown(cells(rows, (60, 260), step=12)))[1:] == [
        ["Rent", "10"],
        ["Costs that are not named anywhere else", "4"],
    ]


def test_lists_code_leaders_and_watermarks(markdown):
    page = "q 0.7 0.7 -0.7 0.7 400 -100 cm " + text(200, 300, "DRAFT COPY", 40) + "Q\n"
    page += lines(60, 100, ["• First", "• Second"]) + lines(60, 150, ["if a:", "    b = 1"], font="M")
    page += text(60, 200, "Costs . . . . . . . . . . 12")
    assert markdown(page) == "- First\n- Second\n\n```\nif a:\n    b = 1\n```\n\nCosts 12\n\nDRAFT COPY\n"


def test_a_hyphen_at_the_end_of_a_line_goes_only_from_a_broken_word(markdown):
    page = lines(
        60,
        100,
        [
            "The operation is limited in time, and the opera-",
            "tion that follows it is in its turn a strictly time-",
            "limited one.",
        ],
    )
    assert "the operation that follows it is in its turn a strictly time-limited one." in markdown(page)


def test_a_running_footer_is_kept_once_but_a_rising_invoice_number_always(markdown):
    pages = [
        text(60, 40, f"Invoice {1001 + n}") + lines(60, 200, LEFT) + text(60, 760, f"Acme, page {n + 1}")
        for n in range(4)
    ]
    result = markdown(*pages)
    assert re.findall(r"Acme, page \d", result) == ["Acme, page 1"]
    assert re.findall(r"Invoice (\d+)", result) == ["1001", "1002", "1003", "1004"]


def test_form_values_stand_beside_their_labels_and_comments_follow(markdown):
    name = "/Subtype/Widget/FT/Tx/T(name)/V<FEFFAE40BBFCC218>/Rect[100 688 300 704]"
    tick = "/Subtype/Widget/FT/Btn/T(agree)/V/Yes/AS/Yes/AP<</N<</Yes null>>>>/Rect[100 649 112 661]"
    note = "/Subtype/Text/T(Ann)/Contents(Check this)/Rect[0 0 9 9]"
    result = markdown(text(60, 100, "Name:") + text(60, 140, "Agree:"), annotations=[name, tick, note])
    for expected in ("Name: 김민수", "Agree: ☒", "- name: 김민수", "Comment by Ann: Check this"):
        assert expected in " ".join(result.replace("|", " ").split())


def test_a_large_picture_leaves_a_mark_on_its_page(markdown):
    figure = SCAN.replace("612 0 0 792", "300 0 0 300")
    assert markdown(text(60, 100, "See below.") + figure) == "See below.\n\n[picture]\n"


def test_scanned_pages_among_others_are_named(tmp_path):
    summary, result = convert(tmp_path, pdf(lines(60, 100, LEFT), SCAN + text(60, 780, "Scanned with an app"), ""))
    assert (summary["scanned_pages"], summary["omitted"]) == ([2], {"scanned_pages": 1})
    assert "<!-- Page 2 -->\n\n[scanned page" in result


@pytest.mark.parametrize(("spaced", "expected"), [(True, "PDF로 변환 완료"), (False, "PDF 로 변환 완료")])
def test_air_before_a_korean_particle_is_no_space_where_the_file_has_real_ones(spaced, expected):
    words = [
        geometry.Word(word, (23 * at, 0, 23 * at + 20, 10), 10, at)
        for at, word in enumerate(["PDF", "로", "변환", "완료"])
    ]
    words[1].spaced = words[2].spaced = spaced
    assert geometry.joined(words) == expected


def random_page(seed):
    choose = random.Random(seed)
    xs = sorted(choose.sample(range(40, 520, 20), choose.randint(1, 6)))
    drawn, words = [], []
    for y in range(100, choose.randint(101, 500), choose.choice([11, 14, 22])):
        for x in xs:
            if choose.random() < 0.7:
                own = [
                    choose.choice(["w{}x", "W{}x", "9{}7"]).format(len(words) + n + 1000)
                    for n in range(choose.choice([1, 1, 4]))
                ]
                words += own
                start = choose.choice(["", "", "", "• ", "1. ", "$ ", "..... "])
                size, font = choose.choice([3, 3, 3, 10, 16]), choose.choice("FFFFBM")
                drawn.append((x, text(x, y + choose.choice([0, 0, 0, 3]), start + " ".join(own) + " ", size, font)))
    page = "".join(command for _, command in choose.choice([drawn, sorted(drawn), drawn[::-1]]))
    for _ in range(choose.choice([0, 8, 30])):
        x, y = choose.choice(xs) - 4, choose.randrange(88, 500, 22)
        page += choose.choice([rule(x, y, x, 500), rule(x, y, 600, y), rule(36, y, x, y), rule(x, 88, x, y)])
    return page + text(40, 700, "end"), words


@pytest.mark.parametrize("seed", range(60))
def test_no_layout_loses_a_word(markdown, seed):
    page, words = random_page(seed)
    result = markdown(page)
    found = pypdfium2.PdfDocument(pdf(page))[0].get_textpage().get_text_range()  # it skips some overprinted letters
    assert [word for word in words if word in found and word not in result] == []


@pytest.mark.parametrize("spacing", [1.5, 3, 5])
def test_widely_set_letters_are_words(markdown, spacing):
    assert markdown(f"{spacing} Tc\n" + text(60, 100, "TERMS OF A SALE")) == "TERMS OF A SALE\n"


def test_short_words_in_a_file_without_space_characters_stay_apart(markdown):
    assert (
        markdown("BT /F 10 Tf 60 700 Td [(join)-300(a)-300(b)-300(c)-300(d)-300(then)] TJ ET") == "join a b c d then\n"
    )


def test_a_name_in_mixed_case_is_mended_where_the_document_spells_it_whole(markdown):
    page = lines(
        60, 100, ["TraceMonkey is fast, and we timed Trace-", "Monkey on a machine in the Rhine-", "Main area."]
    )
    assert "timed TraceMonkey on a machine in the Rhine-Main area." in markdown(page)


@pytest.mark.parametrize("shift", [0, 12, 24])
def test_a_wrapped_cell_stays_in_its_row_at_any_vertical_alignment(markdown, shift):
    wrapped = ["Card payment to the Northern", "Railway for season tickets and", "lounge access"]
    xs = (60, 130, 330)
    page = cells([["Date", "Item", "Debit"], ["1 May", "Rent", "900"]], xs, step=18)
    page += text(60, 136 + shift, "3 May") + lines(130, 136, wrapped) + text(330, 136 + shift, "240")
    page += cells([["9 May", "Fee", "5"]], xs, y=178)
    assert table_rows(markdown(page))[2:] == [["3 May", " ".join(wrapped), "240"], ["9 May", "Fee", "5"]]


def test_an_address_block_does_not_head_the_table_below_it(markdown):
    rows = [["Date", "Item", "Debit", "Credit"], ["1 May", "Rent", "900", ""], ["2 May", "Pay", "", "70"]]
    page = cells([["Bill to", "Ship to"], ["Hanbit", "Pier"], ["Seoul", "Busan"]], (60, 160), step=12)
    page += cells(rows, (60, 160, 260, 360), y=150)
    assert table_rows(markdown(page).split("\n\n")[-1]) == rows


def test_a_centred_heading_over_short_labels_does_not_cut_the_table(markdown):
    page = text(95, 84, "Offense") + text(200, 84, "Men") + text(260, 84, "Women")
    rows = [["All", "9", "8"], ["Violent crime", "5", "4"], ["Murder and other", "", ""], ["killings", "2", "1"]]
    found = table_rows(markdown(page + cells(rows, (60, 200, 260), step=13)))
    assert found == [["Offense", "Men", "Women"], *rows[:2], ["Murder and other killings", "2", "1"]]


def test_air_is_told_from_a_space_by_its_width_in_a_file_without_space_characters():
    placed = (("2026", 0), ("년", 22), ("상반기", 45.2), ("실적", 68.4), (".", 88.5))
    words = [geometry.Word(word, (left, 0, left + 20, 10), 10, at) for at, (word, left) in enumerate(placed)]
    words[3].spaced = True
    assert geometry.joined(words) == "2026년 상반기 실적."


def test_a_short_cell_that_wraps_beside_a_long_one_stays_in_its_row(markdown):
    long = ["Steel bracket with a mounting kit and two", "spare screws"]
    page = cells([["Item", "Description", "Qty"]], (60, 110, 360))
    page += lines(60, 118, ["A-", "100"]) + lines(110, 118, long) + text(360, 118, "4")
    assert table_rows(markdown(page))[1:] == [["A-100", " ".join(long), "4"]]


def test_a_second_table_with_other_columns_starts_anew(markdown):
    first = [["Flag", "Meaning"], ["quiet", "Print nothing at all, whatever else may happen to the job"]]
    second = [["Name", "Role", "City"], ["Ann", "Sales", "Oslo"], ["Bo", "Data", "Lima"]]
    page = cells(first, (60, 140)) + text(60, 140, "Staff:") + cells(second, (60, 150, 300), y=160)
    assert table_rows(markdown(page).split("Staff:")[1]) == second


def test_a_sheared_font_keeps_the_spaces_that_only_gaps_show(markdown):
    assert markdown("BT /F 10 Tf 1 0 0.33 1 60 700 Tm [(sums)-280(may)-280(differ.)] TJ ET") == "sums may differ.\n"


def test_an_italic_line_over_a_paragraph_is_a_heading(markdown):
    title = "BT /F 10 Tf 1 0 0.3 1 60 704 Tm (Salt Marshes) Tj ET\n"
    assert markdown(title + lines(60, 100, LEFT)).startswith("## Salt Marshes\n\nMarshes store")


@pytest.mark.parametrize("font", ["ABCDEF+SFBX1000", "CMBX12", "MyriadPro-BdIt"])
def test_a_bold_font_is_known_by_its_short_name(tmp_path, font):
    data = pdf(text(60, 80, "Method", font="B") + lines(60, 100, LEFT))
    assert convert(tmp_path, data.replace(b"Helvetica-Bold", font.encode()))[1].startswith("# Method\n")
