"""Questions that several features ask of the store."""

from __future__ import annotations

import json
import sqlite3

from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

UNFINISHED = "NOT final AND chars > output * 6"  # an output count too small for its text is a placeholder
FOREVER = 1e12
SLOT_SECONDS = 900  # every time zone's midnight falls on a quarter of an hour


class Window(NamedTuple):
    since: float = 0.0
    until: float = FOREVER  # not included
    projects: list[str] | None = None  # store keys; None is every project


# The columns that `Prices.cost` needs of a group of responses, but for `time`. Group them by `same_price`.
SUMMED_BILL = """model, modifiers, max(context) AS context, sum(input) AS input, sum(output) AS output,
    sum(cache_read) AS cache_read, sum(cache_write_5m) AS cache_write_5m, sum(cache_write_1h) AS cache_write_1h,
    sum(searches) AS searches"""
_AGENT_TYPE = """CASE WHEN kind = 'compact' THEN '(compaction)' WHEN agent = '' THEN '(main)' ELSE coalesce(
    (SELECT coalesce(type, (SELECT target FROM call WHERE id = run.call), CASE brief WHEN 'Warmup' THEN '(warm-up)' END)
     FROM run WHERE run.session = response.session AND run.agent = response.agent), '(subagent)') END"""
UTC_DAY = "CAST(time / 86400 AS INTEGER)"  # prices change at its start
_GROUPS = {"agent": _AGENT_TYPE, "skill": "skill", "mcp_server": "mcp_server", "plugin": "plugin"}


def within(window: Window, table: str = "") -> tuple[str, list[Any]]:
    """A WHERE condition and its parameters, for a table with `time` and `session` columns."""
    prefix = f"{table}." if table else ""
    condition = f"{prefix}time >= ? AND {prefix}time < ?"
    parameters: list[Any] = [window.since, window.until]
    if window.projects is not None:
        marks = ", ".join("?" * len(window.projects))
        condition += f" AND {prefix}session IN (SELECT id FROM session WHERE project IN ({marks}))"
        parameters += window.projects
    return condition, parameters


def same_price(thresholds: Sequence[int]) -> str:
    """GROUP BY terms that keep apart the responses of one day whose prices could differ."""
    band = " + ".join(f"(context > {int(threshold)})" for threshold in thresholds) or "NULL"
    return f"model, modifiers, {band}"


def usage(db: sqlite3.Connection, window: Window, by: str, thresholds: Sequence[int]) -> list[sqlite3.Row]:
    """Responses summed by one of `_GROUPS` (`name`, NULL for those in none), apart wherever prices could differ."""
    return _summed(db, window, f"{_GROUPS[by]} AS name", "1", thresholds)


def usage_by_work(db: sqlite3.Connection, window: Window, thresholds: Sequence[int]) -> list[sqlite3.Row]:
    """Like `usage`, by `session`, `branch` and `pr` at once, since sorting the responses is most of the cost."""
    from sprag.store import pull_requests

    pull_requests.define(db)
    columns = f"session, branch, {pull_requests.OF_RESPONSE} AS pr"
    return _summed(db, window, columns, "1, 2, 3", thresholds)


def _summed(
    db: sqlite3.Connection, window: Window, columns: str, keys: str, thresholds: Sequence[int]
) -> list[sqlite3.Row]:
    condition, parameters = within(window)
    return db.execute(
        f"""SELECT {columns}, min(time) AS time, {SUMMED_BILL}, count(*) AS responses, sum({UNFINISHED}) AS unfinished
            FROM response WHERE {condition} GROUP BY {keys}, {UTC_DAY}, {same_price(thresholds)}""",
        parameters,
    ).fetchall()


def responses_of(db: sqlite3.Connection, session_id: str) -> list[sqlite3.Row]:
    """In order of time, each with the columns of a row of `usage`."""
    query = f"SELECT *, 1 AS responses, {UNFINISHED} AS unfinished FROM response WHERE session = ? ORDER BY time"
    return db.execute(query, (session_id,)).fetchall()


def count_requests(db: sqlite3.Connection, window: Window) -> int:
    condition, parameters = within(window)
    return int(db.execute(f"SELECT count(*) FROM episode WHERE {condition}", parameters).fetchone()[0])


def count_sessions(db: sqlite3.Connection, window: Window) -> int:
    return len(active_sessions(db, window))


def active_sessions(db: sqlite3.Connection, window: Window) -> list[str]:
    return [row[0] for row in active_session_rows(db, window, "id")]


def active_session_rows(db: sqlite3.Connection, window: Window, columns: str) -> list[sqlite3.Row]:
    """Those with a response in the window."""
    condition, parameters = within(window)
    active = f"SELECT 1 FROM response WHERE session = session.id AND {condition}"
    return db.execute(f"SELECT {columns} FROM session WHERE EXISTS ({active}) ORDER BY id", parameters).fetchall()


def session_projects(db: sqlite3.Connection) -> dict[str, str]:
    return dict(db.execute("SELECT id, project FROM session"))


def session_titles(db: sqlite3.Connection) -> dict[str, str]:
    """The user's title, else the host's, else the first request that is more than a bare command."""
    first_request = """SELECT prompt FROM episode WHERE session = session.id
        ORDER BY kind = 'command' AND NOT instr(prompt, ' '), time LIMIT 1"""
    return dict(
        db.execute(f"SELECT id, coalesce(custom_title, title, substr(({first_request}), 1, 120), '') FROM session")
    )


def projects(db: sqlite3.Connection) -> list[str]:
    return [row[0] for row in db.execute("SELECT DISTINCT project FROM session ORDER BY 1")]


def latest_activity(db: sqlite3.Connection) -> float | None:
    latest: float | None = db.execute("SELECT max(ended) FROM session").fetchone()[0]
    return latest


def skipped_lines(db: sqlite3.Connection) -> dict[str, int]:
    """Lines that could not be used, by cause."""
    totals = dict.fromkeys(("damaged", "unfinished", "huge", "unknown"), 0)
    for (skipped,) in db.execute("SELECT skipped FROM file WHERE skipped IS NOT NULL"):
        for cause, count in json.loads(skipped).items():
            totals[cause] = totals.get(cause, 0) + count
    return totals


def session(db: sqlite3.Connection, session_id: str) -> sqlite3.Row | None:
    row: sqlite3.Row | None = db.execute("SELECT * FROM session WHERE id = ?", (session_id,)).fetchone()
    return row


def sessions_named(db: sqlite3.Connection, start: str) -> list[sqlite3.Row]:
    """Those whose id begins so, in any letter case; latest first."""
    return db.execute(
        "SELECT * FROM session WHERE lower(substr(id, 1, length(?1))) = lower(?1) ORDER BY ended DESC", (start,)
    ).fetchall()


def models(db: sqlite3.Connection) -> list[str]:
    return [row[0] for row in db.execute("SELECT DISTINCT model FROM response ORDER BY 1")]


def compactions(db: sqlite3.Connection, session_id: str) -> dict[str, list[float]]:
    """Agent -> when its context was compacted, in order."""
    times: dict[str, list[float]] = {}
    query = "SELECT agent, time FROM mark WHERE session = ? AND kind = 'compaction' ORDER BY time"
    for agent, moment in db.execute(query, (session_id,)):
        times.setdefault(agent, []).append(moment)
    return times
