"""What a track record is counted from."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator

from sprag.store import database, excerpts
from sprag.store.queries import Window, within
from sprag.typed import NamedTuple


class SessionStart(NamedTuple):
    project: str
    time: float
    cwd: str


def calls(db: sqlite3.Connection, project: str | None) -> Iterator[sqlite3.Row]:
    """Every answered call, in one project or in all."""
    there = "" if project is None else "AND call.session IN (SELECT id FROM session WHERE project = :project)"
    return db.execute(
        f"""SELECT id, session, agent, episode, time, response, tool, target, error, suspect, denial
            FROM call WHERE result_chars IS NOT NULL {there}""",
        {"project": project},
    )


def errors(db: sqlite3.Connection, window: Window) -> list[str]:
    condition, parameters = within(window)
    return [row[0] for row in db.execute(f"SELECT error FROM call WHERE error IS NOT NULL AND {condition}", parameters)]


def signed_failures(db: sqlite3.Connection) -> list[sqlite3.Row]:
    return db.execute(
        """SELECT failure.call, failure.session, project, failure.time, lesson, signature, outline,
                  agent, episode, response
           FROM failure LEFT JOIN call ON call.id = failure.call WHERE coalesce(lesson, signature) IS NOT NULL"""
    ).fetchall()


def sessions(db: sqlite3.Connection) -> dict[str, SessionStart]:
    return {row[0]: SessionStart(*row[1:]) for row in db.execute("SELECT id, project, started, cwd FROM session")}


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


def calls_in_session(db: sqlite3.Connection, session: str) -> list[sqlite3.Row]:
    """In order, those of subagents among the main thread's."""
    return db.execute(
        """SELECT call.id, call.time, tool, target, coalesce(call.cwd, session.cwd) AS cwd, branch,
                  error IS NULL AND result_chars IS NOT NULL AS succeeded
           FROM call JOIN session ON session.id = call.session LEFT JOIN response ON response.key = call.response
           WHERE call.session = ? ORDER BY call.time, call.rowid""",
        (session,),
    ).fetchall()


def requests_in_session(db: sqlite3.Connection, session: str) -> list[sqlite3.Row]:
    columns = "id, time, kind, prompt, prompt_chars > :kept AS is_cut"
    query = f"SELECT {columns} FROM episode WHERE session = :session ORDER BY time"
    return db.execute(query, {"session": session, "kept": excerpts.PROMPT_CHARS}).fetchall()


def requests(db: sqlite3.Connection, project: str | None) -> list[sqlite3.Row]:
    """Every request, in one project or in all, shaped like a call of it."""
    return db.execute(
        """SELECT session, '' AS agent, episode.id AS episode, time, '' AS response
           FROM episode JOIN session ON session.id = session WHERE project = coalesce(?, project)""",
        (project,),
    ).fetchall()


def replayed(db: sqlite3.Connection, trigger: str) -> dict[str, bool]:
    rows = db.execute("SELECT call, fires FROM replayed WHERE trigger_key = ?", (trigger,))
    return {call: bool(fires) for call, fires in rows}


def save_replayed(db: sqlite3.Connection, trigger: str, found: dict[str, bool]) -> None:
    if found:
        with database.transaction(db):
            db.executemany(
                "INSERT OR REPLACE INTO replayed VALUES (?, ?, ?)", [(trigger, *each) for each in found.items()]
            )
