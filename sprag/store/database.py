"""Opens `history.db` and brings its schema up to date."""

from __future__ import annotations

import os
import sqlite3
import time

from sprag.errors import SpragError, is_busy
from sprag.host import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

MIGRATIONS = (
    "001_history.sql",
    "002_ratchet.sql",
    "003_routing.sql",
    "004_route_hints.sql",
    "005_context.sql",
    "006_learning.sql",
    "007_offers.sql",
    "008_calls.sql",
    "009_version.sql",
    "010_lessons.sql",
    "011_replays.sql",
    "012_derived.sql",
    "013_spent.sql",
)  # append only
COMMAND_WAIT = 30.0
HOOK_WAIT = 1.0
_ROOM_FOR_WAL = 1_000_000


class NewerStore(SpragError):
    """Written by a later Sprag, whose tables this one could damage."""


def path() -> str:
    return paths.state("history.db")


def rescue_path() -> str:
    """Where a damaged store lies until its rows are rescued, so that a rescue that was killed is taken up again."""
    return paths.state("history.rescuing.db")


def connect(wait: float = COMMAND_WAIT, location: str = "") -> sqlite3.Connection:
    """For reading and writing; rows read by column name. Write inside `with transaction(db):`."""
    paths.make_state()
    location = location or path()
    if not os.path.exists(location):
        os.close(os.open(location, os.O_WRONLY | os.O_CREAT, 0o600))
    db = _open_with_journal(location, wait)
    try:
        migrate(db)
        db.execute("PRAGMA synchronous = NORMAL")
    except BaseException:
        db.close()
        raise
    return db


def peek() -> sqlite3.Connection | None:
    """For a reader that must not wait or create anything. None if the store is absent, busy, damaged or not current."""
    if not os.path.exists(path()):
        return None
    try:
        db = _open(path(), 0)
        db.execute("PRAGMA query_only = ON")
        return db if version(db) == len(MIGRATIONS) else None
    except sqlite3.Error:
        return None


def in_memory() -> sqlite3.Connection:
    db = _open(":memory:", 0)
    migrate(db)
    return db


def scratch_copy() -> sqlite3.Connection:
    """The store's content in memory, for a home that cannot be written."""
    db = _open(":memory:", 0)
    if os.path.exists(path()):
        from pathlib import Path

        # Without a log beside it, only an immutable database can be opened in a read-only folder.
        mode = "mode=ro" if os.path.exists(path() + "-shm") else "immutable=1"
        sqlite3.connect(f"{Path(path()).as_uri()}?{mode}", uri=True).backup(db)
    migrate(db)
    return db


def version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def transaction(db: sqlite3.Connection) -> sqlite3.Connection:
    """Takes the write lock at once, so that what is read inside the `with` block stays true."""
    db.execute("BEGIN IMMEDIATE")
    return db


def try_briefly(db: sqlite3.Connection, write: Callable[[], object], wait: float = 0.1) -> bool:
    """For a write that only spares later work, which a busy, full or read-only store must not hold up."""
    if db.in_transaction:
        return False
    (usual_wait,) = db.execute("PRAGMA busy_timeout").fetchone()
    db.execute(f"PRAGMA busy_timeout = {round(1000 * wait)}")
    try:
        write()
    except sqlite3.OperationalError:
        return False
    finally:
        db.execute(f"PRAGMA busy_timeout = {usual_wait}")
    return True


def migrate(db: sqlite3.Connection) -> None:
    if _checked_version(db) == len(MIGRATIONS):
        return
    with transaction(db):
        for number in range(_checked_version(db), len(MIGRATIONS)):  # another session may have got here first
            for statement in _statements(MIGRATIONS[number]):
                db.execute(statement)
            db.execute(f"PRAGMA user_version = {number + 1}")


def _open(location: str, wait: float) -> sqlite3.Connection:
    db = sqlite3.connect(location, timeout=wait, isolation_level=None)
    db.row_factory = sqlite3.Row
    return db


def _checked_version(db: sqlite3.Connection) -> int:
    found = version(db)
    if found > len(MIGRATIONS):
        from sprag.messages import t

        raise NewerStore(t("store.newer", path=paths.tilde(path()), found=found, known=len(MIGRATIONS)))
    return found


def _open_with_journal(location: str, wait: float) -> sqlite3.Connection:
    """WAL lets sessions read while one writes, but needs shared memory, which a network disk does not give."""
    db = _open(location, wait)
    try:
        if version(db) < len(MIGRATIONS):
            from sprag.host import disks

            db.execute("PRAGMA page_size = 8192")  # for a new file: a first scan then spends less on commits
            _set_journal(db, "DELETE" if disks.network_kind(paths.state()) else "WAL", wait)
            version(db)  # WAL fails only at the next read
        return db
    except sqlite3.DatabaseError as error:
        from shutil import disk_usage

        db.close()
        is_full = disk_usage(paths.state()).free < _ROOM_FOR_WAL
        if is_full or is_busy(error) or not isinstance(error, sqlite3.OperationalError):
            raise
    db = _open(location, wait)
    db.execute("PRAGMA locking_mode = EXCLUSIVE")  # the one way to open a WAL file without shared memory
    _set_journal(db, "DELETE", wait)
    db.close()
    return _open(location, wait)


def _set_journal(db: sqlite3.Connection, mode: str, wait: float) -> None:
    deadline = time.monotonic() + wait
    while True:
        try:
            db.execute(f"PRAGMA journal_mode = {mode}")
            return
        except sqlite3.OperationalError as error:  # SQLite does not wait for this one lock by itself
            if not is_busy(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _statements(migration: str) -> list[str]:
    """Split here because `executescript` would commit, and a step must commit together with its version."""
    statements = [""]
    with open(os.path.join(os.path.dirname(__file__), "migrations", migration), encoding="utf-8") as file:
        for line in file:
            statements[-1] += line
            if sqlite3.complete_statement(statements[-1]):
                statements.append("")
    return statements
