"""What the waste report and the spike codes read from the store."""

from __future__ import annotations

import sqlite3
from itertools import groupby
from operator import itemgetter

from sprag.store.queries import Window, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def session_totals(db: sqlite3.Connection, since: float, until: float, latest: int = -1) -> list[sqlite3.Row]:
    """The sums of the sessions begun in a span, or of the `latest` of them; oldest first, subagents included."""
    return db.execute(
        """SELECT id, project, started, requests, largest, input, output, read, write_5m, write_1h FROM (
                SELECT session, count(*) AS requests, max(context) AS largest, sum(input) AS input,
                    sum(output) AS output, sum(cache_read) AS read, sum(cache_write_5m) AS write_5m,
                    sum(cache_write_1h) AS write_1h
                FROM response WHERE session IN (
                    SELECT id FROM session WHERE started >= ? AND started < ? ORDER BY started DESC LIMIT ?)
                GROUP BY session) AS sums
            JOIN session ON id = sums.session ORDER BY started""",
        (since, until, latest),
    ).fetchall()


def earliest_start(db: sqlite3.Connection, window: Window) -> float | None:
    """Of the sessions that were still going when the window began."""
    start: float | None = db.execute("SELECT min(started) FROM session WHERE ended >= ?", (window.since,)).fetchone()[0]
    return start


def threads(db: sqlite3.Connection, session: str) -> Iterator[tuple[str, list[sqlite3.Row]]]:
    """Each agent's turns in order, whatever the window: a turn is judged by the ones before it."""
    rows = db.execute(
        """SELECT agent, key, time, model, modifiers, context, input, output, cache_read, cache_write_5m,
                cache_write_1h, searches, miss_reason, episode, chars
            FROM response WHERE session = ? AND kind = 'turn' ORDER BY agent, time, rowid""",
        (session,),
    ).fetchall()
    return ((agent, list(turns)) for agent, turns in groupby(rows, itemgetter(0)))


def requests(db: sqlite3.Connection, session: str) -> list[sqlite3.Row]:
    return db.execute("SELECT id, time, prompt FROM episode WHERE session = ? ORDER BY time", (session,)).fetchall()


def runs(db: sqlite3.Connection, session: str) -> dict[str, str]:
    """A subagent's id -> its type and task, as far as they are known."""
    rows = db.execute(
        """SELECT run.agent, coalesce(type, target), coalesce(description, brief)
           FROM run LEFT JOIN call ON call.id = run.call WHERE run.session = ?""",
        (session,),
    )
    return {agent: ": ".join(filter(None, words)) for agent, *words in rows}


def arrivals(db: sqlite3.Connection, session: str) -> list[sqlite3.Row]:
    """The main thread's results, as (response, tool, characters), and its prompts, as (request, '', characters)."""
    return db.execute(
        """SELECT response, tool, result_chars FROM call WHERE session = ?1 AND agent = '' AND result_chars >= 0
           UNION ALL SELECT id, '', prompt_chars FROM episode WHERE session = ?1""",
        (session,),
    ).fetchall()


def large_results(db: sqlite3.Connection, session: str, chars: int) -> dict[str, list[sqlite3.Row]]:
    """A response's key -> its calls whose result was longer than that."""
    calls: dict[str, list[sqlite3.Row]] = {}
    query = "SELECT id, response, tool, target, result_chars FROM call WHERE session = ? AND result_chars > ?"
    for row in db.execute(query, (session, chars)):
        calls.setdefault(row["response"], []).append(row)
    return calls


def failures_by_session(db: sqlite3.Connection, window: Window) -> list[sqlite3.Row]:
    condition, parameters = within(window)
    query = f"SELECT session, count(*) FROM call WHERE error IS NOT NULL AND {condition} GROUP BY +session"
    return db.execute(query, parameters).fetchall()  # the plus keeps SQLite to the index of errors


def failed_calls(db: sqlite3.Connection, window: Window) -> Iterator[sqlite3.Row]:
    condition, parameters = within(window, "call")
    return db.execute(
        f"""SELECT call.id, call.session, agent, episode, response, tool, project
            FROM call JOIN session ON session.id = call.session
            WHERE error IS NOT NULL AND {condition} ORDER BY call.time, call.rowid""",
        parameters,
    )


def errors(db: sqlite3.Connection, session: str) -> list[sqlite3.Row]:
    query = "SELECT id, tool, target, error, denial FROM call WHERE session = ? AND error IS NOT NULL"
    return db.execute(query, (session,)).fetchall()


def calls_per_response(db: sqlite3.Connection, session: str) -> dict[str, int]:
    return dict(db.execute("SELECT response, count(*) FROM call WHERE session = ? GROUP BY 1", (session,)))
