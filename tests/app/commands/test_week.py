import re

import pytest

from sprag.clock import DAY
from sprag.ratchet.rules.briefing import DENIAL
from sprag.text import width
from tests.support.sandbox import NOW
from tests.support.transcripts import Session

HOSTILE = "``x` | <img src=x> [a](http://a.example) @all \x1b[2J\n# $a$"


def work(box, days_ago, requests=2, calls=3, **options):
    session = Session(box, start=NOW - days_ago * DAY - 3600, **options)
    for _ in range(requests):
        session.prompt("go on")
        for _ in range(calls):
            session.say()
    return session.save()


def test_the_weeks_are_those_of_report_and_the_effects_add_up(box):
    for days_ago in (0, 6, 7, 13, 14):
        work(box, days_ago, requests=1 + days_ago % 4, calls=2 + days_ago, context=20_000 + 999 * days_ago)
    week = box.json("week")
    for name, period in (("current", ["--days", 7]), ("previous", ["--since", "13d", "--until", "7d"])):
        report = box.json("report", *period)
        assert (week[name]["cost_usd"], week[name]["requests"]) == (report["cost_usd"], report["requests"])
    change = week["current"]["cost_usd"] - week["previous"]["cost_usd"]
    assert sum(factor["effect_usd"] for factor in week["factors"]) == pytest.approx(change)
    assert box.json("week", "--until", "7d")["current"] == week["previous"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"requests": 9}, "you made more requests"),
        ({"calls": 30}, "each request took more calls"),
        ({"context": 90_000}, "contexts were larger"),
        ({"model": "claude-haiku-5-5"}, "tokens cost less"),
    ],
)
def test_the_reason_is_what_changed(box, change, reason):
    work(box, 8)
    work(box, 1, **change)
    assert reason in " ".join(box.run("week").stdout.split())


def test_a_part_of_a_week_is_compared_with_the_same_weekdays(box):
    week = box.json("week", "--since", "wednesday")
    assert [week["current"][end] - week["previous"][end] for end in ("since", "until")] == [7 * DAY] * 2


@pytest.mark.parametrize("options", [[], ["--all"], ["--days", 999999], ["--project"], ["--hours", 3], ["--markdown"]])
def test_nothing_to_compare_with(box, options):
    work(box, 0)
    assert "no earlier cost" in box.run("week", *options).stdout


def test_an_unknown_price_is_never_a_fall_in_cost(box):
    work(box, 8)
    work(box, 1, model="glm-5")
    work(box, 2, requests=1)
    shown = box.run("week").stdout
    assert "less than" not in shown
    assert "1 model has no price" in " ".join(shown.split())


def test_stopped_calls_are_counted_by_rule(box):
    denial = f"{DENIAL} The user's rule: Never publish. It will never run."
    work(box, 9).call("Bash", {"command": "npm publish"}, denial, error=True).save()
    session = work(box, 1).bash("cat notes", denial, exit_code=1)
    for _ in range(2):
        session.call("Bash", {"command": "npm publish"}, denial, error=True).save()
    assert box.json("week")["stopped"] == [{"rule": "Never publish", "calls": 2}]


def test_a_title_stays_text(box):
    work(box, 1).record("ai-title", aiTitle=HOSTILE).save()
    assert "\x1b" not in box.run("week").stdout
    (item,) = (line for line in box.run("week", "--markdown").stdout.split("\n") if "<img" in line)
    assert re.fullmatch(r"- \\\$[\d.]+ ``` \w{8} ``x` \| <img src=x> .* @all # \$a\$ ```", item)


@pytest.mark.parametrize("language", ["en", "ko"])
def test_it_fits_80_columns_in_claude_code(box, language):
    work(box, 8)
    work(box, 1, calls=9).record("ai-title", aiTitle="장바구니 " * 30).save()
    shown = box.run("week", env={"COLUMNS": 74, "SPRAG_LANGUAGE": language}).stdout
    assert max(map(width, shown.split("\n"))) <= 74


@pytest.mark.parametrize(
    "command",
    ["report", "waste", "tune", "week", "route-scan", "route-scan savings", "ratchet evidence", "ratchet candidates"],
)
def test_every_period_takes_days_by_name(box, command):
    for days_ago in (0, 1, 2, 9):
        work(box, days_ago).bash("python x.py", "bash: python: command not found", exit_code=127).save()
    named = box.json(*command.split(), "--since", "Monday", "--until", "yesterday")
    assert named == box.json(*command.split(), "--since", "2026-12-21", "--until", "2026-12-24")
