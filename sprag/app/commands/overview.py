"""Bare `/sprag`: what was spent, what was avoidable, what keeps failing, what Sprag has done, and one next step."""

from __future__ import annotations

import sqlite3
import sys
from argparse import ArgumentParser, Namespace
from functools import cached_property
from typing import Any

from sprag import clock, config, text
from sprag.app import avoidable
from sprag.app.avoidable import Sum
from sprag.app.commands import report
from sprag.config import validity
from sprag.host import paths, project
from sprag.messages import t
from sprag.pricing import prices
from sprag.pricing.totals import Usage
from sprag.ratchet import rules
from sprag.ratchet.commands import choice, proposals
from sprag.ratchet.repeats import candidates, notices
from sprag.ratchet.tracking import record
from sprag.routing import labels, standing, survey
from sprag.routing import queries as routing_queries
from sprag.routing.candidates import Candidate as RouteCandidate
from sprag.routing.commands.output import usd
from sprag.statusline import installation
from sprag.store import database, queries
from sprag.store.queries import Window
from sprag.terminal import costs, history, periods
from sprag.terminal.context import Context
from sprag.terminal.parser import add_json
from sprag.terminal.screen import Screen, dotted
from sprag.transcript import discovery
from sprag.tune import state as tune_state

SHOWN = 3
_SLOW_FIRST_SCAN = 200_000_000  # bytes
_NOTICEABLE = 0.01  # of spending; a smaller sum is shown only if it is the largest
_MONEY_FIRST = 0.02  # of spending, and at least a dollar: such a saving comes before a recurring mistake
_TITLES = ("cost", "avoidable", "failures", "said", "done", "next")


def configure(parser: ArgumentParser) -> None:
    add_json(parser)


def run(args: Namespace, context: Context) -> int:
    if not args.json:
        _announce_first_scan(context)
    db = history.open_store(context)
    if args.json:
        context.json(Overview(db, context).as_json())
    elif queries.latest_activity(db) is None:
        context.say(periods.nothing_found(db, Window(), context.now, "report"))
    else:
        _show(Overview(db, context), context)
    return 0


class Overview:
    """Each figure is worked out when it is first needed, so that `/sprag` can show the sections that are ready."""

    def __init__(self, db: sqlite3.Connection, context: Context) -> None:
        self.db, self._context, self._prices = db, context, prices.load()
        self.window = periods.last_days(report.DEFAULT_DAYS, context.now)
        if (queries.latest_activity(db) or context.now) < self.window.since:
            self.window = Window()
        self.usage = Usage(db, self._prices, self.window)
        self.requests = queries.count_requests(db, self.window)
        self.rules = len(rules.in_scope(context.project, context.directory))
        self.stopped = sum(record.stopped(db, self.window).values())

    @cached_property
    def estimates(self) -> avoidable.Estimates:
        directory, now = self._context.directory, self._context.now
        return avoidable.estimate(self.db, self._prices, self.window, self.usage.total, directory, now)

    @cached_property
    def _route_scan(self) -> tuple[list[RouteCandidate], bool]:
        return avoidable.routes(self.db, self._prices, self.window, self.usage.total, self._context.now)

    @cached_property
    def sums(self) -> list[Sum]:
        """Largest first, by the low end."""
        found = list(self.estimates.sums)
        for route in self._route_scan[0][:1]:
            label = f"{labels.work(route.rule)} → {route.rule.tier.title()}"
            found.append(Sum("route-scan", f"R{route.number}", label, *route.net, route.net.low))
        found.sort(key=lambda each: -each.low_usd)
        return found[:1] + [each for each in found[1:] if each.high_usd >= _NOTICEABLE * self.usage.total.priced_usd]

    @cached_property
    def failures(self) -> list[candidates.Candidate]:
        return candidates.open_candidates(self.db, project.key(self._context.project))

    @cached_property
    def delegation(self) -> standing.Standing:
        return standing.read(self.db, self._prices, self._context.now)

    def has_own_window(self, source: str) -> bool:
        return source == "route-scan" and self._route_scan[1]

    def command(self, name: str) -> str:
        """With the options under which it gives the overview's figure."""
        if not self.window.since and not self.has_own_window(name):
            return f"{name} --all"
        return f"{name} --days {report.DEFAULT_DAYS}" if name == "route-scan" and not self._route_scan[1] else name

    def next_step(self) -> tuple[str, str]:
        """A command, and what it is for."""
        savings = [each for each in self.sums if each.source != "waste"]
        best = max(savings, key=lambda each: each.beyond_defaults_usd, default=None)
        ready = next((each for each in self.failures if each.draft.ready), None)
        if best and (not ready or best.beyond_defaults_usd >= max(_MONEY_FIRST * self.usage.total.priced_usd, 1)):
            why = "overview.why_tune" if best.source == "tune" else "overview.why_route"
            return self.command(best.source), t(why, id=best.id)
        if ready:
            scope = choice.suggested_scope(ready.draft.scope, ready.projects)
            return f"ratchet promote {ready.id} --{scope}", t("overview.why_promote", id=ready.id)
        statusline = installation.state(self._context.directory).statusline
        if config.notice_on("statusline") and statusline in ("absent", "foreign"):
            return "install", t("overview.why_install")
        return self.command("waste"), t("overview.why_waste")

    def as_json(self) -> dict[str, Any]:
        return {
            "since": self.window.since or None,
            "cost_usd": round(self.usage.total.priced_usd, 9),
            "requests": self.requests,
            "unpriced_models": self.usage.unpriced_models(),
            "avoidable": [{**each._asdict(), "command": self.command(each.source)} for each in self.sums],
            "estimated_at": self.estimates.as_of or self._context.now,
            "rules": self.rules,
            "stopped": self.stopped,
            "failure_candidates": [each.id for each in self.failures],
            "route_candidates": [f"R{each.number}" for each in self._route_scan[0]],
            "saved_usd": usd(self.delegation.saved.low if self.delegation.saved else None),
            "levers": tune_state.SAVED.read() or [],
            "next": self.next_step()[0],
        }


def _show(found: Overview, context: Context) -> None:
    screen = Screen([t(f"overview.{name}") for name in _TITLES], context.columns)

    def section(name: str, lines: list[str]) -> None:
        context.say(screen.section(t(f"overview.{name}"), lines) + "\n")
        sys.stdout.flush()

    section("cost", _cost_lines(found, context.now, screen.room))
    section("avoidable", _avoidable_lines(found))
    section("failures", _failure_lines(found.failures, screen.room))
    if said := proposals.for_overview(found.db, context, SHOWN):
        section("said", [text.clip(line, 2 * screen.room - 10) for line in said])
    section("done", _done_lines(found, screen.room))
    command, reason = found.next_step()
    section("next", [t("cli.prog", command=command), reason])
    context.say("\n".join(filter(None, [validity.problem(), t("overview.footer"), t("overview.more")])))


def _announce_first_scan(context: Context) -> None:
    db = database.peek()
    unread = sum(size for _, size, _ in discovery.everything()) - (routing_queries.indexed_bytes(db) if db else 0)
    if unread > _SLOW_FIRST_SCAN and not sys.stderr.isatty():
        context.warn(t("overview.reading", megabytes=unread // 10**6, folder=paths.tilde(paths.transcripts_dir())))


def _period(window: Window) -> str:
    return t("overview.recent", days=report.DEFAULT_DAYS) if window.since else t("history.all_time")


def _cost_lines(found: Overview, now: float, room: int) -> list[str]:
    usage = found.usage
    parts = [t("overview.spent", cost=costs.cost_cell(usage.total), period=_period(found.window))]
    if today := usage.by("day").get(clock.local_day(now)):
        parts.append(t("overview.today", cost=costs.cost_cell(today)))
    parts += [t("report.requests", n=found.requests), t("report.hit", rate=text.percent(usage.total.hit_rate))]
    lines = [*dotted(parts, room), *dotted(costs.by_model(usage.by("model")), room)]
    if unpriced := usage.unpriced_models():
        lines.append(t("overview.unpriced", n=len(unpriced)))
    return lines


def _avoidable_lines(found: Overview) -> list[str]:
    lines = []
    for each in found.sums:
        amount = costs.net(each.low_usd, each.high_usd)
        if found.has_own_window(each.source):
            amount = t("overview.spent", cost=amount, period=t("overview.recent", days=survey.DEFAULT_DAYS))
        lines.append(
            t("overview.went_to" if each.source == "waste" else "overview.by", amount=amount, **each._asdict())
        )
        if each.low_usd - each.beyond_defaults_usd > _NOTICEABLE * found.usage.total.priced_usd:
            lines.append(t("overview.partly_default"))
    if not lines:
        return [t("overview.none_avoidable")]
    commands = ", ".join(f"`{t('cli.prog', command=found.command(each.source))}`" for each in found.sums)
    as_of = found.estimates.as_of
    notes = [t("overview.as_of", time=clock.local_minute(as_of)[-len("12:00") :])] if as_of else []
    return [*lines, " ".join([*notes, t("overview.see", commands=commands)])]


def _failure_lines(failures: list[candidates.Candidate], room: int) -> list[str]:
    if not failures:
        return [t("overview.no_failures")]
    lines = [text.clip(notices.headline(each), room) for each in failures[:SHOWN]]
    return [*lines, t("overview.failure_count", n=len(failures))]


def _done_lines(found: Overview, room: int) -> list[str]:
    counts = [t("overview.rules", n=found.rules)] if found.rules else []
    if found.stopped:
        counts.append(t("overview.stopped", n=found.stopped, period=_period(found.window)))
    lines = dotted(counts, room)
    saved = tune_state.SAVED.read() or []
    for each in saved:
        lines.append(t("overview.lever_saved", id=each["id"], net=costs.net(each["net_low_usd"], each["net_high_usd"])))
    for id in sorted({lever["id"] for lever in tune_state.active()} - {each["id"] for each in saved}):
        lines.append(t("overview.lever_too_early", id=id))
    if found.delegation.saved:
        lines.append(t("overview.delegation_saved", net=costs.net(*found.delegation.saved)))
    elif found.delegation.healths:
        lines.append(t("overview.delegation_too_early"))
    return lines or [t("overview.nothing_done")]
