"""Keeps what `tune` found: the proposals under their ids, and the figures that other screens show."""

from __future__ import annotations

import os
import sqlite3

from sprag.host import paths
from sprag.pricing import prices
from sprag.store.queries import Window
from sprag.tune import results, state
from sprag.tune.survey import Net, Survey


def after_scan(db: sqlite3.Connection) -> None:
    keep_saved(results.so_far(db, prices.load(), os.getcwd()))


def keep_saved(measured: list[results.Result]) -> None:
    if measured and paths.state_is_writable():
        state.SAVED.write([_saving(each.lever["id"], each.lever["kind"], each.net) for each in measured if each.net])


def keep_proposals(found: Survey, spent: float, span: Window) -> list[state.Proposal]:
    """`apply` applies a lever as it was shown, whatever has been applied or recorded since."""
    proposals: list[state.Proposal] = [
        {
            "id": id_of(lever.key),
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


def id_of(key: str) -> str:
    if key in (keys := state.KEYS.read() or []):
        return f"T{keys.index(key) + 1}"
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
