"""One session's bill: by request, by subagent, and what its cache rebuilds cost."""

from __future__ import annotations

import sqlite3
from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple

from sprag.pricing.prices import Prices
from sprag.pricing.totals import Totals
from sprag.store.queries import Window, compactions, responses_of
from sprag.usage import queries, waste_context
from sprag.usage.waste_ledger import Ledger


class Part(NamedTuple):
    """A request with the subagents that it launched, or one subagent's run."""

    id: str  # empty for the work that no request is known for
    time: float
    words: str  # the prompt, or the agent's type and task
    totals: Totals


class SessionBill:
    """`requests`, `subagents` and `rebuilds` are dearest first. The requests add up to `total`."""

    def __init__(self, db: sqlite3.Connection, prices: Prices, session: str) -> None:
        responses, asked = responses_of(db, session), queries.requests(db, session)
        runs, starts = queries.runs(db, session), [request["time"] for request in asked]
        self.total = Totals()
        self.models: dict[str, Totals] = defaultdict(Totals)
        self.largest_context: int = max((row["context"] for row in responses), default=0)
        requests = {row["id"]: Part(row["id"], row["time"], row["prompt"], Totals()) for row in asked}
        subagents: dict[str, Part] = {}
        for row in responses:
            sums, began = [self.total, self.models[row["model"]]], row["time"]
            if agent := row["agent"]:
                run = subagents.setdefault(agent, Part(agent, began, runs.get(agent, ""), Totals()))
                sums.append(run.totals)
                began = run.time
            place = bisect_right(starts, began)
            request = row["episode"] if row["episode"] in requests else asked[place - 1]["id"] if place else ""
            sums.append(requests.setdefault(request, Part("", began, "", Totals())).totals)
            for totals in sums:
                totals.add(row, prices.cost(row))
        self.request_count = len(asked)
        self.requests, self.subagents = _dearest_first(requests), _dearest_first(subagents)
        ledger, compacted = Ledger(prices, Window()), compactions(db, session)
        for agent, turns in queries.threads(db, session):
            waste_context.charge_rebuilds(ledger, session, turns, compacted.get(agent, []))
        self.rebuilds = sorted(ledger.findings, key=lambda finding: -finding.usd)
        self.compactions = len(compacted.get("", []))


def _dearest_first(parts: dict[str, Part]) -> list[Part]:
    return sorted(parts.values(), key=lambda part: -part.totals.priced_usd)
