import pytest

from sprag.host import imports
from sprag.host.hook import CONTEXT_CAP, host_length
from sprag.ratchet.rules import briefing
from tests.ratchet.scenes import context, decision, fail, hook, listed, promoted, start, write_rules


def test_with_nothing_to_say_every_hook_is_silent(box):
    assert [start(box), hook(box, "subagent_start"), fail(box), decision(box, "ls")] == [{}, {}, {}, None]


def test_rules_load_without_their_dates_and_comments(box):
    promoted(box)
    (box.config / "ratchet.md").write_text("## Rules\n\n- 2025-03-01: [git] the JavaScript form → works\n", "utf-8")
    loaded = context(start(box))
    assert loaded.startswith("Sprag")
    assert loaded.split("\n")[1:] == [f"- {rule['text']}" for rule in listed(box)]
    assert context(hook(box, "subagent_start", agent_type="general-purpose")) == loaded


def test_in_the_home_folder_the_one_file_loads_once(box):
    (box.config / "ratchet.md").write_text("- only\n", encoding="utf-8")
    assert context(start(box, cwd=str(box.home))).count("only") == 1
    assert [rule["scope"] for rule in box.json("ratchet", "list", cwd=box.home)["rules"]] == ["global"]


def test_a_worktree_gets_its_repositorys_rules_except_those_that_its_own_copy_imports(box):
    write_rules(box, "- shared\n- newer\n")
    tree = box.home / "tree"
    (tree / ".claude").mkdir(parents=True)
    (tree / ".git").write_text(f"gitdir: {box.project}/.git/worktrees/tree\n", encoding="utf-8")
    (tree / ".claude" / "ratchet.md").write_text("- shared\n", encoding="utf-8")
    (tree / "CLAUDE.md").write_text("@.claude/ratchet.md\n", encoding="utf-8")
    assert context(start(box, cwd=str(tree))).split("\n")[1:] == ["- newer"]


@pytest.mark.parametrize(
    ("claude_md", "imported"),
    [
        ("@.claude/ratchet.md\r\n", True),
        ("See @./.claude/ratchet.md for rules", True),
        ("@docs/more.md", True),
        ("@CLAUDE.md", False),
        ("`@.claude/ratchet.md`", False),
        ("```\n@.claude/ratchet.md\n```", False),
        ("<!-- @.claude/ratchet.md -->", False),
        ("mail@.claude/ratchet.md", False),
    ],
)
def test_imports(box, claude_md, imported):
    (box.project / "docs").mkdir()
    (box.project / "docs" / "more.md").write_text("@../.claude/ratchet.md", encoding="utf-8")
    (box.project / "CLAUDE.md").write_bytes(claude_md.encode())
    assert imports.is_imported(str(box.project / ".claude" / "ratchet.md"), str(box.project)) is imported


def test_too_many_rules_stay_under_the_cap_and_say_what_was_left_out(box):
    write_rules(box, "".join(f"- rule {number} {'🙂' * 20}\n" for number in range(500)))
    reply, given = start(box), briefing.prepare(str(box.project), str(box.project))
    assert CONTEXT_CAP - 1000 < host_length(context(reply)) == given.chars <= CONTEXT_CAP
    assert len(given.sent) + len(given.left_out) == 500
    assert context(reply).endswith(f"{len(given.left_out)} more rules, in ~/shop/.claude/ratchet.md.")
    assert str(len(given.left_out)) in reply["systemMessage"]
    assert "systemMessage" not in start(box, session="s2")


def test_a_damaged_store_does_not_cost_the_rules(box):
    write_rules(box, "- still here\n")
    box.state.mkdir()
    (box.state / "history.db").write_bytes(b"not a database" * 99)
    assert "still here" in context(start(box))
    (box.state / "faults.log").unlink()


def test_a_rule_promoted_during_a_session_reaches_it_once(box):
    write_rules(box, "- old one\n")
    start(box)
    box.run("ratchet", "promote", "new one", "--global")
    assert context(hook(box, "post_tool_batch")).split("\n")[1:] == ["- new one"]
    assert hook(box, "post_tool_batch") == {}


def test_block_and_ask_let_the_corrected_command_through(box):
    promoted(box)
    for level, expected in (("note", None), ("ask", "ask"), ("block", "deny")):
        box.run("ratchet", "level", "1", level)
        assert [decision(box, "git status && git push") for _ in range(2)] == [expected] * 2
        assert decision(box, "git push -u origin x") is decision(box, "git push --set-upstream origin x") is None


def test_a_reminder_holds_for_its_batch_and_rearms_for_each_agent_and_after_compaction(box):
    box.run("ratchet", "promote", "token first", "--on", "Bash(npm publish*)", "--level", "remind", "--project")
    for agent in ({}, {"agent_id": "a1"}):
        assert [decision(box, "npm publish", **agent) for _ in range(2)] == ["deny", "deny"]
        hook(box, "post_tool_batch", **agent)
        assert decision(box, "npm publish", **agent) is None
    start(box, "compact")
    assert decision(box, "npm publish", prompt_id="p1") == "deny"
    assert decision(box, "npm publish", prompt_id="p2") is None  # that batch was interrupted


def test_a_rule_promoted_between_prompts_comes_once_with_the_next_one_that_the_model_reads(box):
    start(box)
    assert hook(box, "user_prompt_submit", prompt="go on") == {}
    box.run("ratchet", "promote", "new one", "--project")
    assert "new one" not in context(hook(box, "user_prompt_submit", prompt="/sprag ratchet list"))
    assert context(hook(box, "user_prompt_submit", prompt="go on")).split("\n")[1:] == ["- new one"]
    assert hook(box, "user_prompt_submit", prompt="go on") == hook(box, "post_tool_batch") == {}


@pytest.mark.parametrize(
    ("written", "warning"),
    [
        ('\n\n  <!--sprag {"on": "Bash(make*)", "level": "Block"}-->', None),
        (' <!-- sprag {"on": "Bash(make*)", "level": "block"} -->', "line 1 is ignored"),
        ('\n<!-- sprag {"on": "Bash(make*)",\n  "level": "block"} -->', "line 2 is ignored"),
        ('\n<!-- sprag {"on": "Bash(make*)", "level": "blok"} -->', "level on line 2"),
    ],
)
def test_a_hand_written_block_either_holds_or_the_list_says_why_not(box, written, warning):
    write_rules(box, f"- no make{written}\n")
    assert decision(box, "make") == (None if warning else "deny")
    shown = box.run("ratchet", "list").stdout
    assert warning in shown if warning else "line" not in shown


@pytest.mark.parametrize(
    "details",
    [
        '{"on": ["Bash(a*)","Bash(b *)"], "level": "block"}',
        '{"on": ["Bash(a*)" , "Bash(b *)"], "level": "block"}',
        '{"on":["Bash(b *)"],"level":"block"}',
        '{"on": ["Bash(absent *)"], "level": "block", "on": ["Bash(b *)"]}',
        '{"on": ["Bash(absent *)"], "level": "block", "o\\u006E": ["Bash(b *)"]}',
        '{"on": ["Bash(\\u0062 *)"], "level": "block"}',
        '{"on": ["Bash(b:*)"], "level": "block"}',
        '{"on": "Bash(b *)", "\\u006cevel": "block"}',
        '{"was": {"on": ["Bash(a *)"]}, "on": ["Bash(b *)"], "level": "block"}',
        '{"on": ["Bash(b *)"], "level": "block", "signature": []}',
    ],
)
def test_a_rule_holds_however_its_json_is_spelled(box, details):
    write_rules(box, f"- never b\n<!-- sprag {details} -->\n")
    assert decision(box, "b now") == "deny"
    assert decision(box, "c now") is None
    assert "never b" in context(fail(box, "b now", "bash: b: command not found"))
