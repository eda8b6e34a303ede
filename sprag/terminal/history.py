"""What every reporting command starts from: an up-to-date store, and the prices."""

from __future__ import annotations

import atexit
import os
import sqlite3
import sys
from contextlib import closing

from sprag import clock, text
from sprag.config import validity
from sprag.host import paths
from sprag.messages import t
from sprag.pricing import prices
from sprag.store import database, index, jobs, outline, remasking
from sprag.terminal.context import Context
from sprag.transcript import discovery
from sprag.transcript.discovery import Found

SCAN_WAIT = 10 * clock.MINUTE


def open_store(context: Context, details: bool = True) -> sqlite3.Connection:
    """The store, with everything indexed that is on disk now.

    Without `details` it may be an outline, which has only sessions, requests and responses, and none of their text.
    """
    jobs.watchers.add(_show_working)
    if not paths.state_is_writable():
        context.warn(t("history.read_only", path=paths.tilde(paths.state())))
        db = database.scratch_copy()
        _update(context, db, None, details)
        return db
    db = _connect(context)
    atexit.register(db.close)  # folds the log into the file; a frozen collector would leave it open
    listed = None if details else discovery.everything()
    if listed and outline.may_serve(index.unread_bytes(db, listed)):
        with outline.lock(SCAN_WAIT), closing(db):
            totals = outline.connect(db)
            _update(context, totals, listed, details=False)
        return totals
    with index.scan_lock(SCAN_WAIT):
        remasking.catch_up(db)
        _update(context, db, listed)
        if deleted := outline.retire(db, SCAN_WAIT):
            context.warn(t("store.details_lost", n=deleted))
    return db


def _connect(context: Context) -> sqlite3.Connection:
    if os.path.exists(database.rescue_path()):
        from sprag.store import recovery

        if report := recovery.rebuild():
            context.warn(report)
    if not os.path.exists(database.path()):
        outline.remove()  # of a store that the user has deleted
    return database.connect()


def _update(context: Context, db: sqlite3.Connection, listed: list[Found] | None, details: bool = True) -> None:
    if unreadable := index.update(db, _show_reading, listed, details).unreadable:
        context.warn(t("history.unreadable", n=len(unreadable), path=text.path(unreadable[0])))


def load_prices() -> prices.Prices:
    validity.require_valid()
    return prices.load()


def _show_reading(done: int, total: int) -> None:
    if total > index.WORKERS_FROM:
        _show_progress("history.progress", done / total, done=done // 10**6, total=total // 10**6)


def _show_working(done: int, total: int) -> None:
    _show_progress("history.working", done / total, percent=text.percent(done / total))


def _show_progress(message: str, share: float, **figures: object) -> None:
    if sys.stderr.isatty():
        line = t(message, bar=text.bar(share, 24), **figures)
        print("\r\x1b[K" + (line if share < 1 else ""), end="", file=sys.stderr, flush=True)
