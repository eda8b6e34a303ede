"""What each applied lever has done since: the history is replayed with that lever taken away again."""

from __future__ import annotations

import sqlite3
from typing import NamedTuple

from sprag.host import settings
from sprag.pricing.prices import Prices
from sprag.pricing.totals import Usage
from sprag.store.queries import FOREVER, Window
from sprag.tune import state, survey
from sprag.tune.kinds import KINDS
from sprag.tune.levers import Measured
from sprag.tune.survey import Net

FEWEST_CASES = 3


class Result(NamedTuple):
    lever: state.Applied
    measured: Measured
    net: Net | None  # None while it is too early
    forecast: Net  # the forecast share of what has been spent since

    @property
    def verdict(self) -> str:
        if self.measured.fault or (self.net and self.net.high < 0):
            return "undo"
        return "too-early" if not self.net else "saving" if self.net.low > 0 else "unclear"


def so_far(db: sqlite3.Connection, prices: Prices, directory: str) -> list[Result]:
    """Of every lever that was ever applied. Each is taken away alone, so what two save jointly counts for neither."""
    levers = state.APPLIED.read()
    if not levers:
        return []
    history = survey.history_of(db, prices, Window(min(lever["since"] for lever in levers)), directory)
    results = []
    for lever in levers:
        span = Window(lever["since"], lever["until"] or FOREVER, [lever["project"]] if lever["project"] else None)
        begun = [thread for thread in history.threads if span.since <= thread.started < span.until]
        own = history._replace(
            window=span,
            threads=[thread for thread in begun if lever["project"] in (None, thread.project)],
            layers=settings.in_force(lever["project"] or directory),
        )
        measured = KINDS[lever["kind"]].measure(lever, own)
        net = Net(*sorted(-usd for usd in survey.ends(own, measured.without)))
        spent = Usage(db, prices, span).total.priced_usd
        forecast = Net(*(share * (spent + usd) for share, usd in zip(lever["forecast"], net)))
        results.append(Result(lever, measured, net if measured.cases >= FEWEST_CASES and spent else None, forecast))
    return results
