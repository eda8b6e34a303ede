"""Runs the examples that stand beside the words, phrases and patterns."""

import re

import pytest

from sprag.calls import destructive, failures, kinds
from sprag.calls.parse import parse
from sprag.calls.tables import Table
from sprag.datafile import read
from tests.support import ROOT

PATTERNS = ROOT / "sprag" / "calls" / "patterns"


def sections(name):
    return pytest.mark.parametrize("section", Table(name).values(), ids=list(Table(name)))


def dangers(line):
    return [danger.kind for danger in destructive.find(parse(line), "/home/dev/shop")] or ["harmless"]


@sections("programs")
def test_programs(section):
    examples = dict(example.split(" => ") for example in section.phrases("examples"))
    assert examples
    assert {line: kinds.of_line(line) for line in examples} == examples


@sections("destructive")
def test_destructive(section):
    assert len(section.phrases("examples")) >= len(section) - 1
    for example in section.phrases("examples"):
        line, _, kind = example.partition(" => ")
        assert dangers(line) == [kind or section.name], line


@sections("causes")
def test_causes(section):
    failure = failures.classify("Bash", "./task", f"Exit code 1\n{section['example']}")
    assert (failure.kind, failure.cause) == (failures.MISTAKE, section.name.split()[0])


@sections("errors")
def test_errors(section):
    error, kind = section["example"].split(" => ")
    command = "ls"
    if error.startswith("$ "):
        command, output = error[2:].split("\\n")
        error = f"Exit code 1\n{output}"
    assert failures.classify("Bash", command, error).kind == kind


@pytest.mark.parametrize("name", ["commands", "results"])
def test_every_alternative_on_a_line_of_its_own_has_an_example(name):
    for section in read(str(PATTERNS / f"{name}.txt")):
        for row in section["find"].split("\n|")[1:]:
            pattern = re.compile(row.replace("␣", " "), re.IGNORECASE)
            assert any(map(pattern.search, section.phrases("matches"))), row
