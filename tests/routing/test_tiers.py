import pytest

from sprag.pricing.prices import Prices
from sprag.routing import past, threads, tiers
from sprag.routing.stretches import CHECKS, LOOKUPS
from sprag.store.queries import Window
from tests.routing import histories
from tests.routing.histories import RUN_TESTS, session
from tests.support import shared
from tests.support.sandbox import NOW

PLACEHOLDER = {"output": 1, "stop_reason": None}


@pytest.mark.parametrize(
    ("prompt", "work", "tier"),
    [
        (RUN_TESTS, histories.run_checks, "haiku"),
        (RUN_TESTS, lambda it: it.bash("pytest", "2 failed, 3 passed", exit_code=1), "haiku"),
        (RUN_TESTS, lambda it: it.bash("pytest", "bash: pytest: command not found", exit_code=127), "sonnet"),
        (RUN_TESTS, lambda it: it.bash("pytest").edit("a.py"), "sonnet"),
        (RUN_TESTS, lambda it: it.bash("pytest").bash("git commit -am done"), "sonnet"),
        (RUN_TESTS, lambda it: it.bash("pytest").bash("sed -i s/a/b/ a.py"), "sonnet"),
        (RUN_TESTS, lambda it: it.bash("pytest").call("mcp__tracker__create", {}), "main"),
        (RUN_TESTS, lambda it: [it.bash("pytest") for _ in range(20)], "haiku"),
        (RUN_TESTS, lambda it: [it.bash("pytest") for _ in range(31)], "sonnet"),
        (RUN_TESTS, lambda it: [it.bash("pytest", output=500) for _ in range(10)], "sonnet"),
        (RUN_TESTS, lambda it: histories.read_files(it, 10).bash("rm -r build"), "sonnet"),
        (RUN_TESTS, histories.make_edits, "main"),
        (RUN_TESTS, lambda it: it.bash("pytest").say("x" * 40_000, **PLACEHOLDER), "main"),
        (RUN_TESTS, lambda it: it.delegate("Explore", "look", histories.read_files), "main"),
        ("Find where the cart is saved", lambda it: [it.bash(f"grep -rn cart d{n}") for n in range(4)], "haiku"),
        ("Find where the cart is saved", lambda it: it, "main"),
        ("Why does the cart test fail?", histories.run_checks, "main"),
        ("이 테스트가 왜 실패하는지 원인 분석해줘", histories.run_checks, "main"),
    ],
)
def test_a_request_is_tiered_by_its_words_and_its_conduct(box, indexed, prompt, work, tier):
    thread = session(box, NOW - 100).prompt(prompt)
    work(thread)
    thread.say().save()
    (episode,) = past.Requests(indexed(), Prices(), Window())
    assert tiers.of_episode(episode, tiers.Limits()) == tier


@pytest.mark.parametrize(
    ("outputs", "limits"),
    [
        ([9000] * 99, (1500, 8000, False)),
        ([10] * 100, (1500, 5000, True)),
        ([90_000] * 100, (3000, 15_000, True)),
        (range(0, 10_000, 100), (2500, 7500, True)),
    ],
)
def test_calibration(outputs, limits):
    assert tiers.calibrate(outputs) == limits


def test_stretches_end_at_any_change_and_the_first_check_begins_one(box, indexed):
    thread = histories.read_files(session(box, NOW - 100).prompt("go"), 3).call("TodoWrite", {}).bash("git log -3")
    thread.bash("cd app && npm test | tail").bash("cat out.log").edit("a.py")
    thread.bash("ls").bash("ls src").bash("rm x").bash("ls").say().save()
    (episode,) = past.Requests(indexed(), Prices(), Window())
    found = [(stretch.category, stretch.size) for stretch in episode.stretches]
    assert found == [(LOOKUPS, 4), (CHECKS, 2), (LOOKUPS, 2)]


@pytest.mark.parametrize("edits", [0, 2, tiers.SONNET_CHANGES + 1])
def test_what_is_kept_of_a_request_gives_the_tier_that_its_steps_give(box, indexed, edits):
    thread = session(box, NOW - 100).prompt(RUN_TESTS).bash("pytest", "bash: pytest: command not found", exit_code=127)
    histories.make_edits(histories.run_checks(thread), edits).say().save()
    db = indexed()
    (kept,) = past.Requests(db, Prices(), Window())
    whole = threads.Session(db, kept.session, kept.project).episodes[kept.id]
    assert (whole.mistakes, kept.prompt) == (1, whole.prompt)
    assert tiers.of_episode(kept, tiers.Limits()) == tiers.of_episode(whole, tiers.Limits())


def test_material_is_carried_only_until_a_compaction(box, indexed):
    thread = histories.read_files(session(box, NOW - 100).prompt("go"), 4).compact()
    histories.read_files(thread, 2).say().save()
    (episode,) = past.Requests(indexed(), Prices(), Window())
    assert [step.reads for step in episode.steps] == [2, 1, 0, 0, 1, 0, 0]


def test_the_table_sorts_spending_by_where_it_ran_and_by_where_it_could(box):
    histories.check_requests(box, 2)
    histories.delegated(box, NOW - 500)
    found, report = box.json("route-scan"), box.json("report")
    assert {tier: line["tasks"] for tier, line in found["tiers"].items()} == {"haiku": 1, "sonnet": 0, "main": 3}
    assert {tier: line["tasks"] for tier, line in found["movable"].items()} == {"haiku": 2, "sonnet": 0, "main": 1}
    haiku = report["models"]["claude-haiku-5-5"]
    at_opus = (haiku["output"] * 20 + haiku["cache_read"] * 0.2 + haiku["cache_write_5m"] * 5) / 1e6
    assert found["tiers"]["haiku"]["spent_usd"] == pytest.approx(haiku["cost_usd"])
    assert found["tiers"]["haiku"]["if_all_top_usd"] == pytest.approx(at_opus)
    assert found["saved_usd"] is None


def test_an_unpriced_model_is_never_shown_as_free(box):
    histories.check_requests(box, model="gateway-large")
    found = box.json("route-scan")
    assert (found["tiers"]["main"]["spent_usd"], found["candidates"]) == (None, [])
    assert "$0" not in box.run("route-scan").stdout


def test_on_real_history_the_tiers_add_up_to_the_report(box):
    env = {"CLAUDE_CONFIG_DIR": shared("data", "history"), "SPRAG_HOME": box.state}
    found, report = box.json("route-scan", "--all", env=env), box.json("report", "--all", env=env)
    assert sum(line["spent_usd"] for line in found["tiers"].values()) == pytest.approx(report["cost_usd"])
    assert sum(line["tasks"] for line in found["movable"].values()) == report["requests"]
    assert [each["category"] for each in found["candidates"]][:1] == ["lookups"]
