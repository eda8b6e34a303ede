"""Each rule's runs and matches. A hook renews these after every run, so finished sessions are not read again."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from functools import partial

from sprag.pricing.prices import Prices
from sprag.routing import attribution, ledger, queries
from sprag.routing.economics import Net
from sprag.routing.health import Health, Match, Run
from sprag.routing.routes import Route
from sprag.routing.threads import Session
from sprag.store import derived
from sprag.typed import NamedTuple


class Record(NamedTuple):
    """Of one session."""

    runs: Sequence[tuple[int, float, str, tuple[float, float] | None]]  # rule, time, outcome, net
    matches: list[tuple[int, float, bool]]  # rule, time, whether it was followed


def healths(db: sqlite3.Connection, prices: Prices, all_rules: Sequence[Route]) -> list[Health]:
    runs: dict[int, list[Run]] = {rule.number: [] for rule in all_rules}
    matches: dict[int, list[Match]] = {rule.number: [] for rule in all_rules}
    for record in of_sessions(db, prices, all_rules):
        for number, time, outcome, net in record.runs:
            runs[number].append(Run(time, outcome, Net(*net) if net else None))
        for number, time, followed in record.matches:
            matches[number].append(Match(time, followed))
    return [Health(rule, runs[rule.number], matches[rule.number]) for rule in all_rules]


def of_sessions(db: sqlite3.Connection, prices: Prices, all_rules: Sequence[Route]) -> list[Record]:
    if not all_rules:
        return []
    wanted, priced_by = [], prices.digest()
    for row in queries.sessions_since(db, min(rule.periods[0][0] for rule in all_rules)):
        # What became of a rule after a session ended changes nothing in it.
        held = [
            (rule.number, rule.agent, start, min(end or row["ended"], row["ended"]))
            for rule in all_rules
            for start, end in rule.periods
            if start <= row["ended"] and rule.project in ("", row["project"])
        ]
        if held:
            make = partial(_record, row["id"], row["project"], prices, all_rules)
            wanted.append(derived.Wanted(row["id"], "record", make, (priced_by, held)))
    return list(map(Record._make, derived.kept(db, wanted)))


def _record(id: str, project: str, prices: Prices, all_rules: Sequence[Route], db: sqlite3.Connection) -> Record:
    session = Session(db, id, project)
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
    return Record(runs, matches)
