"""`sprag export` and `sprag import --history`: one person's history, from one machine to another."""

import os
from argparse import ArgumentParser, Namespace

from sprag import text
from sprag.app.commands import scan
from sprag.errors import SpragError
from sprag.host import gate, paths, project
from sprag.messages import t
from sprag.store import database, exchange, queries
from sprag.store.queries import Window
from sprag.terminal import history
from sprag.terminal.context import Context
from sprag.terminal.parser import add_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=t("export.file"))
    add_json(parser)


def run(args: Namespace, context: Context) -> int:
    path = gate.check(os.path.abspath(os.path.expanduser(args.file)), context.project)
    shown = text.path(path)
    if not os.path.isdir(os.path.dirname(path)):
        raise SpragError(t("import_js.no_folder", path=text.path(os.path.dirname(path))))
    if os.path.realpath(path) == os.path.realpath(database.path()) or (
        os.path.lexists(path) and not exchange.is_store(path)
    ):
        raise SpragError(t("export.taken", path=shown))
    db = history.open_store(context)
    exchange.write_snapshot(db, path)
    sessions = queries.count_sessions(db, Window())
    if args.json:
        context.json({"path": path, "session_count": sessions})
    else:
        context.say(t("export.written", n=sessions, path=shown, name=text.plain(os.path.basename(path))))
    return 0


def merge(args: Namespace, context: Context) -> int:
    path = os.path.abspath(os.path.expanduser(args.history))
    if not os.path.isfile(path):
        raise SpragError(t("harness.no_file", path=text.path(path)))
    if not paths.state_is_writable():
        raise SpragError(t("export.read_only", path=text.path(paths.state())))
    theirs = exchange.read_snapshot(path)
    db = history.open_store(context)
    before, offered = queries.count_sessions(db, Window()), queries.count_sessions(theirs, Window())
    matched = exchange.merge(db, theirs, project.key(context.project))
    added = queries.count_sessions(db, Window()) - before
    scan.renew_features(db, context.now)
    if args.json:
        context.json({"sessions_offered": offered, "sessions_added": added, "projects_matched": matched})
        return 0
    context.say(t("export.merged", added=added, offered=offered, path=text.path(path)))
    for key, ours in matched.items():
        context.say(f"  {text.plain(key)} → {text.path(ours)}")
    return 0
