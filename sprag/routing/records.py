"""Each rule's runs and matches. A hook renews these after every run, so finished sessions are not read again."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from typing import Any

from sprag import __version__, config, files
from sprag.host import memory
from sprag.pricing.prices import Prices
from sprag.routing import attribution, ledger, queries
from sprag.routing.economics import Net
from sprag.routing.health import Health, Match, Run
from sprag.routing.routes import Route
from sprag.routing.threads import Session

_CACHE = "routing-records"


def of_rules(db: sqlite3.Connection, prices: Prices, all_rules: Sequence[Route]) -> list[Health]:
    runs: dict[int, list[Run]] = {rule.number: [] for rule in all_rules}
    matches: dict[int, list[Match]] = {rule.number: [] for rule in all_rules}
    for summary in _summaries(db, prices, all_rules) if all_rules else ():
        for number, time, outcome, net in summary["runs"]:
            runs[number].append(Run(time, outcome, Net(*net) if net else None))
        for number, time, followed in summary["matches"]:
            matches[number].append(Match(time, followed))
    return [Health(rule, runs[rule.number], matches[rule.number]) for rule in all_rules]


def forget() -> None:
    memory.of_user().forget(_CACHE)


def _summaries(db: sqlite3.Connection, prices: Prices, all_rules: Sequence[Route]) -> list[dict[str, Any]]:
    before = memory.of_user().read(_CACHE) or {}
    basis = f"{__version__} {prices.collected} {files.stamp(config.path())}"
    after: dict[str, Any] = {}
    for row in queries.sessions_since(db, min(rule.periods[0][0] for rule in all_rules)):
        # What became of a rule after a session ended changes nothing in it.
        held = [
            (rule.number, rule.agent, start, min(end or row["ended"], row["ended"]))
            for rule in all_rules
            for start, end in rule.periods
            if start <= row["ended"] and rule.project in ("", row["project"])
        ]
        if held:
            key, known = f"{basis} {row['version']} {held}", before.get(row["id"])
            fresh = known and known["key"] == key
            after[row["id"]] = known if fresh else {"key": key, **_summary(db, Session(db, row), prices, all_rules)}
    if after != before:
        memory.of_user().write(_CACHE, after)
    return list(after.values())


def _summary(db: sqlite3.Connection, session: Session, prices: Prices, all_rules: Sequence[Route]) -> dict[str, Any]:
    caused = {entry.call: entry for entry in ledger.of_session(db, session, prices, all_rules) if entry.rule}
    matches = []
    for episode in session.episodes.values():
        followed = {caused[call.id].rule for call in episode.calls if call.id in caused}
        hinted = attribution.matched(session, episode, all_rules)
        # Taking a merged rule's other tier follows the hint too.
        for number in sorted(followed or hinted):
            matches.append([number, episode.steps[-1].time, number in followed])
    runs = [[entry.rule, entry.time, entry.outcome, entry.net and list(entry.net)] for entry in caused.values()]
    return {"runs": runs, "matches": matches}
