"""One look at a window of history: the table of tiers, and the candidates."""

from __future__ import annotations

import sqlite3

from sprag import clock
from sprag.pricing.prices import Prices
from sprag.routing import backtest, candidates, ledger, past, queries, ranks, records, registry, routes, state
from sprag.routing.candidates import Candidate
from sprag.routing.routes import Route
from sprag.routing.spending import Spending
from sprag.store.queries import Window
from sprag.terminal import periods
from sprag.typed import NamedTuple

DEFAULT_DAYS = 14
RESCAN_BYTES = 5 * 1024 * 1024
USUALLY_FOLLOWED = 0.2  # of hints, as the JavaScript Sprag counted them
FEWEST_HINTS = 10  # for the user's own rate to count


class Uptake(NamedTuple):
    followed: int
    hints: int

    @property
    def is_measured(self) -> bool:
        return self.hints >= FEWEST_HINTS

    @property
    def rate(self) -> float:
        return self.followed / self.hints if self.is_measured else USUALLY_FOLLOWED


class Survey(NamedTuple):
    spending: Spending
    proposed: list[Candidate]
    declined: list[Candidate]
    explore: list[ledger.Entry]  # runs of the built-in Explore agent above Haiku
    runs: list[ledger.Entry]  # all that a rule caused are among them
    market: backtest.Market
    uptake: Uptake
    finder: candidates.Finder


def take(db: sqlite3.Connection, prices: Prices, window: Window, now: float, *, usual: bool = False) -> Survey:
    """Candidates get their lasting numbers here. A session start names those of the `usual` window."""
    market = backtest.todays_market(db, prices, now)
    known = registry.all_rules(db)
    uptake = _uptake(db, prices, known)
    finder = candidates.Finder(past.Requests(db, prices, window), market, uptake.rate)
    runs = ledger.credited_or_movable(db, prices, window, known)
    explore = [
        run
        for run in runs
        if run.agent == routes.BUILT_IN_EXPLORE and run.model and ranks.of_model(prices.resolve(run.model)) != 0
    ]
    found = finder.find(explore, registry.settled(db))
    worthy = [candidate for candidate in found if not candidate.objection][: candidates.MOST_PROPOSED]
    proposed = registry.number_candidates(db, worthy, current=usual)
    if usual:
        for rule in known:
            if rule.state == routes.ON and rule.kind != routes.EXPLORE and (proxy := finder.census.proxy(rule))[0]:
                registry.set_proxy(db, rule.number, *proxy)
        state.LAST_SCAN.write({"time": now, "bytes": queries.indexed_bytes(db)})
    declined = [candidate for candidate in found if candidate.objection]
    spending = Spending(db, prices, window, finder.census.needed)
    return Survey(spending, proposed, declined, explore, runs, market, uptake, finder)


def _uptake(db: sqlite3.Connection, prices: Prices, known: list[Route]) -> Uptake:
    """Over every rule that works by a hint, removed ones too."""
    hinting = {rule.number for rule in known if rule.kind != routes.EXPLORE}
    sessions = records.of_sessions(db, prices, known)
    matches = [followed for record in sessions for number, _, followed in record.matches if number in hinting]
    return Uptake(sum(matches), len(matches))


def take_usual(db: sqlite3.Connection, prices: Prices, now: float) -> Survey:
    return take(db, prices, usual_window(now), now, usual=True)


def usual_window(now: float) -> Window:
    return periods.last_days(DEFAULT_DAYS, now)


def is_due(db: sqlite3.Connection, now: float) -> bool:
    """Never within an hour of the last scan; then after 5 MiB of new transcript, or after a day with any."""
    last, size = state.LAST_SCAN.read(), queries.indexed_bytes(db)
    if not last or not last["bytes"] or now < last["time"]:
        return size > 0
    age, new = now - last["time"], abs(size - last["bytes"])
    return age >= clock.HOUR and (new >= RESCAN_BYTES or (age >= clock.DAY and new > 0))
