"""The lever `cold-prompt`: offer a fresh start where a prompt would rebuild a large cache. `hooks.py` applies it."""

from __future__ import annotations

from statistics import median_low
from typing import TYPE_CHECKING

from sprag import text
from sprag.messages import t
from sprag.tune import state
from sprag.tune.levers import Facts, History, Lever, Measured, Words
from sprag.tune.replay import Plan
from sprag.tune.window import compact_at

if TYPE_CHECKING:
    from sprag.host.compaction import Layers

LEAST_SHARE = 0.01
SIZES = (100_000, 150_000, 200_000, 300_000)
_IGNORED_HOLDS = 10


def find(history: History) -> list[Lever]:
    main = [thread for thread in history.threads if not thread.agent]
    start = median_low([thread.start for thread in main] or [0])
    return [
        Lever("cold-prompt", "cold-prompt", Plan(hold_from=size), [], {"hold_from": size, "start_tokens": start})
        for size in SIZES
        if any(thread.peak >= size for thread in main)
    ]


def notes(history: History) -> list[str]:
    return []


def describe(facts: Facts) -> Words:
    size = text.count(facts["hold_from"])
    evidence = t("tune.cold_evidence", n=facts["holds"], size=size)
    return Words(t("tune.cold_title", size=size), evidence, t("tune.cold_gives_up"))


def overrides(facts: Facts, layers: Layers) -> list[str]:
    return [path for path, content in layers if content.get("disableAllHooks") is True]


def measure(lever: state.Applied, history: History) -> Measured:
    since, until, projects = history.window
    holds = [hold for hold in state.HOLDS.read() or [] if since <= hold["time"] < until]
    holds = [hold for hold in holds if projects is None or hold["project"] in projects]
    fresh = {hold["fresh"]: hold["tokens"] for hold in holds if hold["fresh"]}
    without = Plan(compact_at=compact_at(history.layers), continued=fresh) if fresh else Plan()
    fault = t("tune.cold_ignored", n=len(holds)) if len(holds) >= _IGNORED_HOLDS and not fresh else ""
    return Measured(without, len(holds), {"holds": len(holds), "accepted": len(fresh)}, fault)


def describe_measured(facts: Facts) -> str:
    return t("tune.cold_measured", n=facts["holds"], accepted=facts["accepted"])
