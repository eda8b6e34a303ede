import re
import shlex

import pytest

from sprag.app import cli
from sprag.clock import DAY
from tests.support import FIXTURES, ROOT
from tests.support.sandbox import NOW
from tests.support.transcripts import Session


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_demo(box, snapshot, language):
    snapshot.assert_match(box.run("--demo", env={"SPRAG_LANGUAGE": language, "COLUMNS": 74}).stdout, "overview.txt")


def test_the_demo_leaves_the_users_data_alone_and_its_next_step_works(box):
    Session(box).prompt("mine").say().save()
    assert box.json("--demo", "overview")["next"] == "tune"
    box.run("--demo", "tune")
    box.run("--demo", "tune", "apply", "T1", "--global")
    assert "T1 is applied" in box.run("--demo").stdout
    box.run("--demo", "ratchet", "promote", box.json("--demo", "overview")["failure_candidates"][0], "--global")
    assert box.json("--demo", "overview")["rules"] == 2
    assert sorted(path.name for path in box.config.iterdir()) == ["projects", "sprag"]
    assert (box.json("overview")["requests"], box.json("overview")["rules"]) == (1, 0)
    assert "--demo works with" in box.run("--demo", "install", code=2).stderr


def test_bare_sprag_in_claude_code_fits_one_screen(box):
    box.load_history(FIXTURES / "labelled" / "failures")
    reply = box.hook("user_prompt_expansion", "UserPromptExpansion", env={"COLUMNS": 80}, command_args="")
    lines = reply["reason"].split("\n")
    assert len(lines) <= 22
    assert max(map(len, lines)) <= 74
    assert re.search(r"Next +/sprag tune\n", reply["reason"])


def test_history_older_than_a_month_is_shown_as_all_time(box):
    Session(box, start=NOW - 90 * DAY).prompt("old").say().save()
    assert "(all time) · 1 request" in box.run("overview").stdout


def test_every_command_in_the_skill_parses():
    skill = (ROOT / "skills" / "coach" / "SKILL.md").read_text(encoding="utf-8")
    commands = [
        shlex.split(line.replace(" N", " 1"))
        for line in re.findall(r"`sprag (?:view |(?!view))(?!help|ratchet edit)([^`]+)`", skill)
    ]
    assert len(commands) > 15
    for words in commands:
        command, *rest = cli.respell(words, "report")
        cli.build_parser(command).parse_args(rest)
