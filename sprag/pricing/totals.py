"""Sums of tokens and cost, by time, model, place of work or what did the work."""

from __future__ import annotations

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from sprag import clock
from sprag.host import paths
from sprag.pricing.prices import TOKEN_FIELDS, Prices
from sprag.store import queries, spent
from sprag.store.queries import Window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Priced = tuple[sqlite3.Row, float | None]  # summed responses, and their cost

DIMENSIONS = ("day", "month", "model", "project", "session", "agent", "branch", "pr", "skill")
REST = "(other)"  # what belongs to no branch, pull request or skill, so that each breakdown adds up


class Totals:
    def __init__(self) -> None:
        self.input = self.output = self.cache_read = self.cache_write_5m = self.cache_write_1h = 0
        self.responses = 0
        self.unfinished = 0  # responses whose output count may be a placeholder
        self.priced_usd = 0.0
        self.unpriced_responses = 0

    def add(self, row: sqlite3.Row, cost: float | None) -> None:
        self.input += row["input"]
        self.output += row["output"]
        self.cache_read += row["cache_read"]
        self.cache_write_5m += row["cache_write_5m"]
        self.cache_write_1h += row["cache_write_1h"]
        self.responses += row["responses"]
        self.unfinished += row["unfinished"]
        if cost is None:
            self.unpriced_responses += row["responses"]
        else:
            self.priced_usd += cost

    @property
    def cost_usd(self) -> float | None:
        """Of the priced models; None if there are only unpriced ones."""
        return None if self.responses and self.unpriced_responses == self.responses else self.priced_usd

    @property
    def cache_write(self) -> int:
        return self.cache_write_5m + self.cache_write_1h

    @property
    def hit_rate(self) -> float | None:
        prompt = self.input + self.cache_read + self.cache_write
        return self.cache_read / prompt if prompt else None

    @property
    def one_hour_share(self) -> float | None:
        return self.cache_write_1h / self.cache_write if self.cache_write else None

    def as_json(self) -> dict[str, Any]:
        return {
            **{field: getattr(self, field) for field in TOKEN_FIELDS},
            "responses": self.responses,
            "unpriced_responses": self.unpriced_responses,
            "cost_usd": _rounded(self.cost_usd, 9),
            "cache_hit_rate": _rounded(self.hit_rate, 4),
            "one_hour_write_share": _rounded(self.one_hour_share, 4),
        }


def combined(parts: Iterable[Totals]) -> Totals:
    total = Totals()
    for part in parts:
        for field, value in vars(part).items():
            setattr(total, field, getattr(total, field) + value)
    return total


class Usage:
    """The spending in a window."""

    def __init__(self, db: sqlite3.Connection, prices: Prices, window: Window) -> None:
        self._db, self._prices, self._window = db, prices, window
        self._days = self._priced(spent.by_day(db, window, prices.thresholds))
        self._sums: dict[str, dict[str, Totals]] = {}
        self.total = _sum(self._days, lambda row: "").get("", Totals())

    def by(self, dimension: str) -> dict[str, Totals]:
        """Days and months in order of time, which is local; the rest dearest first."""
        if dimension not in self._sums:
            self._sums[dimension] = self._summed(dimension)
        return self._sums[dimension]

    def _summed(self, dimension: str) -> dict[str, Totals]:
        if dimension in ("day", "month"):
            length = len("2026-12-25" if dimension == "day" else "2026-12")
            return dict(sorted(_sum(self._days, lambda row: clock.local_day(row["time"])[:length]).items()))
        if dimension == "model":
            sums = _sum(self._days, lambda row: row["model"])
        elif dimension in ("session", "pr"):
            sums = _sum(self._work, lambda row: row[dimension] or REST)
        elif dimension == "project":
            projects = queries.session_projects(self._db)
            sums = _sum(self._work, lambda row: projects.get(row["session"], ""))
        elif dimension == "branch":
            sums = _by_branch(self._work, queries.session_projects(self._db))
        else:
            rows = queries.usage(self._db, self._window, dimension, self._prices.thresholds)
            sums = _sum(self._priced(rows), lambda row: row["name"] or REST)
        return dict(sorted(sums.items(), key=lambda item: (item[0] == REST, -item[1].priced_usd, item[0])))

    def by_day_and_model(self) -> dict[str, dict[str, Totals]]:
        days: dict[str, dict[str, Totals]] = {}
        for row, cost in self._days:
            days.setdefault(clock.local_day(row["time"]), {}).setdefault(row["model"], Totals()).add(row, cost)
        return dict(sorted(days.items()))

    def unpriced_models(self) -> list[str]:
        return sorted({row["model"] for row, cost in self._days if cost is None})

    @cached_property
    def _work(self) -> list[Priced]:
        return self._priced(queries.usage_by_work(self._db, self._window, self._prices.thresholds))

    def _priced(self, rows: list[sqlite3.Row]) -> list[Priced]:
        return [(row, self._prices.cost(row)) for row in rows]


def _sum(rows: Iterable[Priced], name_of: Callable[[sqlite3.Row], str]) -> dict[str, Totals]:
    sums: dict[str, Totals] = defaultdict(Totals)
    for row, cost in rows:
        sums[name_of(row)].add(row, cost)
    return dict(sums)


def _by_branch(rows: Iterable[Priced], projects: dict[str, str]) -> dict[str, Totals]:
    """`main`, or `main (~/shop)` where several projects have a branch of that name."""
    # Git allows no newline in a branch's name.
    sums = _sum(rows, lambda row: f"{row['branch']}\n{projects.get(row['session'], '')}" if row["branch"] else REST)
    places = {key: key.partition("\n") for key in sums}
    uses = Counter(branch for branch, _, _ in places.values())
    return {
        f"{branch} ({paths.tilde(project)})" if uses[branch] > 1 else branch: sums[key]
        for key, (branch, _, project) in places.items()
    }


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits)
