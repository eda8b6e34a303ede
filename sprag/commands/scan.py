"""`sprag scan`: index new transcripts and renew what hooks read. A session start runs it in the background."""

from __future__ import annotations

import os
import shutil
import sqlite3
import time
from argparse import ArgumentParser, Namespace

from sprag import clock, faults
from sprag.commands import history
from sprag.commands.context import Context
from sprag.commands.parser import add_json
from sprag.host import memory, paths
from sprag.messages import t
from sprag.store import index, queries, recovery

FEATURES = ("ratchet", "routing", "statusline")
SESSION_MEMORY_KEPT = 31 * clock.DAY


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--quiet", action="store_true", help=t("scan.quiet"))
    add_json(parser)


def run(args: Namespace, context: Context) -> int:
    with index.background_lock(0 if args.quiet else history.SCAN_WAIT) as held:
        if not held:
            return 0
        db = history.open_store(context)
        if not args.quiet or memory.of_user().claim_every("store-checked", clock.DAY):
            recovery.verify(db)
        for_each_feature("after_scan", db, context.now)
    _remove_idle_sessions()
    sessions, skipped = queries.count_sessions(db, queries.Window()), queries.skipped_lines(db)
    if args.json:
        context.json({"session_count": sessions, "skipped_lines": skipped})
    elif not args.quiet:
        context.say(t("scan.done", n=sessions, skipped=sum(skipped.values())))
    return 0


def for_each_feature(step: str, db: sqlite3.Connection, now: float) -> None:
    """Call `STEP(db, now)` of each feature in `sprag/live/` that keeps something derived from the store."""
    for feature in FEATURES:
        try:
            if function := getattr(__import__(f"sprag.live.{feature}", fromlist=["_"]), step, None):
                function(db, now)
        except Exception:
            faults.log(f"{step} {feature}")


def _remove_idle_sessions() -> None:
    for entry in os.scandir(paths.make_state("sessions")):
        if time.time() - entry.stat().st_mtime > SESSION_MEMORY_KEPT:
            shutil.rmtree(entry.path, ignore_errors=True)
