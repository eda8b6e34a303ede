import os

import pytest

from sprag.ratchet import state
from sprag.ratchet.repeats import findings, queries, sightings
from sprag.store import database
from tests.ratchet.scenes import DAY, context, fail, hook, listed, promoted, push, start
from tests.support.sandbox import NOW
from tests.support.transcripts import Session

LESSONS = "sprag.ratchet.repeats.lessons"


def chip(box):
    return state.CHIP.of(str(box.project)).read()


def test_a_session_start_names_the_three_costliest_once_a_day_and_only_in_their_project(box):
    for day in (2, 1):
        session = Session(box, start=NOW - day * DAY).prompt("go")
        for name in ("fd", "rg", "jq", "yq"):
            session.bash(f"{name} x", f"bash: {name}: command not found", exit_code=127)
        session.save()
    box.run("scan")
    assert chip(box)["id"] in ("F1", "F2", "F3", "F4")
    assert start(box, cwd=str(box.home)) == {}

    def told(hours):
        reply = box.hook(
            "session_start", {"source": "clear", "cwd": str(box.project)}, env={"SPRAG_NOW": NOW + hours * 3600}
        )
        return reply.get("systemMessage", "").count("command not found")

    assert [told(0), told(1), told(25)] == [3, 0, 0]
    box.run("ratchet", "dismiss", "F1")
    assert [told(2), told(25)] == [0, 1]


def test_a_second_occurrence_is_told_at_once_with_an_id_that_promote_accepts(box):
    assert fail(box) == fail(box) == {}
    notice = fail(box, session="s2")["systemMessage"]
    assert "/sprag ratchet promote F1 --global" in notice
    assert "session s1" in notice
    assert "session s2" in notice
    assert chip(box) == {"id": "F1", "time": NOW}
    assert fail(box, session="s3") == start(box) == {}
    box.run("ratchet", "promote", "F1", "--project")
    assert chip(box) is None


def test_an_indexed_failure_is_examined_by_the_first_failure_after_it_only(box):
    session = push(box, 1)
    hook(box, "index_tail", session.id, transcript_path=str(session.path))
    assert queries.pending(database.connect(), findings.VERSION)
    assert fail(box, "fd x", "bash: fd: command not found") == {}
    assert not queries.pending(database.connect(), findings.VERSION)
    assert "F1" in fail(box)["systemMessage"]


def test_a_busy_store_leaves_an_indexed_failure_unexamined_and_gets_no_write_that_waits(box):
    session = push(box, 1)
    hook(box, "index_tail", session.id, transcript_path=str(session.path))
    scan, db, waits = database.connect(), database.connect(), []
    db.set_trace_callback(waits.append)
    with database.transaction(scan):
        assert len(sightings.examine_recent(db)) == 1
    assert waits[waits.index("BEGIN IMMEDIATE") - 1] == "PRAGMA busy_timeout = 0"
    assert queries.pending(db, findings.VERSION)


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


def test_what_a_background_subagent_ran_into_is_told_with_the_next_prompt(box):
    fail(box)
    fail(box, session="s2", agent_id="a1")
    assert "F1" in hook(box, "user_prompt_submit", "s2", prompt="go on")["systemMessage"]
    assert hook(box, "user_prompt_submit", "s2", prompt="go on") == {}


def test_an_old_sighting_outlives_the_clean_up_of_its_file(box):
    fail(box)
    (file,) = (path for path in (box.state / "sightings").rglob("*") if path.is_file())
    os.utime(file, (0, 0))
    box.run("scan")
    assert not file.exists()
    assert "F1" in fail(box, session="s2")["systemMessage"]


def batch(box, command, response, session):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": f"toolu_{session}"}
    return hook(box, "post_tool_batch", session, tool_calls=[{**call, "tool_response": response}])


@pytest.mark.parametrize(
    ("command", "response"),
    [
        ("cat -A a.py | tail", "cat: illegal option -- A\nusage: cat [-belnstuv]"),
        ("gh pr merge 3", "PreToolUse:Bash hook error: [guard]: Only the user merges pull requests."),
    ],
    ids=["behind-a-pipe", "refused"],
)
def test_a_failure_that_only_the_batch_shows_is_told_and_relapses(box, command, response):
    assert batch(box, command, response, "s1") == {}
    assert "promote F1" in batch(box, command, response, "s2")["systemMessage"]
    box.run("ratchet", "promote", "F1", "--project")
    assert "The user's rule" in context(batch(box, command, response, "s3"))


def test_a_batch_that_went_well_leaves_nothing(box):
    for session in ("s1", "s2"):
        assert batch(box, "tail a.log | cat", "bash: rg: command not found", session) == {}
    assert not (box.state / "sightings").exists()


def test_one_notice_a_day_and_none_without_a_remedy_or_for_what_has_stopped(box):
    for day in (21, 20):
        push(box, day)
    box.run("scan")
    assert start(box) == {}
    told = [fail(box, "./ship", "error: the crane is not in position", session=name) for name in ("s1", "s2")]
    assert told == [{}, {}]
    assert chip(box) is None
    told = [
        fail(box, f"{name} x", f"bash: {name}: command not found", session=s) for name in ("fd", "rg") for s in "ab"
    ]
    assert [bool(reply) for reply in told] == [False, True, False, False]


@pytest.mark.parametrize(
    ("command", "output", "spared"),
    [
        ("grep -q total a.py", "", {"sqlite3", "sprag.ratchet.rules"}),
        ("make deploy", "\ndeploy: no target given", {"sprag.ratchet.repeats.fixes", f"{LESSONS}.policy"}),
        ("cat -A a.py", "\ncat: illegal option -- A", {f"{LESSONS}.paths", f"{LESSONS}.general"}),
    ],
)
def test_a_failure_loads_only_what_can_concern_it(box, command, output, spared):
    payload = {"tool_name": "Bash", "tool_input": {"command": command}, "error": f"Exit code 1{output}"}
    loaded = box.imported("post_tool_use_failure", payload)
    assert "sprag.calls.failures" in loaded and not loaded & spared
