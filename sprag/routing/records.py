"""Each rule's runs and matches. A hook renews these after every run, so finished sessions are not read again."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence

from sprag.pricing.prices import Prices
from sprag.routing import ledger, queries
from sprag.routing.health import Health, Match, Run
from sprag.routing.routes import Route


def healths(db: sqlite3.Connection, prices: Prices, all_rules: Sequence[Route]) -> list[Health]:
    runs: dict[int, list[Run]] = {rule.number: [] for rule in all_rules}
    matches: dict[int, list[Match]] = {rule.number: [] for rule in all_rules}
    for record in of_sessions(db, prices, all_rules):
        for entry in record.entries:
            if entry.rule:
                runs[entry.rule].append(Run(entry.time, entry.outcome, entry.net))
        for number, time, followed in record.matches:
            matches[number].append(Match(time, followed))
    return [Health(rule, runs[rule.number], matches[rule.number]) for rule in all_rules]


def of_sessions(db: sqlite3.Connection, prices: Prices, all_rules: Sequence[Route]) -> Iterable[ledger.Record]:
    """Those in whose project a rule had begun."""
    if not all_rules:
        return []
    ruled = [
        row
        for row in queries.sessions_since(db, min(rule.periods[0][0] for rule in all_rules))
        if any(rule.periods[0][0] <= row["ended"] and rule.project in ("", row["project"]) for rule in all_rules)
    ]
    return ledger.records(db, ruled, prices, all_rules)
