"""Runs work that only reads the store. A long list of it goes to worker processes, and shows its progress."""

from __future__ import annotations

import os
import sqlite3
from contextlib import closing, nullcontext
from functools import cache, partial

from sprag.store import database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from contextlib import AbstractContextManager
    from typing import TypeVar

    Result = TypeVar("Result")
    Job = Callable[[sqlite3.Connection], Result]

# A job's cost is counted in rows, each of which takes some tens of microseconds to work through.
LONG_FROM = 25_000
_BATCH_COST = 2500

# Each hears how much of long work is done, and how much there is. A hook has none, and so starts no workers.
watchers: set[Callable[[int, int], None]] = set()


def run(db: sqlite3.Connection, jobs: Sequence[Job[Result]], costs: Sequence[int]) -> Iterator[list[Result]]:
    """The results in order, a batch at a time. Each job must suit `pickle`, and what it returns `marshal`."""
    batches, sizes = _batches(jobs, costs)
    done, total = 0, sum(sizes)
    results = (_run_batch(batch, db) for batch in batches)
    if location := _location_for_workers(db, total):
        from sprag.store import workers

        results = workers.in_order(
            [partial(_with_connection, location, partial(_run_batch, batch)) for batch in batches]
        )
    with closing(results):
        for size, finished in zip(sizes, results):
            done += size
            for watcher in watchers if total >= LONG_FROM else ():
                watcher(done, total)
            yield finished


def meanwhile(db: sqlite3.Connection, job: Job[Result], cost: int) -> AbstractContextManager[Callable[[], Result]]:
    """Gives a function that gives the job's result. A long job is done in another process until that is called."""
    if not (location := _location_for_workers(db, cost)):
        return nullcontext(partial(job, db))
    from sprag.store import workers

    return workers.meanwhile(partial(_with_connection, location, job))


def _location_for_workers(db: sqlite3.Connection, cost: int) -> bytes:
    """The store's file, if workers would help. Without a write-ahead log, their reading would stop the writer."""
    if cost < LONG_FROM or not watchers or db.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
        return b""
    from sprag.store import workers

    location: bytes = db.execute("SELECT CAST(file AS BLOB) FROM pragma_database_list").fetchone()[0]
    return location if workers.cores() > 1 else b""


def _batches(jobs: Sequence[Job[Result]], costs: Sequence[int]) -> tuple[list[list[Job[Result]]], list[int]]:
    batches: list[list[Job[Result]]] = []
    sizes: list[int] = []
    for job, cost in zip(jobs, costs):
        if not sizes or sizes[-1] >= _BATCH_COST:
            batches.append([])
            sizes.append(0)
        batches[-1].append(job)
        sizes[-1] += cost
    return batches, sizes


def _run_batch(batch: list[Job[Result]], db: sqlite3.Connection) -> list[Result]:
    db.execute("SAVEPOINT reading")  # so that a job's queries all see the store as of one moment
    try:
        return [job(db) for job in batch]
    finally:
        if db.in_transaction:  # a failed read can have ended it
            db.execute("RELEASE reading")


def _with_connection(location: bytes, job: Job[Result]) -> Result:
    return job(_connection(location))


@cache
def _connection(location: bytes) -> sqlite3.Connection:
    return database.connect(location=os.fsdecode(location))
