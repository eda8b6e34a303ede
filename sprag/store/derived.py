"""Keeps what a report has worked out about a session, so that the next one works only on what is new.

Triggers drop a session's values when more of it is indexed, and any change to Sprag's own files makes them all again.
"""

from __future__ import annotations

import json
import os
import sqlite3
from contextlib import suppress
from functools import cache
from zlib import crc32

from sprag import files
from sprag.host import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from sprag.store.queries import Window

# Another session's transcript can hold a better copy of a response or a call, which no trigger notices.
_EXTENT = """SELECT min(time), max(time), count(*), total(output), (SELECT count(*) FROM call WHERE session = ?1),
    (SELECT count(*) FROM mark WHERE session = ?1) FROM response WHERE session = ?1"""


def kept(
    db: sqlite3.Connection,
    session: str,
    name: str,
    make: Callable[[], object],
    depends_on: object = None,
    window: Window | None = None,
) -> Any:
    """What `make` returns, as JSON gives it back.

    The `repr` of `depends_on` covers all that it reads beyond the session's rows. A `window` counts only where it cuts
    the session's responses. A value that belongs to no one session has '' for it.
    """
    # One snapshot, so that SQLite refuses to store a value whose rows have been written meanwhile.
    db.execute("SAVEPOINT deriving")
    try:
        first, last, *counts = db.execute(_EXTENT, (session,)).fetchone()
        span = window and first is not None and (max(window.since, first), min(window.until, last + 1))
        basis = crc32(ascii((_code_digest(), counts, span, depends_on)).encode())
        key = (session, name, basis)
        if row := db.execute("SELECT value FROM derived WHERE session = ? AND name = ? AND basis = ?", key).fetchone():
            return json.loads(row[0])
        value = json.dumps(make(), separators=(",", ":"))
        with suppress(sqlite3.OperationalError):  # a busy or read-only store costs the next report time, no more
            db.execute("INSERT OR REPLACE INTO derived VALUES (?, ?, ?, ?)", (*key, value))
        return json.loads(value)
    finally:
        _release(db)


def clear(db: sqlite3.Connection) -> None:
    """For whoever removes or masks text, which a value may quote."""
    db.execute("DELETE FROM derived")


@cache
def _code_digest() -> int:
    """A plugin can be updated without a new version number."""
    folders = (each for each in os.walk(paths.PACKAGE) if not each[0].endswith("__pycache__"))
    stamps = sorted(str(files.stamp(os.path.join(folder, name))) for folder, _, names in folders for name in names)
    return crc32(" ".join(stamps).encode())


def _release(db: sqlite3.Connection) -> None:
    try:
        db.execute("RELEASE deriving")
    except sqlite3.OperationalError:  # no room for the value, or a reader holds a store that has no WAL
        db.rollback()
