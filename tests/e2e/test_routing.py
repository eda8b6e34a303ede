"""Delegation in the real Claude Code, from history to the ledger."""

import json
import time

import pytest

from tests.routing import histories
from tests.routing.histories import BIG_JOB, EXPLORER, RUN_TESTS, RUNNER
from tests.support.host import sent
from tests.support.hostlab import say, tool

MAIN = {"if_model": "opus", "usage": {"cache_read_input_tokens": 100_000, "output_tokens": 150}}
HAIKU = {"if_model": "haiku"}
# USD per million tokens, written out so that the test does not rest on Sprag's own table.
HAIKU_RATES = {
    "input_tokens": 0.1,
    "output_tokens": 0.5,
    "cache_read_input_tokens": 0.01,
    "cache_creation_input_tokens": 0.125,
}
ALLOW = ("--allowedTools", "Bash", "Read", "Agent")


def promoted(lab, write_history):
    write_history(lab, now=time.time())
    assert "R1" in lab.slash("route-scan")
    assert "Rule 1 is on trial" in lab.slash("harness promote R1 --project")
    for number in range(12):
        lab.write(f"src/part{number}.py", "value = 1\n" * 1200)


def launch(agent, **more):
    return tool("Agent", MAIN, description="Routine", prompt="Goal: do it.", subagent_type=agent, **more)


def read(lab, number, options):
    return tool("Read", options, file_path=str(lab.project / f"src/part{number}.py"))


def haiku_reads(lab, numbers):
    def usage(step):
        return {"cache_read_input_tokens": 4000 + 3000 * step, "cache_creation_input_tokens": 3000, "output_tokens": 61}

    steps = [read(lab, number, {**HAIKU, "usage": usage(step)}) for step, number in enumerate(numbers)]
    return [*steps, say("RESULT: all in order.", **HAIKU, usage=usage(len(steps)))]


def on_haiku(requests):
    return [request for request in requests if request["body"].get("tools") and "haiku" in request["body"]["model"]]


def served(requests):
    usages = [request["response"]["usage"] for request in on_haiku(requests)]
    return sum(usage[field] * rate for usage in usages for field, rate in HAIKU_RATES.items()) / 1e6


def report(lab, *arguments):
    lab.settle()
    return json.loads(lab.sprag("route-scan", *arguments, "--json"))


def shown_to_user(lab):
    """Messages from hooks, as the host recorded them."""
    records = [json.loads(line) for path in lab.transcripts() for line in path.read_bytes().split(b"\n") if line]
    attachments = [record["attachment"] for record in records if record.get("type") == "attachment"]
    return "\n".join(str(each["content"]) for each in attachments if each["type"] == "hook_system_message")


@pytest.mark.parametrize("foreground", [True, False])
def test_a_request_goes_from_history_to_the_ledger(bare_lab, foreground):
    lab = bare_lab
    promoted(lab, histories.check_requests)
    replies = [launch(RUNNER, run_in_background=not foreground), *haiku_reads(lab, range(5))]
    run = lab.ask(RUN_TESTS, [*replies, say("Reviewed.", **MAIN, repeat=True)], *ALLOW)

    assert "Sprag rule 1 (run; on trial, no runs yet): hand this request to `sprag:haiku-runner`" in sent(run.turns[0])
    assert "Sprag delegation rules, approved by the user" in sent(run.turns[0])
    assert [request["body"]["model"] for request in on_haiku(run.requests)] == ["claude-haiku-5-5"] * 6
    assert "Sprag caps this run at 8 tool calls" in sent(on_haiku(run.requests)[0])
    (entry,) = report(lab, "savings")["runs"]
    assert (entry["agent"], entry["outcome"], entry["rule"]) == (RUNNER, "ok", 1)
    assert entry["spent_usd"] == pytest.approx(served(run.requests), abs=1e-9)
    assert 0 < entry["net_low_usd"] < entry["net_high_usd"]
    assert shown_to_user(lab).count("Sprag: haiku-runner on Haiku 5.5 · ok · 5 calls") == 1
    (rule,) = report(lab, "rules")["rules"]
    assert (rule["matched"], rule["followed"], rule["saved_usd"]) == (1, 1, entry["net_low_usd"])


def test_a_long_korean_search_is_handed_over_whole_and_gets_room_to_finish(lab):
    prompt = "장바구니 합계를 계산하는 곳 찾아줘"

    def searches(place, now):
        for number in range(3):
            thread = histories.session(place, now - 9000 + number * 600, context=20_000).prompt(prompt)
            histories.read_files(thread, 10).say().save()

    promoted(lab, searches)
    run = lab.ask(prompt, [launch(EXPLORER), *haiku_reads(lab, range(11)), say("끝.", **MAIN, repeat=True)], *ALLOW)

    assert f"hand this request to `{EXPLORER}`" in sent(run.turns[0])
    (entry,) = report(lab, "savings")["runs"]
    assert (entry["calls"], entry["outcome"], entry["rule"]) == (11, "ok", 1)
    assert entry["spent_usd"] == pytest.approx(served(run.requests), abs=1e-9)


def test_a_stretch_goes_from_history_to_the_ledger(lab):
    promoted(lab, histories.lookup_stretches)
    own = [read(lab, number, MAIN) for number in range(3)]
    replies = [*own, launch(EXPLORER, run_in_background=False), *haiku_reads(lab, range(3, 9))]
    run = lab.ask(BIG_JOB, [*replies, *(read(lab, number, MAIN) for number in (9, 10, 11)), say("Done.")], *ALLOW)

    assert "After 2 look-ups in a row" in sent(run.turns[0])
    assert [sent(turn).count("Sprag rule 1 (lookups") for turn in (*run.turns[:3], run.turns[-1])] == [0, 0, 1, 1]
    (entry,) = report(lab, "savings")["runs"]
    assert (entry["agent"], entry["model"], entry["outcome"], entry["rule"]) == (EXPLORER, "claude-haiku-5-5", "ok", 1)
    assert entry["spent_usd"] == pytest.approx(served(run.requests), abs=1e-9)


def test_failing_runs_suspend_a_rule_and_its_hint_stops(lab):
    promoted(lab, histories.check_requests)
    for number in range(5):
        replies = [launch(RUNNER, run_in_background=number % 2 == 1), say("HAND-BACK: the same error twice.", **HAIKU)]
        assert "Sprag rule 1 (run" in sent(lab.ask(RUN_TESTS, replies, *ALLOW).turns[0])

    after = sent(lab.ask(RUN_TESTS).turns[0])
    assert "Sprag rule 1" not in after
    assert "Sprag delegation rules" not in after
    assert shown_to_user(lab).count("Sprag suspended delegation rule 1") == 1
    assert [entry["outcome"] for entry in report(lab, "savings")["runs"]] == ["handed-back"] * 5
    assert report(lab, "rules")["rules"][0]["suspended_for"] == "errors"
    lab.slash("route-scan rules resume 1")
    assert "Sprag rule 1 (run" in sent(lab.ask(RUN_TESTS).turns[0])


@pytest.mark.parametrize("foreground", [True, False])
def test_a_refused_model_suspends_a_rule_at_once(lab, foreground):
    promoted(lab, histories.check_requests)
    refusal = {**HAIKU, "status": 403, "error": "key not allowed to access model claude-haiku-5-5", "repeat": True}
    run = lab.ask(RUN_TESTS, [launch(RUNNER, run_in_background=not foreground), refusal], *ALLOW)

    assert "Sprag rule 1 is no longer in force" in sent(run.turns[-1])
    assert "refused its model" in shown_to_user(lab)
    assert "Sprag rule 1" not in sent(lab.ask(RUN_TESTS).turns[0])


@pytest.mark.parametrize("foreground", [True, False])
def test_a_subagent_past_its_cap_is_denied_once_and_then_stopped(lab, foreground):
    endless = tool("Bash", {**HAIKU, "repeat": True}, command="echo x >> calls.log")
    replies = [launch(RUNNER, run_in_background=not foreground), endless, say("Taken over.", **MAIN, repeat=True)]
    run = lab.ask("hello", replies, *ALLOW)

    assert (lab.project / "calls.log").read_text(encoding="utf-8") == "x\n" * 8
    assert [sent(turn).count("report now") for turn in on_haiku(run.requests)] == [0] * 9 + [1]
    assert run.result["result"] == "Taken over."
    assert report(lab, "savings")["runs"][0]["outcome"] == "cap-overrun"


def test_parallel_calls_across_the_cap_leave_the_agent_its_report(lab):
    calls = [{"type": "tool_use", "name": "Bash", "input": {"command": f"echo {number}"}} for number in range(11)]
    replies = [launch(RUNNER, run_in_background=False), {**HAIKU, "content": calls}, say("RESULT: 8 of 11.", **HAIKU)]
    assert "RESULT: 8 of 11." in sent(lab.ask("hello", replies, *ALLOW).turns[-1])


def test_the_output_cap_is_enforced(lab):
    wordy = tool("Bash", {**HAIKU, "repeat": True, "usage": {"output_tokens": 900}}, command="sleep 0.3")
    run = lab.ask("hello", [launch(RUNNER, run_in_background=False), wordy], *ALLOW)
    assert len(on_haiku(run.requests)) <= 4
    assert "report now" in sent(on_haiku(run.requests)[-1])


def test_explore_moves_to_haiku_only_once_its_rule_is_promoted(lab):
    explore = launch("Explore", run_in_background=False)
    assert on_haiku(lab.ask(BIG_JOB, [explore], *ALLOW).requests) == []
    promoted(lab, histories.explore_runs)
    run = lab.ask(BIG_JOB, [explore, *haiku_reads(lab, range(3))], *ALLOW)

    entry = report(lab, "savings")["runs"][-1]
    assert (entry["agent"], entry["model"], entry["rule"]) == ("Explore", "claude-haiku-5-5", 1)
    assert entry["spent_usd"] == pytest.approx(served(run.requests), abs=1e-9)
    assert entry["net_low_usd"] > 0


def test_the_terminal_names_a_candidate_and_shows_a_background_receipt(lab):
    histories.check_requests(lab, now=time.time())
    lab.write("src/part0.py", "value = 1\n")
    lab.sprag("scan")
    lab.tui("--permission-mode", "default", columns=180)
    lab.wait_for("Sprag: candidate R1")
    lab.sprag("harness", "promote", "R1", "--project")
    slow = read(lab, 0, {**HAIKU, "delay": 1})
    lab.script([launch(RUNNER), slow, say("RESULT: fine.", **HAIKU), say("Noted.", **MAIN, repeat=True)])
    lab.type(RUN_TESTS)
    assert "rule 1" in lab.wait_for("Sprag: haiku-runner on Haiku 5.5 · ok · 1 call")


def test_a_hand_back_after_a_tool_call_is_one_and_the_agent_runs_at_low_effort(lab):
    work = [tool("Bash", HAIKU, command="ls"), say("HAND-BACK: it needs an edit.", **HAIKU)]
    run = lab.ask("hello", [launch(RUNNER, run_in_background=False), *work], *ALLOW)
    assert on_haiku(run.requests)[0]["body"]["output_config"] == {"effort": "low"}
    assert report(lab, "savings")["runs"][0]["outcome"] == "handed-back"


def test_a_continued_agent_has_its_cap_anew(lab):
    endless = tool("Bash", {**HAIKU, "repeat": True}, command="echo x >> calls.log")
    lab.ask("hello", [launch(RUNNER, run_in_background=False), endless], *ALLOW)
    (own_file,) = (path for path in lab.transcripts() if path.name.startswith("agent-"))
    again = tool("SendMessage", MAIN, to=own_file.stem.removeprefix("agent-"), message="Go on.", summary="Go on")
    lab.ask("more", [again, endless], "--continue", *ALLOW, "SendMessage")
    assert (lab.project / "calls.log").read_text(encoding="utf-8") == "x\n" * 16


def test_a_workflows_agent_is_held_to_its_output_cap(lab):
    script = f"export const meta = {{name: 'w', description: 'd'}}\nreturn await agent('p', {{agentType: '{RUNNER}'}})"
    wordy = tool("Bash", {**HAIKU, "repeat": True, "usage": {"output_tokens": 900}}, command="sleep 0.3")
    run = lab.ask("run a workflow", [tool("Workflow", MAIN, script=script), wordy], *ALLOW, "Workflow")
    assert len(on_haiku(run.requests)) <= 4
    assert "report now" in sent(on_haiku(run.requests)[-1])


def test_a_teammate_is_held_to_its_agents_cap(lab):
    endless = tool("Bash", {**HAIKU, "repeat": True}, command="echo x >> calls.log")
    done = say("Capped.", **HAIKU, if_last="report now")
    lab.script([launch(RUNNER, name="tester", team_name="crew"), done, endless])
    lab.tui("--permission-mode", "default", *ALLOW, env={"CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS": "1"})
    lab.type("hello")
    deadline = time.monotonic() + 45
    while len(on_haiku(lab.requests())) < 10 and time.monotonic() < deadline:
        time.sleep(0.25)
    assert "report now" in sent(on_haiku(lab.requests())[9])
    assert (lab.project / "calls.log").read_text(encoding="utf-8") == "x\n" * 8
    assert json.loads(lab.sprag("route-scan", "savings", "--json"))["runs"][0]["agent"] == RUNNER
