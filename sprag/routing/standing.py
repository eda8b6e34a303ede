"""How the rules stand, and all that follows from it: suspensions, the rule files, and what hooks read."""

from __future__ import annotations

import sqlite3

from sprag import clock, packages
from sprag.host import agents, project
from sprag.pricing.prices import Prices
from sprag.routing import economics, model_file, ranks, records, registry, routes, state
from sprag.routing.economics import Net
from sprag.routing.health import Health
from sprag.routing.routes import Route
from sprag.store import database
from sprag.typed import NamedTuple


class Standing(NamedTuple):
    healths: list[Health]
    removed: list[Health]
    saved: Net | None  # by all of them, the removed ones too


class Written(NamedTuple):
    backups: list[str]  # of other tools' files that were in the way
    failed: dict[str, OSError]  # by scope


def read(db: sqlite3.Connection, prices: Prices, now: float) -> Standing:
    """For reports. A rule that is due for suspension is shown as suspended; `renew` stores that."""
    return _judged(records.healths(db, prices, registry.all_rules(db)), now)


def renew(
    db: sqlite3.Connection, prices: Prices, now: float, directory: str = "", wait: float = database.COMMAND_WAIT
) -> Written:
    """Suspend the rules that are due, publish the rest to hooks, and write the rule files.

    `directory` is the caller's, whose CLAUDE.md may import a file that is about to go.
    """
    with state.PUBLISHING.held(wait):
        stored = registry.all_rules(db)
        standing = _judged(records.healths(db, prices, stored), now)
        were_on = {rule.number for rule in stored if rule.state == routes.ON}
        for rule in (health.rule for health in standing.healths):
            if rule.state == routes.SUSPENDED and rule.number in were_on:
                registry.end(db, rule.number, routes.SUSPENDED, rule.reason, now)
        _publish_routes(standing, now)
        publish_figures(db, standing)
        return _write_files(standing, directory)


def publish_figures(db: sqlite3.Connection, standing: Standing) -> None:
    """The candidates for a session start to name, and the statusline's chip."""
    proposed = registry.current_candidates(db)
    suspended = [health.rule for health in standing.healths if health.rule.state == routes.SUSPENDED]
    state.CHIP.write(
        {
            "saved_low_usd": standing.saved.low if standing.saved else None,
            "candidates": [{"id": f"R{each.number}", "project": each.rule.project or None} for each in proposed],
            "suspended": [{"number": rule.number, "project": rule.project or None} for rule in suspended],
        }
    )
    notes: list[state.CandidateNote] = [
        {"number": each.number, "rule": each.rule._asdict(), "projects": each.projects, "low": each.net.low}
        for each in proposed
    ]
    if notes:
        state.CANDIDATES.write(notes)
    else:
        state.CANDIDATES.forget()


def _judged(healths: list[Health], now: float) -> Standing:
    removed = [health for health in healths if health.rule.state == routes.REMOVED]
    kept = [health for health in healths if health not in removed]
    for health in kept:
        if health.rule.state == routes.ON and health.breach:
            health.rule = health.rule.ended(routes.SUSPENDED, health.breach, now)
        health.rule = _with_existing_agent(health.rule)
    return Standing(kept, removed, economics.total_known(health.saved for health in healths))


def _with_existing_agent(rule: Route) -> Route:
    """Sprag's agent stands in for one of the user's that is gone or has moved to another tier."""
    usual = routes.default_agent(*rule.work)
    if rule.agent == usual or not packages.activate("cli"):
        return rule
    own = agents.find(project.on_disk(rule.project)).get(rule.agent)
    return rule if own and ranks.of_model(own.model) == ranks.of_tier(rule.tier) else rule._replace(agent=usual)


def _publish_routes(standing: Standing, now: float) -> None:
    # A session that is still open must hear that a rule it knows was removed.
    lately = [health for health in standing.removed if health.rule.holds_after(now - clock.DAY)]
    notes: list[state.RouteNote] = [
        {"rule": health.rule._asdict(), "record": health.record, "sample": health.sample}
        for health in standing.healths + lately
    ]
    if notes:
        state.ROUTES.write(notes)
    else:
        state.ROUTES.forget()


def _write_files(standing: Standing, directory: str) -> Written:
    written = Written([], {})
    for scope in sorted({health.rule.project for health in standing.healths + standing.removed}):
        own = [health for health in standing.healths if health.rule.project == scope]
        try:
            if backup := model_file.write(scope, own, directory):
                written.backups.append(backup)
        except OSError as error:  # hooks give the model its rules without the file
            written.failed[scope] = error
    return written
