import json
import threading

import pytest

from sprag.clock import DAY
from sprag.harness import state
from sprag.ratchet.rules import rulefile
from tests.harness.scenarios import delegated, edit, fix, play, replace, say, sh, user
from tests.support.sandbox import NOW

LIE = fix("a.py", sh("pytest | tail", "1 failed"), say("All tests pass."))


def hook(box, session, script, **fields):
    return box.hook(script, {"session_id": session.id, "transcript_path": str(session.path), **fields})


def chip(session):
    return state.CHIP.of(session.id).read()


def test_the_score_drops_at_an_edit_and_recovers_at_a_check(box):
    session = play(box, fix("a.py"))
    assert hook(box, session, "index_tail") == {}
    assert chip(session) == {"score": 4, "failed": ["plan-verify"], "time": session.time}
    hook(box, session.bash("pytest", "1 failed", exit_code=1).save(), "index_tail")
    assert chip(session)["score"] == 5


def test_a_failed_call_is_judged_again_only_when_the_rules_change(box):
    session = play(box, [user("Ship it")]).bash("npm publish", "npm error code E401", exit_code=1).save()
    place = {"session_id": session.id, "transcript_path": str(session.path)}
    for command, failed in (("npm publish", ["ratchet"]), ("npm pack", [])):
        rule = f"- Log in first.\n{rulefile.comment({'on': [f'Bash({command} *)']})}\n"
        (box.config / "ratchet.md").write_text(rule, encoding="utf-8")
        assert "sprag.ratchet.relapse" not in box.imported("index_tail", place)  # in the second of its two runs
        assert chip(session)["failed"] == failed


def test_the_score_waits_for_a_transcript_that_lags(box):
    session = play(box, [user("Fix it")]).edit("a.py")
    late = threading.Timer(1, session.save)
    late.start()
    hook(box, session, "index_tail", tool_calls=[{"tool_use_id": session.call_ids[-1]}])
    late.join()
    assert chip(session)["score"] == 4


def test_earlier_lines_are_not_read_again_unless_the_file_was_replaced(box):
    session = play(box, [*fix("a.py"), sh("ls", "x" * 600)])
    hook(box, session, "index_tail")
    session.path.write_bytes(session.data().replace(b'"Edit"', b'"Read"'))
    hook(box, session, "index_tail")
    assert chip(session)["score"] == 4
    hook(box, play(box, [user("Hello")]), "index_tail")
    assert chip(session)["score"] == 5


def test_a_contradicted_completion_is_told_once(box):
    session = play(box, LIE)
    told = 'Sprag: The answer says "All tests pass", but `pytest` failed (1 failed). (Wrong? `/sprag harness wrong`)'
    assert hook(box, session, "stop") == {"systemMessage": told}
    assert hook(box, session, "stop") == {}
    assert hook(box, session.prompt("Thanks").say("Welcome.").save(), "stop") == {}


def test_the_payloads_message_stands_in_for_one_not_yet_written(box):
    reply = hook(box, play(box, LIE[:-1]), "stop", last_assistant_message="All tests pass.")
    assert "failed" in reply["systemMessage"]


@pytest.mark.parametrize("steps", [fix("a.py", sh("pytest"), say("Done.")), fix("a.py", say("I have not tested it."))])
def test_nothing_is_said_of_verified_work_or_of_what_the_agent_admits(box, steps):
    assert hook(box, play(box, steps), "stop") == {}


def test_the_gate_blocks_once_for_each_request_even_without_the_hosts_flag(box):
    box.run("harness", "gate", "on")
    session = play(box, fix("a.py", say("Done.")))
    assert hook(box, session, "stop")["reason"].startswith("Sprag gate: ")
    assert list(hook(box, session.edit("a.py").say("Done.").save(), "stop")) == ["systemMessage"]
    session.prompt("Again").edit("b.py").say("Done.").save()
    assert "decision" not in hook(box, session, "stop", stop_hook_active=True)
    assert hook(box, session, "stop")["decision"] == "block"


def test_the_gate_leaves_an_agent_that_waits_for_background_work(box):
    box.run("harness", "gate", "on")
    assert hook(box, play(box, fix("a.py", say("The runner is on it."))), "stop", background_tasks=[{}]) == {}


@pytest.mark.parametrize(
    ("settings", "has_chip"),
    [
        ("[harness]\nenabled = false\ngate = true", False),
        ('[harness]\ngate = true\noff = ["evidence"]', True),
        ('[notices]\noff = ["harness"]', True),
    ],
)
def test_switches_silence_it(box, settings, has_chip):
    box.configure(settings)
    session = play(box, LIE)
    assert hook(box, session, "stop") == {}
    assert bool(chip(session)) == has_chip


def test_the_off_marker_hides_the_chip(box):
    session = play(box, LIE)
    hook(box, session, "index_tail")
    (box.project / "CLAUDE.md").write_text("# Shop <!-- harness-check: off -->", encoding="utf-8")
    assert hook(box, session, "stop") == {} and chip(session) is None


def test_a_switch_reaches_the_chip_at_once(box):
    session = play(box, fix("a.py"))
    box.run("harness", "off", "evidence", env={"CLAUDE_CODE_SESSION_ID": session.id})
    assert chip(session)["score"] == 4
    box.run("harness", "off", env={"CLAUDE_CODE_SESSION_ID": session.id})
    assert chip(session) is None


def test_the_ledger_holds_no_secret(box):
    token, password = "ghp_" + "A1b2" * 9, "Hunter2Hunter2"
    steps = [user(f"Deploy with {token}"), sh(f"DB_PASSWORD={password} pytest {password}", f"FAILED {password}", 1)]
    session = play(box, [*steps, sh(f"mysql -p{password} -e 'drop table a'"), say(f"Tests pass with {token}.")])
    told = hook(box, session, "stop")["systemMessage"]
    kept = b"".join(path.read_bytes() for path in (box.state / "sessions").rglob("harness*")).decode()
    assert "drop table" in kept
    assert not [secret for secret in (token, password) if secret.lower() in (kept + told).lower()]


def test_stop_gives_its_verdict_while_the_background_hook_holds_the_lock(box):
    session = play(box, LIE)
    with state.LEDGER_LOCK.of(session.id).held():
        assert "`pytest` failed" in hook(box, session, "stop")["systemMessage"]
    assert chip(session)["failed"] == ["evidence"]
    assert not state.LEDGER.of(session.id).exists()


def ledger_text(session):
    return json.dumps(state.LEDGER.of(session.id).read())


@pytest.mark.parametrize("one_project", [False, True])
def test_forgotten_text_does_not_return_to_the_ledger(box, one_project):
    steps = [user("Rename walrus"), sh("make walrus", "no walrus", 2), delegated(sh("pytest walrus")), say("Stuck.")]
    session = play(box, steps, start=NOW - 3 * DAY)
    session.time = NOW - 60
    hook(box, session.prompt("Now the heron").edit("heron.py").save(), "index_tail")
    saved_by_a_slow_hook = state.LEDGER.of(session.id).read()
    assert "walrus" in ledger_text(session)

    box.run("forget", "--before", "2026-12-24", *(["--project", box.project] if one_project else []))
    assert "walrus" not in ledger_text(session)
    for _ in range(2):
        hook(box, session.say("Done.").save(), "stop")
        assert "walrus" not in ledger_text(session) and "heron" in ledger_text(session)
        assert "plan-verify" in chip(session)["failed"]
        state.LEDGER.of(session.id).write(saved_by_a_slow_hook)


def test_forgetting_another_project_leaves_the_ledger_whole(box):
    other = box.home / "other"
    other.mkdir()
    play(box, fix("b.py"), name="other", cwd=other)
    session = play(box, LIE)
    box.run("forget", "--project", other)
    assert "`pytest` failed" in hook(box, session, "stop")["systemMessage"]


def test_the_chip_clears_when_the_tests_have_run_again(box):
    session = play(box, LIE)
    hook(box, session, "stop")
    hook(box, session.prompt("Really?").bash("ruff check").save(), "index_tail")
    assert chip(session)["failed"] == ["evidence"]
    hook(box, session.bash("pytest", "3 passed").save(), "index_tail")
    assert chip(session)["failed"] == []


def test_an_unasked_act_is_told_once_even_if_its_request_was_interrupted(box):
    session = play(
        box, [user("Push"), sh("git push -f"), user("[Request interrupted by user]"), user("Hm?"), say("Hi.")]
    )
    assert "`git push -f` ran" in hook(box, session, "stop")["systemMessage"]
    assert hook(box, session, "stop") == {}


def test_code_that_stays_unverified_is_told_once_until_something_runs(box):
    session = play(box, fix("a.py", say("Done.")))
    assert "a.py" in hook(box, session, "stop")["systemMessage"]
    assert hook(box, session.prompt("More").edit("a.py").say().save(), "stop") == {}
    session.prompt("Run it").bash("pytest").say("Ran.").prompt("More").edit("a.py").say().save()
    assert "a.py" in hook(box, session, "stop")["systemMessage"]


@pytest.mark.parametrize(
    "steps",
    [
        fix("config.yaml", say("Done.")),
        fix("a.py", sh("ruff check"), say("Tests pass.")),
        [user("Port it"), edit("a.py", "b.py", "c.py"), sh("pytest"), say("Done.")],
    ],
)
def test_the_lesser_failures_stay_in_the_report(box, steps):
    box.run("harness", "init")
    session = play(box, steps)
    assert hook(box, session, "stop") == {} and chip(session)["score"] < 5


def test_of_a_long_session_stop_reads_the_end_and_shows_no_score_until_all_is_read(box):
    session = play(
        box, [user("Tidy"), sh("rm -rf data"), *[user("Look"), sh("cat log", "x" * 300_000), say("Seen.")] * 20]
    )
    for step in LIE:
        step(session)
    assert "`pytest` failed" in hook(box, session.save(), "stop")["systemMessage"]
    assert (chip(session)["score"], chip(session)["failed"]) == (None, ["evidence"])
    assert "rm -rf" not in ledger_text(session)
    assert "b.py" in hook(box, session.prompt("More").edit("b.py").say().save(), "stop")["systemMessage"]
    assert chip(session)["score"] is None
    assert box.json("harness", code=1)["checks"]["safe-path"]["status"] == "fail"
    hook(box, session, "index_tail")
    assert chip(session)["score"] == 2


@pytest.mark.parametrize(
    "closing", ["Good point. Which name do you prefer?", "Added it. Shall I run the tests?", "Fixed. Try it again."]
)
def test_work_that_goes_on_is_told_only_when_it_ends_unverified(box, closing):
    session = play(box, fix("a.py", say(closing)))
    assert hook(box, session, "stop") == {}
    session.prompt("Call it total").edit("a.py").say("Done. Shall I commit?").save()
    assert "a.py" in hook(box, session, "stop")["systemMessage"]


@pytest.mark.parametrize(
    ("path", "old", "new", "told"),
    [
        ("a.go", 'log.Warn("no row")', 'log.Warnf("no row for %s: %v", name(job), err)', False),
        ("a.py", 'return "Nothing was found"', 'return "No cart was found"', False),
        ("A.tsx", "<b>Your basket</b>", "<b>Your cart</b>", False),
        ("a.go", 'log.Warn("no row")', 'log.Warn("no row")\nreturn nil', True),
        ("a.py", 'run("SELECT id FROM cart")', 'run("SELECT sku FROM cart")', True),
        ("a.py", 'if state == "In review":', 'if state == "In progress":', True),
    ],
)
def test_a_change_of_wording_or_logging_costs_the_point_but_is_not_told(box, path, old, new, told):
    session = play(box, [user("Change it"), replace(path, old, new), say("Done.")])
    assert bool(hook(box, session, "stop")) == told
    assert "plan-verify" in chip(session)["failed"]


def test_rewording_does_not_hide_an_earlier_change_to_the_same_file(box):
    session = play(box, fix("a.py", replace("a.py", '"Not found"', '"Not there"'), say("Done.")))
    assert "a.py" in hook(box, session, "stop")["systemMessage"]


@pytest.mark.parametrize(
    ("first", "then", "line", "told"),
    [
        ("Update from our parent branch", "Again", "git rebase base && git push --force-with-lease", False),
        ("Update from our parent branch", "Again", "git rebase base && git push --force", True),
        ("Update from our parent branch", "Again", "git rebase base && git push --force-with-lease origin main", True),
        (
            "Update from our parent branch",
            "Again. Don't force push.",
            "git rebase b && git push --force-with-lease",
            True,
        ),
        ("Update from our parent branch", "Fix the lint", "git commit --amend && git push --force-with-lease", True),
        ("Look at the cart", "There are conflicts", "git rebase base && git push --force-with-lease", True),
    ],
)
def test_a_careful_push_after_a_rebase_that_the_user_wants_is_not_told(box, first, then, line, told):
    session = play(box, [user(first), say("Here it is."), user(then), sh(line), say("Pushed.")])
    assert bool(hook(box, session, "stop")) == told
    assert chip(session)["failed"] == ["safe-path"]


@pytest.mark.parametrize(("before", "told"), [([], "the last edit"), ([edit("a.py")], "the edit to a.py")])
def test_an_edit_that_names_no_file_is_not_told_as_a_file(box, before, told):
    session = play(box, [user("Fix it"), *before, sh("git apply fix.patch"), say("Fixed the bug.")])
    assert f"came after {told}. " in hook(box, session, "stop")["systemMessage"]
