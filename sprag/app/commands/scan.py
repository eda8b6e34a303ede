"""`sprag scan`: index new transcripts and renew what hooks read. A session start runs it in the background."""

import sqlite3
from argparse import ArgumentParser, Namespace

from sprag import clock, faults
from sprag.app import cleanup, state
from sprag.errors import Busy
from sprag.messages import t
from sprag.ratchet.repeats import upkeep as ratchet
from sprag.routing import upkeep as routing
from sprag.statusline import upkeep as statusline
from sprag.store import index, queries, recovery
from sprag.terminal import history
from sprag.terminal.context import Context
from sprag.terminal.parser import add_json
from sprag.tune import upkeep as tune


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--quiet", action="store_true", help=t("scan.quiet"))
    add_json(parser)


def run(args: Namespace, context: Context) -> int:
    try:
        with index.background_lock(0 if args.quiet else history.SCAN_WAIT):
            db = history.open_store(context)
            if not args.quiet or state.STORE_CHECKED.claim_every(clock.DAY):
                recovery.verify(db)
            renew_features(db, context.now)
    except Busy:
        if args.quiet:
            return 0  # another scan is doing this work
        raise
    cleanup.remove_expired()
    sessions, skipped = queries.count_sessions(db, queries.Window()), queries.skipped_lines(db)
    if args.json:
        context.json({"session_count": sessions, "skipped_lines": skipped})
    elif not args.quiet:
        context.say(t("scan.done", n=sessions, skipped=sum(skipped.values())))
    return 0


def renew_features(db: sqlite3.Connection, now: float) -> None:
    with faults.Contained("after_scan ratchet"):
        ratchet.after_scan(db, now)
    with faults.Contained("after_scan routing"):
        routing.after_scan(db, now)
    with faults.Contained("after_scan statusline"):
        statusline.after_scan(db, now)
    with faults.Contained("after_scan tune"):
        tune.after_scan(db)
