"""Removes history for good, and keeps it from being indexed again."""

from __future__ import annotations

import sqlite3

from sprag.store import database

_TIMED_TABLES = ("episode", "response", "call", "mark")


def forget(db: sqlite3.Connection, project: str | None, before: float) -> None:
    """Remove what happened before a time, in one project or in all."""
    with database.transaction(db):
        db.execute("INSERT INTO forgotten VALUES (?, ?)", (project and _digest(project), before))
        enforce(db, [row["id"] for row in db.execute("SELECT id FROM session")])


def erase_freed_space(db: sqlite3.Connection) -> None:
    """So that removed text is gone from the files too."""
    db.execute("VACUUM")
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def enforce(db: sqlite3.Connection, sessions: list[str]) -> None:
    """Inside a transaction, remove these sessions' forgotten rows."""
    wishes = db.execute("SELECT project, before FROM forgotten").fetchall()
    if not wishes:
        return
    db.execute("PRAGMA secure_delete = ON")
    for session in set(sessions):
        known = db.execute("SELECT project, started, ended FROM session WHERE id = ?", (session,)).fetchone()
        if not known:
            db.execute("DELETE FROM run WHERE session = ?", (session,))
            continue
        digest = _digest(known["project"])
        before = max((wish["before"] for wish in wishes if wish["project"] in (None, digest)), default=0)
        if known["started"] <= before:
            _remove(db, session, before, whole=known["ended"] < before)


def _remove(db: sqlite3.Connection, session: str, before: float, whole: bool) -> None:
    for table in _TIMED_TABLES:
        db.execute(f"DELETE FROM {table} WHERE session = ? AND (time < ? OR ?)", (session, before, whole))
    db.execute(
        "DELETE FROM run WHERE session = ?1 AND agent NOT IN (SELECT agent FROM response WHERE session = ?1)",
        (session,),
    )
    if whole:
        db.execute("DELETE FROM session WHERE id = ?", (session,))
    else:
        db.execute("UPDATE session SET started = ? WHERE id = ?", (before, session))


def _digest(project: str) -> str:
    from hashlib import sha256

    return sha256(project.encode("utf-8", "replace")).hexdigest()
