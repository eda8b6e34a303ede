"""Each rule's runs and matches. A hook renews these after every run, so finished sessions are not read again."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence

from sprag import __version__, config, files
from sprag.pricing.prices import Prices
from sprag.routing import attribution, ledger, queries, state
from sprag.routing.economics import Net
from sprag.routing.health import Health, Match, Run
from sprag.routing.routes import Route
from sprag.routing.threads import Session


def healths(all_rules: Sequence[Route], sessions: dict[str, state.SessionRecord]) -> list[Health]:
    runs: dict[int, list[Run]] = {rule.number: [] for rule in all_rules}
    matches: dict[int, list[Match]] = {rule.number: [] for rule in all_rules}
    for record in sessions.values():
        for number, time, outcome, net in record["runs"]:
            runs[number].append(Run(time, outcome, Net(*net) if net else None))
        for number, time, followed in record["matches"]:
            matches[number].append(Match(time, followed))
    return [Health(rule, runs[rule.number], matches[rule.number]) for rule in all_rules]


def of_sessions(db: sqlite3.Connection, prices: Prices, all_rules: Sequence[Route]) -> dict[str, state.SessionRecord]:
    """By session id. Sessions that have not changed come from the cache."""
    if not all_rules:
        return {}
    cached = state.RECORDS.read() or {}
    basis = f"{__version__} {prices.collected} {files.stamp(config.path())}"
    found = {}
    for row in queries.sessions_since(db, min(rule.periods[0][0] for rule in all_rules)):
        # What became of a rule after a session ended changes nothing in it.
        held = [
            (rule.number, rule.agent, start, min(end or row["ended"], row["ended"]))
            for rule in all_rules
            for start, end in rule.periods
            if start <= row["ended"] and rule.project in ("", row["project"])
        ]
        if held:
            key, record = f"{basis} {row['extent']} {held}", cached.get(row["id"])
            if not record or record["key"] != key:
                record = _record(db, Session(db, row), prices, all_rules, key)
            found[row["id"]] = record
    return found


def _record(
    db: sqlite3.Connection, session: Session, prices: Prices, all_rules: Sequence[Route], key: str
) -> state.SessionRecord:
    entries = ledger.of_session(db, session, prices, all_rules)
    causes = {entry.call: entry.rule for entry in entries if entry.rule}
    matches = []
    for episode in session.episodes.values():
        followed = {causes[call.id] for call in episode.calls if call.id in causes}
        hinted = attribution.matched(session, episode, all_rules)
        # Taking a merged rule's other tier follows the hint too.
        for number in sorted(followed or hinted):
            matches.append((number, episode.steps[-1].time, number in followed))
    runs = [(entry.rule, entry.time, entry.outcome, entry.net) for entry in entries if entry.rule]
    return {"key": key, "runs": runs, "matches": matches}
