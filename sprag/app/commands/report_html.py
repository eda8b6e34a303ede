"""`sprag report --html`: writes the page."""

import os
import sqlite3
import sys
from argparse import Namespace
from pathlib import Path

from sprag import files, text
from sprag.app.page import document, figures
from sprag.errors import SpragError, UsageError
from sprag.host import project
from sprag.messages import t
from sprag.pricing.prices import Prices
from sprag.store.queries import Window
from sprag.terminal.context import Context

FILE_NAME = "report.html"


def write(args: Namespace, context: Context, db: sqlite3.Connection, prices: Prices, window: Window) -> int:
    if args.by or args.format == "csv":
        raise UsageError(t("page.conflict", flag="--by" if args.by else "--format csv"))
    found = figures.Figures(db, prices, window, context.project, context.now)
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
    path = os.path.abspath(os.path.expanduser(named) or os.path.join(context.project, ".sprag", FILE_NAME))
    if os.path.isdir(path) or named.endswith(("/", os.sep)):
        path = os.path.join(path, FILE_NAME)
    try:
        if not named:
            project.work_folder(context.project)
        if os.path.lexists(path) and not _is_report(path):
            raise SpragError(t("page.not_a_report", path=text.path(path)))
        files.write_atomic(path, page.encode("utf-8", "replace"), mode=0o600)
    except OSError as error:
        raise SpragError(t("page.unwritable", path=text.path(path), cause=error.strerror)) from error
    return path


def _is_report(path: str) -> bool:
    if not os.path.isfile(path):  # opening a pipe would wait for ever
        return False
    with open(path, "rb") as file:
        return file.read(len(document.SIGNATURE)) == document.SIGNATURE.encode()
