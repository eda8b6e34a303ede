"""`sprag report --html`: writes the page."""

import os
import sqlite3
import sys
from argparse import Namespace
from pathlib import Path

from sprag import text
from sprag.app.page import document, figures
from sprag.errors import SpragError, UsageError
from sprag.host import gate
from sprag.messages import t
from sprag.pricing.prices import Prices
from sprag.store.queries import Window
from sprag.terminal.context import Context

FILE_NAME = "report.html"


def write(args: Namespace, context: Context, db: sqlite3.Connection, prices: Prices, window: Window) -> int:
    if args.by or args.format == "csv":
        raise UsageError(t("page.conflict", flag="--by" if args.by else "--format csv"))
    found = figures.Figures(db, prices, window, context.directory, context.now)
    page = document.render(found, args.threshold, demo="--demo" in sys.argv)
    path = _save(page, args.html, context)
    if args.json or args.format == "json":
        context.json({"output": path})
    else:
        context.say(t("page.written", path=text.path(path), address=Path(path).as_uri()))
        if found.nothing_found:
            context.say(found.nothing_found)
    return 0


def _save(page: str, named: str, context: Context) -> str:
    # Under `/sprag` no shell has expanded the tilde.
    path = os.path.abspath(os.path.expanduser(named) or os.path.join(context.project, gate.WORK_FOLDER, FILE_NAME))
    if os.path.isdir(path) or named.endswith(("/", os.sep)):
        path = os.path.join(path, FILE_NAME)
    try:
        gate.check(path, context.project)
        if not named:
            gate.work_folder(context.project)
        if os.path.lexists(path) and not _is_report(path, context.project):
            raise SpragError(t("page.not_a_report", path=text.path(path)))
        gate.write(path, page.encode("utf-8", "replace"), context.project, mode=0o600)
    except OSError as error:
        raise SpragError(t("page.unwritable", path=text.path(path), cause=error.strerror)) from error
    return path


def _is_report(path: str, folder: str) -> bool:
    if not os.path.isfile(path):  # opening a pipe would wait for ever
        return False
    return gate.read(path, folder, len(document.SIGNATURE)) == document.SIGNATURE.encode()
