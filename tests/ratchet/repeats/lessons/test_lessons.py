"""Each kind of cause, in the words of other tools than those of the real histories."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sprag.ratchet.repeats import lessons, queries, quotes
from sprag.ratchet.repeats.lessons import words
from sprag.ratchet.repeats.lessons.case import Case
from tests.support.sandbox import NOW
from tests.support.transcripts import Session

SCENES = Path(__file__).with_name("scenes.txt").read_text(encoding="utf-8").split("\n== ")[1:]


def play(session, lines):
    root = session.cwd
    for line, after in zip(lines, [*lines[1:], ""]):
        mark, _, said = line.partition(" ")
        outcome, _, output = after.replace("⏎", "\n").partition(" ")
        if mark == "@":
            session.cwd = f"{root}/{said}"
        elif mark in ("$", "%"):
            tool, _, arguments = said.partition(" ")
            call = ("Bash", {"command": said}) if mark == "$" else (tool, json.loads(arguments))
            result = {"!": f"Exit code 1\n{output}", "!!": output, "~": output}.get(outcome, "ok")
            session.call(*call, result, error=outcome in ("!", "!!"))


def test_every_scene_gives_its_rule_or_none(box, snapshot):
    for scene in SCENES:
        title, *lines = scene.strip().split("\n")
        name, _, sessions = title.partition(" ")
        root = box.home / name
        for number, word in enumerate(("fennel", "fig", "kale", "leek")[: int(sessions or 2)], 1):
            own = [line.removeprefix(f"{number}: ") for line in lines]
            own = [line.replace("{x}", word).replace("{root}", str(root)) for line in own if not line[0].isdigit()]
            session = Session(box, cwd=root, start=NOW - (9 - number) * 86400).prompt("go on")
            play(session, own)
            session.say().save()
    rules = {scene.split()[0]: [] for scene in SCENES}
    for each in box.json("ratchet", "candidates")["candidates"]:
        (project,) = each["projects"]
        rules[Path(project).name].append(f"{each['scope'] if each['ready'] else 'not ready'}: {each['draft']}")
    snapshot.assert_match("".join(f"{name}\n  {found[0]}\n" for name, found in rules.items() if found), "rules.txt")
    assert {name: found for name, found in rules.items() if len(found) != (not name.startswith("no-"))} == {}
    assert not re.search(r"/Users|/home|kim|ALLOW_PIP|-D\b|id_rsa", json.dumps(rules))


def case_of(example):
    call, error = example.split(" => ")
    if call.startswith("mcp__"):
        return Case(queries.FailedCall(call, "", error))
    return Case(queries.FailedCall("Bash", call, f"Exit code 1\n{error}", start="C:\\shop"))


@pytest.mark.parametrize("name", words.TROUBLES)
def test_a_known_trouble_has_its_rule(name):
    lesson = lessons.recognise(case_of(words.TROUBLES[name]["example"]))
    assert lesson.subject == name
    assert lesson.word([lesson]).remedy


@pytest.mark.parametrize("section", words.WORDINGS, ids=lambda section: section.name)
def test_another_wording_has_its_cause_and_leaves_the_signature_of_older_rules(section):
    case = case_of(section["example"])
    assert case.failure.cause == section["cause"]
    assert not case.signature.startswith(section["cause"])


CALLS = [line[2:] for scene in SCENES for line in scene.split("\n") if line.startswith("$ ")]
ERRORS = [line[2:].replace("⏎", "\n") for scene in SCENES for line in scene.split("\n") if line.startswith(("!", "~"))]


@given(st.sampled_from(CALLS), st.sampled_from(ERRORS), st.sampled_from(CALLS), st.integers(0, 200))
def test_any_error_of_any_command_is_worded_without_a_fault_or_a_home_path(command, error, following, length):
    case = Case(queries.FailedCall("Bash", command, f"Exit code 1\n{error[:length]}", start="/home/kim/shop"))
    case.following = [queries.NextCall("Bash", following, "", "", "", 1, True, False)]
    if lesson := lessons.recognise(case):
        assert "kim" not in quotes.impersonal(lesson.word([lesson]).remedy)
