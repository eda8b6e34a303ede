"""Failures that a hook saw before the transcript had them, and a quick look at whether one has happened before.

They wait in small files: a write to the store would make the host wait for the disk on every failed call.
"""

from __future__ import annotations

import os
import sqlite3

from sprag import files
from sprag.calls import failures
from sprag.host import kept, paths
from sprag.ratchet import state
from sprag.ratchet.repeats import findings, queries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sprag.ratchet.repeats.queries import FailureRow

# The host waits for a hook, so a hook reads no more than these.
RECENT_ERRORS = 60  # indexed errors, checked for whether they are classified
MOST_CLASSIFIED = 8  # of those, the ones that it classifies
MOST_ALIKE = 60  # stored failures with the same outline


def save(seen: FailureRow) -> None:
    if seen["kind"] == failures.MISTAKE:  # red checks are many, and the index will bring them
        folder = paths.make_state(state.SIGHTINGS.name, str(seen["signature"]), kept.file_name(seen["session"]))
        files.write_json(os.path.join(folder, kept.file_name(f"{seen['time'] * 1000:015.0f}-{seen['call']}")), seen)


def waiting() -> dict[str, FailureRow]:
    """By the path of the file."""
    return {path: row for group in _files_by_session("") for path in group if (row := files.read_json(path))}


def looks_repeated(db: sqlite3.Connection, seen: FailureRow) -> bool:
    """Whether it may be a second occurrence. Only reads; `candidates.confirm` decides, and writes."""
    is_mistake = seen["kind"] == failures.MISTAKE
    same = _same_cause(db, seen)
    elsewhere = [row for row in same if row["session"] != seen["session"]]
    if elsewhere and is_mistake:
        return True
    earlier = same if is_mistake else elsewhere
    if not earlier:
        return False
    fix = findings.examine(db, max(earlier, key=lambda row: row["time"])["call"]).fix
    return bool(fix and not fix.coded and (fix.remedy or is_mistake))


def _same_cause(db: sqlite3.Connection, seen: FailureRow) -> list[FailureRow]:
    """Other recent failures with its signature: stored, waiting in files, or indexed but not yet classified."""
    rows = queries.alike(db, seen, MOST_ALIKE)
    for group in _files_by_session(str(seen["signature"])):
        rows += filter(None, map(files.read_json, group[-2:]))  # in this session, the last is `seen` itself
    rows += map(findings.of_indexed, queries.unclassified(db, failures.VERSION, RECENT_ERRORS)[:MOST_CLASSIFIED])
    name = findings.cause_name(seen)
    others = (row for row in rows if row["call"] != seen["call"] and not row.get("coded"))
    return [row for row in others if findings.cause_name(row) == name]


def _files_by_session(signature: str) -> list[list[str]]:
    walk = os.walk(os.path.join(state.SIGHTINGS.path, signature))
    return [[os.path.join(top, name) for name in sorted(names) if not name.endswith(".tmp")] for top, _, names in walk]
