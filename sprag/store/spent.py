"""Spending by day. A session's sums are kept until it changes, so that a report reads only the new responses."""

from __future__ import annotations

import sqlite3
import time
from functools import partial

from sprag.store import database, derived
from sprag.store.queries import SUMMED_BILL, UNFINISHED, Window, same_price, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_SESSIONS_AT_ONCE = 400  # about 50 ms, so that no hook waits long for the lock
_BILL = "time, model, modifiers, context, input, output, cache_read, cache_write_5m, cache_write_1h, searches"
_INSIDE = "SELECT id FROM session WHERE started >= ? AND ended < ?"
_OUTSIDE = "SELECT id FROM session WHERE ended < ? OR started >= ?"
_KEPT = "SELECT session FROM derived WHERE name = 'spent' AND basis = ?"


def by_day(db: sqlite3.Connection, window: Window, thresholds: Sequence[int]) -> list[sqlite3.Row]:
    """Responses summed apart wherever the local day or the prices could differ."""
    groups = f"{_between_midnights()}, {same_price(thresholds)}"
    basis, span = derived.basis(groups), window[:2]
    stale = [row[0] for row in db.execute(f"{_INSIDE} EXCEPT {_KEPT}", (*span, basis))]
    for at in range(0, len(stale), _SESSIONS_AT_ONCE):
        if not database.try_briefly(db, partial(_keep, db, stale[at : at + _SESSIONS_AT_ONCE], groups, basis)):
            break
    condition, parameters = within(window)
    # A session that the window cuts is read response by response, and so is one whose own row is lost.
    return db.execute(
        f"""WITH whole AS ({_INSIDE} INTERSECT {_KEPT}),
                rest AS (SELECT session FROM response GROUP BY 1 EXCEPT SELECT id FROM whole EXCEPT {_OUTSIDE})
            SELECT min(time) AS time, {SUMMED_BILL}, sum(responses) AS responses, sum(unfinished) AS unfinished FROM (
                SELECT {_BILL}, responses, unfinished FROM spent WHERE session IN whole AND {condition}
                UNION ALL SELECT {_BILL}, 1, {UNFINISHED} FROM response WHERE session IN rest AND {condition})
            GROUP BY {groups}""",
        (*span, basis, *span, *parameters, *parameters),
    ).fetchall()


def _keep(db: sqlite3.Connection, sessions: list[str], groups: str, basis: int) -> None:
    sums = f"SELECT session, min(time), {SUMMED_BILL}, count(*), sum({UNFINISHED}) FROM response WHERE session = ?"
    with database.transaction(db):
        # A trigger takes the session's old sums with it.
        db.executemany("DELETE FROM derived WHERE session = ? AND name = 'spent'", zip(sessions))
        db.executemany(f"INSERT INTO spent {sums} GROUP BY {groups}", zip(sessions))
        db.executemany(f"INSERT INTO derived SELECT id, 'spent', {basis}, '' FROM session WHERE id = ?", zip(sessions))


def _between_midnights() -> str:
    """A key that changes at local midnight, winter or summer, and at UTC's, when prices change."""
    offsets = {0, -time.timezone, -time.altzone, time.localtime().tm_gmtoff}
    return " + ".join(f"CAST((time + {offset}) / 86400 AS INTEGER)" for offset in sorted(offsets))
