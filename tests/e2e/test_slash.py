"""`/sprag` and the Skill in the real Claude Code."""

import pytest

from tests.e2e.test_learn import bash, correct_twice
from tests.support import ROOT
from tests.support.host import sent
from tests.support.hostlab import say, tool

MARKDOWN = "Keep `a` *b* __init__ <c> [d](e)"


def test_the_mod_answers_verbatim_with_no_blocked_line_and_no_request(lab):
    lab.tui(columns=80)
    lab.type(f'/sprag ratchet promote "{MARKDOWN}" --project')
    lab.wait_for("Added project rule 1")
    lab.type("/clear")
    lab.type("/sprag ratchet show 1")
    assert "blocked by hook" not in lab.wait_for(MARKDOWN)
    assert MARKDOWN in (lab.project / ".claude" / "ratchet.md").read_text(encoding="utf-8")
    assert lab.requests() == []


def test_the_model_never_sees_the_answer(lab):
    session = lab.ask("/sprag help").result["session_id"]
    assert "compact-window" not in sent(lab.ask("hello", [say("Hi.")], "--resume", session).turns[0])


def test_without_mods_the_hook_answers(lab):
    lab.drop_the_mod()
    lab.tui(columns=80)
    lab.type("/sprag")
    assert "blocked by hook" in lab.wait_for("No Claude Code history")
    assert lab.requests() == []


@pytest.mark.parametrize("mods", [True, False])
def test_learn_reaches_the_model(lab, mods):
    if not mods:
        lab.drop_the_mod()
    correct_twice(lab)
    assert "Sprag learn: find what this user keeps" in sent(lab.ask("/sprag learn", [say("Reading.")]).turns[0])


def test_a_question_costs_one_dialog(lab):
    reports = ["report --since yesterday --by session", "waste --json | head -n 3", "tune", "ratchet list"]
    lab.script([tool("Skill", skill="sprag:coach"), *(bash(f"sprag view {line}") for line in reports), say("ANSWERED")])
    lab.tui("--permission-mode", "default")
    lab.type("what did yesterday cost?")
    lab.wait_for("Use skill")
    lab.keys("Enter")
    lab.wait_for("ANSWERED")
    turns = [request for request in lab.requests() if request["body"].get("tools")]  # not the title's request
    blocks = (block for message in turns[-1]["body"]["messages"] for block in message["content"])
    results = [block for block in blocks if isinstance(block, dict) and block["type"] == "tool_result"]
    assert [bool(result.get("is_error")) for result in results] == [False] * (1 + len(reports))


def test_the_documented_allow_rules_leave_no_dialog(lab):
    page = (ROOT / "docs" / "slash.md").read_text(encoding="utf-8")
    lab.write(".claude/settings.local.json", page.partition("```json")[2].partition("```")[0])
    steps = [bash("sprag view waste"), tool("Skill", skill="sprag:coach"), say("ok")]
    run = lab.ask("what did this cost?", steps, "--permission-mode", "default")
    assert (len(run.turns), run.result["permission_denials"]) == (3, [])


def test_the_skill_approves_nothing_that_writes(lab):
    lab.ask("hello", [say("Hi.")])
    before = set(lab.project.rglob("*"))
    asked = ["sprag report --html page.html", "sprag ratchet promote words --project", "sprag view report > page.txt"]
    refused = ["sprag view report --html page.html", "sprag view ratchet promote words --project"]
    run = lab.ask("/sprag:coach chart it", [*map(bash, asked + refused), say("ok")], "--permission-mode", "default")
    assert [denial["tool_input"]["command"] for denial in run.result["permission_denials"]] == asked
    assert sent(run.turns[-1]).count("only shows reports, and this could") == len(refused)
    assert set(lab.project.rglob("*")) == before
