"""What holds across screens: one figure has one value, and a command that is suggested works as printed."""

import re
import shlex

import pytest

from sprag import text
from sprag.app import avoidable, cli
from sprag.app.demo import story
from sprag.clock import DAY, HOUR
from sprag.terminal import costs
from tests.app.page import reading
from tests.support.sandbox import NOW
from tests.support.transcripts import Session

SCREENS = (
    "",
    "week",
    "report --by session --by pr",
    "report --session",
    "waste",
    "tune",
    "route-scan",
    "harness check",
)
# A suggestion stands in backticks, or at the end of a line.
SUGGESTED = re.compile(r"`sprag (--demo[^`]*)`|(?<!`)sprag (--demo[^`\n]*)$", re.MULTILINE)


def avoidable_by_source(overview):
    return {each["source"]: each for each in overview["avoidable"]}


@pytest.mark.parametrize("days_later", [0, 20, 45])
def test_the_overviews_figures_are_those_of_the_commands(box, days_later):
    story.write(box.home, NOW, range(16, -1, -1))
    box.env.update(CLAUDE_CONFIG_DIR=box.home / "claude", SPRAG_NOW=NOW + days_later * DAY)
    period = ["--all"] if days_later > 30 else []
    overview, report = box.json("overview"), box.json("report", *period)
    assert [overview[key] for key in ("since", "cost_usd", "requests")] == [
        report[key] for key in ("since", "cost_usd", "requests")
    ]
    sums = avoidable_by_source(overview)
    lever, cause, route = (
        box.json(*sums[source]["command"].split())[key][0]
        for source, key in (("tune", "levers"), ("waste", "items"), ("route-scan", "candidates"))
    )
    behind = {
        "tune": (lever["id"], lever["net_low_usd"], lever["net_high_usd"]),
        "waste": (cause["cause"], cause["amount_usd"], cause["amount_usd"]),
        "route-scan": (route["id"], route["net_low_usd"], route["net_high_usd"]),
    }
    shown = " ".join(box.run("overview").stdout.split())
    for source, (id, low, high) in behind.items():
        assert (sums[source]["id"], sums[source]["low_usd"]) == (id, pytest.approx(low, abs=1e-4))
        own = " ".join(box.run(*sums[source]["command"].split()).stdout.split())
        for words in (costs.net(low, high), sums[source]["label"]):
            assert words in shown and words in own
    assert overview["failure_candidates"] == [each["id"] for each in box.json("ratchet", "candidates")["candidates"]]
    tiles = reading.read(box, *period).texts("nav strong")
    assert (tiles[0], tiles[-1]) == (text.money(overview["cost_usd"]), costs.net(*behind["tune"][1:]))


def test_what_sprag_has_done_is_the_same_everywhere(box):
    overview, week = box.json("--demo", "overview"), box.json("--demo", "week", "--days", 30)
    (rule,) = box.json("--demo", "ratchet", "list")["rules"]
    assert overview["stopped"] == rule["blocked"] == week["stopped"][0]["calls"] > 0
    saved = box.json("--demo", "route-scan", "savings")["saved_usd"]
    assert [overview["saved_usd"], week["delegation"]["net_low_usd"]] == pytest.approx([saved] * 2, abs=1e-4)


def test_a_large_historys_estimates_are_kept_and_then_say_when_they_were_made(box, monkeypatch, capsys):
    def overview(hours_later):
        monkeypatch.setenv("SPRAG_NOW", str(NOW + hours_later * HOUR))
        assert cli.main(["overview"]) == 0
        return " ".join(capsys.readouterr().out.split())

    def rebuild(name):
        session = Session(box, name, start=NOW - 5 * HOUR, context=90_000).prompt("hi").say()
        session.wait(2 * HOUR).lose_cache().prompt("again").say().save()

    monkeypatch.setattr(avoidable, "MANY_RESPONSES", 1)
    rebuild("first")
    assert "~$0.70 went to" in overview(0) and "As of" not in overview(1)
    rebuild("second")
    assert "~$0.70 went to" in overview(2) and "As of 12:00" in overview(2)
    assert "~$1.40 went to" in overview(7) and "As of" not in overview(7)


def test_every_command_that_a_screen_suggests_works_as_printed(box):
    waiting, done = [f"--demo {screen}".strip() for screen in SCREENS], set()
    while waiting:
        if (command := waiting.pop(0)) not in done:
            done.add(command)
            shown = box.run(*shlex.split(command), code=None if "harness check" in command else 0).stdout
            waiting += [quoted or bare for quoted, bare in SUGGESTED.findall(shown)]
    for expected in ("help", "tune apply T1 --global", "tune undo T1", "ratchet undo", "ratchet candidates", "handoff"):
        assert f"--demo {expected}" in done
