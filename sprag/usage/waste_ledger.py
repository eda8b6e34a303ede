"""Assigns parts of each turn's bill to findings. No part is assigned twice, so waste never exceeds spending."""

from __future__ import annotations

import sqlite3

from sprag.pricing.prices import Prices, Rates
from sprag.store.queries import SLOT_SECONDS, Window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Finding:
    """One occurrence of a cause. `facts` are its particulars, under the keys that JSON shows."""

    __slots__ = ("cause", "facts", "priced", "session", "time", "unpriced", "usd")

    def __init__(self, cause: str, session: str, time: float, **facts: object) -> None:
        self.cause, self.session, self.time, self.facts = cause, session, time, facts
        self.usd = 0.0
        self.priced = self.unpriced = False  # whether any of its turns had a price, and any had none

    def packed(self) -> list[object]:
        return [self.cause, self.time, self.facts, self.usd, self.priced, self.unpriced]

    @classmethod
    def unpacked(cls, session: str, packed: list[Any]) -> Finding:
        cause, time, facts, *charged = packed
        finding = cls(cause, session, time, **facts)
        finding.usd, finding.priced, finding.unpriced = charged
        return finding

    def as_json(self) -> dict[str, object]:
        return {"time": self.time, "amount_usd": round(self.usd, 9) if self.priced else None, **self.facts}


class Ledger:
    def __init__(self, prices: Prices, window: Window) -> None:
        self.findings: list[Finding] = []
        self._prices, self._window = prices, window
        self._left: dict[str, float] = {}
        self.slots: dict[tuple[int, str], float] = {}  # dollars, by time slot and cause

    def rates(self, turn: sqlite3.Row) -> Rates:
        """All zero for an unpriced model, which `charge` records as such."""
        return self._prices.rates_of(turn) or Rates(0, 0, 0, 0, 0)

    def left(self, turn: sqlite3.Row) -> float:
        """What no cause has yet claimed of a turn's bill."""
        key = turn["key"]
        return self._left[key] if key in self._left else self._prices.cost(turn) or 0.0

    def charge(self, finding: Finding, turn: sqlite3.Row, usd: float) -> None:
        """Move up to `usd` of a turn's bill to a finding, if the turn lies in the window."""
        key, time = turn["key"], turn["time"]
        if not self._window.since <= time < self._window.until:
            return
        left = self._left[key] if key in self._left else self._prices.cost(turn)
        taken = 0.0 if left is None else min(usd, left)
        if left is not None and taken <= 0:
            return
        if not (finding.priced or finding.unpriced):
            self.findings.append(finding)
        if left is None:
            finding.unpriced = True
            return
        finding.priced = True
        finding.usd += taken
        self._left[key] = left - taken
        slot = (int(time // SLOT_SECONDS), finding.cause)
        self.slots[slot] = self.slots.get(slot, 0.0) + taken
