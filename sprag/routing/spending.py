"""The table of tiers: what ran where, and what could move."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Mapping

from sprag.pricing.prices import Prices
from sprag.routing import queries, ranks
from sprag.store.queries import Window


class Line:
    def __init__(self) -> None:
        self.tasks = 0
        self.spent_usd = 0.0
        self.if_all_top_usd = 0.0  # the same tokens at the top model's prices, which is no measure of a saving
        self.unpriced = False  # some spending is missing from both figures


class Spending:
    """A task is a request or a subagent's run. `needed` gives each request's tier, by id."""

    def __init__(self, db: sqlite3.Connection, prices: Prices, window: Window, needed: Mapping[str, str]) -> None:
        self._prices = prices
        rows = [(row, prices.cost(row)) for row in queries.spend_by_task(db, window, prices.thresholds)]
        self.top_model = self._top_model(rows)
        self.unpriced_models = sorted({row["model"] for row, cost in rows if cost is None})
        self.ran = {tier: Line() for tier in ranks.TIERS}
        self.movable = {tier: Line() for tier in ranks.TIERS}
        outputs: dict[tuple[str, str], Counter[str]] = {}
        for row, cost in rows:
            tier = self._tier(row["model"])
            at_top = cost if tier == "main" else prices.cost_on(row, self.top_model, row["time"])
            _add(self.ran[tier], cost, at_top)
            if row["episode"] in needed:
                _add(self.movable[needed[row["episode"]]], cost, at_top)
            if row["agent"] or row["episode"]:
                outputs.setdefault((row["session"], row["agent"] or row["episode"]), Counter())[tier] += row["output"]
        for task in outputs.keys() - queries.warmups(db):
            self.ran[outputs[task].most_common(1)[0][0]].tasks += 1
        for tier in needed.values():
            self.movable[tier].tasks += 1

    def _rank(self, model: str) -> int:
        rank = ranks.of_model(self._prices.resolve(model))
        return ranks.of_tier("main") if rank is None else min(rank, ranks.of_tier("main"))

    def _tier(self, model: str) -> str:
        """For someone who works on Sonnet, Sonnet is the main tier."""
        return "main" if self._rank(model) >= self._rank(self.top_model) else ranks.TIERS[self._rank(model)]

    def _top_model(self, rows: list[tuple[sqlite3.Row, float | None]]) -> str:
        """Of the highest-ranking priced models in the main thread, the one with most spending."""
        spent: dict[str, float] = {}
        for row, cost in [each for each in rows if not each[0]["agent"]] or rows:
            spent[row["model"]] = spent.get(row["model"], 0) + (cost or 0)
        return max(spent, key=lambda model: (spent[model] > 0, self._rank(model), spent[model]), default="")


def _add(line: Line, cost: float | None, at_top: float | None) -> None:
    if cost is None:
        line.unpriced = True
    else:
        line.spent_usd += cost
        line.if_all_top_usd += cost if at_top is None else at_top
