"""Failures that a hook saw before the transcript had them, and a quick look at whether one has happened before.

They wait in small files: a write to the store would make the host wait for the disk on every failed call.
"""

from __future__ import annotations

import os
import sqlite3

from sprag import files
from sprag.host import kept, paths
from sprag.ratchet import state
from sprag.ratchet.repeats import findings, grouping, queries
from sprag.store import database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.ratchet.repeats.queries import FailureRow

# The host waits for a hook, so a hook reads no more than these.
RECENT_CALLS = 60  # indexed errors, and as many suspects, checked for whether they are examined
MOST_EXAMINED = 8  # of those, the ones that it examines
MOST_ALIKE = 60  # stored failures with the same lesson


def save(seen: FailureRow) -> None:
    if seen["needs"]:  # red checks are many, and the index will bring them
        folder = paths.make_state(state.SIGHTINGS.name, str(seen["lesson"]), kept.file_name(seen["session"]))
        files.write_json(os.path.join(folder, kept.file_name(f"{seen['time'] * 1000:015.0f}-{seen['call']}")), seen)


def waiting(lesson: str = "") -> dict[str, FailureRow]:
    """By the path of the file. Those of release 0.1.0 have a signature in place of a lesson."""
    found: dict[str, FailureRow] = {}
    for folder, _, names in os.walk(os.path.join(state.SIGHTINGS.path, lesson)):
        latest = sorted(name for name in names if not name.endswith(".tmp"))[-2 if lesson else 0 :]
        for path in (os.path.join(folder, name) for name in latest):
            if row := files.read_json(path):
                found[path] = {"lesson": row["signature"], "links": "", "needs": 1, "looked": 0, "fixed": None, **row}  # type: ignore[typeddict-item]
    return found


def examine_recent(db: sqlite3.Connection) -> list[FailureRow]:
    """The latest indexed failures that nobody has examined. Stored if that takes no waiting, to spare the next hook."""
    calls = queries.pending(db, findings.VERSION, RECENT_CALLS, MOST_EXAMINED)
    if rows := [row for call in calls if (row := findings.of_indexed(call, db))]:
        database.try_briefly(db, lambda: queries.save_failures(db, rows), wait=0)
    return rows


def looks_repeated(db: sqlite3.Connection, seen: FailureRow, recent: list[FailureRow]) -> bool:
    """Whether it may be a second occurrence. Only reads; `candidates.confirm` decides, and writes."""
    rows = [seen, *waiting(str(seen["lesson"])).values(), *queries.alike(db, seen, MOST_ALIKE), *recent]
    by_call = {row["call"]: row for row in rows}
    name = findings.cause_name(seen)
    return grouping.has_come_back([row for row in by_call.values() if findings.cause_name(row) == name])
