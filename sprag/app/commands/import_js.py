"""`sprag import`: bring in the JavaScript Sprag's rules, dismissals, ledger and preferences. It can be repeated."""

import os
import re
import sqlite3
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from sprag import config, text
from sprag.app.commands import export
from sprag.app.legacy import files as state
from sprag.app.legacy import hooks
from sprag.config import edit, validity
from sprag.errors import SpragError
from sprag.host import paths, project
from sprag.messages import t
from sprag.pricing import prices
from sprag.routing import model_file, registry, standing
from sprag.store import database
from sprag.terminal import history
from sprag.terminal.context import Context
from sprag.terminal.parser import add_json

KINDS = NEW, KNOWN, SKIPPED = "imported", "already_there", "skipped"

Step = Callable[[sqlite3.Connection, dict[str, Any], float], Iterator[str]]


def configure(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--history", metavar="FILE", help=t("export.history"))
    source.add_argument("--from", dest="folder", metavar="FOLDER", help=t("import_js.folder"))
    add_json(parser)


def run(args: Namespace, context: Context) -> int:
    if args.history is not None:
        return export.merge(args, context)
    if args.folder and not os.path.isdir(os.path.expanduser(args.folder)):
        raise SpragError(t("import_js.no_folder", path=text.plain(args.folder)))
    places = [os.path.expanduser(args.folder)] if args.folder else state.folders()
    db = history.open_store(context)
    counts: dict[str, Counter[str]] = {name: Counter() for name in _STEPS}
    problems = []
    for name, (file_name, step) in _STEPS.items():
        try:
            counts[name].update(step(db, state.read(places, file_name), context.now))
        except SpragError as error:  # one bad file does not hold up the others
            problems.append(str(error))
    # Renewing would replace its ratchet-model.md, so where there is one that waits for the next scan.
    its_files = model_file.foreign({rule.project for rule in registry.all_rules(db)})
    if not its_files:
        standing.renew(db, prices.load(), context.now, context.directory)
    active = hooks.still_active(context.directory)
    if args.json:
        summary = {name: {kind: count[kind] for kind in KINDS} for name, count in counts.items()}
        context.json({"folders": places, **summary, "active_hooks": active, "problems": problems})
    else:
        _show(context, db, places, counts, its_files)
    for path, names in active.items():
        context.warn(t("import_js.hooks_active", path=text.path(path), names=text.plain(", ".join(names))))
    for problem in dict.fromkeys(problems):
        context.warn(f"sprag: {problem}")
    return 1 if problems else 0


def _show(
    context: Context, db: sqlite3.Connection, places: list[str], counts: dict[str, Counter[str]], its_files: list[str]
) -> None:
    if not places:
        context.say(t("import_js.nothing"))
        return
    context.say(t("import_js.title", path=text.plain(", ".join(map(paths.tilde, places)))))
    rows = [[t(f"import_js.{name}"), *(str(count[kind]) for kind in KINDS)] for name, count in counts.items()]
    context.table(["", t("import_js.new"), t("import_js.known"), t("import_js.skipped")], rows, "lrrr")
    if any(count[SKIPPED] for count in counts.values()):
        context.say(t("import_js.why_skipped"))
    runs, usd = registry.imported_estimate(db)
    if runs:
        context.say(t("import_js.its_estimate", usd=text.money(usd)))
    if counts["rules"][NEW]:
        context.say(t("import_js.on_trial"))
    for path in its_files:
        context.say(t("import_js.model_file", path=text.path(path)))


def _rules(db: sqlite3.Connection, content: dict[str, Any], now: float) -> Iterator[str]:
    for work in state.rules(content):
        known = len(registry.all_rules(db))
        key = project.key(project.root(work.project)) if work and work.project else None
        if not work or not registry.import_rule(db, work.tier, work.category, key, now, suspended=work.suspended):
            yield SKIPPED
        else:
            yield NEW if len(registry.all_rules(db)) > known else KNOWN


def _dismissals(db: sqlite3.Connection, content: dict[str, Any], now: float) -> Iterator[str]:
    # It names a project as Claude Code names the transcripts' folder, which cannot be turned back into a path.
    projects = {}
    for key, cwd in db.execute("SELECT DISTINCT project, cwd FROM session"):
        for name in (project.name(key), key, cwd):
            projects[name] = projects[re.sub(r"[^A-Za-z0-9]", "-", name)] = key
    for work in state.dismissals(content):
        if not work or work.project not in projects or not registry.is_known(work.tier, work.category):
            yield SKIPPED
        else:
            yield NEW if registry.import_dismissal(db, work.tier, work.category, projects[work.project]) else KNOWN


def _ledger(db: sqlite3.Connection, content: dict[str, Any], now: float) -> Iterator[str]:
    with database.transaction(db):
        added = [run and registry.import_run(db, *run) for run in state.runs(content)]
    return (SKIPPED if each is None else NEW if each else KNOWN for each in added)


def _preferences(db: sqlite3.Connection, content: dict[str, Any], now: float) -> Iterator[str]:
    """What the user has set in this Sprag stays."""
    validity.require_valid()
    theirs = state.preferences(content)
    if new := {key: value for key, value in theirs.items() if not config.is_set(key)}:
        edit.update(new)
    return (NEW if key in new else KNOWN for key in theirs)


def _aliases(db: sqlite3.Connection, content: dict[str, Any], now: float) -> Iterator[str]:
    validity.require_valid()
    theirs, ours = state.aliases(content), config.get("prices.aliases")
    if theirs.keys() - ours.keys():
        edit.update({"prices.aliases": {**theirs, **ours}})
    return (KNOWN if pattern in ours else NEW for pattern in theirs)


_STEPS: dict[str, tuple[str, Step]] = {
    "rules": ("model-rules.json", _rules),
    "dismissals": ("route-scan.json", _dismissals),
    "ledger": ("delegation-ledger.json", _ledger),
    "preferences": ("config.json", _preferences),
    "aliases": ("profile-map.json", _aliases),
}
