"""Brings the store up to date with the transcripts."""

from __future__ import annotations

import gc
import os
import sqlite3
from contextlib import closing
from functools import partial

from sprag import files
from sprag.host import paths
from sprag.transcript import discovery

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from sprag.store.extract import Task
    from sprag.transcript.discovery import Found

    Progress = Callable[[int, int], None]  # bytes done, bytes in all

BATCH_BYTES = 48_000_000  # about 80 ms of writing, so that no hook waits long for the lock
_SMALLEST_BATCH = 4_000_000
_OUTLINE_COMMIT_BYTES = 300_000_000  # a commit writes most index pages again, and no hook waits for an outline
FAST_DECODER_FROM = 4_000_000  # below this, importing it costs more than it saves
WORKERS_FROM = 32_000_000
_SCAN_CACHE_KB = 16_000


class Outcome:
    def __init__(self) -> None:
        self.files = 0
        self.bytes = 0
        self.unreadable: list[str] = []


def scan_lock(wait: float = 0) -> files.Lock:
    """Held during a scan of everything, so that only one runs at a time."""
    return files.Lock(paths.state("locks", "scan"), wait)


def background_lock(wait: float = 0) -> files.Lock:
    """Held by the one background process, which goes on working after its scan."""
    return files.Lock(paths.state("locks", "background"), wait)


def update(
    db: sqlite3.Connection, progress: Progress | None = None, listed: list[Found] | None = None, details: bool = True
) -> Outcome:
    """Index whatever is new in any transcript. Only an outline may do without the details."""
    from sprag.store import folding

    stamps = db.execute("SELECT path, size, modified FROM file")
    known = {os.fsdecode(path): (size, time) for path, size, time in stamps}
    changed = [found for found in listed or discovery.walk() if known.get(found[0]) != found[1:]]
    outcome = _index(db, changed, progress, details)
    folding.fold(db)
    return outcome


def unread_bytes(db: sqlite3.Connection, transcripts: list[Found]) -> int:
    read = {os.fsdecode(path): size for path, size in db.execute("SELECT path, size FROM file")}
    return sum(max(0, size - read.get(path, 0)) for path, size, _ in transcripts)


def update_session(db: sqlite3.Connection, transcript_path: str) -> Outcome:
    """Index what is new in one session and its subagents."""
    unchanged = "SELECT 1 FROM file WHERE path = ? AND size = ? AND modified = ?"
    changed = [
        (path, size, modified)
        for path, size, modified in discovery.of_session(transcript_path)
        if not db.execute(unchanged, (os.fsencode(path), size, modified)).fetchone()
    ]
    return _index(db, changed, None, details=True)


def _index(db: sqlite3.Connection, changed: list[Found], progress: Progress | None, details: bool) -> Outcome:
    outcome = Outcome()
    if not changed:
        return outcome
    from sprag.store import database, extract, forgetting, write

    first_scan = not db.execute("SELECT 1 FROM file").fetchone()
    if first_scan:
        forgetting.restore(db)
    batches, sizes = _plan(db, changed, first_scan)
    total = sum(sizes)
    readings = [partial(extract.extract, batch, total >= FAST_DECODER_FROM, details) for batch in batches]
    results = (read() for read in readings)
    if total >= WORKERS_FROM:
        from sprag.store import workers

        _prepare_for_many_rows(db)
        results = workers.in_order(readings)
    saved = 0
    with closing(results), db:
        for size, rows in zip(sizes, results):
            if not db.in_transaction:
                database.transaction(db)
            write.write(db, rows)
            outcome.files += len(rows["file"])
            outcome.bytes += size
            outcome.unreadable += rows["unreadable"]
            if details or outcome.bytes - saved >= _OUTLINE_COMMIT_BYTES:
                db.commit()
                saved = outcome.bytes
            if progress:
                progress(outcome.bytes, total)
    return outcome


def _prepare_for_many_rows(db: sqlite3.Connection) -> None:
    gc.freeze()  # else each collection would walk all that the process has loaded
    gc.set_threshold(100_000)
    db.execute(f"PRAGMA cache_size = -{_SCAN_CACHE_KB}")
    db.execute(f"PRAGMA wal_autocheckpoint = {_SCAN_CACHE_KB // 2}")
    if not db.execute("SELECT 1 FROM session").fetchone():
        db.execute("PRAGMA synchronous = OFF")  # all that a power cut could damage is still in the transcripts


def _plan(db: sqlite3.Connection, changed: list[Found], first_scan: bool) -> tuple[list[list[Task]], list[int]]:
    """Batches of files and their unread bytes. Oldest first: a response belongs to the first session that has it."""
    batches: list[list[Task]] = []
    sizes: list[int] = []
    tasks: list[Task] = []
    last_reading = "SELECT size, cursor FROM file WHERE path = ?"
    left, unread = sum(size for _, size, _ in changed), 0
    for number, (path, size, modified) in enumerate(sorted(changed, key=lambda found: found[2]), 1):
        before = None if first_scan else db.execute(last_reading, (os.fsencode(path),)).fetchone()
        tasks.append((path, size, modified, before["cursor"] if before else ""))
        unread += size - before["size"] if before and before["size"] <= size else size
        left -= size
        # Smaller at both ends, so that the writer starts early and no worker is left to finish alone.
        full = min(BATCH_BYTES, max(left // 4, _SMALLEST_BATCH), (len(sizes) + 1) * _SMALLEST_BATCH)
        if unread >= full or number == len(changed):
            batches.append(tasks)
            sizes.append(unread)
            tasks, unread = [], 0
    return batches, sizes
