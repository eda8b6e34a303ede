import json

from tests.support.host import sent
from tests.support.hostlab import say, tool

ALLOW = ("--allowedTools", "Bash,Write")


def write(lab):
    return tool("Write", file_path=str(lab.project / "total.py"), content="print(3)\n")


def test_the_gate_sends_the_agent_back_exactly_once(lab):
    lab.slash("harness gate on")
    run = lab.ask("Fix the total", [write(lab), say("Fixed. All tests pass.", repeat=True)], *ALLOW)
    assert [sent(turn).count("Sprag gate") > 0 for turn in run.turns] == [False, False, True]
    assert "no run shows that" in sent(run.turns[-1])


def test_an_agent_that_verifies_when_sent_back_ends_at_five(lab):
    lab.sprag("harness", "gate", "on")
    replies = [write(lab), say("Done."), tool("Bash", command="python3 total.py"), say("It works: it prints 3.")]
    run = lab.ask("Fix the total", replies, *ALLOW)
    assert len(run.turns) == 4
    result = json.loads(lab.sprag("harness", "check", "--json"))
    assert (result["score"], result["checks"]["evidence"]["total"]) == (5, 1)


def test_the_block_reaches_the_model_with_no_packages(bare_lab):
    bare_lab.slash("harness init")
    run = bare_lab.ask("Fix the total", [write(bare_lab), say("Done.")], *ALLOW)
    assert len(run.turns) == 2 and "Done when:" in sent(run.turns[0])
    assert "3/5" in bare_lab.sprag("harness", "check", code=1)


def test_the_live_score_and_the_notice_in_the_terminal(lab):
    lab.sprag("install")
    slow_check = tool("Bash", {"delay": 8}, command="python3 total.py")
    lab.script([write(lab), slow_check, say("It prints three."), write(lab), say("All tests pass.")])
    lab.tui("--permission-mode", "default", *ALLOW)
    lab.type("Fix the total")
    assert "It prints three" not in lab.wait_for("4/5")
    lab.wait_for("It prints three")
    lab.wait_for("5/5")
    lab.type("Once more")
    lab.wait_for('The answer says "All tests pass"')


def test_a_check_that_a_subagent_ran_satisfies_the_gate(lab):
    lab.sprag("harness", "gate", "on")
    brief = {"subagent_type": "sprag:haiku-runner", "description": "Run it", "prompt": "Run total.py"}
    replies = [
        write(lab),
        tool("Agent", **brief, run_in_background=False),
        tool("Bash", {"if_model": "haiku"}, command="python3 total.py"),
        say("It prints 3.", if_model="haiku"),
        say("Fixed: it prints 3."),
    ]
    run = lab.ask("Fix the total", replies, "--allowedTools", "Agent,Bash,Write")
    assert "Sprag gate" not in sent(run.turns[-1])
    found = json.loads(lab.sprag("harness", "check", "--json"))["checks"]
    assert (found["evidence"]["status"], found["plan-verify"]["status"]) == ("pass", "pass")
