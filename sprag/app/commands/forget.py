"""`sprag forget`: remove history from the store for good."""

from __future__ import annotations

import sqlite3
from argparse import ArgumentParser, Namespace

from sprag import clock, faults, text
from sprag.app import cleanup
from sprag.app.commands import scan
from sprag.errors import SpragError, UsageError
from sprag.host import paths
from sprag.messages import t
from sprag.ratchet.learning import queries as learning
from sprag.ratchet.repeats import upkeep as ratchet
from sprag.routing import upkeep as routing
from sprag.store import forgetting, queries, recovery
from sprag.store.queries import Window
from sprag.terminal import history, periods
from sprag.terminal.context import Context
from sprag.terminal.parser import add_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("-p", "--project", metavar="NAME", help=t("forget.project"))
    parser.add_argument("--before", type=periods.local_date, metavar="DATE", help=t("forget.before"))
    parser.add_argument("--dry-run", action="store_true", help=t("forget.dry_run"))
    add_json(parser)


def run(args: Namespace, context: Context) -> int:
    if args.project == "" or not (args.project or args.before):  # an unset "$NAME" must not mean every project
        raise UsageError(t("forget.what"))
    if not args.dry_run and not paths.state_is_writable():  # the store would be a copy in memory
        raise SpragError(t("forget.read_only", path=paths.tilde(paths.state())))
    db = history.open_store(context)
    matches = periods.find_projects(args.project, context, db, exact=True) if args.project else None
    if matches and len(matches) > 1:
        raise SpragError(t("forget.ambiguous", projects="\n  ".join(map(text.plain, matches))))
    project = matches[0] if matches else None
    # Never the future: that would silently drop all work to come.
    before = min(periods.midnight(args.before), context.now) if args.before else context.now
    window = Window(0, before, matches)
    sessions, requests = queries.count_sessions(db, window), queries.count_requests(db, window)
    what = t(
        "forget.extent",
        requests=t("report.requests", n=requests),
        sessions=t("report.sessions", n=sessions),
        place=text.path(project) if project else t("route_scan.everywhere"),
        time=clock.local_minute(before),
    )
    if not args.dry_run:
        if context.interactive and context.choose(t("forget.confirm", what=what), ("yes", "no")) != "yes":
            raise SpragError(t("forget.kept"))
        _forget(db, project, before, context.now)
    if args.json:
        context.json({"session_count": sessions, "requests": requests, "dry_run": args.dry_run})
    else:
        context.say(t("forget.would" if args.dry_run else "forget.done", what=what))
    for copy in recovery.set_aside_copies():
        context.warn(t("forget.copy", path=paths.tilde(copy)))
    return 0


def _forget(db: sqlite3.Connection, project: str | None, before: float, now: float) -> None:
    starts = _session_starts(db)
    projects = queries.session_projects(db)
    forgetting.forget(db, project, before)
    remaining = _session_starts(db)
    # A session that is cut short starts later than it did.
    touched = [session for session, start in starts.items() if remaining.get(session) != start]
    cleanup.remove_history(touched, {projects[session] for session in touched})
    for session in starts.keys() - remaining.keys():
        cleanup.remove_session(session)
    with faults.Contained("after_forget ratchet"):
        learning.drop_forgotten(db)
        ratchet.after_forget(db)
    with faults.Contained("after_forget routing"):
        routing.after_forget(db, now)
    scan.renew_features(db, now)
    forgetting.erase_freed_space(db)


def _session_starts(db: sqlite3.Connection) -> dict[str, float]:
    return dict(db.execute("SELECT id, started FROM session"))
