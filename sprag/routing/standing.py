"""Keeps all that follows from the rules current: suspensions, the files, and what hooks and the statusline read."""

from __future__ import annotations

import sqlite3
from collections import namedtuple

from sprag import clock, files, packages
from sprag.host import agents, memory, paths, project
from sprag.pricing.prices import Prices
from sprag.routing import economics, model_file, published, ranks, records, registry, routes
from sprag.routing.health import Health

_LOCK_WAIT = 2

# `healths` leaves out removed rules, and `saved` does not. `unwritten` maps a scope to the error that its file met.
Standing = namedtuple("Standing", "healths saved backups unwritten")


def renew(db: sqlite3.Connection, prices: Prices, now: float, directory: str = "") -> Standing:
    """`directory` is the caller's, whose CLAUDE.md may import a file that is about to go."""
    # Without the lock, a slow scan could publish a rule that was removed meanwhile.
    with files.Lock(paths.state("locks", "routing"), _LOCK_WAIT):
        healths = records.of_rules(db, prices, registry.all_rules(db))
        if breached := [health for health in healths if health.rule.state == routes.ON and health.breach]:
            for health in breached:
                registry.end(db, health.rule.number, routes.SUSPENDED, health.breach, now)
            healths = records.of_rules(db, prices, registry.all_rules(db))
        nets = [health.saved for health in healths if health.saved]
        saved = economics.total(nets) if nets else None
        kept = [health for health in healths if health.rule.state != routes.REMOVED]
        for health in kept:
            health.rule = _with_existing_agent(health.rule)
        # A session that is still open must hear that a rule it knows was removed.
        lately = [health for health in healths if health not in kept and health.rule.periods[-1][1] > now - clock.DAY]
        _publish(db, kept + lately, saved)
        backups, unwritten = [], {}
        for scope in sorted({health.rule.project for health in healths}):
            try:
                if backup := model_file.write(scope, [each for each in kept if each.rule.project == scope], directory):
                    backups.append(backup)
            except OSError as error:  # hooks give the model its rules without the file
                unwritten[scope] = error
    return Standing(kept, saved, backups, unwritten)


def _with_existing_agent(rule: routes.Route) -> routes.Route:
    """Sprag's agent stands in for one of the user's that is gone or has moved to another tier."""
    usual = routes.default_agent(*rule[:3])
    if rule.agent == usual or not packages.activate("cli"):
        return rule
    own = agents.find(project.on_disk(rule.project)).get(rule.agent)
    return rule if own and ranks.of_model(own.model) == ranks.of_tier(rule.tier) else rule._replace(agent=usual)


def _publish(db: sqlite3.Connection, healths: list[Health], saved: economics.Net | None) -> None:
    proposed = registry.current_candidates(db)
    notes = {
        published.RULES: [
            {"rule": health.rule._asdict(), "record": health.record, "sample": health.sample} for health in healths
        ],
        published.CANDIDATES: [
            {"number": each.number, "rule": each.rule._asdict(), "projects": each.projects, "low": each.net.low}
            for each in proposed
        ],
    }
    chip = {
        "saved_low_usd": saved.low if saved else None,
        "candidates": [{"id": f"R{each.number}", "project": each.rule.project or None} for each in proposed],
        "suspended": [
            {"number": health.rule.number, "project": health.rule.project or None}
            for health in healths
            if health.rule.state == routes.SUSPENDED
        ],
    }
    user = memory.of_user()
    user.write("routing", chip)
    for name, value in notes.items():
        if value:
            user.write(name, value)
        else:
            user.forget(name)  # so that a hook's check for work is one failed open
