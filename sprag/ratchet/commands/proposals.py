"""`ratchet propose`, and how a proposal is shown as a candidate."""

from __future__ import annotations

import sqlite3
import sys
from argparse import Namespace
from typing import Any

from sprag import clock, config, encoding, text
from sprag.errors import SpragError, UsageError
from sprag.host import paths, project
from sprag.messages import t
from sprag.ratchet import state
from sprag.ratchet.commands import replays
from sprag.ratchet.commands.choice import label, suggested_scope
from sprag.ratchet.learning import checks, evidence, proposals
from sprag.ratchet.learning.queries import Proposal
from sprag.ratchet.rules import conditions, edits, validity
from sprag.ratchet.tracking import record
from sprag.store.queries import Window
from sprag.terminal import history
from sprag.terminal.context import Context

_QUOTE_CELLS = 140
_WEEK = 7 * clock.DAY
_ENOUGH_SESSIONS, _ENOUGH_MESSAGES = 5, 20


def propose(args: Namespace, context: Context) -> int:
    items = checks.parse(args.proposals if args.proposals not in (None, "-") else _standard_input())
    if not paths.state_is_writable():
        raise SpragError(t("learn.read_only", path=paths.tilde(paths.state())))
    db = history.open_store(context)
    checker = checks.Checker(db, context.project, context.directory)
    accepted, refused = [], []
    for position, item in enumerate(items, 1):
        try:
            accepted.append(checker.take(item))
        except SpragError as error:
            rule = checks.shown(item.get("rule", "")) if isinstance(item, dict) else ""
            refused.append({"position": position, "rule": rule, "cause": str(error)})
    if accepted or not refused:
        state.LEARNED_AT.of(project.key(context.project)).write(context.now)
    if args.json:
        context.json({"accepted": [_outcome_json(db, each, context) for each in accepted], "refused": refused})
    else:
        for outcome in accepted:
            context.say(_outcome_text(db, outcome, context) + "\n")
        for refusal in refused:
            context.say(t("learn.refused", **refusal))
        context.say(t("learn.outcome", accepted=len(accepted), refused=len(refused)))
    return int(bool(refused))


def for_overview(db: sqlite3.Connection, context: Context, most: int) -> list[str]:
    """This project's waiting proposals and, at most once a week, that `learn` has enough new history to read."""
    key = project.key(context.project)
    lines = [_headline(each) for each in proposals.waiting(db) if key in each.projects][:most]
    suggested = state.LEARN_SUGGESTED_AT.of(key)
    if config.notice_on("learn") and paths.state_is_writable() and abs(context.now - (suggested.read() or 0)) >= _WEEK:
        new = evidence.gather(db, Window(state.LEARNED_AT.of(key).read() or 0, projects=[key]))
        sessions = {session for message in new for session in message.sessions}
        if len(sessions) >= _ENOUGH_SESSIONS and len(new) >= _ENOUGH_MESSAGES:
            suggested.write(context.now)
            lines.append(t("learn.suggest", n=len(sessions)))
    return lines


def describe(db: sqlite3.Connection, proposal: Proposal, quotes: int, replayed: bool = False) -> str:
    """With `quotes` messages from early to late. Each is the shortest of its time, which is most to the point."""
    by_time = {copy.time: copy for message in evidence.grouped(proposal.cited) for copy in message.copies}
    said = [by_time[time] for time in sorted(by_time)]
    lines = [_headline(proposal)]
    periods = (said[len(said) * part // quotes : len(said) * (part + 1) // quotes] for part in range(quotes))
    for copy in (min(period, key=lambda copy: len(copy.text)) for period in periods if period):
        lines.append(t("learn.quote", day=clock.local_day(copy.time), words=text.clip(copy.text, _QUOTE_CELLS)))
    if proposal.written:
        lines.append(t("learn.stands_in", path=text.path(proposal.written)))
    if old := proposals.replaced(proposal):
        lines.append(t("learn.replaces", rule=label(old), day=old.date or "?", text=text.plain(old.text)))
    if (trigger := conditions.read(proposal.details)).on:
        replay = replays.lines(_replay(db, proposal)) if replayed else []
        lines += [f"    {line}" for line in (validity.describe(trigger), *replay)]
    return "\n".join([*lines, t("ratchet.candidate_promote", command=_promote_command(proposal))])


def _headline(proposal: Proposal) -> str:
    sessions = len(evidence.sessions_of(proposal.cited))
    heading = t("learn.said_in", n=sessions) if sessions else t("learn.still_broken")
    return f"{proposal.id}  {heading}: {text.plain(proposal.text)}"


def as_json(db: sqlite3.Connection, proposal: Proposal, replayed: bool = False) -> dict[str, Any]:
    """With every key of a failure's candidate."""
    cited, trigger = proposal.cited, conditions.read(proposal.details)
    sessions, old = evidence.sessions_of(cited), proposals.replaced(proposal)
    return {
        "id": proposal.id,
        "tool_use_ids": [],
        "sessions": sessions,
        "projects": proposal.projects,
        "occurrences": len(sessions),
        "first_seen": cited[0].time if cited else None,
        "last_seen": cited[-1].time if cited else None,
        "call": "",
        "error": "",
        "draft": proposal.text,
        "ready": True,
        "scope": proposals.scope_of(proposal),
        **{name: list(getattr(trigger, name)) for name in conditions.FIELDS},
        "command": _promote_command(proposal),
        "messages": [message.as_json() for message in evidence.grouped(cited)],
        "replaces": record.describe(old) if old else None,
        "written_in": proposal.written or None,
        **({"replay": replays.as_json(_replay(db, proposal))} if replayed else {}),
    }


def _promote_command(proposal: Proposal) -> str:
    scope = suggested_scope(proposals.scope_of(proposal), proposal.projects)
    option = "replace" if proposals.replaced(proposal) else scope
    return t("cli.prog", command=f"ratchet promote {proposal.id} --{option}")


def _replay(db: sqlite3.Connection, proposal: Proposal) -> record.Record:
    root = proposals.root_of(proposal)
    rule = edits.preview(proposal.text, proposal.details, proposals.scope_of(proposal), root)
    return record.track_records(db, [rule], root)[0]


def _outcome_text(db: sqlite3.Connection, outcome: checks.Outcome, context: Context) -> str:
    if isinstance(outcome, Proposal):
        return describe(db, outcome, 2, replayed=True)
    if isinstance(outcome, checks.Worded):
        return t("learn.worded", id=outcome.id, text=outcome.text)
    rule = outcome.rule
    times = len(proposals.said_again(db, rule, context.project))
    return t("learn.again", rule=label(rule), n=times, text=text.plain(rule.text), advice=replays.firmer(rule)).strip()


def _outcome_json(db: sqlite3.Connection, outcome: checks.Outcome, context: Context) -> dict[str, Any]:
    if isinstance(outcome, Proposal):
        return as_json(db, outcome, replayed=True)
    if isinstance(outcome, checks.Worded):
        return {"id": outcome.id, "draft": outcome.text}
    times = len(proposals.said_again(db, outcome.rule, context.project))
    return {"rule": record.describe(outcome.rule), "said_again": times}


def _standard_input() -> str:
    if sys.stdin is None or sys.stdin.isatty():
        raise UsageError(t("learn.no_input"))
    return encoding.decode(sys.stdin.buffer.read(4 * checks.MOST_CHARS + 4), replace=True)
