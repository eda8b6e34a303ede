import struct

import pytest

from sprag.documents.result import Refusal
from tests.documents.builders import compound, convert, table_rows


def record(kind, data=b""):
    return struct.pack("<HH", kind, len(data)) + data


def xls(cells, extra=b""):
    def start(kind):
        return record(0x809, struct.pack("<HHHHII", 0x600, kind, 0, 1997, 0, 6))

    def book(offset):
        return start(5) + extra + record(0x85, struct.pack("<IHBB", offset, 0, 4, 0) + b"Plan") + record(0xA)

    body = b""
    for (row, column), content in cells.items():
        place = struct.pack("<HHH", row, column, 0)
        if isinstance(content, str):
            body += record(0x204, place + struct.pack("<HB", len(content), 1) + content.encode("utf-16-le"))
        else:
            body += record(0x203, place + struct.pack("<d", content))
    return compound("Workbook", content=book(len(book(0))) + start(16) + body + record(0xA))


def test_an_old_workbook_keeps_its_columns_and_says_what_it_may_lack(tmp_path):
    summary, text = convert(
        tmp_path, xls({(0, 0): "품목", (0, 1): "입고", (0, 2): "출고", (1, 0): "볼트", (1, 2): 3.5})
    )
    assert (summary["format"], summary["count"]) == ("xls", 1)
    assert text.startswith("Old .xls format") and "## Sheet: Plan" in text
    assert table_rows(text) == [["품목", "입고", "출고"], ["볼트", "", "3.5"]]


def test_an_old_workbook_with_a_password_is_refused_for_that(tmp_path):
    with pytest.raises(Refusal, match="password"):
        convert(tmp_path, xls({(0, 0): "x"}, extra=record(0x2F, struct.pack("<HHH", 1, 1, 1) + bytes(48))))
