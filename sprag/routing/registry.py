"""The stored rules, candidates and dismissals. Every function that adds something can be repeated."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Sequence

from sprag.routing import candidates, routes, tiers, wording
from sprag.routing.candidates import Candidate
from sprag.routing.economics import Net
from sprag.routing.routes import Route
from sprag.store import database

_WORK = "kind = ? AND tier = ? AND category = ?"


def all_rules(db: sqlite3.Connection) -> list[Route]:
    """Removed ones too."""
    rows = db.execute("SELECT * FROM route_rule ORDER BY number")
    return [Route(**{**dict(row), "periods": json.loads(row["periods"])}) for row in rows]


def add(db: sqlite3.Connection, rule: Route, now: float) -> Route:
    """Put a rule in force. One for the same work and scope is replaced, and keeps its number."""
    with database.transaction(db):
        old = _stored(db, rule)
        periods = old.periods if old else []
        if not old or old.state != routes.ON or old.agent != rule.agent:
            periods = [*(old.periods_until(now) if old else ()), (now, None)]
        rule = rule._replace(number=old.number if old else 0, state=routes.ON, reason="", periods=periods)
        rule = rule._replace(number=_save(db, rule))
        db.execute("UPDATE route_candidate SET resolved = 1, current = NULL WHERE number = ?", (rule.candidate,))
    return rule


def end(db: sqlite3.Connection, number: int, state: str, reason: str, now: float) -> None:
    """Suspend or remove a rule."""
    with database.transaction(db):
        rule = next(rule for rule in all_rules(db) if rule.number == number)
        if rule.state != routes.REMOVED:
            _save(db, rule.ended(state, reason, now))


def set_proxy(db: sqlite3.Connection, number: int, seen: int, errors: int) -> None:
    db.execute("UPDATE route_rule SET seen = ?, seen_errors = ? WHERE number = ?", (seen, errors, number))


def settled(db: sqlite3.Connection) -> candidates.IsSettled:
    """Work that has had a rule, or was dismissed, is not proposed again."""
    covered = {tuple(row) for row in db.execute("SELECT * FROM route_dismissal")}
    covered |= {rule.identity for rule in all_rules(db)}
    return lambda rule, project: (*rule.work, project) in covered or (*rule.work, routes.EVERYWHERE) in covered


def number_candidates(db: sqlite3.Connection, found: Sequence[Candidate], *, current: bool) -> list[Candidate]:
    """Store candidates as they are about to be shown. `current` ones replace those that hooks name."""
    numbered = []
    with database.transaction(db):
        if current:
            db.execute("UPDATE route_candidate SET current = NULL")
        for each in found:
            work = each.rule.work
            row = db.execute(f"SELECT number FROM route_candidate WHERE {_WORK} AND NOT resolved", work).fetchone()
            new = "INSERT INTO route_candidate (kind, tier, category, detail) VALUES (?, ?, ?, '')"
            number = row[0] if row else db.execute(new, work).lastrowid or 0
            detail = json.dumps({**each._asdict(), "rule": each.rule._asdict(), "example": ""})
            db.execute(
                "UPDATE route_candidate SET example = ?, detail = ?, current = coalesce(?, current) WHERE number = ?",
                (each.example, detail, detail if current else None, number),
            )
            numbered.append(each._replace(number=number))
    return numbered


def candidate(db: sqlite3.Connection, number: int) -> Candidate | None:
    row = db.execute("SELECT * FROM route_candidate WHERE number = ?", (number,)).fetchone()
    return _candidate(row, "detail") if row else None


def current_candidates(db: sqlite3.Connection) -> list[Candidate]:
    """What the latest scan of the usual window proposed and is still open, best first."""
    rows = db.execute("SELECT * FROM route_candidate WHERE current IS NOT NULL AND NOT resolved")
    return sorted((_candidate(row, "current") for row in rows), key=lambda each: -each.net.low)


def dismiss(db: sqlite3.Connection, dismissed: Candidate) -> None:
    with database.transaction(db):
        db.execute("INSERT OR IGNORE INTO route_dismissal VALUES (?, ?, ?, ?)", dismissed.rule.identity)
        db.execute("UPDATE route_candidate SET resolved = 1, current = NULL WHERE number = ?", (dismissed.number,))


def import_rule(
    db: sqlite3.Connection, tier: str, category: str, project: str | None, now: float, *, suspended: bool = False
) -> Route | None:
    """Add a request rule from elsewhere, on trial; `project` is None for a global one. Then call `standing.renew`.

    Returns None for a tier or category that Sprag lacks. A rule that exists already, or did, is left as it is.
    """
    if not is_known(tier, category):
        return None
    rule = candidates.request_rule(tier, category, tiers.Limits())._replace(project=project or routes.EVERYWHERE)
    if not _stored(db, rule):
        added = add(db, rule, now)
        if suspended:
            end(db, added.number, routes.SUSPENDED, "imported", now)
    return _stored(db, rule)


def import_dismissal(db: sqlite3.Connection, tier: str, category: str, project: str | None) -> bool:
    """Whether it was new."""
    values = (routes.REQUEST, tier, category, project or routes.EVERYWHERE)
    insert = "INSERT OR IGNORE INTO route_dismissal VALUES (?, ?, ?, ?)"
    return is_known(tier, category) and db.execute(insert, values).rowcount > 0


def import_run(db: sqlite3.Connection, run: str, time: float, usd: float, from_model: str, to_model: str) -> bool:
    """Add a row of the JavaScript Sprag's ledger, under any name that is unique to the run. Whether it was new."""
    insert = "INSERT OR IGNORE INTO route_imported_run VALUES (?, ?, ?, ?, ?)"
    return db.execute(insert, (run, time, usd, from_model, to_model)).rowcount > 0


def imported_estimate(db: sqlite3.Connection) -> tuple[int, float]:
    """The imported runs, and what the JavaScript Sprag took them to have saved."""
    count, usd = db.execute("SELECT count(*), total(estimate_usd) FROM route_imported_run").fetchone()
    return count, usd


def delete_candidates(db: sqlite3.Connection) -> None:
    """They hold text and figures of transcripts. Rules and dismissals stay."""
    db.execute("PRAGMA secure_delete = ON")
    db.execute("DELETE FROM route_candidate")


def is_known(tier: str, category: str) -> bool:
    return tier in ("haiku", "sonnet") and category in wording.CATEGORIES and category not in ("lookups", "checks")


def _candidate(row: sqlite3.Row, column: str) -> Candidate:
    detail = json.loads(row[column])
    detail.update(rule=Route(**detail["rule"]), net=Net(*detail["net"]), example=row["example"], number=row["number"])
    return Candidate(**detail)


def _stored(db: sqlite3.Connection, rule: Route) -> Route | None:
    return next((each for each in all_rules(db) if each.identity == rule.identity), None)


def _save(db: sqlite3.Connection, rule: Route) -> int:
    """Returns its number, which is new if it had none."""
    row = {**rule._asdict(), "number": rule.number or None, "periods": json.dumps(rule.periods)}
    statement = f"INSERT OR REPLACE INTO route_rule ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    return db.execute(statement, list(row.values())).lastrowid or 0
