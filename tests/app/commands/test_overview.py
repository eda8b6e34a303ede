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
    snapshot.assert_match(box.run("--demo", env={"SPRAG_LANGUAGE": language}).stdout, "overview.txt")


def test_the_demo_leaves_the_users_data_alone_and_its_next_step_works(box):
    Session(box).prompt("mine").say().save()
    box.run("--demo", *box.json("--demo", "overview")["next"].split())
    assert box.json("--demo", "overview")["rules"] == 2
    assert sorted(path.name for path in box.config.iterdir()) == ["projects", "sprag"]
    assert (box.json("overview")["requests"], box.json("overview")["rules"]) == (1, 0)
    assert "--demo works with" in box.run("--demo", "install", code=2).stderr


def test_bare_sprag_in_claude_code_fits_one_screen(box):
    box.load_history(FIXTURES / "labelled" / "failures")
    reply = box.hook("user_prompt_expansion", "UserPromptExpansion", env={"COLUMNS": 100}, command_args="")
    lines = reply["reason"].split("\n")
    assert len(lines) <= 20
    assert max(map(len, lines)) <= 94
    assert re.search(r"Next +/sprag ratchet promote F\d+ --", reply["reason"])


def test_history_older_than_a_month_is_shown_as_all_time(box):
    Session(box, start=NOW - 90 * DAY).prompt("old").say().save()
    assert "(all time) · 1 request" in box.run("overview").stdout


def test_every_command_in_the_skill_parses():
    skill = (ROOT / "skills" / "coach" / "SKILL.md").read_text(encoding="utf-8")
    commands = [
        shlex.split(line.replace(" N", " 1")) for line in re.findall(r"`sprag (?!help|ratchet edit)([^`]+)`", skill)
    ]
    assert len(commands) > 15
    for words in commands:
        command, *rest = cli.respell(words, "report")
        cli.build_parser(command).parse_args(rest)
