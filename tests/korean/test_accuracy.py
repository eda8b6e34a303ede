"""The figures in docs/korean.md. `pytest -s` prints them."""

import json
from pathlib import Path

import pytest

from sprag.korean import lint
from sprag.korean.finding import ERROR
from tests.support import shared


def score(name, rows):
    """Per row and family: (expected family or None, families found at the right place, all families found)."""
    right = sum(family in placed for family, placed, _ in rows)
    reported = sum(len(found) for _, _, found in rows)
    expected = sum(family is not None for family, _, _ in rows)
    print(f"\n{name}: precision {right}/{reported}, recall {right}/{expected}")
    return right / reported, right / expected


def labelled():
    lines = shared("data", "korean", "sentences.jsonl").read_text(encoding="utf-8").split("\n")
    return [json.loads(line) for line in lines if line]


def test_precision_and_recall_on_the_labelled_sentences():
    rows = []
    for row in labelled():
        findings = lint.check(row["text"])
        start = row["text"].rfind(row["span"] or "\0")
        end = start + len(row["span"] or "")
        placed = {finding.family for finding in findings if finding.start < end and finding.end > start}
        rows.append((row["family"], placed, {finding.family for finding in findings}))
    precision, recall = score("sentences.jsonl", rows)
    assert precision >= 0.95
    assert recall >= 0.90


def test_every_double_passive_fix_is_the_labelled_one():
    rows = [row for row in labelled() if row["family"] == "double-passive"]
    assert len(rows) == 35
    for row in rows:
        assert [(f.text, f.fix) for f in lint.check(row["text"]) if f.level == ERROR] == [(row["span"], row["fix"])]


@pytest.mark.parametrize("name", ["fresh.tsv", "blind.tsv"])
def test_the_written_sentences(name):
    lines = (Path(__file__).parent / "fixtures" / name).read_text(encoding="utf-8").splitlines()
    rows = []
    for family, text, *fixed in (line.split("\t") for line in lines[1:]):
        found = {finding.family for finding in lint.check(text)}
        rows.append((None if family == "clean" else family, found, found))
        result, _, remaining = lint.fix(text)
        for offered in (finding for finding in remaining if finding.family == "double-passive"):
            result = result.replace(offered.text, offered.fix)
        assert not fixed or result == fixed[0]
    assert score(name, rows) == (1, 1)


def test_the_errors_in_real_prose_are_the_ones_that_were_read_and_found_true():
    errors = [
        (path.name, finding.text)
        for path in sorted(shared("data", "korean", "prose").glob("*/*.md"))
        for finding in lint.check(path.read_text(encoding="utf-8"))
        if finding.level == ERROR
    ]
    assert errors == [
        ("ch00-00-introduction.md", "하는 것을 통해"),
        ("ch07-01-mod-and-the-filesystem.md", "쓰여지고"),
        ("ch13-02-iterators.md", "보여지는"),
        ("ch19-04-advanced-types.md", "의미를 가지고 있는"),
        ("design-pattern-solid.md", "문제점을 가지고 있다"),
        ("language-java-call-by-value-call-by-reference.md", "쓰여지므로"),
    ]
