"""Runs the examples that stand beside the words, phrases and patterns."""

import re

import pytest

from sprag.calls import causes, destructive, failures, kinds, vocabulary
from sprag.calls.parse import parse
from sprag.datafile import read
from tests.support import ROOT

PATTERNS = ROOT / "sprag" / "calls" / "patterns"


def dangers(line):
    return [danger.kind for danger in destructive.find(parse(line), "/home/dev/shop")] or ["harmless"]


@pytest.mark.parametrize("example", vocabulary.COMMAND_EXAMPLES)
def test_programs(example):
    line, kind = example.split(" => ")
    assert kinds.of_line(line) == kind


@pytest.mark.parametrize("section", destructive.TABLE.values(), ids=list(destructive.TABLE))
def test_destructive(section):
    assert len(section.phrases("examples")) >= len(section) - 1
    for example in section.phrases("examples"):
        line, _, kind = example.partition(" => ")
        assert dangers(line) == [kind or section.name], line


@pytest.mark.parametrize("cause", causes.CAUSES, ids=lambda cause: cause.name)
def test_causes(cause):
    failure = failures.classify("Bash", "./task", f"Exit code 1\n{cause.example}")
    assert (failure.kind, failure.cause) == (failures.MISTAKE, cause.name)


@pytest.mark.parametrize("example", vocabulary.ERROR_EXAMPLES)
def test_errors(example):
    error, kind = example.split(" => ")
    command = "ls"
    if error.startswith("$ "):
        command, output = error[2:].split("\n")
        error = f"Exit code 1\n{output}"
    assert failures.classify("Bash", command, error).kind == kind


@pytest.mark.parametrize("name", ["commands", "results"])
def test_every_alternative_on_a_line_of_its_own_has_an_example(name):
    for section in read(str(PATTERNS / f"{name}.txt")):
        for row in section["find"].split("\n|")[1:]:
            pattern = re.compile(row.replace("␣", " "), re.IGNORECASE)
            assert any(map(pattern.search, section.phrases("matches"))), row
