"""What a track record is counted from."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator

from sprag.typed import NamedTuple


class SessionStart(NamedTuple):
    project: str
    time: float


def calls(db: sqlite3.Connection, project: str | None) -> Iterator[sqlite3.Row]:
    """Every answered call, in one project or in all."""
    there = "" if project is None else "AND call.session IN (SELECT id FROM session WHERE project = :project)"
    return db.execute(
        f"""SELECT id, session, agent, episode, time, response, tool, target, error, suspect, denial
            FROM call WHERE result_chars IS NOT NULL {there}""",
        {"project": project},
    )


def signed_failures(db: sqlite3.Connection) -> list[sqlite3.Row]:
    return db.execute(
        """SELECT failure.call, failure.session, project, failure.time, lesson, signature, outline,
                  agent, episode, response
           FROM failure LEFT JOIN call ON call.id = failure.call WHERE coalesce(lesson, signature) IS NOT NULL"""
    ).fetchall()


def sessions(db: sqlite3.Connection) -> dict[str, SessionStart]:
    return {row[0]: SessionStart(row[1], row[2]) for row in db.execute("SELECT id, project, started FROM session")}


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
