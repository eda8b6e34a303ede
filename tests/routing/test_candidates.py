import pytest

from sprag.pricing.prices import Prices
from sprag.routing import backtest, candidates, economics, past, registry, survey, upkeep
from sprag.routing.availability import USUAL_MODELS
from sprag.routing.routes import Route
from sprag.routing.tiers import Limits
from sprag.store.queries import Window
from tests.routing import histories
from tests.routing.histories import BIG_JOB, RUN_TESTS, session
from tests.support.sandbox import NOW


def proposed(box, *arguments):
    return box.json("route-scan", *arguments)["candidates"]


def objections(box):
    return [each["objection"] for each in box.json("route-scan")["not_worth_delegating"]]


def other_project(box, name="blog"):
    (box.home / name / ".git").mkdir(parents=True)
    return box.home / name


def test_the_scan_as_a_user_sees_it(box, snapshot):
    histories.check_requests(box)
    histories.lookup_stretches(box)
    histories.explore_runs(box)
    for number in range(3):
        session(box, NOW - 900 + number * 60).prompt("Find where the cart is saved").bash(
            "grep -rn cart ."
        ).say().save()
    snapshot.assert_match(box.portable(box.run("route-scan").stdout), "scan.txt")


def test_it_takes_three_similar_requests(box):
    histories.check_requests(box, 2)
    assert proposed(box) == []
    histories.check_requests(box, 1)
    (candidate,) = proposed(box)
    assert (candidate["id"], candidate["tier"], candidate["scope"]) == ("R1", "haiku", "project")
    assert candidate["example"] == RUN_TESTS
    assert 0 < candidate["net_low_usd"] < candidate["net_high_usd"]


def test_work_in_two_projects_suggests_a_global_rule_under_the_same_number(box):
    histories.check_requests(box)
    proposed(box)
    histories.check_requests(box, 1, cwd=other_project(box))
    histories.lookup_stretches(box, 9)
    assert [(each["id"], each["scope"]) for each in proposed(box)] == [("R2", "project"), ("R1", "global")]


def test_one_small_command_is_not_worth_delegating(box):
    for number in range(5):
        session(box, NOW - 900 + number * 60).prompt("Run the tests").bash("pytest -q", "3 passed").say().save()
    assert (proposed(box), objections(box)) == ([], ["too-small"])


def test_hard_prompts_that_a_rule_would_match_count_against_it(box):
    histories.check_requests(box)
    (easy,) = proposed(box)
    for number in range(20):
        histories.make_edits(session(box, NOW - 9000 + number * 60).prompt(RUN_TESTS)).say().save()
        if number == 0:
            (mixed,) = proposed(box)
    assert mixed["backtest"] == {"matched": 4, "fitted": 3}
    assert mixed["net_low_usd"] < easy["net_low_usd"]
    assert (proposed(box), objections(box)) == ([], ["too-hard"])


def test_work_done_on_haiku_has_nowhere_cheaper_to_go(box):
    histories.check_requests(box, model="claude-haiku-5-5")
    assert (proposed(box), objections(box)) == ([], ["not-cheaper"])


def test_the_users_own_haiku_sets_the_estimate(box):
    histories.check_requests(box)
    (older,) = box.json("route-scan", env={"ANTHROPIC_DEFAULT_HAIKU_MODEL": "claude-haiku-4-5"})["candidates"]
    assert older["net_low_usd"] < proposed(box)[0]["net_low_usd"]


def test_a_chain_goes_to_sonnet(box):
    for number in range(3):
        thread = session(box, NOW - 9000 + number * 60).prompt(
            "Rename getUser to fetchUser everywhere and run the tests"
        )
        histories.run_checks(histories.make_edits(histories.read_files(thread), 4)).say().save()
    assert {each["category"]: each["agent"] for each in proposed(box)} == {
        "refactor": "sprag:sonnet-worker",
        "lookups": "sprag:haiku-explore",
        "checks": "sprag:haiku-runner",
    }


def test_work_that_pays_in_only_one_of_its_projects_is_proposed_for_that_one(box):
    histories.check_requests(box)
    blog = other_project(box)
    for number in range(30):
        session(box, NOW - 9000 + number * 60, cwd=blog).prompt("Run the tests").bash("pytest -q").say().save()
    assert [each["project"] for each in proposed(box)] == [str(box.project)]


def test_security_work_keeps_even_its_lookups(box):
    histories.lookup_stretches(box, prompt="Audit the login code for security holes")
    assert proposed(box) == []


def test_a_stretch_rule_waits_until_more_calls_usually_follow(box):
    histories.lookup_stretches(box)
    for number in range(9):
        histories.make_edits(histories.read_files(session(box, NOW - 5000 + number * 60).prompt(BIG_JOB), 2)).save()
    (candidate,) = proposed(box)
    assert candidate["text"].startswith("After 3 look-ups in a row")


def replayed(db):
    rule = Route("stretch", "haiku", "lookups", "", "", 2, 30, 8000)
    market = backtest.Market(Prices(), NOW, USUAL_MODELS)
    found = [stretch for episode in past.Requests(db, Prices(), Window()) for stretch in episode.stretches]
    together = backtest.Replay(market)
    alone = [backtest.Replay(market).stretch(rule, stretch).net for stretch in found]
    return alone, economics.total(together.stretch(rule, stretch).net for stretch in found)


def test_two_stretches_in_a_session_do_not_both_save_the_same_tokens(box, indexed):
    histories.read_files(histories.read_files(session(box, NOW - 500).prompt(BIG_JOB)).edit("x.py")).say().save()
    alone, together = replayed(indexed())
    assert together.low < economics.total(alone).low - 0.005


def test_files_that_the_parent_then_edits_are_charged_as_read_twice(box, indexed):
    for start, edited in ((NOW - 900, "src/other.py"), (NOW - 500, "src/part5.py")):
        histories.read_files(session(box, start).prompt(BIG_JOB)).edit(edited).say().save()
    (unrelated, needed), _ = replayed(indexed())
    assert needed.low < unrelated.low - 0.04


def test_explore_on_the_main_model_shows_its_cost_and_on_haiku_offers_nothing(box):
    histories.explore_runs(box, model="claude-haiku-5-5")
    assert proposed(box) == []
    histories.explore_runs(box, 2)
    found = box.json("route-scan")
    dear = [run["spent_usd"] for run in box.json("route-scan", "savings")["runs"] if "opus" in run["model"]]
    assert found["explore"] == {"runs": 2, "spent_usd": pytest.approx(sum(dear))}
    assert [each["kind"] for each in found["candidates"]] == ["explore"]


def test_a_dismissal_survives_rescans_and_can_be_undone(box):
    histories.check_requests(box)
    box.run("route-scan", "dismiss", "1")
    histories.check_requests(box)
    assert proposed(box) == proposed(box, "--all") == []
    assert box.json("harness", "promote", "R1", "--global")["status"] == "trial"


def test_an_example_is_masked_and_inert(box):
    token = "ghp_" + "a1B2" * 9
    histories.check_requests(box, prompt=f"Run `TOKEN={token} pytest -k \x1b[31mcart`")
    shown = box.run("route-scan").stdout
    assert "Example: Run `TOKEN=" in shown
    assert token not in shown
    assert "\x1b" not in shown


def test_another_window_leaves_what_a_session_start_names(box, indexed):
    histories.check_requests(box)
    (usual,) = proposed(box)
    histories.check_requests(box, now=NOW - 40 * 86400)
    proposed(box, "--all")
    assert registry.current_candidates(indexed())[0].net.low == pytest.approx(usual["net_low_usd"])


@pytest.mark.parametrize(
    ("hours", "new_bytes", "due"),
    [(0.9, 6_000_000, False), (1.1, 6_000_000, True), (23, 1000, False), (25, 1000, True), (99, 0, False)],
)
def test_new_data_triggers_a_rescan(box, indexed, hours, new_bytes, due):
    histories.check_requests(box)
    upkeep.after_scan(indexed(), NOW)
    if new_bytes:
        session(box, NOW).prompt("go").bash("cat big", "x" * new_bytes).save()
    assert survey.is_due(indexed(), NOW + hours * 3600) is due


@pytest.mark.parametrize(
    ("prompt", "command", "agent"),
    [
        (RUN_TESTS, "pytest tests/part", histories.RUNNER),
        ("결제 함수 호출하는 곳 찾아줘", "grep -rn pay d", histories.EXPLORER),
    ],
)
@pytest.mark.parametrize(("steps", "cap"), [(5, 8), (6, 9), (12, 18), (25, 30)])
def test_a_long_request_of_only_checks_or_lookups_goes_whole_to_haiku(box, prompt, command, agent, steps, cap):
    for number in range(3):
        thread = session(box, NOW - 9000 + number * 600, context=20_000).prompt(prompt)
        histories.run_checks(thread, [f"{command}{step}" for step in range(steps)]).say().save()
    (candidate,) = proposed(box)
    assert (candidate["kind"], candidate["agent"], candidate["cap"]["calls"]) == ("request", agent, cap)
    assert candidate["backtest"] == {"matched": 3, "fitted": 3}


def test_a_request_beyond_the_cap_counts_as_a_failed_run(box):
    histories.check_requests(box, 12)
    histories.run_checks(session(box, NOW - 900).prompt(RUN_TESTS), histories.CHECKS * 4).say().save()
    (candidate,) = proposed(box)
    assert (candidate["cap"]["calls"], candidate["backtest"]) == (8, {"matched": 13, "fitted": 12})


def test_what_was_pasted_is_charged_as_part_of_the_brief(box, indexed):
    for start, lines in ((NOW - 900, 20), (NOW - 500, 2000)):
        pasted = "2026-12-01 10:00:00 INFO request served\n" * lines
        histories.read_files(session(box, start).prompt(f"Summarise this log:\n{pasted}"), 4).say().save()
    market = backtest.Market(Prices(), NOW, USUAL_MODELS)
    short, long = (
        backtest.Replay(market).request(
            candidates.request_rule("haiku", each.verdict.category, Limits()), each, Limits()
        )
        for each in past.Requests(indexed(), Prices(), Window())
    )
    assert long.net.high < 0 < short.net.low


def test_lookups_in_unlike_requests_still_make_a_stretch_rule(box):
    for number, prompt in enumerate(["Summarise the files in src/api", "Find all callers of save", "Find the cart"]):
        histories.read_files(session(box, NOW - 9000 + number * 600).prompt(prompt)).say().save()
    assert [(each["kind"], each["similar"]) for each in proposed(box)] == [("stretch", 3)]
