"""The overview's estimates: the largest sum that `tune`, `waste` and `route-scan` each find, as they find it."""

from __future__ import annotations

import sqlite3
from typing import TYPE_CHECKING, NamedTuple

from sprag import clock, config
from sprag.app import state
from sprag.host import paths
from sprag.pricing.prices import Prices
from sprag.pricing.totals import Totals
from sprag.routing import registry
from sprag.routing import survey as route_survey
from sprag.routing.candidates import Candidate
from sprag.store import queries
from sprag.store.queries import Window
from sprag.tune import results, survey, upkeep
from sprag.tune import state as tune_state
from sprag.tune.kinds import KINDS
from sprag.usage import waste, wording

if TYPE_CHECKING:
    from typing import Any

# Replaying this many responses takes seconds, so the result is kept for a while and shown with its time.
MANY_RESPONSES = 20_000
_KEPT_FOR = 6 * clock.HOUR


class Sum(NamedTuple):
    source: str  # the command that shows it
    id: str  # of a lever or a delegation rule; of waste, its cause
    label: str
    low_usd: float
    high_usd: float
    beyond_defaults_usd: float  # the low end, less what today's Claude Code would save by itself


class Estimates(NamedTuple):
    sums: list[Sum]  # of `tune` and `waste`
    as_of: float | None  # None if no work has been done since


def estimate(
    db: sqlite3.Connection, prices: Prices, window: Window, total: Totals, directory: str, now: float
) -> Estimates:
    applied = [[lever["id"], lever["since"]] for lever in tune_state.active()]
    basis: list[Any] = [window.since, directory, config.language(), applied]
    is_large, kept = total.responses >= MANY_RESPONSES, state.ESTIMATES.read()
    if is_large and kept and kept["basis"] == basis and 0 <= now - kept["time"] < _KEPT_FOR:
        as_of = None if kept["spent_usd"] == total.priced_usd else kept["time"]
        return Estimates([Sum(*each) for each in kept["sums"]], as_of)
    sums = [*_best_lever(db, prices, window, total.priced_usd, directory), *_largest_waste(db, prices, window, now)]
    upkeep.keep_saved(results.so_far(db, prices, directory))
    if is_large and paths.state_is_writable():
        state.ESTIMATES.write({"basis": basis, "time": now, "spent_usd": total.priced_usd, "sums": sums})
    return Estimates(sums, None)


def routes(
    db: sqlite3.Connection, prices: Prices, window: Window, total: Totals, now: float
) -> tuple[list[Candidate], bool]:
    """The proposed delegation rules, and whether they are of `route-scan`'s own window, which may hold no work."""
    if (queries.latest_activity(db) or now) < route_survey.usual_window(now).since:
        return route_survey.take(db, prices, window, now).proposed, False
    if total.responses < MANY_RESPONSES or route_survey.is_due(db, now):
        route_survey.take_usual(db, prices, now)
    return registry.current_candidates(db), True


def _best_lever(db: sqlite3.Connection, prices: Prices, window: Window, spent: float, directory: str) -> list[Sum]:
    levers = survey.take(survey.history_of(db, prices, window, directory), spent).levers if spent else []
    return [
        Sum("tune", upkeep.id_of(lever.key), KINDS[lever.kind].describe(lever.facts).title, *recorded, today.low)
        for lever, (recorded, today) in levers[:1]
    ]


def _largest_waste(db: sqlite3.Connection, prices: Prices, window: Window, now: float) -> list[Sum]:
    items = waste.find(db, prices, window, now).items[:1]
    return [Sum("waste", item.cause, wording.label(item.cause), usd, usd, usd) for item in items if (usd := item.usd)]
