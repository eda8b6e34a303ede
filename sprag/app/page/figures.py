"""All that the page shows, from the same functions as the commands that print it."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from functools import partial

from sprag import clock
from sprag.app.page import timeline
from sprag.app.page.markup import shown
from sprag.host import project
from sprag.messages import t
from sprag.pricing import models
from sprag.pricing.prices import Prices
from sprag.pricing.totals import Totals, Usage, combined
from sprag.ratchet import rules
from sprag.ratchet.tracking import record
from sprag.ratchet.tracking.record import Record
from sprag.routing import ledger, registry, routes, standing
from sprag.store import jobs, queries
from sprag.store.queries import Window
from sprag.terminal import costs, periods
from sprag.tune import results, survey
from sprag.usage import waste

_Days = dict[str, dict[str, Totals]]  # by day and model


class Figures:
    def __init__(self, db: sqlite3.Connection, prices: Prices, window: Window, directory: str, now: float) -> None:
        usage = Usage(db, prices, window)
        tuning = partial(_tuning, prices, window, directory, usage.total.priced_usd)
        with jobs.meanwhile(db, tuning, usage.total.responses) as tuned:  # as long as all the rest together
            self._sum_up(db, prices, usage)  # first, since this takes only one core
            days = usage.by_day_and_model()
            del usage  # and with it a row for each session, branch and day
            self._gather(db, prices, window, days, directory, now)
            self.tuning = tuned()

    def _sum_up(self, db: sqlite3.Connection, prices: Prices, usage: Usage) -> None:
        self.total = usage.total
        self.models = _by_name(usage.by("model").items())
        self.work = {by: usage.by(by) for by in ("session", "branch", "pr")}
        self.gaps = costs.gaps(db, usage)
        self.price_basis = costs.price_basis(prices)

    def _gather(
        self, db: sqlite3.Connection, prices: Prices, window: Window, days: _Days, directory: str, now: float
    ) -> None:
        self.now = now
        self.nothing_found = "" if self.total.responses else periods.nothing_found(db, window, now, "report --html")
        self.requests = queries.count_requests(db, window)
        self.sessions = queries.count_sessions(db, window)
        self.runs = ledger.entries(db, prices, window, registry.all_rules(db))
        active = sorted({*days, *(clock.local_day(run.time) for run in self.runs)})
        self.timeline = timeline.spanning(active)
        self.period = periods.describe(window, now)
        if active and not window.since:
            self.period += " · " + timeline.dates(active[0], active[-1])
        self.spending: list[dict[str, Totals]] = []  # for each period, by model name
        for period in self.timeline.periods:
            if self.timeline.unit == timeline.HOUR:
                hour = Window(max(period.since, window.since), min(period.until, window.until), window.projects)
                self.spending.append(_by_name(Usage(db, prices, hour).by("model").items()))
            else:
                self.spending.append(_by_name(item for day in period.keys for item in days.get(day, {}).items()))
        self.sums = [combined(by_model.values()) for by_model in self.spending]
        self.applied = [each for each in results.so_far(db, prices, directory) if each.lever["until"] is None]
        self.waste = waste.find(db, prices, window, now)
        self.titles = queries.session_titles(db)
        self.rules = _track_records(db, window, project.root(directory))
        self.routes = [each for each in standing.read(db, prices, now).healths if _concerns(each.rule, window)]
        self.imported = registry.imported_estimate(db)


def model_name(model_id: str | None) -> str:
    return shown(models.label(model_id), 200) if model_id else t("page.unknown_model")


def _tuning(
    prices: Prices, window: Window, directory: str, spent: float, db: sqlite3.Connection
) -> survey.Survey | None:
    return survey.take(survey.history_of(db, prices, window, directory), spent) if spent else None


def _by_name(sums: Iterable[tuple[str, Totals]]) -> dict[str, Totals]:
    """Dearest first. Providers spell one model in several ways."""
    groups: dict[str, list[Totals]] = {}
    for model_id, totals in sums:
        groups.setdefault(model_name(model_id), []).append(totals)
    merged = {name: combined(group) for name, group in groups.items()}
    return dict(sorted(merged.items(), key=lambda item: (-item[1].priced_usd, item[0])))


def _track_records(db: sqlite3.Connection, window: Window, project_root: str) -> list[tuple[str, Record]]:
    """By project key: the rules of each project that the report covers and this machine has, then the global ones."""
    keys = window.projects or [project.key(project_root), *queries.projects(db)]
    found = []
    for key in [*dict.fromkeys(filter(None, keys)), ""]:
        if root := project.on_disk(key) if key else project_root:
            listed = [rule for rule in rules.in_scope(root) if (rule.scope == "project") == bool(key)]
            found += [(key, each) for each in record.track_records(db, listed, root)]
    return found


def _concerns(rule: routes.Route, window: Window) -> bool:
    return window.projects is None or rule.project in (routes.EVERYWHERE, *window.projects)
