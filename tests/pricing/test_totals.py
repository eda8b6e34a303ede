"""Every known history gives its known figures."""

import json
from collections import Counter
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from sprag.pricing.prices import TOKEN_FIELDS
from sprag.store import queries
from tests.support import FIXTURES, shared
from tests.support.history import indexed
from tests.support.transcripts import Session

CASES = sorted(path.name for path in (FIXTURES / "cases").iterdir())
RECORDINGS = (
    "api-error auto-compact interactive multi-block resume-fork slow-stream subagent subagent-background "
    "subagent-failed tool-errors"
).split()
COUNTS = {
    "tool_calls": "SELECT count(*) FROM call",
    "tool_errors": "SELECT count(error) FROM call",
    "subagent_runs": "SELECT count(DISTINCT agent) FROM response WHERE agent != ''",
}
REPORTED = {"episodes": "requests", "sessions": "session_count"}


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def tokens(models):
    return {model: {field: sums[field] for field in TOKEN_FIELDS} for model, sums in models.items()}


@pytest.mark.parametrize("case", CASES)
def test_case(box, case):
    expected = read(FIXTURES / "cases" / case / "expected.json")
    box.load_history(FIXTURES / "cases" / case)
    report = box.json("report", "--all")
    assert tokens(report["models"]) == expected["tokens"]
    assert report["cost_usd"] == pytest.approx(expected["cost_usd"], abs=1e-6)
    for name in expected.keys() & {*REPORTED, "responses", "unpriced_models", "responses_without_final_usage"}:
        assert report[REPORTED.get(name, name)] == expected[name], name
    for model, cost in expected.get("cost_usd_by_model", {}).items():
        assert report["models"][model]["cost_usd"] == pytest.approx(cost)
    for zone, days in expected.get("cost_usd_by_day", {}).items():
        local = box.json("report", "--all", env={"TZ": zone})["days"]
        assert {day: sums["cost_usd"] for day, sums in local.items()} == pytest.approx(days)
    db = indexed()
    for name in expected.keys() & COUNTS.keys():
        assert db.execute(COUNTS[name]).fetchone()[0] == expected[name], name
    if "requests" in expected:
        assert [row[0] for row in db.execute("SELECT prompt FROM episode")] == expected["requests"]
    if "project" in expected:
        assert queries.projects(db) == [expected["project"]]


def test_a_line_being_written_is_counted_once_it_is_whole(box):
    case = FIXTURES / "cases" / "damaged-lines"
    expected = read(case / "expected.json")
    box.load_history(case)
    assert box.json("report", "--all")["skipped_lines"] == {"damaged": 4, "unfinished": 1, "huge": 0, "unknown": 1}
    with (box.config / expected["append_to"]).open("ab") as transcript:
        transcript.write((case / "append.txt").read_bytes())
    report = box.json("report", "--all")
    assert tokens(report["models"]) == expected["tokens_after_append"]
    assert report["skipped_lines"] == {"damaged": 4, "unfinished": 0, "huge": 0, "unknown": 1}


def test_real_history(box):
    truth = read(shared("data", "history", "truth.json"))
    for model, extra in truth["progress_only"]["tokens"].items():
        truth["tokens"][model] = {field: truth["tokens"][model][field] + extra[field] for field in TOKEN_FIELDS}
    report = box.json("report", "--all", env={"CLAUDE_CONFIG_DIR": shared("data", "history"), "SPRAG_HOME": box.state})
    assert tokens(report["models"]) == truth["tokens"]
    assert report["cost_usd"] == pytest.approx(truth["cost_usd"] + truth["progress_only"]["cost_usd"], abs=1e-5)
    assert not any(report["skipped_lines"].values())


@pytest.mark.parametrize("name", RECORDINGS)
def test_recording_equals_the_hosts_own_total_but_for_titles(box, name):
    folder = shared("data", "host", "recordings", name)
    truth = read(folder / "truth.json")
    box.load_history(folder)
    report = box.json("report", "--all")
    assert not any(report["skipped_lines"].values())
    assert report["responses"] == sum(bool(response["recorded_as"]) for response in truth["responses"])
    if runs := truth["host"]["total_cost_usd_per_run"]:
        assert report["cost_usd"] == pytest.approx(runs[-1], abs=1e-8)
    else:
        titles = [response["usage"] for response in truth["responses"] if not response["recorded_as"]]
        title_cost = sum(usage["input_tokens"] * 4e-6 + usage["output_tokens"] * 20e-6 for usage in titles)
        host = sum(state["totalCostUSD"] for state in truth["host"]["last_cost_state_by_session"].values())
        interrupted = 4 * 20e-6  # the host counted 5 output tokens of a stream whose record holds the placeholder 1
        assert report["cost_usd"] == pytest.approx(host - title_cost - interrupted, abs=1e-8)


@pytest.mark.parametrize("zone", ["America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe"])
def test_days_are_local_across_a_change_of_clocks(box, zone):
    session = Session(box, start=datetime(2026, 10, 1, tzinfo=ZoneInfo("UTC")).timestamp()).prompt("go")
    expected = Counter()
    for _ in range(1200):
        session.wait(2500).say()
        expected[datetime.fromtimestamp(session.time, ZoneInfo(zone)).date().isoformat()] += 1
    session.save()
    days = box.json("report", "--all", env={"TZ": zone})["days"]
    assert {day: sums["responses"] for day, sums in days.items()} == expected
