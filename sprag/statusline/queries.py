"""What the statusline's hooks ask of the store. None of it runs while the line is drawn."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence

from sprag.store.queries import SLOT_SECONDS, SUMMED_BILL, same_price

_MAIN_THREAD = "session = ? AND agent = '' AND kind = 'turn' AND context > 0"


def last_row(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT coalesce(max(rowid), 0) FROM response").fetchone()[0])


def row_key(db: sqlite3.Connection, row: int) -> str | None:
    """Tells whether row numbers still mean what they did."""
    found = db.execute("SELECT key FROM response WHERE rowid = ?", (row,)).fetchone()
    return found[0] if found else None


def times_forgotten(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM forgotten").fetchone()[0])


def usage_of_rows(
    db: sqlite3.Connection, after: int, up_to: int, since: float, thresholds: Sequence[int]
) -> list[sqlite3.Row]:
    """A range of responses summed by time slot, apart wherever their prices could differ."""
    return db.execute(
        f"""SELECT CAST(time / {SLOT_SECONDS} AS INTEGER) * {SLOT_SECONDS} AS time, {SUMMED_BILL}
            FROM response WHERE rowid > ? AND rowid <= ? AND response.time >= ? GROUP BY 1, {same_price(thresholds)}""",
        (after, up_to, since),
    ).fetchall()


def session_hits(db: sqlite3.Connection, session: str) -> tuple[int, float | None]:
    """The main thread's requests, and the share of their tokens that came from the cache."""
    requests, rate = db.execute(
        f"""SELECT count(*), 1.0 * sum(cache_read) / sum(input + cache_read + cache_write_5m + cache_write_1h)
            FROM response WHERE {_MAIN_THREAD}""",
        (session,),
    ).fetchone()
    return requests, rate


def latest_requests(db: sqlite3.Connection, session: str, limit: int) -> list[sqlite3.Row]:
    """The main thread's, oldest first."""
    return db.execute(
        f"""SELECT * FROM (
                SELECT rowid AS number, time, episode, context, input, output, cache_read, cache_write_5m,
                    cache_write_1h
                FROM response WHERE {_MAIN_THREAD} ORDER BY rowid DESC LIMIT ?)
            ORDER BY time, number""",
        (session, limit),
    ).fetchall()


def calls_per_prompt(db: sqlite3.Connection, since: float) -> list[int]:
    counts = "SELECT count(*) FROM response WHERE time >= ? AND episode IS NOT NULL GROUP BY episode ORDER BY 1"
    return [row[0] for row in db.execute(counts, (since,))]
