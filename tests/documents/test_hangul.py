import struct

import pytest

from sprag.documents import limits
from sprag.documents.result import Refusal
from tests.documents.builders import convert, table_rows
from tests.documents.hangul import control, hwp, hwpx, paragraph, record, table

CELLS = [(0, 0, 1, 2, "구분"), (1, 0, 2, 1, "예산"), (1, 1, 1, 1, "국비"), (2, 1, 1, 1, "시비")]
CELLS += [(0, 2, 2, 1, "합계"), (2, 2, 1, 1, "70")]


def cell(column, row, width, height, text):
    place = f'<cellAddr colAddr="{column}" rowAddr="{row}"/><cellSpan colSpan="{width}" rowSpan="{height}"/>'
    return f"<tr><tc><subList><p><run><t>{text}</t></run></p></subList>{place}</tc></tr>"


def tbl(cells):
    caption = "<caption><subList><p><t>표 1</t></p></subList></caption>"
    return f"<p><run><tbl>{caption}{''.join(cell(*each) for each in cells)}</tbl></run></p>"


@pytest.mark.parametrize("data", [hwp(table(*CELLS)), hwpx(tbl(CELLS))], ids=["hwp", "hwpx"])
def test_a_value_beside_a_merged_cell_keeps_its_column(tmp_path, data):
    result = convert(tmp_path, data)[1]
    assert result.startswith("표 1\n\n")
    assert table_rows(result) == [["구분", "예산", "예산"], ["구분", "국비", "시비"], ["합계", "", "70"]]


@pytest.mark.parametrize("data", [hwp(table(CELLS[0])), hwpx(tbl(CELLS[:1]))], ids=["hwp", "hwpx"])
def test_a_frame_around_text_is_no_table(tmp_path, data):
    assert convert(tmp_path, data)[1] == "표 1\n\n구분\n"


def test_an_hwp_keeps_spaces_notes_and_its_outline(tmp_path):
    tab, note = control("\t"), control("\x11")
    body = paragraph("개요", shape=1) + paragraph(f"10{tab}20\x1f원{note} 𠀀上")
    body += record(71, 1, b"  nf") + record(72, 2, bytes(8)) + paragraph("잠정치", 2)
    shapes = record(25, 1, bytes(4)) + record(25, 1, struct.pack("<I", 1 << 23 | 1 << 25))
    assert convert(tmp_path, hwp(body, info=shapes))[1] == "## 개요\n\n10 20 원[^1] 𠀀上\n\n[^1]: 잠정치\n"


def test_an_hwpx_keeps_text_after_marks_and_boxes(tmp_path):
    box = "<rect><drawText><subList><p><t>상자</t></p></subList></drawText><shapeComment>사각형</shapeComment></rect>"
    header = "<ctrl><header><subList><p><t>대외비</t></p></subList></header></ctrl>"
    body = f"<p><run>{header}<t>가<tab/>나<markpenBegin/>다</t>{box}<t>라</t></run></p>"
    assert convert(tmp_path, hwpx(body))[1] == "가 나다라\n\n상자\n\nHeader: 대외비\n"


def test_sections_come_in_the_order_of_their_numbers(tmp_path):
    result = convert(tmp_path, hwpx(*(f"<p><t>{number}</t></p>" for number in range(12))))[1]
    assert result.split() == [str(number) for number in range(12)]


def test_the_streams_of_an_hwp_count_together(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "HWP_UNPACKED_BYTES", 3000)
    with pytest.raises(Refusal, match="too_large"):
        convert(tmp_path, hwp(paragraph("가" * 1000), info=record(16, 0, bytes(2000))))


def test_ruby_text_and_overlaid_letters_are_kept(tmp_path):
    def strings(*texts):
        return b"".join(len(text).to_bytes(2, "little") + text.encode("utf-16-le") for text in texts)

    section = paragraph(control("\x17") + " " + control("\x17"))
    section += record(71, 1, b"tudt" + strings("漢字", "한자")) + record(71, 1, b"spct" + strings("인"))
    assert convert(tmp_path, hwp(section))[1] == "漢字(한자) 인\n"
