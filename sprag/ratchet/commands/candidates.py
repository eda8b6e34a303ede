"""`ratchet candidates` and `dismiss`."""

from __future__ import annotations

import sqlite3
from argparse import Namespace
from typing import Any

from sprag.host import project
from sprag.messages import t
from sprag.ratchet.commands import choice
from sprag.ratchet.commands import proposals as proposed
from sprag.ratchet.learning import proposals
from sprag.ratchet.learning.queries import Proposal
from sprag.ratchet.repeats import candidates, notices
from sprag.ratchet.repeats import queries as ratchet_queries
from sprag.ratchet.repeats.candidates import Candidate
from sprag.store import queries
from sprag.terminal import history, periods
from sprag.terminal.context import Context

SHOWN = 8


def list_candidates(args: Namespace, context: Context) -> int:
    db = history.open_store(context)
    failures = candidates.find(db)
    failures = [each for each in failures if each.dismissed] if args.dismissed else candidates.still_open(db, failures)
    window = periods.window(Namespace(**{**vars(args), "all": False}), context, db)  # here `--all` lifts the cap

    def is_asked_for(each: Candidate | Proposal) -> bool:
        if window.projects is not None and not set(window.projects).intersection(each.projects):
            return False
        is_dated = args.days or args.since or args.until
        return not is_dated or any(window.since <= time < window.until for time in _times(each))

    worded = proposals.dismissed(db) if args.dismissed else proposals.waiting(db)
    most = None if args.all or args.json else SHOWN
    found: list[Candidate | Proposal] = [
        *filter(is_asked_for, worded),
        *candidates.as_shown(db, list(filter(is_asked_for, failures)), project.key(context.project), most),
    ]
    notices.renew_chips(db, None if args.dismissed else failures)
    if args.json:
        context.json({"candidates": [as_json(db, each) for each in found]})
    elif not found and queries.latest_activity(db) is None:
        context.say(periods.nothing_found(db, queries.Window(), context.now, "ratchet candidates"))
    elif not found:
        context.say(t("ratchet.none_dismissed" if args.dismissed else "ratchet.no_candidates"))
    else:
        shown = found[:most]
        context.say("\n\n".join(describe(db, each, 2) for each in shown) + "\n")
        if len(found) > len(shown):
            context.say(t("ratchet.more_candidates", n=len(found) - len(shown)))
        context.say(t("ratchet.dismissed_hint" if args.dismissed else "ratchet.candidates_hint", id=found[0].id))
    return 0


def dismiss(args: Namespace, context: Context) -> int:
    db = history.open_store(context)
    named = [choice.candidate_named(db, word) for word in args.ids]
    for candidate in named:
        ratchet_queries.set_dismissed(db, candidate.number, not args.undo)
    notices.renew_chips(db)
    ids = [candidate.id for candidate in named]
    if args.json:
        context.json({"restored" if args.undo else "dismissed": ids})
    else:
        context.say(t("ratchet.restored" if args.undo else "ratchet.dismissed", ids=" ".join(ids)))
    return 0


def describe(db: sqlite3.Connection, candidate: Candidate | Proposal, places: int, replayed: bool = False) -> str:
    """With the first place and the latest ones, `places` in all."""
    if isinstance(candidate, Proposal):
        return proposed.describe(db, candidate, places, replayed)
    draft, occurrences = candidate.draft, candidate.occurrences
    named = [occurrences[0], *occurrences[1:][1 - places :]]
    lines = [
        t("ratchet.candidate", id=candidate.id, what=draft.what, times=len(occurrences), n=len(candidate.sessions)),
        t("ratchet.candidate_error", error=draft.error),
        *(t("ratchet.candidate_seen", place=notices.place(occurrence[0])) for occurrence in named),
        t("ratchet.candidate_draft", draft=draft.text if draft.ready else t("ratchet.no_remedy")),
        t("ratchet.candidate_promote", command=_promote_command(candidate) + ("" if draft.ready else ' --text "…"')),
    ]
    return "\n".join(lines)


def as_json(db: sqlite3.Connection, candidate: Candidate | Proposal, replayed: bool = False) -> dict[str, Any]:
    if isinstance(candidate, Proposal):
        return proposed.as_json(db, candidate, replayed)
    draft = candidate.draft
    return {
        "id": candidate.id,
        "tool_use_ids": [row["call"] for row in candidate.failures],
        "sessions": candidate.sessions,
        "projects": candidate.projects,
        "occurrences": len(candidate.occurrences),
        "first_seen": candidate.failures[0]["time"],
        "last_seen": candidate.time,
        "call": draft.what,
        "error": draft.error,
        "draft": draft.text,
        "ready": draft.ready,
        "scope": draft.scope,
        "on": draft.on,
        "unless": draft.unless,
        "command": _promote_command(candidate),
    }


def _times(candidate: Candidate | Proposal) -> list[float]:
    if isinstance(candidate, Proposal):
        return [candidate.time, *(copy.time for copy in candidate.cited)]
    return [row["time"] for row in candidate.failures]


def _promote_command(candidate: Candidate) -> str:
    scope = choice.suggested_scope(candidate.draft.scope, candidate.projects)
    return t("cli.prog", command=f"ratchet promote {candidate.id} --{scope}")
