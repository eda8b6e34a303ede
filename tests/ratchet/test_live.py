import pytest

from sprag.host import imports
from sprag.host.hook import CONTEXT_CAP, host_length
from sprag.ratchet import state
from sprag.ratchet.rules import briefing
from tests.ratchet.scenes import DAY, context, decision, fail, hook, listed, promoted, push, write_rules
from tests.support.sandbox import NOW
from tests.support.transcripts import Session


def start(box, source="startup", **fields):
    return hook(box, "session_start", source=source, **fields)


def chip(box):
    return state.CHIP.of(str(box.project)).read()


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


def test_a_session_start_names_three_new_candidates_once_and_only_in_their_project(box):
    for day in (2, 1):
        session = Session(box, start=NOW - day * DAY).prompt("go")
        for name in ("fd", "rg", "jq", "yq"):
            session.bash(f"{name} x", f"bash: {name}: command not found", exit_code=127)
        session.save()
    box.run("scan")
    assert chip(box)["id"] in ("F1", "F2", "F3", "F4")
    assert start(box, cwd=str(box.home)) == {}
    assert [start(box).get("systemMessage", "").count("command not found") for _ in range(3)] == [3, 1, 0]


def test_a_second_occurrence_is_told_at_once_with_an_id_that_promote_accepts(box):
    assert fail(box) == fail(box) == {}
    notice = fail(box, session="s2")["systemMessage"]
    assert "/sprag ratchet promote F1 --project" in notice
    assert "session s1" in notice
    assert "session s2" in notice
    assert chip(box) == {"id": "F1", "time": NOW}
    assert fail(box, session="s3") == start(box) == {}
    box.run("ratchet", "promote", "F1", "--project")
    assert chip(box) is None


def test_a_sighting_and_its_indexed_copy_are_one_failure(box):
    session = push(box, 0.01)
    fail(box, session=session.id, tool_use_id=session.call_ids[0])
    assert box.json("ratchet", "candidates")["candidates"] == []


def test_a_failure_that_returns_after_its_fix_is_told_in_the_same_session(box):
    session = push(box, 0.01)
    box.run("report")
    assert "F1" in fail(box, session=session.id)["systemMessage"]


def test_a_red_check_is_told_only_where_running_it_differently_cured_it(box):
    red = "FAIL date.test.js\nTests: 1 failed, 40 passed"
    session = Session(box).prompt("test").bash("jest", red, exit_code=1).bash("TZ=UTC jest")
    session.prompt("test").bash("pytest", "E assert 1 == 2\n1 failed in 1s", exit_code=1).bash("pytest -q").save()
    box.run("report")
    assert fail(box, "pytest", "E assert 1 == 2\n1 failed in 1s") == {}
    assert "F1" in fail(box, "jest", red)["systemMessage"]


def test_what_a_subagent_ran_into_reaches_the_user_from_the_main_thread(box):
    fail(box)
    assert fail(box, session="s2", agent_id="a1") == hook(box, "post_tool_batch", "s2", agent_id="a1") == {}
    assert "F1" in hook(box, "post_tool_batch", "s2")["systemMessage"]
    assert hook(box, "post_tool_batch", "s2") == {}


def test_notices_can_be_switched_off(box):
    box.configure('[notices]\noff = ["candidates", "relapse"]\n')
    assert fail(box) == fail(box, session="s2") == start(box) == {}
    box.run("ratchet", "promote", "F1", "--project")
    assert "systemMessage" not in fail(box, session="s3")


def test_a_relapse_repeats_the_rule_and_suggests_the_next_level_once(box):
    promoted(box)
    start(box)
    first, second = fail(box, "cd api && git push origin"), fail(box)
    assert "git push -u origin" in context(first)
    assert "/sprag ratchet level 1 remind --project" in first["systemMessage"]
    assert second == {"hookSpecificOutput": first["hookSpecificOutput"]}
    assert fail(box, "git push", "fatal: Authentication failed") == {}
    assert listed(box)[0]["level"] == "note"


def test_a_typed_rule_relapses_only_on_its_own_commands_mistake(box):
    box.run("ratchet", "promote", "export the token", "--on", "Bash(npm publish*)", "--project")
    assert fail(box, "cargo build && npm publish", "error: could not find `Cargo.toml`") == {}
    assert "export the token" in context(fail(box, "npm publish", "npm error code E401"))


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


def test_what_a_background_subagent_ran_into_is_told_with_the_next_prompt(box):
    fail(box)
    fail(box, session="s2", agent_id="a1")
    assert "F1" in hook(box, "user_prompt_submit", "s2", prompt="go on")["systemMessage"]
    assert hook(box, "user_prompt_submit", "s2", prompt="go on") == {}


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
