"""`sprag report --session ID`: where one session's money went."""

from __future__ import annotations

import sqlite3
from argparse import Namespace
from typing import Any

from sprag import clock, text
from sprag.errors import SpragError, UsageError
from sprag.host import project
from sprag.messages import t
from sprag.pricing.prices import Prices
from sprag.pricing.totals import combined
from sprag.store import queries
from sprag.terminal import costs, table
from sprag.terminal.context import Context
from sprag.terminal.screen import dotted
from sprag.usage import wording
from sprag.usage.session import Part, SessionBill

SHOWN = 5
_OTHER_OPTIONS = ("days", "hours", "since", "until", "project", "by")


def show(args: Namespace, context: Context, db: sqlite3.Connection, prices: Prices) -> int:
    if args.html is not None or args.format == "csv" or any(getattr(args, name) for name in _OTHER_OPTIONS):
        raise UsageError(t("report.session_alone"))
    session = _named(db, args.session, context)
    bill, title = SessionBill(db, prices, session["id"]), queries.session_titles(db)[session["id"]]
    if args.json or args.format == "json":
        context.json(_as_json(session, title, bill))
        return 0
    notes = [t("report.lower_bound", n=bill.total.unfinished)] if bill.total.unfinished else []
    blocks = [
        _heading(session, title, bill, context.columns),
        _parts(t("report.session_requests"), bill.requests, context.columns),
        _rebuilds(bill, context.columns),
        _parts(_subagents_title(bill), bill.subagents, context.columns),
        text.wrap(" ".join([*notes, costs.price_basis(prices)]), context.columns),
    ]
    context.say("\n\n".join("\n".join(block) for block in blocks if block))
    return 0


def _named(db: sqlite3.Connection, start: str, context: Context) -> sqlite3.Row:
    """With no id, the running session, or else the latest."""
    start = start.strip()
    found = queries.sessions_named(db, start or context.session_id) or ([] if start else queries.sessions_named(db, ""))
    if not found:
        raise SpragError(t("report.no_session", id=text.plain(start)))
    exact = [row for row in found if row["id"] == start]
    if start and len(found) > 1 and not exact:
        ids = ", ".join(text.plain(row["id"][: len(start) + 8]) for row in found[:SHOWN])
        raise SpragError(t("report.many_sessions", id=text.plain(start), n=len(found), ids=ids))
    return (exact or found)[0]


def _heading(session: sqlite3.Row, title: str, bill: SessionBill, columns: int) -> list[str]:
    start, end = map(clock.local_minute, (session["started"], session["ended"]))
    period = t("history.period", start=start, end=end.removeprefix(start[: len("2026-12-25 ")]))
    figures = [
        costs.cost_cell(bill.total),
        t("report.requests", n=bill.request_count),
        t("report.calls", n=bill.total.responses),
        t("report.hit", rate=text.percent(bill.total.hit_rate)),
    ]
    context = [t("report.largest_context", tokens=text.count(bill.largest_context))]
    context += [t("report.compactions", n=bill.compactions)] if bill.compactions else []
    return [
        text.clip(text.plain(t("report.session_title", id=session["id"][:8], title=title)), columns),
        f"{text.plain(project.name(session['project']))}, {period}",
        *dotted(figures, columns),
        *dotted([*costs.by_model(bill.models), *context], columns),
    ]


def _parts(title: str, parts: list[Part], columns: int) -> list[str]:
    rows = [
        [costs.cost_cell(totals), _when(time), t("report.calls", n=totals.responses), words or costs.NONE]
        for _, time, words, totals in parts[:SHOWN]
    ]
    if rest := parts[SHOWN:]:
        rows.append([costs.cost_cell(combined(part.totals for part in rest)), "", "", t("report.others", n=len(rest))])
    return [title, table.render((), rows, "rrrl", columns)] if rows else []


def _subagents_title(bill: SessionBill) -> str:
    cost = costs.cost_cell(combined(part.totals for part in bill.subagents))
    return t("report.session_subagents", n=len(bill.subagents), cost=cost)


def _rebuilds(bill: SessionBill, columns: int) -> list[str]:
    if not bill.rebuilds:
        return [t("report.session_no_rebuilds")]
    rows = [
        [costs.estimate(each.usd if each.priced else None), _when(each.time), wording.describe(each)]
        for each in bill.rebuilds[:SHOWN]
    ]
    usd = sum(each.usd for each in bill.rebuilds) if any(each.priced for each in bill.rebuilds) else None
    title = t("report.session_rebuilds", n=len(bill.rebuilds), cost=costs.estimate(usd))
    return [title, table.render((), rows, "rrl", columns)]


def _when(time: float) -> str:
    return clock.local_minute(time)[len("2026-") :]


def _as_json(session: sqlite3.Row, title: str, bill: SessionBill) -> dict[str, Any]:
    def listed(parts: list[Part], key: str) -> list[dict[str, Any]]:
        return [{"id": id or None, "time": time, key: words, **sums.as_json()} for id, time, words, sums in parts]

    return {
        "session": session["id"],
        "title": title or None,
        **{name: session[name] for name in ("project", "started", "ended")},
        **bill.total.as_json(),
        "largest_context": bill.largest_context,
        "compactions": bill.compactions,
        "models": {name: totals.as_json() for name, totals in bill.models.items()},
        "requests": listed(bill.requests, "prompt"),
        "rebuilds": [{"cause": each.cause, **each.as_json()} for each in bill.rebuilds],
        "subagents": listed(bill.subagents, "task"),
    }
