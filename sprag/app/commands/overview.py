"""Bare `/sprag`: one screen of what the work cost, what keeps failing, what could be cheaper, and what to do next."""

from __future__ import annotations

import sqlite3
import sys
from argparse import ArgumentParser, Namespace

from sprag import clock, config, text
from sprag.app.commands import report
from sprag.config import validity
from sprag.host import paths, project
from sprag.messages import t
from sprag.pricing import models, prices
from sprag.pricing.totals import Usage
from sprag.ratchet import rules
from sprag.ratchet.commands import proposals
from sprag.ratchet.repeats import candidates, notices
from sprag.routing import queries as routing_queries
from sprag.routing import registry, standing, survey
from sprag.routing.candidates import Candidate as RouteCandidate
from sprag.routing.commands import survey as route_scan_survey
from sprag.routing.commands.output import usd
from sprag.statusline import installation
from sprag.store import database, queries
from sprag.store.queries import Window
from sprag.terminal import costs, history, periods
from sprag.terminal.context import Context
from sprag.terminal.parser import add_json
from sprag.transcript import discovery

SHOWN = 3
_SLOW_FIRST_SCAN = 200_000_000  # bytes


def configure(parser: ArgumentParser) -> None:
    add_json(parser)


def run(args: Namespace, context: Context) -> int:
    if not args.json:
        _announce_first_scan(context)
    db, table = history.open_store(context), prices.load()
    latest = queries.latest_activity(db)
    window = periods.last_days(report.DEFAULT_DAYS, context.now)
    if latest is not None and latest < window.since:
        window = Window()
    usage = Usage(db, table, window)
    if latest is None and not args.json:
        context.say(periods.nothing_found(db, window, context.now, "report"))
        return 0
    _show(args, context, "cost", _cost_lines(db, usage, window, context.now))
    here = project.key(context.project)
    failures = candidates.open_candidates(db, here)
    in_force = len(rules.in_scope(context.project, context.directory))
    _show(args, context, "failures", _failure_lines(db, failures, in_force))
    if said := [] if args.json else proposals.for_overview(db, context, SHOWN):
        _show(args, context, "said", said)
    routes = _routes(db, table, context.now, latest)
    saved = standing.read(db, table, context.now).saved
    lines = [route_scan_survey.headline(route) for route in routes[:SHOWN]] or [t("overview.no_routes")]
    if saved:
        lines.append(t("route_scan.saved_short", low=costs.estimate(saved.low)))
    _show(args, context, "routes", lines)
    command, reason = _next_step(context, failures, routes)
    _show(args, context, "next", [t("cli.prog", command=command), reason])
    if args.json:
        context.json(
            {
                "since": window.since or None,
                "cost_usd": round(usage.total.priced_usd, 9),
                "requests": queries.count_requests(db, window),
                "unpriced_models": usage.unpriced_models(),
                "rules": in_force,
                "failure_candidates": [each.id for each in failures],
                "route_candidates": [f"R{each.number}" for each in routes],
                "saved_usd": usd(saved.low if saved else None),
                "next": command,
            }
        )
    else:
        context.say("\n".join(filter(None, [validity.problem(), t("overview.footer")])))
    return 0


def _show(args: Namespace, context: Context, name: str, lines: list[str]) -> None:
    """A section is printed at once, so that `/sprag` can show it while a later one takes its time."""
    if args.json:
        return
    indent = max(text.width(t(f"overview.{each}")) for each in ("cost", "failures", "routes", "next")) + 2
    title = t(f"overview.{name}")
    for line in lines:
        shown = line if name == "next" else text.clip(line, context.columns - indent)  # a command stays whole
        context.say(title + " " * (indent - text.width(title)) + shown)
        title = ""
    context.say()
    sys.stdout.flush()


def _announce_first_scan(context: Context) -> None:
    db = database.peek()
    unread = sum(size for _, size, _ in discovery.everything()) - (routing_queries.indexed_bytes(db) if db else 0)
    if unread > _SLOW_FIRST_SCAN and not sys.stderr.isatty():
        context.warn(t("overview.reading", megabytes=unread // 10**6, folder=paths.tilde(paths.transcripts_dir())))


def _cost_lines(db: sqlite3.Connection, usage: Usage, window: Window, now: float) -> list[str]:
    period = t("overview.recent", days=report.DEFAULT_DAYS) if window.since else t("history.all_time")
    first = [t("overview.spent", cost=costs.cost_cell(usage.total), period=period)]
    if today := usage.by("day").get(clock.local_day(now)):
        first.append(t("overview.today", cost=costs.cost_cell(today)))
    first.append(t("report.requests", n=queries.count_requests(db, window)))
    first.append(t("report.hit", rate=text.percent(usage.total.hit_rate)))
    dearest = list(usage.by("model").items())[:SHOWN]
    lines = [
        " · ".join(first),
        " · ".join(f"{text.plain(models.label(m))} {costs.cost_cell(sums)}" for m, sums in dearest),
    ]
    if unpriced := usage.unpriced_models():
        lines.append(t("overview.unpriced", n=len(unpriced)))
    return lines


def _failure_lines(db: sqlite3.Connection, failures: list[candidates.Candidate], in_force: int) -> list[str]:
    lines = [notices.headline(each) for each in failures[:SHOWN]] or [t("overview.no_failures")]
    counts = []
    if len(failures) > SHOWN:
        counts.append(t("overview.more", n=len(failures) - SHOWN))
    if in_force:
        counts.append(t("overview.rules", n=in_force))
    return [*lines, " · ".join(counts)] if counts else lines


def _routes(db: sqlite3.Connection, table: prices.Prices, now: float, latest: float | None) -> list[RouteCandidate]:
    usual = survey.usual_window(now)
    if latest is not None and latest < usual.since:
        return list(survey.take(db, table, Window(), now).proposed)
    if survey.is_due(db, now):
        survey.take_usual(db, table, now)
    return registry.current_candidates(db)


def _next_step(context: Context, failures: list[candidates.Candidate], routes: list[RouteCandidate]) -> tuple[str, str]:
    if failures and failures[0].draft.ready:
        scope = failures[0].draft.scope
        return f"ratchet promote {failures[0].id} --{scope}", t("overview.why_promote", id=failures[0].id)
    if routes:
        return "route-scan", t("overview.why_route", id=routes[0].number)
    if config.notice_on("statusline") and installation.state(context.directory).statusline in ("absent", "foreign"):
        return "install", t("overview.why_install")
    return "waste", t("overview.why_waste")
