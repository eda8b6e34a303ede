import json

import pytest

from tests.support.host import sent
from tests.support.hostlab import say, tool

ALLOW = ("--allowedTools", "Bash", "Agent")
RULE = "Deploy only from a tagged commit"
DEPLOY = """#!/bin/sh
[ "$1" = --region ] || { echo "error: no region was chosen" >&2; exit 2; }
"""


def bash(command, **options):
    return tool("Bash", options, command=command)


def fail_and_fix(lab):
    lab.write("deploy.sh", DEPLOY).chmod(0o755)
    return lab.ask("deploy", [bash("./deploy.sh"), bash("./deploy.sh --region eu"), say("done")], *ALLOW)


def delegate(agent_type="general-purpose"):
    return tool("Agent", subagent_type=agent_type, description="job", prompt="SUBTASK", run_in_background=False)


def transcripts(lab):
    return "".join(path.read_text(encoding="utf-8") for path in lab.transcripts())


def rules(lab):
    return json.loads(lab.sprag("ratchet", "list", "--json"))["rules"]


@pytest.mark.host
@pytest.mark.parametrize("installed", ["lab", "bare_lab"])
def test_a_repeated_failure_becomes_a_rule_that_the_next_session_has(request, installed):
    lab = request.getfixturevalue(installed)
    fail_and_fix(lab)
    assert "has failed before" not in transcripts(lab)
    fail_and_fix(lab)
    assert "/sprag ratchet promote F1 --project" in transcripts(lab)
    assert "./deploy.sh --region eu" in lab.slash("ratchet candidates")
    assert "Added project rule 1" in lab.slash("ratchet promote F1 --project")

    first, after_relapse, _ = map(sent, fail_and_fix(lab).turns)
    assert first.count("as in `./deploy.sh --region eu`") == 1
    assert "<!-- sprag" not in first
    assert after_relapse.count("as in `./deploy.sh --region eu`") == 2
    assert "relapsed · failed 1 of 1 chance" in lab.slash("ratchet list")


def test_a_failure_behind_a_pipe_becomes_a_rule_that_the_next_session_has(lab):
    lab.write("deploy.sh", DEPLOY).chmod(0o755)
    work = [bash("./deploy.sh 2>&1 | tail -3"), bash("./deploy.sh --region eu 2>&1 | tail -3"), say("done")]
    lab.ask("deploy", work, *ALLOW)
    assert "has failed before" not in transcripts(lab)
    lab.ask("deploy", work, *ALLOW)
    assert "/sprag ratchet promote F1 --project" in transcripts(lab)
    assert "Added project rule 1" in lab.slash("ratchet promote F1 --project")
    assert "add `--region`, as in `./deploy.sh --region eu`" in sent(lab.ask("deploy").turns[0])


def test_a_call_that_the_users_hook_keeps_refusing_is_told(lab):
    guard = {"type": "command", "command": "echo 'Only the user may tag a release.' >&2; exit 2"}
    lab.write(".claude/settings.json", json.dumps({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [guard]}]}}))
    for _ in range(2):
        lab.ask("tag it", [bash("git tag v1"), say("done")], *ALLOW)
    assert "has failed before" in transcripts(lab)
    assert "Only the user may tag a release" in lab.slash("ratchet candidates")


@pytest.mark.parametrize("in_subagent", [False, True], ids=["main", "subagent"])
@pytest.mark.parametrize(("level", "ran"), [("note", "abc"), ("remind", "c"), ("ask", ""), ("block", "")])
def test_each_level_does_what_it_says(lab, level, ran, in_subagent):
    lab.slash(f"ratchet promote \"{RULE}\" --on 'Bash(touch ran-*)' --unless '* ran-ok' --level {level} --project")
    batch = {"content": [*bash("touch ran-a")["content"], *bash("cd . && X=1 touch ran-b")["content"]]}
    work = [batch, bash("touch ran-c"), bash("touch ran-ok"), say("done")]
    turns = lab.ask("go", [delegate(), *work] if in_subagent else work, *ALLOW).turns[in_subagent:]
    assert sorted(path.name[4:] for path in lab.project.glob("ran-*")) == [*ran, "ok"]
    assert RULE in sent(turns[0])
    assert sent(turns[1]).count(f"The user's rule: {RULE}") == (2 if level in ("remind", "block") else 0)
    (rule,) = rules(lab)
    assert (rule["failures"], rule["blocked"]) == (0, {"remind": 2, "block": 3}.get(level, 0))
    assert json.loads(lab.sprag("ratchet", "candidates", "--json"))["candidates"] == []


def test_at_ask_the_user_sees_the_rule_and_can_approve(lab):
    lab.sprag("ratchet", "promote", RULE, "--on", "Bash(touch *)", "--level", "ask", "--global")
    lab.script([bash("touch ran"), say("ALL DONE")])
    lab.tui("--permission-mode", "default", "--allowedTools", "Bash")
    lab.type("go")
    lab.wait_for(f"Sprag rule: {RULE}")
    assert not (lab.project / "ran").exists()
    lab.keys("Enter")
    lab.wait_for("ALL DONE")
    assert (lab.project / "ran").exists()


def test_a_reminder_comes_again_in_a_subagent_and_after_compaction(lab):
    lab.sprag("ratchet", "promote", RULE, "--on", "Bash(touch *)", "--level", "remind", "--project")
    replies = [bash("touch ran-1"), bash("touch ran-2"), delegate(), bash("touch ran-3"), bash("touch ran-4")]
    session = lab.ask("go", replies, *ALLOW).result["session_id"]
    lab.ask("/compact", [], "--resume", session)
    turns = lab.ask("again", [bash("touch ran-5"), bash("touch ran-6")], "--resume", session, *ALLOW).turns
    assert RULE in sent(turns[0])
    assert sorted(path.name for path in lab.project.glob("ran-*")) == ["ran-2", "ran-4", "ran-6"]


@pytest.mark.parametrize("agent_type", ["general-purpose", "Explore", "Plan"])
def test_rules_that_claude_md_imports_arrive_once_and_without_their_comment(lab, agent_type):
    lab.write("CLAUDE.md", "<!-- claude-token-saver:harness:begin -->\n@.claude/ratchet.md\n")
    lab.write(lab.config / "CLAUDE.md", "@~/.claude/ratchet.md\n")
    lab.write(".claude/ratchet.md", "# Ratchet\n\n## Rules\n\n- 2026-03-01: an old rule → keep it\n")
    lab.write("body.json", "PRIVATE BODY")
    lab.sprag("ratchet", "promote", "post @../body.json", "--on", "Bash(curl -d @../body.json*)", "--project")
    lab.sprag("ratchet", "promote", RULE, "--global")
    for turn in map(sent, lab.ask("go", [delegate(agent_type)], *ALLOW).turns[:2]):
        assert (turn.count("an old rule"), turn.count(RULE)) == (1, 1)
        assert "<!-- sprag" not in turn
        assert "PRIVATE BODY" not in turn


def test_a_session_in_a_subfolder_has_the_repositorys_imported_rules_once(lab):
    lab.write(".git/HEAD", "ref: refs/heads/main\n")
    lab.write("CLAUDE.md", "@.claude/ratchet.md\n")
    lab.sprag("ratchet", "promote", RULE, "--project")
    lab.project = lab.write("api/notes.txt", "").parent
    assert sent(lab.ask("hi").turns[0]).count(RULE) == 1
