"""`sprag route-scan savings`: the ledger."""

from __future__ import annotations

import sqlite3
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from sprag import clock, text
from sprag.messages import t
from sprag.pricing import models
from sprag.pricing.prices import Prices
from sprag.routing import economics, labels, ledger, registry
from sprag.routing.commands.output import saved_line, say, usd
from sprag.routing.ledger import Entry
from sprag.store.queries import Window
from sprag.terminal import costs, history, periods
from sprag.terminal.context import Context
from sprag.tune import state as tune

MAX_ROWS = 25  # in the table; JSON has them all
_WIDE = 96


def savings(args: Namespace, context: Context) -> int:
    prices, db = history.load_prices(), history.open_store(context)
    args.all = not args.days
    window = periods.window(args, context, db)
    if args.json:
        context.json(_as_json(db, prices, window, context.now))
        return 0
    runs = ledger.entries(db, prices, window, registry.all_rules(db))
    context.say(t("route_scan.ledger_title", period=periods.describe(window, context.now)))
    context.say(saved_line(runs))
    if ledger.credited(runs) and not window.since:
        lows = {f"last{days}": costs.estimate(_recent(runs, context.now, days)) for days in (7, 30)}
        context.say(t("route_scan.saved_lately", **lows))
    for lever in tune.SAVED.read() or []:
        net = costs.net(lever["net_low_usd"], lever["net_high_usd"])
        say(context, t("tune.in_ledger", id=lever["id"], kind=lever["kind"], net=net))
    if runs:
        _show_pairs(context, runs)
        _show_runs(context, runs)
        context.say()
        say(context, t("route_scan.ledger_key"))
        say(context, costs.price_basis(prices))
    else:
        context.say(t("route_scan.no_runs"))
    count, estimate = registry.imported_estimate(db)
    if count:
        say(context, t("route_scan.imported", n=count, usd=text.money(estimate)))
    return 0


def _as_json(db: sqlite3.Connection, prices: Prices, window: Window, now: float) -> dict[str, Any]:
    """The whole ledger as plain data, oldest run first."""
    runs = ledger.entries(db, prices, window, registry.all_rules(db))
    saved = ledger.credited(runs)
    count, estimate = registry.imported_estimate(db)
    return {
        "saved_usd": usd(saved.low if saved else None),
        "saved_high_usd": usd(saved.high if saved else None),
        "saved_7_days_usd": usd(_recent(runs, now, 7)),
        "saved_30_days_usd": usd(_recent(runs, now, 30)),
        "levers": tune.SAVED.read() or [],
        "imported": {"runs": count, "estimate_usd": usd(estimate)} if count else None,
        "runs": [
            {
                "id": run.run,
                "session": run.session,
                "project": run.project,
                "time": run.time,
                "agent": run.agent or None,
                "description": text.clip(text.plain(run.description), 80),
                "model": run.model,
                "parent_model": run.parent_model,
                "calls": run.calls,
                "outcome": run.outcome,
                "spent_usd": usd(run.spent_usd),
                "net_low_usd": usd(run.net.low if run.net else None),
                "net_high_usd": usd(run.net.high if run.net else None),
                "rule": run.rule,
                "credited": bool(run.rule),
            }
            for run in runs
        ],
    }


def _recent(runs: Sequence[Entry], now: float, days: int) -> float | None:
    since = periods.start_of_days(days, now)
    saved = ledger.credited(run for run in runs if run.time >= since)
    return saved.low if saved else None


def _show_pairs(context: Context, runs: Sequence[Entry]) -> None:
    pairs: dict[tuple[bool, str], list[Entry]] = {}
    for run in runs:
        pairs.setdefault((not run.rule, f"{_label(run.parent_model)} → {_label(run.model)}"), []).append(run)
    rows = []
    for (uncredited, pair), group in sorted(pairs.items()):
        net = economics.total_known(run.net for run in group)
        spent = costs.known_sum([run.spent_usd for run in group])
        cause = t("route_scan.no_rule" if uncredited else "route_scan.by_rule")
        rows.append([pair, cause, f"{len(group):,}", spent, costs.net(*net) if net else costs.NONE])
    context.say()
    context.table(_header("models", "cause", "runs", "spent", "net"), rows, "llrrr")


def _show_runs(context: Context, runs: Sequence[Entry]) -> None:
    columns = ["when", "agent", "model", "outcome", "rule", "spent", "net"]
    if context.columns < _WIDE:
        columns.remove("model")
    rows = []
    for run in reversed(runs[-MAX_ROWS:]):
        cells = {
            "when": clock.local_minute(run.time)[: None if context.columns >= _WIDE else 10],
            "agent": run.agent.removeprefix("sprag:") or "?",
            "model": _label(run.model),
            "outcome": labels.outcome(run.outcome),
            "rule": str(run.rule or costs.NONE),
            "spent": costs.known_sum([run.spent_usd]),
            "net": costs.net(*run.net) if run.net else costs.NONE,
        }
        rows.append([cells[column] for column in columns])
    context.say()
    context.table(_header(*columns), rows, "l" * (len(columns) - 3) + "rrr")
    if len(runs) > MAX_ROWS:
        context.say(t("route_scan.more_runs", n=len(runs) - MAX_ROWS))


def _header(*columns: str) -> list[str]:
    return [t(f"route_scan.column_{column}") for column in columns]


def _label(model: str | None) -> str:
    return models.label(model) if model else "?"
