"""Which scope, rule or candidate a ratchet command means."""

from __future__ import annotations

import re
import shlex
import sqlite3
from argparse import Namespace
from collections.abc import Iterable, Sequence

from sprag import text
from sprag.errors import SpragError
from sprag.host import project
from sprag.messages import t
from sprag.ratchet import rules
from sprag.ratchet.learning import proposals
from sprag.ratchet.learning.queries import Proposal
from sprag.ratchet.repeats import candidates
from sprag.ratchet.rules import RatchetRule, conditions, validity
from sprag.terminal.context import Context


def scope_of(args: Namespace, context: Context, words: Sequence[str]) -> str:
    """The scope that was named, else the one that the user picks. `words` repeat the command for the hint."""
    scope = args.scope or context.choose(t("ratchet.which_scope"), rules.SCOPES)
    if not scope:
        raise SpragError(t("ratchet.needs_scope", command=" ".join(map(_quoted, [args.subcommand, *words]))))
    return str(scope)


def trigger_words(args: Namespace) -> list[str]:
    options = [(validity.flag(name), getattr(args, name) or ()) for name in conditions.FIELDS]
    options.append(("--text", [args.text] if args.text else ()))
    switches = [f"--{name}" for name in ("forbids", "anyway") if getattr(args, name)]
    return [word for flag, values in options for value in values for word in (flag, value)] + switches


def rules_numbered(
    args: Namespace, context: Context, numbers: Sequence[int], words: Sequence[str]
) -> list[RatchetRule]:
    """A scope is needed only where both files have rules."""
    here = rules.listed(context.project, context.directory)
    filled = list(dict.fromkeys(rule.scope for rule in here))
    if args.scope or len(filled) < 2:
        scope = args.scope or (filled or rules.scopes(context.project))[0]
    else:
        scope = scope_of(args, context, words)
    listed = [rule for rule in here if rule.scope == scope] or rules.load(scope, context.project)  # to say why none
    for number in numbers:
        if not 0 < number <= len(listed):
            raise SpragError(
                t("ratchet.no_rule", number=number, n=len(listed), path=text.path(rules.path(scope, context.project)))
            )
    return [listed[number - 1] for number in sorted(set(numbers))]


def is_candidate_id(word: str) -> bool:
    return bool(re.fullmatch(r"[Ff#]?[0-9]{1,9}", word))


def candidate_named(db: sqlite3.Connection, word: str) -> candidates.Candidate | Proposal:
    number = int(word.lstrip("Ff#")) if is_candidate_id(word) else 0
    found = proposals.named(db, f"F{number}") or candidates.named(db, number)
    if found is None:
        raise SpragError(t("ratchet.no_candidate", id=text.plain(word)))
    return found


def label(rule: RatchetRule) -> str:
    return t("ratchet.rule_project" if rule.scope == "project" else "ratchet.rule_global", number=rule.number)


def _quoted(word: str) -> str:
    """So that both a shell and `/sprag` read it back as one word."""
    word = text.plain(word)
    if shlex.quote(word) == word or re.search(r'["`$\\!]', word):
        return shlex.quote(word)
    return f'"{word}"'


def suggested_scope(scope: str, projects: Iterable[str]) -> str:
    """A project that is not on this machine has no rule file, so there only a global rule can be made."""
    return scope if any(map(project.on_disk, projects)) else "global"
