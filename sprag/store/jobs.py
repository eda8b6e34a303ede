"""Runs work that only reads the store. A long list of it goes to worker processes, and shows its progress."""

from __future__ import annotations

import os
import sqlite3
from contextlib import closing
from functools import cache, partial

from sprag.store import database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import TypeVar

    Result = TypeVar("Result")
    Job = Callable[[sqlite3.Connection], Result]

# A job's cost is counted in rows, each of which takes some tens of microseconds to work through.
LONG_FROM = 25_000
_BATCH_COST = 2500

watchers: set[Callable[[int, int], None]] = set()  # each hears how much of long work is done, and how much there is


def run(db: sqlite3.Connection, jobs: Sequence[Job[Result]], costs: Sequence[int]) -> Iterator[list[Result]]:
    """The results in order, a batch at a time. Each job must suit `pickle`, and what it returns `marshal`."""
    batches, sizes = _batches(jobs, costs)
    done, total = 0, sum(sizes)
    results = (_run_batch(db, batch) for batch in batches)
    if total >= LONG_FROM and db.execute("PRAGMA journal_mode").fetchone()[0] == "wal":  # else readers stop the writer
        from sprag.store import workers

        if workers.cores() > 1:
            location = db.execute("SELECT CAST(file AS BLOB) FROM pragma_database_list").fetchone()[0]
            results = workers.in_order([partial(_run_elsewhere, location, batch) for batch in batches])
    with closing(results):
        for size, finished in zip(sizes, results):
            done += size
            for watcher in watchers if total >= LONG_FROM else ():
                watcher(done, total)
            yield finished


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


def _run_batch(db: sqlite3.Connection, batch: list[Job[Result]]) -> list[Result]:
    db.execute("SAVEPOINT reading")  # so that a job's queries all see the store as of one moment
    try:
        return [job(db) for job in batch]
    finally:
        if db.in_transaction:  # a failed read can have ended it
            db.execute("RELEASE reading")


def _run_elsewhere(location: bytes, batch: list[Job[Result]]) -> list[Result]:
    return _run_batch(_connection(location), batch)


@cache
def _connection(location: bytes) -> sqlite3.Connection:
    return database.connect(location=os.fsdecode(location))
