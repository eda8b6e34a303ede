"""A stand-in for the store that knows what was spent, while much of the history has not been indexed in full.

It is a copy of `history.db`, brought up to date without tool calls or any text. Being a file of its own, it can never
pass for the whole: only a report of totals opens it, and the next full scan removes it.
"""

import os
import sqlite3
import time
from contextlib import closing, suppress
from itertools import product

from sprag import clock, files
from sprag.host import paths
from sprag.store import database, derived, forgetting

WORTH_FROM = 200_000_000  # unread bytes; less is indexed in full within a second or two
_SPENDING_TABLES = ("session", "episode", "response")
_EXTEND_SESSIONS = """UPDATE main.session SET (started, ended) =
    (SELECT min(started, session.started), max(ended, session.ended) FROM outline.session AS seen WHERE id = session.id)
    WHERE id IN (SELECT id FROM outline.session)"""


def path() -> str:
    return f"{database.path()}-totals"


def lock(wait: float) -> files.Lock:
    return files.Lock(paths.state("locks", "totals"), wait)


def may_serve(unread_bytes: int) -> bool:
    """For a day at most: if no session ever starts a scan, the details would be deleted with their transcripts."""
    is_overdue = os.path.exists(path()) and time.time() - os.path.getmtime(database.path()) > clock.DAY
    return unread_bytes >= WORTH_FROM and not is_overdue


def connect(store: sqlite3.Connection) -> sqlite3.Connection:
    if not os.path.exists(path()):
        remove()
        draft = f"{path()}-draft"  # a copy that was cut short would lack the history whose transcripts are gone
        os.close(os.open(draft, os.O_WRONLY | os.O_CREAT, 0o600))
        with closing(sqlite3.connect(draft)) as copy:
            store.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")  # it has one writer, and a log would write each page twice
        os.utime(database.path())  # its day starts now
        os.replace(draft, path())
    db = database.connect(location=path())
    db.execute("PRAGMA synchronous = OFF")  # if a power cut damages it, it is made again
    return db


def retire(store: sqlite3.Connection, wait: float) -> int:
    """After a full scan. Returns how many transcripts were deleted before it; the store takes over what they spent."""
    if not os.path.exists(path()) and not os.path.exists(f"{path()}-draft"):
        return 0
    with lock(wait):
        connect(store).close()  # migrates it
        store.execute("ATTACH ? AS outline", (path(),))
        try:
            ahead = store.execute("SELECT path, size FROM outline.file EXCEPT SELECT path, size FROM main.file")
            deleted = sum(not os.path.exists(row["path"]) for row in ahead)
            if deleted:
                _take_spending(store)
        finally:
            store.execute("DETACH outline")
        remove()
    return deleted


def remove() -> None:
    with suppress(PermissionError):  # Windows, while a report reads it: the next scan tries again
        for name, suffix in product(("", "-draft"), ("", "-journal", "-wal", "-shm")):
            files.remove(path() + name + suffix)


def _take_spending(store: sqlite3.Connection) -> None:
    with database.transaction(store):
        for table in _SPENDING_TABLES:
            store.execute(f"INSERT OR IGNORE INTO main.{table} SELECT * FROM outline.{table}")
        store.execute(_EXTEND_SESSIONS)
        derived.clear(store)  # a session that it knew may have gained responses
        forgetting.enforce(store, [row["id"] for row in store.execute("SELECT id FROM outline.session")])
