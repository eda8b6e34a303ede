import pytest

from sprag.pricing import prices
from sprag.store import database
from sprag.usage import spikes, wording
from tests.support.sandbox import NOW
from tests.support.transcripts import Session

USUAL = spikes.Baseline(high_input=400_000, request_input=20_000, hit_rate=0.9, requests=20)
HEALTHY = spikes.Session("s", "p", NOW, 20, 90_000, 0, 10_000, 1_400_000, 0, 100_000)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, []),
        ({"largest": 250_000}, []),
        ({"largest": 250_001}, ["LARGE_INPUT_PER_REQUEST"]),
        ({"requests": 9}, ["LARGE_INPUT_PER_REQUEST"]),
        ({"write_5m": 70_000, "write_1h": 30_000}, []),
        ({"write_5m": 71_000, "write_1h": 29_000}, ["BUCKET_5M_DOMINANT"]),
        ({"input": 1_400_000}, ["LOW_HIT_RATE"]),
        ({"write_1h": 1_500_000}, ["LOW_HIT_RATE", "FREQUENT_CACHE_REBUILD"]),
        ({"read": 0, "write_1h": 1_500_000}, ["LOW_HIT_RATE"]),
        ({"output": 225_000}, []),
        ({"output": 225_001}, ["HIGH_OUTPUT_RATIO"]),
        ({"requests": 60}, []),
        ({"requests": 61}, ["HIGH_REQUEST_COUNT"]),
    ],
)
def test_each_code_at_its_threshold(changes, expected):
    assert spikes.codes(HEALTHY._replace(**changes), USUAL) == expected


def test_a_low_hit_rate_is_no_code_for_a_user_whose_rate_is_always_low():
    session = HEALTHY._replace(input=1_400_000)
    assert spikes.codes(session, USUAL._replace(hit_rate=0.6)) == []
    assert spikes.codes(session, None) == ["LOW_HIT_RATE"]


def test_a_spike_needs_a_million_tokens_and_a_reason():
    assert spikes.is_spike(HEALTHY, USUAL)
    assert not spikes.is_spike(HEALTHY, USUAL._replace(high_input=500_001))
    assert not spikes.is_spike(HEALTHY, None)
    assert spikes.is_spike(HEALTHY._replace(largest=260_000), None)
    assert not spikes.is_spike(HEALTHY._replace(largest=260_000, read=800_000), USUAL)


def work(box, name, days_ago, calls, context=20_000, output=100):
    session = Session(box, name, start=NOW - days_ago * 86400 - 3600, context=context).prompt("go")
    for _ in range(calls):
        session.say(output=output)
    return session.save()


def test_recent_names_only_the_last_day_and_needs_three_older_sessions(box):
    today = work(box, "today", 0, 80)
    work(box, "a", 3, 5), work(box, "b", 4, 5), work(box, "also today", 0.5, 5)
    box.run("scan")
    assert wording.spike_notice(database.connect(), NOW) == ""
    work(box, "c", 5, 5)
    box.run("scan")
    db = database.connect()
    assert [(spike.session.id, spike.codes) for spike in spikes.recent(db, NOW)] == [(today.id, ["HIGH_REQUEST_COUNT"])]
    assert f"{today.id[:8]} (shop, HIGH_REQUEST_COUNT)" in wording.spike_notice(db, NOW)
    assert spikes.recent(db, NOW, ["elsewhere"]) == spikes.recent(db, NOW + 2 * 86400) == []


def test_a_long_session_is_charged_for_rereading_its_start_and_not_for_its_work(box):
    for name in "abc":
        work(box, name, 9, 5)
    work(box, "long", 4, 80)
    [item] = box.json("waste")["items"]
    read_rate = prices.Prices().rates("claude-opus-5-6", NOW).cache_read
    assert (item["cause"], item["amount_usd"]) == ("HIGH_REQUEST_COUNT", pytest.approx(50 * 29 * 100 * read_rate))
    assert box.json("waste", "--days", "2")["spikes"] == []


def test_large_context_and_heavy_output_are_charged_beyond_their_limits(box):
    session = Session(box, context=300_000).prompt("go")
    for _ in range(4):
        session.say(usage={"input_tokens": 0, "cache_read_input_tokens": 300_000, "output_tokens": 60_000})
    session.save()
    rates = prices.Prices().rates("claude-opus-5-6", NOW, 300_000)
    found = box.json("waste")
    assert {item["cause"]: item["amount_usd"] for item in found["items"]} == {
        "LARGE_INPUT_PER_REQUEST": pytest.approx(4 * 50_000 * rates.cache_read),
        "HIGH_OUTPUT_RATIO": pytest.approx(60_000 * rates.output),
    }
    assert found["spikes"][0]["codes"] == ["LARGE_INPUT_PER_REQUEST", "HIGH_OUTPUT_RATIO"]


@pytest.mark.parametrize("code", spikes.CODES)
def test_every_code_has_a_name_and_a_remedy(code):
    assert wording.label(code) != wording.remedy(code)
