"""The store's failures, and the numbers of candidates."""

from __future__ import annotations

import json
import sqlite3

from sprag.store import database
from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, TypedDict

    class FailureRow(TypedDict, total=False):
        """A row of the table `failure`, whose migration describes the columns. A new one ends at `sighting`."""

        call: str
        session: str
        project: str
        time: float
        version: int
        kind: str
        signature: str | None
        outline: str | None
        local: bool
        sighting: str | None
        looked: float
        fixed: float | None
        remedy: str | None
        coded: bool
        ended: float | None  # of its session


END_OF_TIME = 1e12  # as `looked`, it says that no later call can change the finding
BATCH = 500  # rows in a transaction, so that no hook waits long

_SAVE = """INSERT OR {} INTO failure (call, session, project, time, version, kind, signature, outline, local, sighting)
    VALUES (:call, :session, :project, :time, :version, :kind, :signature, :outline, :local, :sighting)"""


class FailedCall(NamedTuple):
    tool: str
    target: str
    error: str


class Numbered(NamedTuple):
    number: int
    dismissed: bool

    @property
    def id(self) -> str:
        return f"F{self.number}"


def unclassified(db: sqlite3.Connection, version: int, latest: int = -1) -> list[sqlite3.Row]:
    """Errors that this classifier has not seen, among the `latest` ones or all."""
    return db.execute(
        """SELECT call.id, session, coalesce(project, '') AS project, time, tool, target, error, denial
           FROM call LEFT JOIN session ON session.id = call.session
           WHERE call.rowid IN (SELECT rowid FROM call WHERE error IS NOT NULL ORDER BY time DESC LIMIT ?)
           AND NOT EXISTS (SELECT 1 FROM failure WHERE failure.call = call.id AND version = ?)
           ORDER BY time DESC""",
        (latest, version),
    ).fetchall()


def save_failures(db: sqlite3.Connection, rows: Sequence[FailureRow]) -> None:
    if rows:
        with database.transaction(db):
            db.executemany(_SAVE.format("REPLACE"), rows)
            gone = "DELETE FROM failure WHERE call = ?1 AND NOT EXISTS (SELECT 1 FROM call WHERE id = ?1)"
            db.executemany(gone, [(row["call"],) for row in rows])  # forgotten while it was being classified


def save_sightings(db: sqlite3.Connection, rows: Sequence[FailureRow]) -> None:
    if rows:
        with database.transaction(db):
            db.executemany(_SAVE.format("IGNORE"), rows)


def drop_sightings(db: sqlite3.Connection, before: float) -> None:
    db.execute("PRAGMA secure_delete = ON")
    db.execute("DELETE FROM failure WHERE version = 0 AND time < ?", (before,))


def flush_log(db: sqlite3.Connection) -> None:
    """So that deleted text does not linger in the write-ahead log."""
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def repeated(db: sqlite3.Connection, project: str | None = None) -> list[FailureRow]:
    """Failures that have a look-alike or a cure, oldest first; given a project, those with one of the kind there."""
    there = "" if project is None else "AND max(project = :project)"
    outlines = f"SELECT outline FROM failure WHERE outline IS NOT NULL GROUP BY 1 HAVING count(*) > 1 {there}"
    cured = "remedy IS NOT NULL AND failure.project = coalesce(:project, failure.project)"
    return _failures(db, f"outline IN ({outlines}) OR ({cured}) ORDER BY time, call", project=project)


def unexamined(db: sqlite3.Connection) -> list[FailureRow]:
    """Indexed failures whose fix has not been sought since their session last grew."""
    return _failures(db, "outline IS NOT NULL AND version AND looked < ended")


def alike(db: sqlite3.Connection, row: FailureRow, latest: int) -> list[FailureRow]:
    """The latest failures with that row's outline, oldest first."""
    return _failures(db, "outline = :outline ORDER BY time DESC LIMIT :n", outline=row["outline"], n=latest)[::-1]


def failed_call(db: sqlite3.Connection, call_id: str) -> FailedCall:
    """From the index, or else from the hook that saw it."""
    if row := db.execute("SELECT tool, target, error FROM call WHERE id = ? AND error NOT NULL", (call_id,)).fetchone():
        return FailedCall(*row)
    row = db.execute("SELECT sighting FROM failure WHERE call = ?", (call_id,)).fetchone()
    return FailedCall(*json.loads(row[0])) if row and row[0] else FailedCall("", "", "")


def calls_after(db: sqlite3.Connection, call_id: str, limit: int) -> list[sqlite3.Row]:
    """What the same agent did next. `later` marks calls made for another request."""
    return db.execute(
        """SELECT next.tool, next.target, next.time, next.error IS NOT NULL AS failed,
                  next.result_chars IS NULL AS pending, next.episode IS NOT call.episode AS later
           FROM call JOIN call AS next ON next.session = call.session AND next.rowid > call.rowid
           WHERE call.id = ? AND next.agent = call.agent AND next.response != call.response
           ORDER BY next.rowid LIMIT ?""",
        (call_id, limit),
    ).fetchall()


def save_fixes(db: sqlite3.Connection, findings: Sequence[FailureRow]) -> None:
    if findings:
        with database.transaction(db):
            changes = "looked = :looked, fixed = :fixed, remedy = :remedy, coded = :coded"
            db.executemany(f"UPDATE failure SET {changes} WHERE call = :call", findings)


def known_number(db: sqlite3.Connection, name: str) -> Numbered | None:
    row = db.execute("SELECT number, dismissed FROM candidate WHERE name = ?", (name,)).fetchone()
    return Numbered(row[0], bool(row[1])) if row else None


def assign_number(db: sqlite3.Connection, names: Sequence[str]) -> Numbered:
    """The lowest number that one of these causes has, or else the next free one. Those without a number get it."""

    def known() -> list[Numbered]:
        return [found for name in names if (found := known_number(db, name))]

    if len(known()) < len(names):
        with database.transaction(db):
            following = db.execute("SELECT coalesce(max(number), 0) + 1 FROM candidate").fetchone()[0]
            first = min(known(), default=Numbered(following, False))
            db.executemany("INSERT OR IGNORE INTO candidate VALUES (?, ?, ?)", [(name, *first) for name in names])
    return min(known())


def set_dismissed(db: sqlite3.Connection, number: int, dismissed: bool) -> None:
    db.execute("UPDATE candidate SET dismissed = ? WHERE number = ?", (dismissed, number))


def _failures(db: sqlite3.Connection, condition: str, **values: object) -> list[Any]:
    query = "SELECT failure.*, session.ended FROM failure LEFT JOIN session ON session.id = failure.session"
    return [dict(row) for row in db.execute(f"{query} WHERE {condition}", values)]
