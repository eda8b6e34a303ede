"""The figures of `sprag week`, from the same functions as the commands that show each in full."""

from __future__ import annotations

import sqlite3
from datetime import datetime, timedelta
from math import ceil
from typing import Any

from sprag import clock
from sprag.pricing.prices import Prices
from sprag.pricing.totals import REST, Usage
from sprag.ratchet.tracking import record
from sprag.routing import ledger, registry
from sprag.store import queries
from sprag.store.queries import Window
from sprag.tune import results
from sprag.usage import change


class Period:
    def __init__(self, db: sqlite3.Connection, prices: Prices, window: Window) -> None:
        self.window = window
        self.usage = Usage(db, prices, window)
        self.total = self.usage.total
        self.requests = queries.count_requests(db, window)

    def as_json(self) -> dict[str, Any]:
        since, until, _ = self.window
        return {
            "since": since or None,
            "until": until if 0 < until < queries.FOREVER else None,
            **self.total.as_json(),
            "requests": self.requests,
            "unpriced_models": self.usage.unpriced_models(),
        }


class Week:
    def __init__(self, db: sqlite3.Connection, prices: Prices, window: Window, directory: str) -> None:
        self.is_a_week = abs(window.until - window.since - 7 * clock.DAY) <= clock.HOUR  # the clocks may have changed
        self.current = current = Period(db, prices, window)
        self.previous = previous = Period(db, prices, _same_weekdays_before(window))
        self.factors = change.factors(current.total, current.requests, previous.total, previous.requests)
        self.moves = {
            by: move
            for by in ("model", "project")
            if previous.total.responses and (move := change.largest_move(current.usage.by(by), previous.usage.by(by)))
        }
        self.sessions, self.titles = current.usage.by("session"), queries.session_titles(db)
        self.pull_requests = {name: sums for name, sums in current.usage.by("pr").items() if name != REST}
        self.stopped = record.stopped(db, window)
        self.levers = results.so_far(db, prices, directory, window)
        routes = registry.all_rules(db)
        self.delegation = ledger.credited(ledger.credited_or_movable(db, prices, window, routes)) if routes else None

    def as_json(self) -> dict[str, Any]:
        return {
            "current": self.current.as_json(),
            "previous": self.previous.as_json(),
            "factors": [factor._asdict() for factor in self.factors],
            "largest_moves": {by: {"name": name, "change_usd": usd} for by, (name, usd) in self.moves.items()},
            "sessions": {
                id: {**sums.as_json(), "title": self.titles.get(id) or None} for id, sums in self.sessions.items()
            },
            "pull_requests": {name: sums.as_json() for name, sums in self.pull_requests.items()},
            "stopped": [{"rule": rule, "calls": calls} for rule, calls in self.stopped.most_common()],
            "levers": [{"id": each.lever["id"], "kind": each.lever["kind"], **_net(each.net)} for each in self.levers],
            "delegation": _net(self.delegation),
        }


def _same_weekdays_before(window: Window) -> Window:
    """As many whole weeks back as it takes not to overlap. All time has nothing before it."""
    if not window.since or window.until == queries.FOREVER:
        return Window(0, 0, window.projects)
    since, until = datetime.fromtimestamp(window.since), datetime.fromtimestamp(window.until)
    back = timedelta(weeks=ceil((until - since) / timedelta(weeks=1)))
    earliest = datetime.fromtimestamp(2 * clock.DAY)
    return Window(max(since - back, earliest).timestamp(), max(until - back, earliest).timestamp(), window.projects)


def _net(net: tuple[float, float] | None) -> dict[str, float | None]:
    return {"net_low_usd": round(net[0], 9) if net else None, "net_high_usd": round(net[1], 9) if net else None}
