"""What every reporting command starts from: an up-to-date store, and the prices."""

import os
import sqlite3
import sys

from sprag import clock, text
from sprag.config import validity
from sprag.host import paths
from sprag.messages import t
from sprag.pricing import prices
from sprag.store import database, index, remasking
from sprag.terminal.context import Context

SCAN_WAIT = 10 * clock.MINUTE


def open_store(context: Context) -> sqlite3.Connection:
    """The store, with everything indexed that is on disk now."""
    if paths.state_is_writable():
        if os.path.exists(database.rescue_path()):
            from sprag.store import recovery

            if report := recovery.rebuild():
                context.warn(report)
        db = database.connect()
        with index.scan_lock(SCAN_WAIT):
            remasking.catch_up(db)
            outcome = index.update(db, _show_progress)
    else:
        context.warn(t("history.read_only", path=paths.tilde(paths.state())))
        db = database.scratch_copy()
        outcome = index.update(db, _show_progress)
    if outcome.unreadable:
        first = text.path(outcome.unreadable[0])
        context.warn(t("history.unreadable", n=len(outcome.unreadable), path=first))
    return db


def load_prices() -> prices.Prices:
    validity.require_valid()
    return prices.load()


def _show_progress(done: int, total: int) -> None:
    if total > index.BATCH_BYTES and sys.stderr.isatty():
        line = t("history.progress", bar=text.bar(done / total, 24), done=done // 10**6, total=total // 10**6)
        print("\r\x1b[K" + (line if done < total else ""), end="", file=sys.stderr, flush=True)
