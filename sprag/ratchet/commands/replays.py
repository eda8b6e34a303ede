"""How a trigger's replay over history is shown, and what is suggested for a rule that does not hold."""

from __future__ import annotations

import re
import sqlite3
from typing import Any

from sprag import clock, text
from sprag.messages import t
from sprag.ratchet.rules import RatchetRule, conditions, levels, triggers
from sprag.ratchet.tracking.record import Record

_EXAMPLES = 3
_EXAMPLE_CELLS = 90
_PATH_PARTS = 3


def lines(replay: Record) -> list[str]:
    if _is_about_failures(replay.rule):
        return [t("ratchet.replay", n=len(replay.hits), failed=len(replay.fired_failed))]
    sessions = len({hit["session"] for hit in replay.hits})
    summary = "learn.replay" if replay.hits else "learn.replay_none"
    found = [t(summary, n=len(replay.hits), sessions=t("report.sessions", n=sessions))]
    if conditions.is_conditional(replay.rule.trigger):
        found.append(t("learn.coverage", judged=replay.matched - replay.unjudged, n=replay.matched))
    return found + [
        t("learn.example", day=clock.local_day(hit["time"]), call=call_of(replay.rule, hit))
        for hit in _examples(replay)
    ]


def as_json(replay: Record) -> dict[str, Any] | None:
    counts = {"fired": len(replay.hits), "failed": len(replay.fired_failed)}
    if not replay.rule.on or _is_about_failures(replay.rule):
        return counts if replay.rule.on else None
    return {
        **counts,
        "matched": replay.matched,
        "unjudged": replay.unjudged,
        "examples": [
            {"id": hit["id"], "time": hit["time"], "call": call_of(replay.rule, hit)} for hit in _examples(replay)
        ],
    }


def firmer(rule: RatchetRule) -> str:
    if not rule.on:
        return t("learn.suggest_trigger", number=rule.number, scope=rule.scope)
    level = levels.next_level(rule)
    return t("ratchet.suggest_level", number=rule.number, level=level, scope=rule.scope) if level else ""


def _is_about_failures(rule: RatchetRule) -> bool:
    """Such a rule is judged by how its calls went, and any other by what they were."""
    return not (rule.forbids or "learned" in rule.details or conditions.is_conditional(rule.trigger))


def _examples(replay: Record) -> list[sqlite3.Row]:
    """The last hit in each of the latest sessions."""
    by_session = {hit["session"]: hit for hit in replay.hits}
    return sorted(by_session.values(), key=lambda hit: hit["time"])[-_EXAMPLES:]


def call_of(rule: RatchetRule, hit: sqlite3.Row) -> str:
    """Of a command line, the command that matched; of a path, its end."""
    call = triggers.Call(hit["tool"], hit["target"])
    if call.tool in triggers.ON_FILES:
        return text.plain(f"{call.tool} " + "/".join(re.split(r"[/\\]", call.target)[-_PATH_PARTS:]))
    matched = (call.commands[at].words for at in conditions.positions(rule.trigger, call) if call.commands)
    return text.clip(text.plain(" ".join(next(matched, [call.tool, call.target]))), _EXAMPLE_CELLS)
