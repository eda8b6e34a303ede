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
_ALWAYS = Window()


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


def so_far(db: sqlite3.Connection, prices: Prices, directory: str, during: Window = _ALWAYS) -> list[Result]:
    """Of each lever in force `during` that time. It is taken away alone, so a joint saving counts for neither."""
    levers = [(lever, span) for lever in state.APPLIED.read() or [] if (span := _in_force(lever, during))]
    if not levers:
        return []
    history = survey.history_of(db, prices, during._replace(since=min(span.since for _, span in levers)), directory)
    results = []
    for lever, span in levers:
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


def _in_force(lever: state.Applied, during: Window) -> Window | None:
    since, until = max(lever["since"], during.since), min(lever["until"] or FOREVER, during.until)
    if since > until or (lever["project"] and during.projects and lever["project"] not in during.projects):
        return None
    return Window(since, until, [lever["project"]] if lever["project"] else during.projects)
