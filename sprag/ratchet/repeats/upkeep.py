"""What follows a change to the store: old sightings go, and the statusline's chips are brought up to date."""

import sqlite3

from sprag import clock
from sprag.ratchet.repeats import notices, queries

_SIGHTINGS_KEPT = 31 * clock.DAY  # those of sessions that left no transcript


def after_scan(db: sqlite3.Connection, now: float) -> None:
    queries.drop_sightings(db, now - _SIGHTINGS_KEPT)
    notices.renew_chips(db)


def after_forget(db: sqlite3.Connection) -> None:
    """Drop the excerpts that hooks saved ahead of the index. Every other failure is deleted with its call."""
    queries.drop_sightings(db, queries.END_OF_TIME)
    queries.flush_log(db)
    notices.renew_chips(db)
