"""The store's failed calls, what surrounds them, and the numbers of candidates."""

from __future__ import annotations

import json
import sqlite3
from functools import lru_cache

from sprag.store import database
from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, TypedDict

    class FailureRow(TypedDict, total=False):
        """A row of the table `failure`, whose migration describes the columns."""

        call: str
        session: str
        project: str
        time: float
        version: int
        kind: str
        signature: str | None
        outline: str | None
        lesson: str | None
        links: str
        needs: int | None
        local: bool
        sighting: str | None
        looked: float
        fixed: float | None
        start: str | None  # its session's first folder


END_OF_TIME = 1e12  # as `looked`, it says that no later call can change the finding

_COLUMNS = "call session project time version kind signature outline lesson links needs local sighting looked fixed"
_SAVE = f"INTO failure ({_COLUMNS.replace(' ', ', ')}) VALUES (:{_COLUMNS.replace(' ', ', :')})"
_CALLS = """SELECT call.id, call.session, call.time, tool, target, error, suspect, denial, arguments, call.cwd,
    session.cwd AS start, session.project, session.ended FROM call LEFT JOIN session ON session.id = call.session"""
_WENT_WELL = "error IS NULL AND suspect IS NULL AND result_chars IS NOT NULL"
_IN_PROJECT = "session IN (SELECT id FROM session WHERE project = ?)"


class FailedCall(NamedTuple):
    tool: str
    target: str
    error: str  # also of a failure behind a pipe; empty if a suspect call went well
    denial: str = ""
    arguments: str = ""
    cwd: str = ""
    start: str = ""  # the session's first folder
    project: str = ""
    id: str = ""
    session: str = ""
    time: float = 0


class NextCall(NamedTuple):
    tool: str
    target: str
    error: str
    arguments: str
    cwd: str
    time: float
    answered: bool
    later: bool  # it was made for another request

    @property
    def went_well(self) -> bool:
        return self.answered and not self.error


class Numbered(NamedTuple):
    number: int
    dismissed: bool

    @property
    def id(self) -> str:
        return f"F{self.number}"


def error_of(row: sqlite3.Row) -> str:
    """Of a row of `call`: its error, whether the exit code showed it or not."""
    return row["error"] or (_hidden_error(row["target"], row["suspect"]) if row["suspect"] else "")


@lru_cache(maxsize=256)
def _hidden_error(target: str, suspect: str) -> str:
    from sprag.calls import hidden

    return hidden.error_in(target, suspect)


def as_failed_call(row: sqlite3.Row) -> FailedCall:
    setting = {name: row[name] or "" for name in ("denial", "arguments", "cwd", "start", "project", "id", "session")}
    return FailedCall(row["tool"], row["target"], error_of(row), time=row["time"], **setting)


def pending(db: sqlite3.Connection, version: int, latest: int = -1, most: int = -1) -> list[str]:
    """Errors and suspects by id, among the `latest` of each or all, whose finding is missing or could have changed.

    Those of one project and session stand together, since they are examined against the same calls.
    """
    recent = "SELECT * FROM (SELECT rowid FROM call WHERE {} IS NOT NULL ORDER BY time DESC LIMIT :latest)"
    found = db.execute(
        f"""SELECT id FROM (SELECT call.id, project, session, time FROM call LEFT JOIN session ON session.id = session
            WHERE call.rowid IN ({recent.format("error")} UNION ALL {recent.format("suspect")})
            AND NOT EXISTS (SELECT 1 FROM failure WHERE failure.call = call.id AND version = :version
                AND looked >= coalesce(session.ended, 0))
            ORDER BY time DESC LIMIT :most) ORDER BY project, session, time DESC""",
        {"latest": latest, "version": version, "most": most},
    )
    return [row[0] for row in found]


def indexed_call(db: sqlite3.Connection, call_id: str) -> sqlite3.Row | None:
    """An error or a suspect, with its session's `start`, `project` and when that `ended`."""
    query = f"{_CALLS} WHERE call.id = ? AND coalesce(error, suspect) NOT NULL"
    row: sqlite3.Row | None = db.execute(query, (call_id,)).fetchone()
    return row


def save_failures(db: sqlite3.Connection, rows: Sequence[FailureRow]) -> None:
    if rows:
        with database.transaction(db):
            db.executemany(f"INSERT OR REPLACE {_SAVE}", rows)
            gone = "DELETE FROM failure WHERE call = ?1 AND NOT EXISTS (SELECT 1 FROM call WHERE id = ?1)"
            db.executemany(gone, [(row["call"],) for row in rows])  # forgotten while it was being classified


def save_sightings(db: sqlite3.Connection, rows: Sequence[FailureRow]) -> None:
    if rows:
        with database.transaction(db):
            db.executemany(f"INSERT OR IGNORE {_SAVE}", rows)


def drop_sightings(db: sqlite3.Connection, before: float) -> None:
    db.execute("PRAGMA secure_delete = ON")
    db.execute("DELETE FROM failure WHERE version = 0 AND time < ?", (before,))


def flush_log(db: sqlite3.Connection) -> None:
    """So that deleted text does not linger in the write-ahead log."""
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def with_lessons(db: sqlite3.Connection) -> list[FailureRow]:
    """The failures that could be part of a candidate, oldest first."""
    counted = "SELECT lesson FROM failure WHERE needs IS NOT NULL"
    return _failures(db, f"lesson IN ({counted}) OR links != '' ORDER BY time, call")


def alike(db: sqlite3.Connection, row: FailureRow, latest: int) -> list[FailureRow]:
    """The latest failures with that row's lesson, oldest first."""
    return _failures(db, "lesson = ? ORDER BY time DESC LIMIT ?", row["lesson"], latest)[::-1]


def failed_call(db: sqlite3.Connection, call_id: str) -> FailedCall:
    """From the index, or else from the hook that saw it."""
    if row := indexed_call(db, call_id):
        return as_failed_call(row)
    row = db.execute("SELECT sighting FROM failure WHERE call = ?", (call_id,)).fetchone()
    return FailedCall(*json.loads(row[0])) if row and row[0] else FailedCall("", "", "")


def calls_after(db: sqlite3.Connection, call_id: str, limit: int) -> list[NextCall]:
    """What the same agent did once it had seen the result."""
    rows = db.execute(
        """SELECT next.tool, next.target, next.error, next.suspect, coalesce(next.arguments, ''),
                  coalesce(next.cwd, ''), next.time, next.result_chars IS NOT NULL, next.episode IS NOT call.episode
           FROM call JOIN call AS next ON next.session = call.session AND next.rowid > call.rowid
           WHERE call.id = ? AND next.agent = call.agent AND next.response != call.response
           ORDER BY next.rowid LIMIT ?""",
        (call_id, limit),
    )
    return [NextCall(row["tool"], row["target"], error_of(row), *row[4:]) for row in rows]


def ran_before(db: sqlite3.Connection, call: FailedCall, text: str) -> bool:
    """Whether a command with that text ran earlier in the session."""
    query = "SELECT 1 FROM call WHERE session = ? AND time < ? AND tool IN ('Bash', 'PowerShell') AND instr(target, ?)"
    return bool(db.execute(query, (call.session, call.time, text)).fetchone())


def commands_since(db: sqlite3.Connection, call: FailedCall, text: str, limit: int) -> list[str]:
    """The project's command lines with that text that have gone well since the call."""
    query = f"""SELECT target FROM call WHERE {_IN_PROJECT} AND time > ? AND tool IN ('Bash', 'PowerShell')
        AND {_WENT_WELL} AND instr(target, ?) LIMIT ?"""
    return [row[0] for row in db.execute(query, (call.project, call.time, text, limit))]


@lru_cache(maxsize=8)
def files_opened(db: sqlite3.Connection, project: str) -> dict[str, float]:
    """Each file that was read or written in the project's sessions, and when that last went well."""
    query = f"""SELECT replace(target, '\\', '/'), max(time) FROM call
        WHERE {_IN_PROJECT} AND tool IN ('Read', 'Edit', 'Write') AND {_WENT_WELL} GROUP BY 1"""
    return {row[0]: row[1] for row in db.execute(query, (project,))}


def extent_of_projects(db: sqlite3.Connection, projects: Sequence[str]) -> tuple[float, ...]:
    """Changes whenever more of their sessions is indexed."""
    query = f"SELECT count(*), total(ended - started) FROM session WHERE project IN ({', '.join('?' * len(projects))})"
    return tuple(db.execute(query, projects).fetchone())


def known_number(db: sqlite3.Connection, name: str) -> Numbered | None:
    row = db.execute("SELECT number, dismissed FROM candidate WHERE name = ?", (name,)).fetchone()
    return Numbered(row[0], bool(row[1])) if row else None


def names_of(db: sqlite3.Connection, number: int) -> list[str]:
    return [row[0] for row in db.execute("SELECT name FROM candidate WHERE number = ?", (number,))]


def assign_number(db: sqlite3.Connection, names: Sequence[str], former_names: Sequence[str] = ()) -> Numbered:
    """The lowest number that one of these causes has, or else a new one. Those without a number get it."""
    if len(_known(db, names)) < len(names):
        with database.transaction(db):
            first = min(_known(db, names), default=None) or _new_number(db, former_names)
            db.executemany("INSERT OR IGNORE INTO candidate VALUES (?, ?, ?)", [(name, *first) for name in names])
    return min(_known(db, names))


def set_dismissed(db: sqlite3.Connection, number: int, dismissed: bool) -> None:
    db.execute("UPDATE candidate SET dismissed = ? WHERE number = ?", (dismissed, number))


def _known(db: sqlite3.Connection, names: Sequence[str]) -> list[Numbered]:
    return [found for name in names if (found := known_number(db, name))]


def _new_number(db: sqlite3.Connection, former_names: Sequence[str]) -> Numbered:
    """Where a former candidate has split, its first heir takes its number, and every heir its dismissal."""
    former = _known(db, former_names)
    free = [each.number for each in former if all(name.startswith("former ") for name in names_of(db, each.number))]
    following = db.execute("SELECT coalesce(max(number), 0) + 1 FROM candidate").fetchone()[0]
    return Numbered(min(free, default=following), any(each.dismissed for each in former))


def _failures(db: sqlite3.Connection, condition: str, *values: object) -> list[Any]:
    query = "SELECT failure.*, session.cwd AS start FROM failure LEFT JOIN session ON session.id = failure.session"
    rows, known = db.execute(f"{query} WHERE {condition}", values), dict[object, object]()
    # Most of their texts are the same in many rows, and a long history has tens of thousands.
    return [sqlite3.Row(rows, tuple(known.setdefault(v, v) if isinstance(v, str) else v for v in row)) for row in rows]
