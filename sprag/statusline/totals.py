"""The month's cost and what caching saved, kept ready for the line.

Summing a large store takes too long for a hook. So the older rows are summed once, and each hook adds the rest.
"""

from __future__ import annotations

import sqlite3
import time

from sprag import __version__, clock, config
from sprag.pricing import cache, prices
from sprag.statusline import queries, state
from sprag.statusline.payload import Fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

UNSETTLED_ROWS = 500  # a response that is still streaming changes its row, so the newest are always summed anew
MOST_ROWS_TO_ADD = 5000


def renew(db: sqlite3.Connection, now: float, *, from_scratch: bool = False) -> None:
    table = prices.load()
    hours: int = config.get("statusline.window_hours")
    month, window_start = clock.local_day(now)[:7], now - hours * clock.HOUR
    month_start = time.mktime((int(month[:4]), int(month[5:]), 1, 0, 0, 0, 0, 0, -1))
    own_prices = [config.get(f"prices.{name}") for name in ("models", "aliases", "discount")]
    # The settled sums hold only while none of these changes.
    basis = [month_start, hours, own_prices, table.collected, __version__, queries.times_forgotten(db)]

    def add(sums: dict[str, Any], after: int, up_to: int) -> None:
        for row in queries.usage_of_rows(db, after, up_to, min(month_start, window_start), table.thresholds):
            cost, rates = table.cost(row), table.rates_of(row)
            if row["time"] >= month_start:
                sums["month_usd"] += cost or 0
                sums["unpriced"] |= cost is None and bool(row["context"] or row["output"])
            if rates and row["time"] >= window_start:
                slot = str(row["time"])
                sums["caching"][slot] = sums["caching"].get(slot, 0) + cache.saved_usd(row, rates)

    last = queries.last_row(db)
    sums = Fields(None if from_scratch else state.SETTLED_TOTALS.read()).raw
    usable = sums.get("basis") == basis and 0 <= last - sums["row"] <= MOST_ROWS_TO_ADD
    if not usable or sums["key"] != queries.row_key(db, sums["row"]):
        row = max(0, last - UNSETTLED_ROWS)
        sums = {"basis": basis, "row": row, "key": queries.row_key(db, row)}
        sums.update(month_usd=0, unpriced=False, caching={})
        add(sums, 0, row)
        state.SETTLED_TOTALS.write(sums)
    add(sums, sums["row"], last)
    caching = [usd for slot, usd in sums["caching"].items() if int(slot) >= window_start]
    figures = {"month_usd": sums["month_usd"], "unpriced": sums["unpriced"], "caching_usd": sum(caching) or None}
    state.TOTALS.write({"time": now, "month": month, "hours": hours, **figures})
