import pytest

from sprag.pricing.prices import Prices
from sprag.routing import backtest, candidates, past
from sprag.routing.availability import USUAL_MODELS
from sprag.store.queries import Window
from tests.routing import histories
from tests.support.sandbox import NOW

LATER = {"SPRAG_NOW": NOW + 86400}


def test_the_low_end_counts_on_one_hint_in_five_and_pays_for_the_rest(box, indexed):
    histories.check_requests(box)
    (shown,) = box.json("route-scan")["candidates"]
    finder = candidates.Finder(
        list(past.Requests(indexed(), Prices(), Window())), backtest.Market(Prices(), NOW, USUAL_MODELS)
    )
    (if_followed,) = finder.find([], lambda rule, project: False)
    hints = 3 * 100 * 8 / 1e6  # three hints of 100 tokens, written to the one-hour cache
    assert shown["net_low_usd"] == pytest.approx(0.2 * if_followed.net.low - 0.8 * hints)
    assert shown["net_high_usd"] == pytest.approx(if_followed.net.high)


@pytest.mark.parametrize(("followed", "ignored", "rate"), [(6, 3, 0.2), (6, 4, 0.6), (0, 10, 0)])
def test_the_users_own_rate_counts_from_ten_hints(ruled, followed, ignored, rate):
    for number in range(followed):
        histories.delegated(ruled, NOW + 60 + number * 600)
    histories.check_requests(ruled, ignored, now=NOW + 2 * 86400 - 40000)
    histories.lookup_stretches(ruled)
    scan = ruled.json("route-scan", env=LATER)
    assert scan["hints_followed"] == {"rate": rate, "measured": followed + ignored >= 10}
    assert [each["objection"] for each in scan["not_worth_delegating"]] == ([] if rate else ["ignored"])


@pytest.mark.parametrize("history", [histories.check_requests, histories.lookup_stretches])
def test_work_can_be_given_to_the_safer_tier_and_is_not_proposed_again(box, history):
    history(box)
    assert (
        "On Sonnet, it would have come to"
        in box.run("route-scan", "promote", "R1", "--global", "--to", "sonnet").stdout
    )
    (rule,) = box.json("route-scan", "rules")["rules"]
    assert (rule["tier"], rule["agent"]) == ("sonnet", "sprag:sonnet-worker")
    assert box.json("route-scan")["candidates"] == []


def test_explore_can_be_moved_to_sonnet(box):
    histories.explore_runs(box)
    box.run("route-scan", "promote", "R1", "--global", "--to", "Sonnet")
    reply = box.hook("pre_tool_use", "PreToolUse-Agent", tool_input={"prompt": "p", "subagent_type": "Explore"})
    assert reply["hookSpecificOutput"]["updatedInput"]["model"] == "sonnet"
