"""Keeps what `tune` found: the proposals under their ids, and the figures that other screens show."""

from __future__ import annotations

import os
import sqlite3

from sprag import clock
from sprag.host import paths
from sprag.pricing import prices
from sprag.pricing.totals import Usage
from sprag.store.queries import Window
from sprag.tune import results, state, survey
from sprag.tune.survey import Net, Survey

_FRESH_FOR = 6 * clock.HOUR


def after_scan(db: sqlite3.Connection) -> None:
    keep_saved(results.so_far(db, prices.load(), os.getcwd()))


def possible(db: sqlite3.Connection, table: prices.Prices, now: float) -> state.Possible:
    """What could be saved on the last 30 days. It replays them at most every six hours."""
    kept = state.POSSIBLE.read()
    if kept and 0 <= now - kept["time"] < _FRESH_FOR:
        return kept
    span = survey.usual_window(now)
    found = survey.take(survey.history_of(db, table, span, os.getcwd()), Usage(db, table, span).total.priced_usd)
    return keep_possible(found, now)


def keep_possible(found: Survey, now: float) -> state.Possible:
    levers = [_saving(_id_of(lever.key), lever.kind, forecast.today) for lever, forecast in found.levers]
    low, high = found.together.today
    figures: state.Possible = {"time": now, "levers": levers, "net_low_usd": low, "net_high_usd": high}
    if paths.state_is_writable():
        state.POSSIBLE.write(figures)
    return figures


def keep_saved(measured: list[results.Result]) -> None:
    if measured and paths.state_is_writable():
        state.SAVED.write([_saving(each.lever["id"], each.lever["kind"], each.net) for each in measured if each.net])


def keep_proposals(found: Survey, spent: float, span: Window) -> list[state.Proposal]:
    """`apply` applies a lever as it was shown, whatever has been applied or recorded since."""
    proposals: list[state.Proposal] = [
        {
            "id": _id_of(lever.key),
            "key": lever.key,
            "kind": lever.kind,
            "changes": lever.changes,
            "facts": lever.facts,
            "forecast": [usd / spent for usd in forecast.today],
            "projects": span.projects,
        }
        for lever, forecast in found.levers
    ]
    if spent and paths.state_is_writable():
        state.PROPOSED.write(proposals)
    return proposals


def _id_of(key: str) -> str:
    if not paths.state_is_writable():
        return "T?"
    with state.LOCK.held(wait=10):
        keys = state.KEYS.read() or []
        if key not in keys:
            keys.append(key)
            state.KEYS.write(keys)
    return f"T{keys.index(key) + 1}"


def _saving(id: str, kind: str, net: Net) -> state.Saving:
    return {"id": id, "kind": kind, "net_low_usd": net.low, "net_high_usd": net.high}
