"""Which levers would have paid for this user, alone and together."""

from __future__ import annotations

import math
import sqlite3
from typing import NamedTuple

from sprag.host import project, settings
from sprag.pricing.prices import Prices
from sprag.store.queries import Window
from sprag.tune import lifetime, replay, state, threads, window
from sprag.tune.kinds import KINDS
from sprag.tune.levers import History, Lever
from sprag.tune.replay import NEVER, Plan

DEFAULT_DAYS = 30


class Net(NamedTuple):
    low: float
    high: float


class Forecast(NamedTuple):
    recorded: Net  # against the history as it was billed
    today: Net  # against that history under today's defaults and settings


class Survey(NamedTuple):
    levers: list[tuple[Lever, Forecast]]  # largest first
    together: Forecast
    defaults: Net  # what today's defaults and settings would have saved by themselves


def history_of(db: sqlite3.Connection, prices: Prices, span: Window, directory: str) -> History:
    here = project.key(project.root(directory))
    return History(db, prices, span, threads.load(db, prices, span), settings.in_force(directory), here)


def take(history: History, spent: float) -> Survey:
    """Adds the levers that pay alone, largest first, and leaves out any that would make the others save less."""
    today = as_things_stand(history)
    # Idle compaction needs an open session on a waking machine, which no history shows, so no choice relies on it.
    base = today._replace(idle_compaction=False)
    defaults = ends(history, today)
    chosen: dict[str, Lever] = {}
    plan, reached = Plan(), -math.inf
    for lever in _paying(history, base, spent):
        if lever.key in chosen or replay.cautious(history.threads, lever.plan).usd <= 0:  # as recorded
            continue
        joint = plan.plus(lever.plan)
        usd = replay.cautious(history.threads, base.plus(joint)).usd
        if usd >= reached and not _refills(history, joint):
            chosen[lever.key], plan, reached = lever, joint, usd
    levers = [(_with_counts(each, history), forecast(history, each.plan, today, defaults)) for each in chosen.values()]
    levers.sort(key=lambda each: -each[1].recorded.low)
    return Survey(levers, forecast(history, plan, today, defaults), Net(*sorted(defaults)))


def _paying(history: History, base: Plan, spent: float) -> list[Lever]:
    """Those whose low end is gain enough as things stand; largest first."""
    unaided = replay.cautious(history.threads, base).usd
    gains = []
    for name, kind in KINDS.items():
        for lever in kind.find(history):
            if name == "startup" or not state.in_force(lever.key, history.project):  # more can fall out of use
                gain = replay.cautious(history.threads, base.plus(lever.plan)).usd - unaided
                if gain > kind.LEAST_SHARE * spent:
                    gains.append((gain, lever))
    return [lever for _, lever in sorted(gains, key=lambda each: -each[0])]


def as_things_stand(history: History) -> Plan:
    """The host's defaults and the user's settings of today, which an older history did not have."""
    holding = state.in_force("cold-prompt", history.project)
    compact_at = window.compact_at(history.layers)
    return Plan(
        compact_at=compact_at,
        idle_compaction=compact_at < NEVER,
        hold_from=holding["facts"]["hold_from"] if holding else NEVER,
        main_ttl=lifetime.present(history, "main"),
        subagent_ttl=lifetime.present(history, "subagent"),
    )


def forecast(history: History, plan: Plan, today: Plan, defaults: Net) -> Forecast:
    low, high = ends(history, today.plus(plan))
    return Forecast(Net(*sorted(ends(history, plan))), Net(*sorted((low - defaults.low, high - defaults.high))))


def ends(history: History, plan: Plan) -> Net:
    return Net(replay.cautious(history.threads, plan).usd, replay.typical(history.threads, plan).usd)


def _refills(history: History, plan: Plan) -> bool:
    """The two guesses compact at different turns, so both are tried."""
    outcomes = (end(history.threads, plan) for end in (replay.cautious, replay.typical))
    return plan.compact_at < NEVER and any(outcome.refills for outcome in outcomes)


def _with_counts(lever: Lever, history: History) -> Lever:
    outcome = replay.cautious(history.threads, lever.plan)
    counts = {"compactions": outcome.compactions, "holds": outcome.holds, "rebuilds": outcome.rebuilds}
    return lever._replace(facts={**lever.facts, **counts})
