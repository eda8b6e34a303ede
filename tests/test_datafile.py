"""Runs the examples of every `patterns/*.txt`."""

import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sprag import datafile
from tests.support import ROOT

SECTIONS = [
    pytest.param(datafile.Patterns(str(path.parent), path.stem), section, id=f"{path.stem}-{section.name}")
    for path in sorted((ROOT / "sprag").rglob("patterns/*.txt"))
    for section in datafile.read(str(path))
]


@pytest.mark.parametrize(("patterns", "section"), SECTIONS)
def test_a_pattern_agrees_with_its_examples(patterns, section):
    def found(key):
        return [each for each in section.phrases(key) if patterns.found(section.name, each.replace("␣", " "))]

    assert set(section) <= {"find", "clues", "matches", "ignores"}
    assert found("matches") == section.phrases("matches") != []
    assert found("ignores") == []


@pytest.mark.parametrize(("patterns", "section"), [each for each in SECTIONS if "clues" in each.values[1]])
@given(data=st.data())
def test_whatever_a_pattern_matches_holds_a_clue(patterns, section, data):
    text = data.draw(st.from_regex(patterns[section.name], alphabet=string.printable))
    assert any(clue in text.lower() for clue in section.phrases("clues"))


def test_lines_are_joined_and_sections_inserted(tmp_path):
    (tmp_path / "patterns").mkdir()
    (tmp_path / "patterns" / "x.txt").write_bytes("[a]\r\nfind: x{2}␣\r\n  |y\r\n[b]\r\nfind: ({a})z\r\n".encode())
    assert datafile.Patterns(str(tmp_path / "module.py"), "x")["b"].pattern == "(x{2} |y)z"
