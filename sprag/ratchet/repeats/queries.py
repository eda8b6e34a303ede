"""The ratchet's questions to the store."""

from __future__ import annotations

import json
import sqlite3

from sprag.store import database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

SETTLED = 1e12  # as `looked`: nothing later can change the finding

_SAVE = """INSERT OR {} INTO failure (call, session, project, time, version, kind, signature, outline, local, sighting)
    VALUES (:call, :session, :project, :time, :version, :kind, :signature, :outline, :local, :sighting)"""
_FAILURES = "SELECT failure.*, session.ended FROM failure LEFT JOIN session ON session.id = failure.session"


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


def save_failures(db: sqlite3.Connection, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        with database.transaction(db):
            db.executemany(_SAVE.format("REPLACE"), rows)
            gone = "DELETE FROM failure WHERE call = ?1 AND NOT EXISTS (SELECT 1 FROM call WHERE id = ?1)"
            db.executemany(gone, [(row["call"],) for row in rows])  # forgotten while it was being classified


def save_sightings(db: sqlite3.Connection, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        with database.transaction(db):
            db.executemany(_SAVE.format("IGNORE"), rows)


def drop_sightings(db: sqlite3.Connection, before: float) -> None:
    db.execute("PRAGMA secure_delete = ON")
    db.execute("DELETE FROM failure WHERE version = 0 AND time < ?", (before,))


def flush_log(db: sqlite3.Connection) -> None:
    """So that deleted text does not linger in the write-ahead log."""
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def repeated(db: sqlite3.Connection, project: str | None = None) -> list[sqlite3.Row]:
    """Failures that have a look-alike or a cure, oldest first; given a project, those with one of the kind there."""
    there = "" if project is None else "AND max(project = :project)"
    outlines = f"SELECT outline FROM failure WHERE outline IS NOT NULL GROUP BY 1 HAVING count(*) > 1 {there}"
    cured = "remedy IS NOT NULL AND failure.project = coalesce(:project, failure.project)"
    query = f"{_FAILURES} WHERE outline IN ({outlines}) OR ({cured}) ORDER BY time, call"
    return db.execute(query, {"project": project}).fetchall()


def unexamined(db: sqlite3.Connection) -> list[sqlite3.Row]:
    """Indexed failures whose fix has not been sought since their session last grew."""
    return db.execute(f"{_FAILURES} WHERE outline IS NOT NULL AND version AND looked < ended").fetchall()


def alike(db: sqlite3.Connection, outline: str, latest: int) -> list[sqlite3.Row]:
    return db.execute(f"{_FAILURES} WHERE outline = ? ORDER BY time DESC LIMIT ?", (outline, latest)).fetchall()[::-1]


def failed_call(db: sqlite3.Connection, call_id: str) -> tuple[str, str, str]:
    """Its tool, target and error, from the index or else from the hook that saw it."""
    if row := db.execute("SELECT tool, target, error FROM call WHERE id = ? AND error NOT NULL", (call_id,)).fetchone():
        return row[0], row[1], row[2]
    row = db.execute("SELECT sighting FROM failure WHERE call = ?", (call_id,)).fetchone()
    tool, target, error = json.loads(row[0]) if row and row[0] else ("", "", "")
    return tool, target, error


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


def save_fixes(db: sqlite3.Connection, findings: Sequence[dict[str, Any]]) -> None:
    if findings:
        with database.transaction(db):
            changes = "looked = :looked, fixed = :fixed, remedy = :remedy, coded = :coded"
            db.executemany(f"UPDATE failure SET {changes} WHERE call = :call", findings)


def known_number(db: sqlite3.Connection, name: str) -> tuple[int, bool] | None:
    row = db.execute("SELECT number, dismissed FROM candidate WHERE name = ?", (name,)).fetchone()
    return (row[0], bool(row[1])) if row else None


def number_of(db: sqlite3.Connection, names: Sequence[str]) -> tuple[int, bool]:
    """The candidate number for these names, given now if they have none, and whether it was dismissed."""

    def known() -> list[tuple[int, bool]]:
        return [found for name in names if (found := known_number(db, name))]

    if len(known()) < len(names):
        with database.transaction(db):
            following = db.execute("SELECT coalesce(max(number), 0) + 1 FROM candidate").fetchone()[0]
            first = min(known(), default=(following, False))
            db.executemany("INSERT OR IGNORE INTO candidate VALUES (?, ?, ?)", [(name, *first) for name in names])
    return min(known())


def set_dismissed(db: sqlite3.Connection, number: int, dismissed: bool) -> None:
    db.execute("UPDATE candidate SET dismissed = ? WHERE number = ?", (dismissed, number))


def calls(db: sqlite3.Connection, project: str | None) -> Iterator[sqlite3.Row]:
    """Every answered call, in one project or in all."""
    there = "" if project is None else "AND call.session IN (SELECT id FROM session WHERE project = :project)"
    return db.execute(
        f"""SELECT id, session, agent, episode, time, response, tool, target, error, denial
            FROM call WHERE result_chars IS NOT NULL {there}""",
        {"project": project},
    )


def signed_failures(db: sqlite3.Connection) -> list[sqlite3.Row]:
    return db.execute(
        """SELECT failure.call, failure.session, project, failure.time, signature, outline, agent, episode, response
           FROM failure LEFT JOIN call ON call.id = failure.call WHERE signature IS NOT NULL"""
    ).fetchall()


def sessions(db: sqlite3.Connection) -> dict[str, tuple[str, float]]:
    """Session -> its project and its start."""
    return {row[0]: (row[1], row[2]) for row in db.execute("SELECT id, project, started FROM session")}


def briefings(db: sqlite3.Connection, opening: str) -> dict[str, list[float]]:
    """Session -> when a hook gave the model a text with this opening."""
    found: dict[str, list[float]] = {}
    query = "SELECT session, time FROM mark WHERE kind LIKE 'hook:%' AND instr(text, ?)"
    for session, time in db.execute(query, (opening,)):
        found.setdefault(session, []).append(time)
    return found


def model_of(db: sqlite3.Connection, response: str) -> str:
    row = db.execute("SELECT model FROM response WHERE key = ?", (response,)).fetchone()
    return str(row[0]) if row else ""
