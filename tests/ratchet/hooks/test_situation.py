"""Conditions that depend on the session: earlier calls, the request, the file and the branch."""

import pytest

from tests.ratchet.scenes import bash, decision, hook
from tests.support.transcripts import Session

COMMIT = "git commit -m x"
FAILED = "1 failed, 3 passed in 0.2s"


def promote(box, *flags, level="ask", on="Bash(git commit *)"):
    return box.run("ratchet", "promote", "Do it right", "--on", on, *flags, "--level", level, "--project")


def after(box, session, command=COMMIT, **fields):
    return decision(box, command, transcript_path=str(session.save().path), **fields)


@pytest.mark.parametrize(
    ("history", "command", "expected"),
    [
        (lambda s: s, COMMIT, "ask"),
        (lambda s: s.edit("a.py"), COMMIT, "ask"),
        (lambda s: s.edit("a.py").bash("cd api && uv run pytest -q"), COMMIT, None),
        (lambda s: s.bash("pytest").edit("a.py"), COMMIT, "ask"),
        (lambda s: s.bash("pytest").bash("sed -i s/a/b/ a.py"), COMMIT, "ask"),
        (lambda s: s.bash("pytest").call("mcp__fs__write_file", {"path": "a.py"}, "ok"), COMMIT, "ask"),
        (lambda s: s.bash("sed -i s/a/b/ a.py && pytest"), COMMIT, None),
        (lambda s: s.bash("pytest").edit("README.md").prompt("now commit"), COMMIT, None),
        (lambda s: s.edit("a.py").bash("pytest", FAILED, exit_code=1), COMMIT, "ask"),
        (lambda s: s.edit("a.py").bash("pytest | tail -1", FAILED), COMMIT, "ask"),
        (lambda s: s.edit("a.py").bash("echo pytest"), COMMIT, "ask"),
        (lambda s: s.edit("a.py"), f"pytest && git add . && {COMMIT}", None),
        (lambda s: s.edit("a.py"), f"pytest; {COMMIT}", "ask"),
        (lambda s: s.edit("a.py"), f"{COMMIT} && pytest", "ask"),
        (lambda s: s.bash("pytest"), f"echo x > a.py && {COMMIT}", "ask"),
    ],
)
def test_needs_a_success_since_the_last_edit_to_code(box, history, command, expected):
    promote(box, "--needs", "Bash(pytest *)")
    assert after(box, history(Session(box).prompt("fix it")), command) == expected


def test_a_needed_edit_is_due_again_after_each_call_that_was_let_through(box):
    promote(box, "--needs", "Edit(CHANGELOG.md)")
    session = Session(box).prompt("fix it").edit("a.py")
    assert after(box, session) == "ask"
    assert after(box, session.edit("CHANGELOG.md").edit("a.py")) is None
    assert after(box, session.bash(COMMIT, "hook failed", exit_code=1)) is None
    assert after(box, session.bash(COMMIT)) == "ask"
    assert after(box, session.bash("echo '- fixed' >> CHANGELOG.md")) is None


def test_a_subagents_run_counts_for_the_main_thread_and_the_reverse(box):
    promote(box, "--needs", "Bash(pytest *)")
    session = Session(box).prompt("fix it").edit("a.py")
    assert after(box, session, agent_id="a1") == "ask"
    session.delegate("general-purpose", "test it", lambda agent: agent.bash("pytest").say())
    assert after(box, session) is after(box, session, agent_id="a1") is None


def test_a_reminder_to_do_something_first_comes_again_after_the_next_edit(box):
    promote(box, "--needs", "Bash(pytest *)", level="remind")
    session = Session(box).prompt("fix it")
    for _ in range(2):
        reply = bash(box, "pre_tool_use", COMMIT, transcript_path=str(session.edit("a.py").save().path))
        assert "once `Bash(pytest *)` has succeeded" in reply["hookSpecificOutput"]["permissionDecisionReason"]
        hook(box, "post_tool_batch")
        assert after(box, session) is None


def test_a_rule_that_needs_something_cannot_be_raised_to_block(box):
    promote(box, "--needs", "Bash(pytest *)")
    assert "`remind` or `ask`" in box.run("ratchet", "level", "1", "block", code=1).stderr


def test_only_the_current_request_lifts_a_rule_and_its_words_are_not_kept(box):
    assert '"don\'t commit" also lifts' in promote(box, "--unless-asked", "*commit*", level="block").stdout
    for prompt_id, prompt, expected in [
        ("p1", "Commit the zebra", None),
        ("p1", "and hurry", None),  # typed during the same turn
        ("p2", "<task-notification>done</task-notification>", None),
        ("p3", "now fix the typo", "deny"),
        ("p4", "/sprag ratchet edit 1 --unless-asked *commit*", "deny"),
        ("p5", "<task-notification>please commit</task-notification>", "deny"),
    ]:
        hook(box, "user_prompt_submit", prompt=prompt, prompt_id=prompt_id)
        assert decision(box, COMMIT) == decision(box, COMMIT, agent_id="a1") == expected, prompt
        assert not any(b"zebra" in path.read_bytes() for path in box.state.glob("sessions/*/ratchet*"))


def test_a_rule_added_during_a_request_reads_that_request_from_the_transcript(box):
    hook(box, "user_prompt_submit", prompt="add the rule, then commit")
    promote(box, "--unless-asked", "*commit*")
    session = Session(box).prompt("add the rule, then commit")
    assert after(box, session) is None
    assert after(box, session.say().prompt("thanks")) == "ask"


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("Write", {"content": "let b: string\nlet a: any\n"}, None),
        ("Write", {"content": "let a: any\nlet b: any\n"}, "ask"),
        ("Edit", {"old_string": "string", "new_string": "any"}, "ask"),
        ("Edit", {"old_string": "string", "new_string": "number"}, None),
    ],
)
def test_what_an_edit_adds_is_judged_against_the_file(box, tool, arguments, expected):
    promote(box, "--adds", "*: any*", on="Edit(*.ts)")
    (box.project / "a.ts").write_bytes(b"let a: any\r\nlet b: string\r\n")
    tool_input = {"file_path": str(box.project / "a.ts"), **arguments}
    assert decision(box, "", tool_name=tool, tool_input=tool_input) == expected


def test_the_branch_is_that_of_the_checkout_where_the_command_runs(box):
    promote(box, "--branch", "main")
    tree, git = box.home / "tree", box.project / ".git"
    (git / "worktrees" / "tree").mkdir(parents=True)
    tree.mkdir()
    (tree / ".git").write_text(f"gitdir: {git}/worktrees/tree\n")
    (git / "HEAD").write_text("ref: refs/heads/main\n")
    (git / "worktrees" / "tree" / "HEAD").write_text("ref: refs/heads/topic\n")
    assert decision(box, COMMIT, agent_id="a1") == "ask"
    assert decision(box, COMMIT, cwd=str(tree), agent_id="a1") is None
    assert decision(box, f'W=~/tree; cd "$W" && {COMMIT}') is None
    assert decision(box, "git -C ../shop commit", cwd=str(tree)) == "ask"
    assert decision(box, f"pushd ../tree; popd; {COMMIT}") == "ask"
