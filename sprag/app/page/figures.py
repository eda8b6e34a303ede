"""All that the page shows, from the same functions as the commands that print it."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass

from sprag import clock
from sprag.app.page import timeline
from sprag.app.page.markup import shown
from sprag.app.page.timeline import Timeline
from sprag.host import project
from sprag.messages import t
from sprag.pricing import models
from sprag.pricing.prices import Prices
from sprag.pricing.totals import Totals, Usage, combined
from sprag.ratchet import rules
from sprag.ratchet.tracking import record
from sprag.ratchet.tracking.record import Record
from sprag.routing import ledger, registry, routes, standing
from sprag.routing.health import Health
from sprag.routing.ledger import Entry
from sprag.store import queries
from sprag.store.queries import Window
from sprag.terminal import costs, periods
from sprag.usage import waste


@dataclass
class Figures:
    now: float
    period: str
    nothing_found: str  # why the window is empty, if it is
    total: Totals
    requests: int
    sessions: int
    models: dict[str, Totals]  # by name, dearest first
    timeline: Timeline
    spending: list[dict[str, Totals]]  # for each period, by model name
    waste: waste.Waste
    rules: list[tuple[str, Record]]  # each with its project's key, which is empty for a global rule
    routes: list[Health]
    runs: list[Entry]
    imported: tuple[int, float]
    gaps: list[str]
    price_basis: str


def gather(db: sqlite3.Connection, prices: Prices, window: Window, project_root: str, now: float) -> Figures:
    usage, all_routes = Usage(db, prices, window), registry.all_rules(db)
    days = usage.by_day_and_model()
    runs = ledger.entries(db, prices, window, all_routes)
    active = sorted({*days, *(clock.local_day(run.time) for run in runs)})
    axis, period = timeline.spanning(active), periods.describe(window, now)
    if active and not window.since:
        period += " · " + timeline.dates(active[0], active[-1])
    if axis.unit == timeline.HOUR:
        hours = (
            Window(max(hour.since, window.since), min(hour.until, window.until), window.projects)
            for hour in axis.periods
        )
        spending = [_by_name(Usage(db, prices, hour).by("model").items()) for hour in hours]
    else:
        spending = [_by_name(item for day in each.keys for item in days.get(day, {}).items()) for each in axis.periods]
    return Figures(
        now=now,
        period=period,
        nothing_found="" if usage.total.responses else periods.nothing_found(db, window, now, "report --html"),
        total=usage.total,
        requests=queries.count_requests(db, window),
        sessions=queries.count_sessions(db, window),
        models=_by_name(usage.by("model").items()),
        timeline=axis,
        spending=spending,
        waste=waste.find(db, prices, window, now),
        rules=_track_records(db, window, project_root),
        routes=[each for each in standing.read(db, prices, now).healths if _concerns(each.rule, window)],
        runs=runs,
        imported=registry.imported_estimate(db),
        gaps=costs.gaps(db, usage),
        price_basis=costs.price_basis(prices),
    )


def model_name(model_id: str | None) -> str:
    return shown(models.label(model_id), 200) if model_id else t("page.unknown_model")


def _by_name(sums: Iterable[tuple[str, Totals]]) -> dict[str, Totals]:
    """Providers spell one model in several ways."""
    groups: dict[str, list[Totals]] = {}
    for model_id, totals in sums:
        groups.setdefault(model_name(model_id), []).append(totals)
    merged = {name: combined(group) for name, group in groups.items()}
    return dict(sorted(merged.items(), key=lambda item: (-item[1].priced_usd, item[0])))


def _track_records(db: sqlite3.Connection, window: Window, project_root: str) -> list[tuple[str, Record]]:
    """The global rules, and those of each project that the report covers and this machine has."""
    keys = window.projects or [project.key(project_root), *queries.projects(db)]
    found = []
    for key in [*dict.fromkeys(filter(None, keys)), ""]:
        if root := project.on_disk(key) if key else project_root:
            listed = [rule for rule in rules.in_scope(root) if (rule.scope == "project") == bool(key)]
            found += [(key, each) for each in record.track_records(db, listed, root)]
    return found


def _concerns(rule: routes.Route, window: Window) -> bool:
    return window.projects is None or rule.project in (routes.EVERYWHERE, *window.projects)
