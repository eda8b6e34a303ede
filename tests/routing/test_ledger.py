import pytest

from sprag.pricing.prices import Prices
from sprag.routing import ledger, outcomes, registry
from sprag.store.queries import Window
from tests.routing import histories
from tests.routing.histories import BIG_JOB, CHECKS, EXPLORER, RUNNER, delegated, run_checks, session
from tests.support.sandbox import NOW


def runs(box):
    return box.json("route-scan", "savings")["runs"]


def rule(box, **options):
    return box.json("route-scan", "rules", **options)["rules"][0]


def api_error(text):
    def work(run):
        message = {"role": "assistant", "model": "<synthetic>", "content": [{"type": "text", "text": text}]}
        run.record("assistant", message=message, isApiErrorMessage=True)
        run.say = lambda report: run

    return {"work": work, "status": "failed"}


def test_no_runs_shows_a_dash(box):
    assert "Saved by delegation rules: —" in box.run("route-scan", "savings").stdout
    assert box.json("route-scan", "savings")["saved_usd"] is None


def test_the_ledger_and_the_rules_as_a_user_sees_them(ruled, snapshot):
    delegated(ruled)
    delegated(ruled, NOW + 600, report="HAND-BACK: no test runner here")
    delegated(ruled, NOW + 1200, prompt=BIG_JOB, agent="general-purpose", model="claude-opus-5-6")
    histories.check_requests(ruled, 1, now=NOW + 90_000)
    shown = [ruled.run("route-scan", action).stdout for action in ("savings", "rules")]
    snapshot.assert_match("\n".join(shown), "ledger.txt")


def test_handing_over_one_small_command_from_a_100k_context_shows_a_loss(ruled):
    delegated(ruled, work=lambda run: run.bash("git status", "x" * 1200))
    (run,) = runs(ruled)
    assert run["outcome"] == "ok"
    assert run["net_low_usd"] < 0
    assert ruled.json("route-scan")["saved_usd"] == run["net_low_usd"]


def test_context_kept_out_of_the_parent_is_credited_for_each_later_call(ruled):
    delegated(ruled)
    delegated(ruled, NOW + 600, then=lambda parent: histories.make_edits(parent, 20))
    short, long = runs(ruled)
    kept_out = 5 * (100 + len(histories.BULK) // 4)
    assert long["net_high_usd"] - short["net_high_usd"] == pytest.approx(20 * kept_out * 0.2e-6, rel=0.03)


@pytest.mark.parametrize(
    ("outcome", "options"),
    [
        ("ok", {"work": lambda run: run_checks(run).bash("pytest", "FAILED a.py::b\n1 failed", exit_code=1)}),
        ("ok", {"work": lambda run: run_checks(run).bash("grep -r todo src", "", exit_code=1)}),
        ("ok", {"report": "RESULT: green. No need for a hand-back."}),
        ("ok", {"then": lambda parent: parent.bash(CHECKS[0])}),
        ("ok", {"then": lambda parent: run_checks(parent.edit("a.py"))}),
        ("ok", {"then": lambda parent: run_checks(parent.say().prompt("again, please"))}),
        ("redone", {"then": lambda parent: run_checks(parent, [f"cd . && {each} 2>&1 | tail" for each in CHECKS])}),
        ("handed-back", {"report": "**HAND-BACK:** the same error twice"}),
        ("handed-back", {"report": "I hit the same error twice, so I am handing this back to you."}),
        ("tool-errors", {"work": lambda run: run.bash("pytset", "bash: pytset: command not found", exit_code=127)}),
        ("cap-overrun", {"work": lambda run: run_checks(run_checks(run))}),
        ("api-failure", api_error("API Error: Request rejected (429) · rate limited")),
        ("model-refused", api_error("API Error: 400 Invalid model name passed in model=claude-haiku-5-5")),
        ("stopped", {"status": "killed"}),
        ("unfinished", {"status": "async_launched"}),
    ],
)
def test_outcomes(ruled, outcome, options):
    delegated(ruled, **options)
    (run,) = runs(ruled)
    assert run["outcome"] == outcome
    assert (
        (run["net_low_usd"] > 0) if outcome == "ok" else (run["net_low_usd"] < run["net_high_usd"] < -run["spent_usd"])
    )


@pytest.mark.parametrize(
    ("text", "refused"),
    [
        ("API Error: 403 team not allowed to access model. This team can only access models=['opus']", True),
        ("There's an issue with the selected model (claude-haiku-5-5). It may not exist", True),
        ("API Error: 403 You don't have access to the model with the specified model ID.", True),
        ("API Error: 400 The provided model identifier is invalid.", True),
        ("API Error: 404 Publisher Model `projects/x/models/claude-haiku-5-5` not found.", True),
        ("API Error: 529 Overloaded: the model is unavailable", False),
        ("API Error: 400 prompt is too long for this model", False),
        ("API Error: 401 invalid x-api-key (model sent to the API: claude-haiku-5-5) not allowed", False),
    ],
)
def test_a_refused_model_is_told_from_passing_trouble(text, refused):
    assert (outcomes.of_api_error(text) == outcomes.REFUSED) is refused


@pytest.mark.parametrize(
    "options",
    [
        {"start": NOW - 600},
        {"agent": "general-purpose"},
        {"prompt": BIG_JOB},
        {"prompt": "Run the tests with the haiku-runner agent"},
    ],
)
def test_a_run_that_no_rule_caused_is_listed_and_earns_nothing(ruled, options):
    delegated(ruled, **options)
    book = ruled.json("route-scan", "savings")
    assert [(run["rule"], run["net_low_usd"] > 0) for run in book["runs"]] == [(None, True)]
    assert book["saved_usd"] is None


def test_a_standing_stretch_rule_is_credited_inside_a_request(box):
    histories.lookup_stretches(box)
    box.run("harness", "promote", "R1", "--project")
    delegated(box, prompt=BIG_JOB, agent=EXPLORER, work=histories.read_files, then=histories.make_edits)
    assert [(run["rule"], run["outcome"]) for run in runs(box)] == [(1, "ok")]


def test_a_run_without_its_transcript_or_price_has_no_figures(ruled):
    delegated(ruled, model="gateway-small")
    lost = delegated(ruled, NOW + 600)
    for path in (lost.folder / lost.id / "subagents").iterdir():
        path.unlink()
    assert [(run["spent_usd"], run["net_low_usd"]) for run in runs(ruled)] == [(None, None)] * 2


@pytest.mark.parametrize(
    ("good", "bad", "status", "evidence"),
    [
        (0, 4, "trial", "proxy"),
        (4, 1, "active", "measured"),
        (3, 2, "suspended", "measured"),
        (8, 2, "active", "measured"),
    ],
)
def test_health_from_five_runs_on(ruled, good, bad, status, evidence):
    for number in range(good + bad):
        delegated(ruled, NOW + 60 + number * 60, report="RESULT: fine" if number < good else "HAND-BACK: stuck")
    found = rule(ruled, env={"SPRAG_NOW": NOW + 5000})
    assert (found["status"], found["evidence"], found["runs"]) == (status, evidence, good + bad)


def test_a_rule_that_only_loses_money_is_suspended_and_resuming_starts_afresh(ruled):
    for number in range(5):
        delegated(ruled, NOW + 60 + number * 60, work=lambda run: run.bash("pytest -q", "3 passed"))
    later = {"SPRAG_NOW": NOW + 5000}
    suspended = rule(ruled, env=later)
    assert (suspended["suspended_for"], suspended["error_rate"]) == ("loss", 0)
    ruled.run("scan", env=later)
    assert "hand the request" not in (ruled.project / ".claude" / "ratchet-model.md").read_text(encoding="utf-8")
    delegated(ruled, NOW + 6000)
    ruled.run("route-scan", "rules", "resume", "1", env={"SPRAG_NOW": NOW + 7000})
    resumed = rule(ruled, env={"SPRAG_NOW": NOW + 8000})
    assert (resumed["status"], resumed["runs"], resumed["saved_usd"]) == ("trial", 0, suspended["saved_usd"])


def test_matched_followed_and_ignored_keep_up_with_a_growing_session(ruled):
    thread = run_checks(session(ruled, NOW + 60).prompt(histories.RUN_TESTS)).say().save()
    assert [rule(ruled)[name] for name in ("matched", "followed", "ignored")] == [1, 0, 1]
    thread.prompt("thanks").say().prompt(histories.RUN_TESTS).delegate(RUNNER, "Run", run_checks).say().save()
    assert [rule(ruled)[name] for name in ("matched", "followed", "ignored")] == [2, 1, 1]


def test_a_removed_rule_keeps_its_credit(ruled):
    delegated(ruled)
    ruled.run("route-scan", "rules", "rm", "1", env={"SPRAG_NOW": NOW + 5000})
    delegated(ruled, NOW + 6000)
    assert [run["rule"] for run in runs(ruled)] == [1, None]


def test_an_imported_ledger_stands_apart(box, indexed):
    added = [registry.import_run(indexed(), "s/subagents/a.jsonl", NOW, 7.5, "opus", "haiku") for _ in range(2)]
    book = box.json("route-scan", "savings")
    assert (added, book["saved_usd"], book["imported"]) == ([True, False], None, {"runs": 1, "estimate_usd": 7.5})


def test_window_options_hold_on_either_side_of_the_action(ruled):
    histories.delegated(ruled, NOW - 9000)
    assert len(ruled.json("route-scan", "savings")["runs"]) == 1
    assert ruled.json("route-scan", "--hours", "1", "savings")["runs"] == []
    assert ruled.json("route-scan", "savings", "--hours", "1")["runs"] == []


def test_a_run_costs_the_same_on_another_model_whether_its_responses_are_summed_or_not(box, indexed):
    def read_past_the_long_context_price(run):
        for number in range(6):
            run.call("Read", {"file_path": f"{number}.py"}, "x" * 240_000)

    session(box, NOW - 900).prompt("Look").delegate("Explore", "look", read_past_the_long_context_price).say().save()
    db, prices, model = indexed(), Prices(), "claude-sonnet-4-5"
    (run,) = ledger.entries(db, prices, Window(), [])
    responses = db.execute("SELECT * FROM response WHERE agent != ''").fetchall()
    assert 1 < len(run.bills) < len(responses)
    one_by_one = sum(prices.cost_on(row, model, NOW) for row in responses)
    assert ledger.repriced(prices, run.bills, model, NOW) == pytest.approx(one_by_one)
