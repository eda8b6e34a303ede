"""Generated tables in many layouts, one example of each hard kind, and what must not become a table."""

import random

import pytest

from sprag.documents.pdf.geometry import Word
from sprag.documents.pdf.tables import ruling
from sprag.documents.pdf.tables.grid import DOUBTFUL
from tests.documents import layouts
from tests.documents.builders import convert, lines, pdf, rule, table_rows, text


@pytest.fixture
def markdown(tmp_path):
    return lambda page: convert(tmp_path, pdf(page))[1]


def cells(rows, xs, y=100, step=14, **options):
    placed = ((x, y + at * step, words) for at, row in enumerate(rows) for x, words in zip(xs, row) if words)
    return "".join(text(*cell, **options) for cell in placed)


def grid(xs, ys):
    return "".join([*(rule(xs[0], y, xs[-1], y) for y in ys), *(rule(x, ys[0], x, ys[-1]) for x in xs)])


@pytest.mark.parametrize("style", layouts.STYLES)
@pytest.mark.parametrize("seed", range(20))
def test_a_generated_table_comes_back_cell_for_cell(markdown, seed, style):
    drawn, page = layouts.page(seed, style)
    result = markdown(page)
    assert result.count("\n|-|") == 1
    assert table_rows(result)[drawn.header_rows :] == layouts.body(drawn)


def test_sub_columns_in_one_ruled_cell(markdown):
    rows = [["Age", "Male", "Female"], ["1-2", "2,586", "2,568"], ["3-5", "3,867", "3,576"], ["6-11", "78", "740"]]
    assert table_rows(markdown(grid((50, 110, 220), range(90, 147, 14)) + cells(rows, (55, 115, 160)))) == rows


def test_a_remark_beside_or_under_a_figure_stays_in_its_ruled_cell(markdown):
    rows = [["Site", "Cases"], *([name, "12"] for name in "ABC")]
    page = grid((50, 110, 220), range(88, 201, 28)) + cells(rows, (55, 115), step=28)
    page += lines(134, 128, ["(4%)"] * 3, step=28) + text(115, 139, "(0.3)")
    assert table_rows(markdown(page))[1:] == [["A", "12 (4%) (0.3)"], ["B", "12 (4%)"], ["C", "12 (4%)"]]


def test_rows_of_text_in_one_ruled_cell(markdown):
    rows = [["Major", "Ten tons a year"], ["", "or more"], ["", ""], ["Area", "Less than that"]]
    page = grid((50, 110, 220), (70, 88, 150)) + cells([["Source", "Meaning"]], (55, 115), y=82)
    found = table_rows(markdown(page + cells(rows, (55, 115), step=12)))
    assert found[1:] == [["Major", "Ten tons a year or more"], ["Area", "Less than that"]]


def test_a_spanning_cell_is_said_once(markdown):
    page = (
        grid((50, 110, 170, 230), (90, 104, 118)) + grid((50, 230), (118, 132)) + grid((50, 110, 170, 230), (132, 146))
    )
    rows = [["Name", "May", "June"], ["Ann", "1", "2"], ["Staff who joined in the spring"], ["Bo", "3", "4"]]
    assert table_rows(markdown(page + cells(rows, (55, 115, 175))))[2] == ["Staff who joined in the spring", "", ""]


def test_a_label_in_the_middle_of_a_tall_ruled_cell_heads_its_rows(markdown):
    page = grid((50, 110, 170, 230), (90, 104, 146)) + rule(110, 118, 230, 118) + rule(110, 132, 230, 132)
    rows = [["Area", "Kind", "Sum"], ["", "Rail", "1"], ["North", "Road", "2"], ["", "Air", "3"]]
    assert [row[0] for row in table_rows(markdown(page + cells(rows, (55, 115, 175))))] == ["Area", "North", "↑", "↑"]


def test_headings_on_their_side_head_their_columns(markdown):
    page = grid((50, 110, 140, 170), (50, 104, 118, 132)) + cells(
        [["Ann", "1", "2"], ["Bo", "3", "4"]], (55, 120, 150), y=114
    )
    page += "".join(
        f"BT /F 10 Tf 0 1 -1 0 {x} 692 Tm ({name}) Tj ET\n" for x, name in ((128, "Spring"), (158, "Autumn"))
    )
    assert markdown(page) == "| | Spring | Autumn |\n|-|-|-|\n| Ann | 1 | 2 |\n| Bo | 3 | 4 |\n"


def test_a_typewritten_table_with_dashes_and_leaders(markdown):
    typed = [
        "Share      Low   High",
        "-" * 21,
        "0.99.....1,360  1,440",
        "0.95.....  272    288",
        "0.90.....   36     44",
    ]
    expected = [["Share", "Low", "High"], ["0.99", "1,360", "1,440"], ["0.95", "272", "288"], ["0.90", "36", "44"]]
    assert table_rows(markdown(lines(60, 100, typed, font="M"))) == expected


def test_a_table_in_one_of_two_columns_leaves_the_other_alone(markdown):
    rows = [["Area", "2004", "2006"], ["North", "4.3", "4.7"], ["South", "9.8", "7.1"]]
    beside = layouts.wrapped(layouts.phrase(random.Random(1), 60), 220, 10)
    page = (
        "".join(rule(55, y, 280, y) for y in (89, 104, 133))
        + cells(rows, (60, 160, 230))
        + lines(60, 156, beside[:3], 14)
    )
    page += lines(310, 72, beside, 14)
    result = markdown(page)
    assert table_rows(result) == rows and " ".join(beside) in " ".join(result.split())


def test_two_tables_with_the_same_rules_stay_apart(markdown):
    rows = [["Area", "Low", "High"], ["North", "4.3", "4.7"], ["South", "9.8", "7.1"]]
    page = "".join(rule(55, top + y, 280, top + y) for top in (100, 175) for y in (-11, 4, 33))
    page += cells(rows, (60, 160, 230)) + text(60, 158, "Women only") + cells(rows, (60, 160, 230), y=175)
    assert [table_rows(part) for part in markdown(page).split("Women only")] == [rows, rows]


def test_figures_that_keep_to_no_columns_stay_as_they_were_laid_out(markdown):
    choose = random.Random(3)
    places = (
        (100 + 14 * row, 120 + 45 * column + choose.randrange(-6, 6) + 15 * (row % 3))
        for row in range(9)
        for column in range(5)
    )
    page = lines(60, 100, ["Site"] * 9, 14) + "".join(text(x, y, f"{x + y}.25") for y, x in places)
    result = markdown(page)
    assert result.startswith(f"{DOUBTFUL}\n\n```\nSite  ") and "|" not in result


@pytest.mark.parametrize("has_axis", [False, True])
def test_a_chart_is_no_table(markdown, has_axis):
    page = grid((80, 380), range(100, 261, 40)) + lines(60, 104, ["80", "60", "40", "20", "0"] * has_axis, 40)
    for at, (low, high) in enumerate([(30, 21), (12, 40), (25, 25), (41, 30)]):
        x = 100 + 70 * at
        page += f"0.7 g {x} 532 40 {2 * low} re B 0.9 g {x} {532 + 2 * low} 40 {2 * high} re B 0 g\n"
        page += text(x + 9, 264 - low, str(low)) + text(x + 9, 264 - 2 * low - high, str(high))
        page += text(x, 274, str(2001 + at))
    assert "|" not in markdown(page)


@pytest.mark.parametrize("marks", [["•"] * 3, ["1.", "2.", "3."], ["11", "12", "13"], ["3.1", "3.2", "3.3"]])
def test_a_list_with_hanging_marks_is_no_table(markdown, marks):
    assert "|" not in markdown(cells([[mark, "Dry the samples before they are sent"] for mark in marks], (60, 90)))


def test_columns_of_prose_between_a_pages_rules_are_no_table(markdown):
    choose = random.Random(2)
    page = rule(55, 80, 560, 80) + rule(55, 300, 560, 300) + text(60, 74, "Annual report") + text(540, 74, "12")
    page += "".join(lines(x, 100, layouts.wrapped(layouts.phrase(choose, 90), 230, 10)) for x in (60, 320))
    assert "|" not in markdown(page)


def test_boxes_joined_by_lines_are_no_table(markdown):
    page = grid((200, 280), (80, 100)) + text(205, 94, "Board") + rule(240, 100, 240, 120) + rule(120, 120, 360, 120)
    for x, y, name in ((80, 140, "Sales"), (320, 170, "Stores")):
        page += rule(x + 40, 120, x + 40, y) + grid((x, x + 80), (y, y + 20)) + text(x + 5, y + 14, name)
    assert "|" not in markdown(page)


def test_labels_in_capitals_that_wrap_beside_prose_stay_in_their_ruled_rows(markdown):
    labels, wrapped = ["Content", "Validity", "Evidence"], ["Shows that the tool", "measures what it is", "meant to"]
    page = grid((50, 110, 220), (70, 88, 130, 172)) + cells([["Test", "Meaning"]], (55, 115), y=82)
    page += "".join(cells(list(zip(labels, wrapped)), (55, 115), y=y, step=12) for y in (100, 142))
    assert table_rows(markdown(page))[1:] == [[" ".join(labels), " ".join(wrapped)]] * 2


def test_headings_of_two_lines_over_one_shared_rule(markdown):
    page = "".join(rule(55, y, 400, y) for y in (70, 116, 150)) + rule(150, 99, 400, 99)
    page += text(182, 82, "Share of") + text(175, 94, "households") + text(315, 94, "Persons")
    rows = [
        ["Area", "Low", "High", "Low", "High"],
        ["North", "4.3", "4.7", "1.0", "2.0"],
        ["South", "9.8", "7.1", "3.0", "4.0"],
    ]
    found = table_rows(markdown(page + cells(rows, (60, 160, 220, 290, 350), y=111, step=17)))
    assert found == [["", "Share of households", "←", "Persons", "←"], *rows]


def test_a_pages_running_head_and_foot_are_no_rows(markdown):
    rows = [["Area", "Low", "High"], ["North", "4.3", "4.7"], ["South", "9.8", "7.1"]]
    page = "".join(rule(55, y, 280, y) for y in (89, 104, 133)) + cells(rows, (60, 160, 250))
    page += cells([["Report", "Part 3"]], (60, 250), y=85) + cells([["Bureau", "17"]], (60, 250), y=146)
    assert table_rows(markdown(page)) == rows


def figures_by_label(choose, count, width):
    makers = [layouts.figures(choose) for _ in range(width)]
    head = [layouts.phrase(choose, 1) for _ in range(width + 1)]
    return [head, *([layouts.phrase(choose, 1), *(make() for make in makers)] for _ in range(count))]


@pytest.mark.parametrize("seed", range(12))
def test_unruled_tables_side_by_side_stay_apart(markdown, seed):
    choose = random.Random(seed)
    left, right = (figures_by_label(choose, choose.randint(3, 9), choose.randint(1, 2)) for _ in range(2))
    page = cells(left, (60, 140, 200)) + cells(right, (330, 410, 470), step=choose.choice([14, 14, 17]))
    assert [table_rows(block) for block in markdown(page).split("\n\n")] == [left, right]


@pytest.mark.parametrize("seed", range(5))
def test_a_table_that_is_drawn_in_two_halves_stays_whole(markdown, seed):
    rows = figures_by_label(random.Random(seed), 6, 4)
    page = cells([row[:3] for row in rows], (60, 140, 200)) + cells([row[3:] for row in rows], (330, 410))
    assert table_rows(markdown(page)) == rows


@pytest.mark.parametrize("is_numbered", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_a_contents_page_is_a_list(markdown, seed, is_numbered):
    choose = random.Random(seed)
    pages = sorted(choose.sample(range(1, 90), 8))
    rows = [[f"2.{at}" * is_numbered, layouts.phrase(choose, 4), str(page)] for at, page in enumerate(pages)]
    expected = [f"- {f'{number} {title}'.strip()} … {page}" for number, title, page in rows]
    assert markdown(cells(rows, (60, 95, 500))).splitlines() == expected


def test_a_ranking_under_a_header_is_no_contents_page(markdown):
    rows = [["Service", "Days"], *([f"Rural {word}", str(3 * at + 1)] for at, word in enumerate(layouts.WORDS[:6]))]
    assert table_rows(markdown(cells(rows, (60, 300)))) == rows


@pytest.mark.parametrize("seed", range(5))
def test_figures_centred_beside_wrapped_labels_under_a_distant_header(markdown, seed):
    rows = figures_by_label(random.Random(seed), 5, 3)
    xs = (60, 220, 290, 360)
    page = cells(rows[:1], xs, y=90) + rule(55, 96, 420, 96) + rule(55, 262, 420, 262) + cells(rows[1:3], xs, 118, 32)
    for at, row in enumerate(rows[3:]):
        y = 180 + 28 * at
        page += lines(60, y - 5.5, [f"{row[0]} spending of", "small firms"], 11) + cells([row[1:]], xs[1:], y)
        row[0] += " spending of small firms"
    assert table_rows(markdown(page)) == rows


@pytest.mark.parametrize(("second", "is_rule"), [(200, True), (94, False)])
def test_a_line_under_words_is_a_rule_only_if_they_stand_apart(second, is_rule):
    words = [Word("Blue", (x, 106, x + 30, 116), 10, x) for x in (60, second)]
    assert bool(ruling.of([(60, 116, second + 30, 116)], words, []).across) == is_rule


def test_a_long_heading_in_a_shared_ruled_cell_keeps_to_its_column(markdown):
    rows = [["Charge", "White", "Black", "Native", "Asian"], *([name, "731", "302", "150", "123"] for name in "ABC")]
    page = grid((50, 110, 400), (76, 104, 150)) + text(270, 88, "Alaskan") + cells(rows, (55, 120, 195, 270, 345), 100)
    assert table_rows(markdown(page))[0] == ["Charge", "White", "Black", "Alaskan Native", "Asian"]


def test_a_label_that_ends_exactly_where_the_next_column_starts(markdown):
    rows = [["Age", "Total"], ["Young", "10500"], ["Older", "19500"], ["All others", ""], ["Sum", "30000"]]
    assert table_rows(markdown(cells(rows, (60, 120), font="M"))) == rows


@pytest.mark.parametrize("seed", range(40))
def test_text_and_lines_in_any_places_do_not_pass_for_damage(markdown, seed):
    assert markdown(layouts.jumble(random.Random(seed)))
