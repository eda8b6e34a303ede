"""Keeps what a report has worked out about a session, so that the next one works only on what is new.

A session's values are dropped when more of it is indexed, and any change to Sprag's own files makes them all again.
"""

from __future__ import annotations

import json
import os
import sqlite3
from contextlib import closing
from functools import cache, partial
from zlib import crc32

from sprag import files
from sprag.host import paths
from sprag.store import database, jobs
from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
    from typing import Any

    from sprag.store.queries import Window

_COST = "SELECT (SELECT count(*) FROM response WHERE session = ?1) + (SELECT count(*) FROM call WHERE session = ?1)"
_KEPT = "FROM derived WHERE session = ? AND name = ? AND basis = ?"


class Wanted(NamedTuple):
    session: str  # empty for a value that belongs to no one session
    name: str
    make: Callable[[sqlite3.Connection], object]  # it may run in another process, so it must suit `pickle`
    depends_on: object = None  # its `repr` covers all that `make` reads beyond the session's rows
    cost: int = 0  # as `jobs` counts it, where that is not the session's responses and calls


def kept(db: sqlite3.Connection, wanted: Sequence[Wanted], window: Window | None = None) -> Iterator[Any]:
    """What each `make` returns, as JSON gives it back. A `window` counts only where it cuts a session."""
    keys, missing = [], {}
    for at, each in enumerate(wanted):
        span = window and _part_of_session(db, each.session, window)
        keys.append((each.session, each.name, basis(span, each.depends_on)))
        if not db.execute(f"SELECT 1 {_KEPT}", keys[-1]).fetchone():
            missing[at] = each.cost or db.execute(_COST, (each.session,)).fetchone()[0]
    renewal = _renew(db, [wanted[at] for at in missing], [keys[at] for at in missing], list(missing.values()))
    with closing(renewal):
        for at, key in enumerate(keys):
            if at in missing:
                yield json.loads(next(renewal))
            else:  # unless a scan has dropped it meanwhile
                row = db.execute(f"SELECT value {_KEPT}", key).fetchone()
                yield json.loads(row[0] if row else next(_renew(db, [wanted[at]], [key], [0])))


def basis(*depends_on: object) -> int:
    """Changes with Sprag's own files, and with the `repr` of any of these."""
    return crc32(ascii((_code_digest(), *depends_on)).encode())


def clear(db: sqlite3.Connection) -> None:
    """For whoever imports history, or removes or masks text, which a value may quote."""
    db.execute("DELETE FROM derived")


def drop_for_owners(db: sqlite3.Connection, responses: Iterable[str], calls: Iterable[str]) -> None:
    """Before these are written again: with a late result, or as a better copy from another session's transcript.

    Neither touches the row of the session that has them, and a trigger on their tables would double a scan's writing.
    """
    if db.execute("SELECT 1 FROM derived").fetchone():
        db.executemany(
            "DELETE FROM derived WHERE session = (SELECT session FROM response WHERE key = ?)", zip(responses)
        )
        db.executemany("DELETE FROM derived WHERE session = (SELECT session FROM call WHERE id = ?)", zip(calls))


def _part_of_session(db: sqlite3.Connection, session: str, window: Window) -> tuple[float, float]:
    row = db.execute("SELECT started, ended FROM session WHERE id = ?", (session,)).fetchone()
    return (max(window.since, row[0]), min(window.until, row[1] + 1)) if row else window[:2]


def _renew(
    db: sqlite3.Connection, wanted: list[Wanted], keys: list[tuple[str, str, int]], costs: list[int]
) -> Generator[str, None, None]:
    """An empty row holds each value's place meanwhile. If the session changes, that row goes, and nothing is kept."""
    claim = -1 - int.from_bytes(os.urandom(4), "big")  # no basis is negative
    keeps = _try_to_write(
        db, "INSERT OR REPLACE INTO derived VALUES (?, ?, ?, '')", [(*key[:2], claim) for key in keys]
    )
    fill = "UPDATE derived SET value = ?1, basis = ?4 WHERE session = ?2 AND name = ?3 AND basis = ?5"
    places = iter(keys)
    for values in jobs.run(db, [partial(_as_json, each.make) for each in wanted], costs):
        keeps = keeps and _try_to_write(db, fill, [(value, *key, claim) for value, key in zip(values, places)])
        yield from values


def _as_json(make: Callable[[sqlite3.Connection], object], db: sqlite3.Connection) -> str:
    return json.dumps(make(db), separators=(",", ":"))


def _try_to_write(db: sqlite3.Connection, statement: str, rows: list[tuple[object, ...]]) -> bool:
    def write() -> None:
        with database.transaction(db):
            db.executemany(statement, rows)

    return database.try_briefly(db, write)


@cache
def _code_digest() -> int:
    """A plugin can be updated without a new version number."""
    folders = (each for each in os.walk(paths.PACKAGE) if not each[0].endswith("__pycache__"))
    stamps = sorted(str(files.stamp(os.path.join(folder, name))) for folder, _, names in folders for name in names)
    return crc32(" ".join(stamps).encode())
