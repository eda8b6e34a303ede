"""The table of tiers: what ran where, and what could move."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from sprag.pricing.prices import TOKEN_FIELDS, Prices
from sprag.routing import queries, ranks
from sprag.store.queries import Window

Part = dict[str, Any]  # summed responses, with the tier that their requests `needed` and their cost in `usd`
Outputs = tuple[tuple[str, int], ...]  # of one task: a model, and tokens that it wrote
_SUMMED = (*TOKEN_FIELDS, "searches")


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
        parts, tasks = _Parts(prices, needed), Counter[Outputs]()
        warmups = queries.warmups(db)
        for rows in queries.spend_by_task(db, window, prices.thresholds):
            parts.add(rows)
            tasks.update(_outputs(row for row in rows if (row["session"], row["agent"]) not in warmups))
        priced = parts.priced()
        self.top_model = self._top_model(priced)
        self.unpriced_models = sorted({part["model"] for part in priced if part["usd"] is None})
        self.ran = {tier: Line() for tier in ranks.TIERS}
        self.movable = {tier: Line() for tier in ranks.TIERS}
        for part in priced:
            tier, cost = self._tier(part["model"]), part["usd"]
            at_top = cost if tier == "main" else prices.cost_on(part, self.top_model, part["time"])
            _add(self.ran[tier], cost, at_top)
            if part["needed"]:
                _add(self.movable[part["needed"]], cost, at_top)
        for outputs, count in tasks.items():
            by_tier: Counter[str] = Counter()
            for model, output in outputs:
                by_tier[self._tier(model)] += output
            self.ran[by_tier.most_common(1)[0][0]].tasks += count
        for tier in needed.values():
            self.movable[tier].tasks += 1

    def _rank(self, model: str) -> int:
        rank = ranks.of_model(self._prices.resolve(model))
        return ranks.of_tier("main") if rank is None else min(rank, ranks.of_tier("main"))

    def _tier(self, model: str) -> str:
        """For someone who works on Sonnet, Sonnet is the main tier."""
        return "main" if self._rank(model) >= self._rank(self.top_model) else ranks.TIERS[self._rank(model)]

    def _top_model(self, parts: list[Part]) -> str:
        """Of the highest-ranking priced models in the main thread, the one with most spending."""
        spent: dict[str, float] = {}
        for part in [each for each in parts if not each["agent"]] or parts:
            spent[part["model"]] = spent.get(part["model"], 0) + (part["usd"] or 0)
        return max(spent, key=lambda model: (spent[model] > 0, self._rank(model), spent[model]), default="")


class _Parts:
    """The spending in as few parts as can be priced on another model."""

    def __init__(self, prices: Prices, needed: Mapping[str, str]) -> None:
        self._prices, self._needed = prices, needed
        self._parts: dict[object, Part] = {}

    def add(self, rows: Iterable[sqlite3.Row]) -> None:
        for row in rows:
            terms = self._prices.terms(row["model"], row["time"], row["context"], row["modifiers"])
            tier = self._needed.get(row["episode"], "")
            if part := self._parts.get(alike := (terms, bool(row["agent"]), tier)):
                for field in _SUMMED:
                    part[field] += row[field]
            else:
                self._parts[alike] = {**dict(row), "needed": tier}

    def priced(self) -> list[Part]:
        return [{**part, "usd": self._prices.cost(part)} for part in self._parts.values()]


def _outputs(rows: Iterable[sqlite3.Row]) -> list[Outputs]:
    """Of each of a session's tasks. The amount matters only between models, and without it most tasks are alike."""
    by_task: dict[str, list[tuple[str, int]]] = {}
    for row in rows:
        if task := row["agent"] or row["episode"]:
            by_task.setdefault(task, []).append((row["model"], row["output"]))
    return [tuple(own) if own[1:] else ((own[0][0], 1),) for own in by_task.values()]


def _add(line: Line, cost: float | None, at_top: float | None) -> None:
    if cost is None:
        line.unpriced = True
    else:
        line.spent_usd += cost
        line.if_all_top_usd += cost if at_top is None else at_top
