"""A damaged store is set aside, never deleted. What can be read of it goes into a new one."""

import os
import sqlite3
import time
from collections import deque
from collections.abc import Iterator
from contextlib import closing, suppress

from sprag import files
from sprag.host import paths
from sprag.messages import t
from sprag.store import database, outline

_SIGNS_OF_DAMAGE = ("malformed", "not a database", "could not decode", "no such table", "unsupported file format")
_MOST_ROWS_IN_A_PAGE = 200
_MOST_FAILURES_IN_A_ROW = 10_000
_LOCK_WAIT = 120
# Without `file`, every transcript that still exists is read again and fills the holes. Sums with holes would be wrong.
_MADE_AGAIN = ("file", "derived", "spent")
# Reports find a period's responses by their session's span, and a transcript may no longer hold all of that.
_LOST_SESSIONS = """INSERT OR IGNORE INTO session (id, project, cwd, started, ended, from_main)
    SELECT session, '', '', min(time), max(time), 0 FROM response GROUP BY session"""


def is_damage(error: BaseException) -> bool:
    return isinstance(error, sqlite3.DatabaseError) and any(sign in str(error).lower() for sign in _SIGNS_OF_DAMAGE)


def verify(db: sqlite3.Connection) -> None:
    """Raises what any query would raise on meeting the damage."""
    verdict = db.execute("PRAGMA integrity_check(1)").fetchone()[0]
    if verdict != "ok":
        raise sqlite3.DatabaseError(f"database disk image is malformed: {verdict.splitlines()[-1]}")
    expected = set(_tables(database.in_memory()))
    if database.version(db) == len(database.MIGRATIONS) and (missing := expected - set(_tables(db))):
        raise sqlite3.DatabaseError(f"no such table: {min(missing)}")


def set_aside_copies() -> list[str]:
    names = os.listdir(paths.state()) if os.path.isdir(paths.state()) else []
    return sorted(paths.state(name) for name in names if name.startswith("history.damaged-") and name.endswith(".db"))


def rebuild() -> str:
    """Returns what to tell the user; nothing if the store is sound, as after another process rebuilt it."""
    with files.Lock(paths.state("locks", "recovery"), _LOCK_WAIT):
        outline.remove()  # the damage may be there
        if not os.path.exists(database.rescue_path()):
            if _is_sound():
                return ""
            _move(database.path(), database.rescue_path())
        with closing(database.connect()) as db, closing(sqlite3.connect(database.rescue_path())) as damaged:
            damaged.text_factory = lambda data: data.decode("utf-8", "replace")
            damaged.execute("PRAGMA writable_schema = ON")  # else a file that was cut short is refused whole
            rescued = sum(_rescue(damaged, db, table) for table in _tables(db) if table not in _MADE_AGAIN)
            db.execute(_LOST_SESSIONS)
        aside = paths.state(f"history.damaged-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.db")
        _move(database.rescue_path(), aside)
    return t("store.rebuilt", path=paths.tilde(aside), rows=rescued)


def _move(source: str, target: str) -> None:
    for suffix in ("-wal", "-shm", ""):
        if os.path.exists(source + suffix):
            os.replace(source + suffix, target + suffix)


def _is_sound() -> bool:
    try:
        with closing(database.connect()) as db:
            verify(db)
            for table in _tables(db):  # SQLite's own check passes text that is no longer UTF-8
                deque(db.execute(f"SELECT * FROM {table}"), maxlen=0)
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return False
        raise
    return True


def _tables(db: sqlite3.Connection) -> list[str]:
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    return [row[0] for row in db.execute(query)]


def _rescue(damaged: sqlite3.Connection, db: sqlite3.Connection, table: str) -> int:
    columns = [row["name"] for row in db.execute(f"PRAGMA table_info({table})")]
    insert = f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(columns))})"
    with database.transaction(db):
        return max(0, db.executemany(insert, _readable_rows(damaged, table, columns)).rowcount)


def _readable_rows(damaged: sqlite3.Connection, table: str, columns: list[str]) -> Iterator[tuple[object, ...]]:
    """Steps over each broken page and goes on with the rows behind it."""
    names = ", ".join(f'"{column}"' for column in columns)
    try:
        damaged.execute(f"SELECT rowid FROM {table} LIMIT 0")
    except sqlite3.DatabaseError:  # a table without row ids can only be read up to its first broken page
        with suppress(sqlite3.DatabaseError):
            yield from damaged.execute(f"SELECT {names} FROM {table}")
        return
    after = failures = 0
    while failures < _MOST_FAILURES_IN_A_ROW:
        try:
            for row in damaged.execute(f"SELECT rowid, {names} FROM {table} WHERE rowid > ? ORDER BY rowid", (after,)):
                after, failures = max(after, row[0]), 0
                yield row[1:]
            return
        except sqlite3.DatabaseError as error:
            if "disk image is malformed" not in str(error):
                return
            after += 1 + failures // _MOST_ROWS_IN_A_PAGE  # faster across a wide hole
            failures += 1
