from calendar import timegm

import pytest

from sprag.pricing.prices import Prices
from tests.support.sandbox import NOW
from tests.support.transcripts import Session

FEBRUARY = timegm((2026, 2, 1, 0, 0, 0))


def per_million(model, when=NOW, prompt=0, modifiers="", prices=None):
    rates = (prices or Prices()).rates(model, when, prompt, modifiers)
    return rates and [round(rate * 1e6, 6) for rate in rates]


@pytest.mark.parametrize(
    ("model", "input_rate"),
    [
        ("claude-opus-4-20250514", 15),
        ("claude-opus-4-0", 15),
        ("claude-3-5-haiku-20241022", 0.8),
        ("claude-3-7-sonnet-latest", 3),
        ("claude-3-5-sonnet-v2@20241022", 3),
        ("claude-opus-5-5[1m]", 4),
        ("anthropic.claude-haiku-4-5-20251001-v1:0", 1),
        ("global.anthropic.claude-opus-5", 5),
        ("us-gov.anthropic.claude-opus-5", 5.5),
        ("eu.anthropic.claude-sonnet-4-20250514-v1:0", 3),
        ("arn:aws:bedrock:us-east-1:0:inference-profile/us.anthropic.claude-haiku-4-5-20251001-v1:0", 1.1),
        ("claude-haiku-4-5@20251001", 1),
        ("claude-opus-5@default", 5),
        ("anthropic/claude-opus-5.5", 4),
        ("databricks-claude-opus-5", 5),
        ("claude-fable-5-1-thinking", 10),
    ],
)
def test_spellings(model, input_rate):
    assert per_million(model)[0] == input_rate


@pytest.mark.parametrize("model", ["claude-opus-5-7", "claude-mythos-preview", "claude-opus-5-mini", "opus", "glm-5"])
def test_a_namesake_is_not_priced(model):
    assert per_million(model) is None


@pytest.mark.parametrize(
    ("model", "options", "expected"),
    [
        ("claude-haiku-5-5", {"prompt": 100_000}, [0.1, 0.5, 0.01, 0.125, 0.2]),
        ("claude-haiku-5-5", {"prompt": 100_001}, [0.5, 2.5, 0.05, 0.625, 1]),
        ("claude-sonnet-4-5", {"prompt": 200_001}, [6, 22.5, 0.6, 7.5, 12]),
        ("claude-opus-4-6", {"prompt": 300_000, "when": FEBRUARY}, [10, 37.5, 1, 12.5, 20]),
        ("claude-opus-4-6", {"prompt": 300_000}, [5, 25, 0.5, 6.25, 10]),
        ("claude-opus-4-7", {"modifiers": "fast"}, [30, 150, 3, 37.5, 60]),
        ("claude-opus-5-5", {"modifiers": "fast us batch"}, [4.4, 22, 0.22, 5.5, 8.8]),
        ("claude-opus-4-5", {"modifiers": "us"}, [5, 25, 0.5, 6.25, 10]),
        ("claude-sonnet-5-5", {"when": FEBRUARY}, [2, 10, 0.2, 2.5, 4]),
    ],
)
def test_modifiers(model, options, expected):
    assert per_million(model, **options) == expected


def test_each_request_is_priced_by_its_own_size_and_speed(box):
    session = Session(box, model="claude-haiku-5-5").prompt("go")
    session.say(usage={"input_tokens": 60_000}).say(usage={"input_tokens": 60_000}).say(usage={"input_tokens": 200_000})
    session.model = "claude-opus-5"
    session.say(usage={"input_tokens": 1000, "speed": "fast", "server_tool_use": {"web_search_requests": 3}}).save()
    assert box.json("report")["cost_usd"] == pytest.approx(0.012 + 0.1 + 0.01 + 0.03)


def test_own_prices_aliases_and_discount(box):
    for model in ("glm-5", "gateway/big-2"):
        Session(box, model, model=model).prompt("go").say(usage={"input_tokens": 10**6}).save()
    box.configure(
        '[prices]\ndiscount = 0.1\naliases."gateway/big-*" = "claude-opus-5"\nmodels.glm-5 = {input=1, output=2}'
    )
    costs = {model: sums["cost_usd"] for model, sums in box.json("report")["models"].items()}
    assert costs == pytest.approx({"glm-5": 0.9, "gateway/big-2": 4.5})


def test_the_line_that_a_report_offers_prices_the_model(box):
    model = 'odd/"model":1'
    Session(box, model=model).prompt("go").say(usage={"input_tokens": 10**6}).save()
    assert box.json("report")["models"][model]["cost_usd"] is None
    offered = "\n".join(line for line in box.run("report").stdout.split("\n") if line.startswith("  "))
    box.configure("[prices]\ndiscount = 0.0\n" + offered.replace("USD", "2"))
    assert box.json("report")["cost_usd"] == 2
