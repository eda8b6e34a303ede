"""`sprag doctor`: what is wrong and how to mend it, in words that are safe to paste into a bug report."""

import os
import re
import sqlite3
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator

from sprag import secrets, text
from sprag.app.doctor import NOTE, OK, PROBLEM, Finding, data, installation
from sprag.host import paths
from sprag.messages import t
from sprag.terminal.context import Context
from sprag.terminal.parser import add_json

CHECKS: dict[str, Callable[[str], Iterator[Finding]]] = {
    "python": installation.python,
    "packages": installation.environment,
    "plugin": installation.plugin,
    "hooks": installation.hooks,
    "statusline": installation.statusline,
    "settings": installation.configuration,
    "store": data.store,
    "transcripts": data.transcripts,
    "rules": data.rules,
    "prices": data.pricing,
    "faults": data.recent_faults,
}
_SIGNS = {OK: "✓", NOTE: "·", PROBLEM: "✗"}


def configure(parser: ArgumentParser) -> None:
    add_json(parser)


def run(args: Namespace, context: Context) -> int:
    labels = {name: t(f"doctor.check_{name}") for name in CHECKS}
    indent = max(map(text.width, labels.values())) + 2
    found = []
    for name, check in CHECKS.items():
        for status, *words in _examine(check, context.directory):
            detail, remedy = (_anonymous(each, context) for each in words)
            found.append({"check": name, "status": status, "detail": detail, "remedy": remedy or None})
            if not args.json:
                context.say(f"{_SIGNS[status]} {labels[name]}{' ' * (indent - text.width(labels[name]))}{detail}")
                if remedy:
                    context.say(f"  {' ' * indent}→ {remedy}")
    problems = sum(each["status"] == PROBLEM for each in found)
    if args.json:
        context.json({"problems": problems, "findings": found})
    else:
        context.say("\n" + (t("doctor.problems", n=problems) if problems else t("doctor.healthy")))
    return 1 if problems else 0


def _examine(check: Callable[[str], Iterator[Finding]], directory: str) -> Iterator[Finding]:
    try:
        yield from check(directory)
    except sqlite3.DatabaseError:
        yield Finding(NOTE, t("doctor.needs_store"))
    except Exception as error:  # one check that cannot run must not hide the others
        yield Finding(PROBLEM, t("doctor.check_failed", cause=f"{type(error).__name__}: {error}"), t("doctor.report"))


def _anonymous(words: str, context: Context) -> str:
    """Without secrets, account numbers, or folder names that could give away a person or a client."""
    home = os.path.expanduser("~")
    places = {context.directory: "<project>", context.project: "<project>", home: "~"}
    if paths.config_dir() != os.path.join(home, ".claude"):
        places[paths.config_dir()] = "<config>"
    if paths.state() != os.path.join(paths.config_dir(), "sprag"):
        places[paths.state()] = "<SPRAG_HOME>"
    for folder in sorted(places, key=len, reverse=True):
        if len(folder) > 1:
            words = words.replace(folder, places[folder]).replace(paths.tilde(folder), places[folder])
    return re.sub(r"\b\d{12}\b", secrets.MASK, text.plain(secrets.mask(words)))
