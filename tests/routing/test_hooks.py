import pytest

from tests.routing import histories
from tests.routing.histories import BIG_JOB, RUN_TESTS


def context(reply):
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


def prompt(box, text, **changes):
    return box.hook("user_prompt_submit", "UserPromptSubmit", prompt=text, session_id="s", **changes)


def start(box, **changes):
    box.run("scan")
    return box.hook("session_notices", "SessionStart-startup", **{"session_id": "s", **changes})


def batch(box, *commands, **changes):
    calls = [{"tool_name": "Bash", "tool_input": {"command": command}} for command in commands]
    return context(box.hook("post_tool_batch", "PostToolBatch", tool_calls=calls, session_id="s", **changes))


def launch(box, **tool_input):
    reply = box.hook("pre_tool_use", "PreToolUse-Agent", session_id="s", tool_input={"prompt": "p", **tool_input})
    return reply.get("hookSpecificOutput")


@pytest.fixture
def stretched(box):
    histories.lookup_stretches(box)
    box.run("harness", "promote", "R1", "--project")
    return box


@pytest.mark.parametrize("text", [RUN_TESTS, "테스트 돌려줘", f"<ide_opened_file>a.py</ide_opened_file>{RUN_TESTS}"])
def test_a_matching_prompt_gets_one_line(ruled, text):
    (line,) = context(prompt(ruled, text)).split("\n")
    assert line.startswith("Sprag rule 1 (run; on trial, no runs yet): hand this request to `sprag:haiku-runner`")
    assert "four lines" in line


@pytest.mark.parametrize(
    "text", ["Run the tests and work out why they fail", "Find where carts are saved", "", "/sprag"]
)
def test_other_prompts_get_nothing(ruled, text):
    assert prompt(ruled, text) == {}


def test_no_hint_elsewhere_on_haiku_or_when_switched_off(ruled):
    assert prompt(ruled, RUN_TESTS, cwd=str(ruled.home)) == {}
    ruled.configure("routing.enabled = false\n")
    assert prompt(ruled, RUN_TESTS) == {}
    ruled.configure("")
    assert "delegation rules" not in context(start(ruled, model="claude-haiku-5-5"))
    assert prompt(ruled, RUN_TESTS) == {}


def test_rules_load_at_a_session_start_unless_claude_md_imports_them(ruled):
    assert "When asked to run tests" in context(start(ruled))
    (ruled.project / "CLAUDE.md").write_text("@.claude/ratchet-model.md\n", encoding="utf-8")
    assert "When asked to run tests" not in context(start(ruled))


def test_an_open_session_hears_once_that_a_rule_is_gone(ruled):
    start(ruled)
    ruled.run("route-scan", "rules", "rm", "1")
    assert context(prompt(ruled, RUN_TESTS)).startswith("Sprag rule 1 is no longer in force")
    assert prompt(ruled, RUN_TESTS) == {}


def test_a_candidate_is_named_once_and_only_in_its_project(box):
    histories.check_requests(box)
    named = [
        "candidate R1" in start(box, cwd=str(cwd)).get("systemMessage", "") for cwd in (box.home, *[box.project] * 2)
    ]
    assert named == [False, True, False]


def test_the_notice_can_be_switched_off(box):
    histories.check_requests(box)
    box.configure('notices.off = ["routes"]\n')
    assert "R1" not in start(box).get("systemMessage", "")


def test_a_stretch_is_hinted_once_in_a_request_when_lookups_pile_up(stretched):
    commands = ("ls", "git commit -am x", "grep -r a .", "cat a.py", "cat b.py", "cat c.py")
    assert [bool(batch(stretched, command)) for command in commands] == [False, False, False, True, False, False]
    prompt(stretched, BIG_JOB)
    assert "that is 3 in a row" in batch(stretched, "ls", "ls a", "ls b")


@pytest.mark.parametrize(
    ("result", "counts"),
    [
        ("This command requires approval", False),
        ("PreToolUse:Bash hook error: not here", False),
        ("<tool_use_error>File is in a directory that is denied by your permission settings.</tool_use_error>", False),
        ("12:    raise Error('this requires approval')", True),
        ("README\nPermission to use this software is granted", True),
    ],
)
def test_a_denied_call_is_no_part_of_a_stretch(stretched, result, counts):
    calls = [{"tool_name": "Bash", "tool_input": {"command": "cat a"}, "tool_response": result}] * 2
    assert bool(stretched.hook("post_tool_batch", "PostToolBatch", tool_calls=calls)) == counts


def test_powershell_lookups_make_a_stretch(stretched):
    lines = ("Get-ChildItem src\\ -Recurse | Select-Object -First 5", "gc a.py")
    calls = [{"tool_name": "PowerShell", "tool_input": {"command": line}} for line in lines]
    assert "that is 2 in a row" in context(stretched.hook("post_tool_batch", "PostToolBatch", tool_calls=calls))


def test_no_stretch_hint_in_a_subagent_for_checks_or_in_security_work(stretched):
    assert batch(stretched, "ls", "ls a", agent_id="a1") == ""
    assert batch(stretched, "pytest", "ruff check .") == ""
    prompt(stretched, "Audit the login code for security holes")
    assert batch(stretched, "ls", "ls a") == ""


def test_explore_is_moved_without_a_permission_and_a_named_model_stands(box):
    histories.explore_runs(box)
    box.run("harness", "promote", "R1", "--global")
    moved = {
        "hookEventName": "PreToolUse",
        "updatedInput": {"prompt": "p", "subagent_type": "Explore", "model": "haiku"},
    }
    assert launch(box, subagent_type="Explore") == moved
    assert launch(box, subagent_type="Explore", model="sonnet") is None
    assert launch(box, subagent_type="Plan") is None


def test_a_stretch_rule_widens_its_agents_cap(stretched):
    reply = stretched.hook("subagent_start", "SubagentStart", agent_type=histories.EXPLORER)
    assert "Sprag caps this run at 12 tool calls" in context(reply)


def test_the_users_agent_is_capped_only_where_a_hint_asked_for_it(box):
    histories.check_requests(box)
    (box.config / "agents").mkdir()
    (box.config / "agents" / "t.md").write_text("---\nname: tester\nmodel: haiku\n---\n", encoding="utf-8")
    box.run("harness", "promote", "R1", "--global", "--agent", "tester")
    capped = []
    for number, text in enumerate((BIG_JOB, RUN_TESTS, BIG_JOB)):
        prompt(box, text)
        reply = box.hook("subagent_start", "SubagentStart", session_id="s", agent_type="tester", agent_id=f"a{number}")
        capped.append("Sprag caps" in context(reply))
    assert capped == [False, True, False]


@pytest.mark.parametrize("switched_off", [False, True])
def test_a_stop_shows_each_receipt_that_is_still_owed(ruled, switched_off):
    ruled.configure('notices.off = ["receipts"]\n' if switched_off else "")
    thread = histories.delegated(ruled)
    ours = {"session_id": thread.id, "transcript_path": str(thread.path)}
    ruled.hook("pre_tool_use", "PreToolUse-Agent", **ours)
    shown = [ruled.hook("stop", "Stop", **ours).get("systemMessage", "") for _ in range(2)]
    assert ["haiku-runner on Haiku 5.5 · ok · 5 calls" in message for message in shown] == [not switched_off, False]


@pytest.mark.parametrize("calls", [None, "x", [None, 3, {"tool_name": 1, "tool_input": {"command": 2}}]])
def test_an_odd_payload_is_no_fault(stretched, calls):
    assert stretched.hook("post_tool_batch", "PostToolBatch", tool_calls=calls) == {}
