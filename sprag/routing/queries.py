"""What delegation reads from the history tables."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence

from sprag.store import queries
from sprag.store.queries import Window


def spend_by_task(db: sqlite3.Connection, window: Window, thresholds: Sequence[int]) -> Iterator[list[sqlite3.Row]]:
    """Each session's responses, summed for each request and subagent run, apart wherever their prices could differ."""
    query = f"""SELECT session, agent, episode, min(time) AS time, {queries.SUMMED_BILL} FROM response
        WHERE session = ? AND time >= ? AND time < ?
        GROUP BY 2, 3, {queries.same_price(thresholds)}, {queries.UTC_DAY}"""
    for session in queries.active_sessions(db, window):
        yield db.execute(query, (session, window.since, window.until)).fetchall()


def warmups(db: sqlite3.Connection) -> set[tuple[str, str]]:
    """Subagents that Claude Code started only to fill its cache."""
    return {(session, agent) for session, agent in db.execute("SELECT session, agent FROM run WHERE brief = 'Warmup'")}


def sessions_with_requests(db: sqlite3.Connection, window: Window) -> list[sqlite3.Row]:
    condition, parameters = queries.within(window)
    return db.execute(
        f"""SELECT id, project FROM session WHERE id IN (SELECT session FROM episode WHERE {condition})
            ORDER BY started, id""",
        parameters,
    ).fetchall()


def sessions_with_runs(db: sqlite3.Connection, window: Window) -> list[sqlite3.Row]:
    active = db.execute(
        """SELECT id, project, ended FROM session WHERE ended >= ? AND started < ?
           AND id IN (SELECT session FROM run WHERE brief IS NOT 'Warmup') ORDER BY started, id""",
        (window.since, window.until),
    )
    return [row for row in active if window.projects is None or row["project"] in window.projects]


def sessions_above_haiku(db: sqlite3.Connection, agent_type: str) -> set[str]:
    """Those where a run of this type, or of no recorded type, used a model other than Haiku."""
    found = db.execute(
        """SELECT DISTINCT session FROM run WHERE coalesce(type, :type) = :type AND brief IS NOT 'Warmup' AND EXISTS
           (SELECT 1 FROM response WHERE session = run.session AND agent = run.agent AND model NOT LIKE '%haiku%')""",
        {"type": agent_type},
    )
    return {session for (session,) in found}


def sessions_since(db: sqlite3.Connection, time: float) -> list[sqlite3.Row]:
    return db.execute(
        "SELECT id, project, ended FROM session WHERE ended >= ? ORDER BY started, id", (time,)
    ).fetchall()


def responses(db: sqlite3.Connection, session: str, subagents: bool) -> list[sqlite3.Row]:
    return db.execute(
        """SELECT time, context, cache_read, cache_write_5m, cache_write_1h, input, output, model, modifiers, searches,
               agent, key, kind, episode, final, chars FROM response
           WHERE session = ? AND (? OR agent = '') ORDER BY time, rowid""",
        (session, subagents),
    ).fetchall()


def calls(db: sqlite3.Connection, session: str, subagents: bool) -> list[sqlite3.Row]:
    """Each one's response, and then the fields of `threads.Call`."""
    return db.execute(
        """SELECT response, id, time, tool, target, coalesce(result_chars, 0), denial, error FROM call
           WHERE session = ? AND (? OR agent = '') ORDER BY time, rowid""",
        (session, subagents),
    ).fetchall()


def of_session(db: sqlite3.Connection, table: str, session: str) -> list[sqlite3.Row]:
    """A session's rows in `episode` or `mark`, in order."""
    return db.execute(f"SELECT * FROM {table} WHERE session = ? ORDER BY time, rowid", (session,)).fetchall()


def prompt(db: sqlite3.Connection, episode: str) -> str:
    row = db.execute("SELECT prompt FROM episode WHERE id = ?", (episode,)).fetchone()
    return row[0] if row else ""


def runs(db: sqlite3.Connection, session: str) -> list[sqlite3.Row]:
    return db.execute("SELECT * FROM run WHERE session = ? AND brief IS NOT 'Warmup'", (session,)).fetchall()


def latest_run_model(db: sqlite3.Connection, agent_prefix: str, family: str, since: float) -> str | None:
    """The model that one of Sprag's agents last ran on, which shows what `haiku` means for this user."""
    row = db.execute(
        """SELECT model FROM run JOIN response USING (session, agent)
           WHERE run.type LIKE ? AND model LIKE ? AND time >= ? ORDER BY time DESC LIMIT 1""",
        (agent_prefix + "%", f"%{family}%", since),
    ).fetchone()
    return row[0] if row else None


def indexed_bytes(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT total(size) FROM file").fetchone()[0])
