"""`ratchet evidence`, and `sprag learn`, which sets the session's model to work on it."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from sprag import text
from sprag.errors import SpragError
from sprag.host import project
from sprag.messages import t
from sprag.ratchet.learning import brief, digest
from sprag.ratchet.learning.digest import Digest
from sprag.terminal import history, periods
from sprag.terminal.context import Context
from sprag.terminal.parser import add_json


def configure(parser: ArgumentParser) -> None:
    add_window(parser)
    add_json(parser)


def add_window(parser: ArgumentParser) -> None:
    periods.add_window(parser, periods.ALL_DAYS, t("learn.help_days"))


def run(args: Namespace, context: Context) -> int:
    notice, instructions = prepare(args, context)
    if args.json:
        context.json({"notice": notice, "instructions": instructions})
    else:
        context.say(t("learn.needs_claude") if context.interactive else instructions)
    return 0


def prepare(args: Namespace, context: Context) -> tuple[str, str]:
    """What the user is told first, and what the model is to do."""
    found = _digest(args, context)
    if not found.failures and (len(found.sessions) < 2 and not (found.messages and found.rules)):
        raise SpragError(t("learn.too_little"))
    tokens = text.count(float(f"{found.tokens() + text.tokens(brief.text('', ())):.2g}"))
    notice = t("learn.notice", tokens=tokens, messages=len(found.messages), sessions=len(found.sessions))
    chosen = {name: getattr(args, name) for name in ("days", "hours", "since", "until", "project")}
    options = [f"--{name}={value}" for name, value in chosen.items() if value] + ["--all"] * args.all
    return notice, brief.text(notice, options)


def show_evidence(args: Namespace, context: Context) -> int:
    found = _digest(args, context)
    if args.json:
        context.json(found.as_json())
        return 0
    pages = found.pages()
    if args.page > len(pages):
        raise SpragError(t("learn.no_page", page=args.page, n=len(pages)))
    if not pages[0]:
        context.say(t("learn.no_messages"))
        return 0
    sizes = {"messages": len(found.messages), "sessions": len(found.sessions), "tokens": text.count(found.tokens())}
    context.say(t("learn.page", page=args.page, pages=len(pages), **sizes))
    context.say("\n".join(["<evidence>", *pages[args.page - 1], "</evidence>"]))
    if args.page < len(pages):
        context.say(t("learn.next_page", page=args.page + 1))
    else:
        context.say(t("learn.last_page"))
        if found.left_out:
            context.say(t("learn.left_out", n=found.left_out, budget=digest.BUDGET_CHARS))
    return 0


def _digest(args: Namespace, context: Context) -> Digest:
    db = history.open_store(context)
    window = periods.window(args, context, db)
    if window.projects is None and not args.all:
        window = window._replace(projects=[project.key(context.project)])
    return Digest(db, window, context.project, context.directory, args.all)
