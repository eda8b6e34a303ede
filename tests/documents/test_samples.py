"""The public sample documents."""

import json
import re
import runpy

import pytest

from sprag import packages
from sprag.documents import worker
from sprag.documents.result import Refusal
from tests.documents.builders import table_rows
from tests.support import shared


def markdown(name, folder="documents"):
    return worker.convert(str(shared("data", folder, name)))[1]


def expectations(folder):
    return json.loads(shared("data", folder, "expected.json").read_text(encoding="utf-8"))


def test_the_files_that_were_once_refused_or_garbled():
    for name, wanted in expectations("documents-3").items():
        if packages.is_supported("anydoc") or name.endswith((".pdf", ".hwp", ".hwpx")):
            result = re.sub(" +", " ", markdown(name, "documents-3"))
            assert [text for text in wanted["must_contain"] if text not in result] == [], name


@pytest.mark.parametrize(("folder", "least"), [("documents", 1), ("documents-2", 0.97)])
def test_recall_and_refusals(folder, least):
    expected = expectations(folder)
    missing = runpy.run_path(str(shared("data", "documents", "check.py")))["missing"]
    lost, total = [], 0
    for name, wanted in expected.items():
        if "refused" in wanted:
            with pytest.raises(Refusal, match=wanted["refused"]):
                markdown(name, folder)
        else:
            lost += missing(markdown(name, folder), wanted["must_contain"])
            total += len(wanted["must_contain"])
    assert len(lost) <= (1 - least) * total, lost


@pytest.mark.parametrize(
    ("name", "in_row", "value", "header"),
    [
        ("word_tables.docx", "Cell 2.3", "Cell 2.3", "Header 0.3"),
        ("01_quotation_ko.xlsx", "부가가치세 (10%)", "1,685,000", "금액(원)"),
        ("02_quarterly_review_ko.pptx", "플랫폼", "27.4%", "영업이익률"),
        ("SPARSE-2024-INV-1234_borderless_table.pdf", "D-22", "156", "Actual"),
        ("SPARSE-2024-INV-1234_borderless_table.pdf", "$18,720.00", "Critical", "Notes"),
        ("nics-background-checks-2015-11.pdf", "Alabama", "71,137", "Totals"),
        ("ca-warn-report.pdf", "Rockwell Collins, Inc.", "Poway", "City"),
    ],
)
def test_a_value_stands_under_its_header(name, in_row, value, header):
    tables = (table_rows(block) for block in markdown(name).split("\n\n"))
    rows, row = next((rows, row) for rows in tables for row in rows if in_row in row and value in row)
    assert rows[0][row.index(value)] == header
