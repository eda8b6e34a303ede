"""Removes history for good, and keeps it from being indexed again.

Each row of the table `forgotten` is an exclusion: a name, and a time before which that name's rows stay out. The name
is a digest of a project or a folder, a request's id, or None for everything.
"""

from __future__ import annotations

import sqlite3

from sprag import files
from sprag.host import paths
from sprag.store import database, derived

_TIMED_TABLES = ("episode", "response", "call", "mark", "message", "offer")
_COPY = "forgotten.json"  # the exclusions again, in case the store is lost
_JUST_AFTER = 0.0005  # transcripts keep milliseconds


def forget(db: sqlite3.Connection, project: str | None, before: float) -> None:
    """Remove what happened before a time, in one project or in all."""
    restore(db)  # the copy of the exclusions is about to be rewritten from the store
    with database.transaction(db):
        exclusions = _exclusions_for(db, project, before) if project else [(None, before)]
        db.executemany("INSERT INTO forgotten VALUES (?, ?)", exclusions)
        enforce(db, [row["id"] for row in db.execute("SELECT id FROM session")])
        derived.clear(db)
    files.write_json(paths.state(_COPY), [tuple(row) for row in db.execute("SELECT project, before FROM forgotten")])


def restore(db: sqlite3.Connection) -> None:
    """Give a new store the exclusions of the one that was lost."""
    if exclusions := files.read_json(paths.state(_COPY)):
        with database.transaction(db):
            known = set(map(tuple, db.execute("SELECT project, before FROM forgotten")))
            db.executemany("INSERT INTO forgotten VALUES (?, ?)", set(map(tuple, exclusions)) - known)


def exclusions() -> dict[str | None, float]:
    """Each name's latest time, for code that keeps a transcript's text outside the store."""
    return dict(sorted(files.read_json(paths.state(_COPY)) or [], key=lambda exclusion: exclusion[1]))


def excluded_before(exclusions: dict[str | None, float], project: str, cwd: str) -> float:
    """The time before which a session in that project and folder is forgotten."""
    return max(exclusions.get(name, 0) for name in (None, _digest(project), _digest(cwd)))


def erase_freed_space(db: sqlite3.Connection) -> bool:
    """So that removed text is gone from the files too. False if a reader keeps the log from being emptied."""
    db.execute("VACUUM")
    return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def enforce(db: sqlite3.Connection, sessions: list[str]) -> None:
    """Inside a transaction, remove these sessions' forgotten rows."""
    exclusions = dict(db.execute("SELECT project, before FROM forgotten ORDER BY before"))
    if not exclusions:
        return
    db.execute("PRAGMA secure_delete = ON")
    for session in set(sessions):
        known = db.execute("SELECT project, cwd, started, ended FROM session WHERE id = ?", (session,)).fetchone()
        if not known:
            for table in ("run", "mark", "offer"):
                db.execute(f"DELETE FROM {table} WHERE session = ?", (session,))
            continue
        requests = [row[0] for row in db.execute("SELECT id FROM episode WHERE session = ?", (session,))]
        by_place = excluded_before(exclusions, known["project"], known["cwd"])
        before = max([by_place, *(exclusions.get(request, 0) for request in requests)])
        if known["started"] <= before:
            _remove(db, session, before, whole=known["ended"] < before)


def _exclusions_for(db: sqlite3.Connection, project: str, before: float) -> list[tuple[str | None, float]]:
    """The project's name alone would let its rows come back under another.

    Once the repository is deleted, its subfolders and worktrees no longer fold into it; and a session that is
    resumed in another folder takes a copy of its requests there.
    """
    folders = {project, *(row[0] for row in db.execute("SELECT cwd FROM session WHERE project = ?", (project,)))}
    requests = db.execute(
        """SELECT episode, max(time) FROM response WHERE session IN (SELECT id FROM session WHERE project = ?)
           AND episode IS NOT NULL AND time < ? GROUP BY episode""",
        (project, before),
    )
    return [
        *((_digest(folder), before) for folder in folders),
        *((request, ended + _JUST_AFTER) for request, ended in requests),
    ]


def _remove(db: sqlite3.Connection, session: str, before: float, whole: bool) -> None:
    for table in _TIMED_TABLES:
        db.execute(f"DELETE FROM {table} WHERE session = ? AND (time < ? OR ?)", (session, before, whole))
    db.execute(
        """DELETE FROM run WHERE session = ?1 AND agent NOT IN (SELECT agent FROM response WHERE session = ?1)
           AND NOT EXISTS (SELECT 1 FROM call WHERE id = run.call)""",
        (session,),
    )
    if whole:
        db.execute("DELETE FROM session WHERE id = ?", (session,))
    else:
        db.execute("UPDATE session SET started = ?, title = NULL, custom_title = NULL WHERE id = ?", (before, session))


def _digest(name: str) -> str:
    from hashlib import sha256

    return sha256(name.encode("utf-8", "replace")).hexdigest()
