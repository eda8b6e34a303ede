"""What several of `route-scan`'s screens share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sprag import text
from sprag.messages import t
from sprag.routing import ledger, wording
from sprag.routing.routes import Route
from sprag.terminal import costs
from sprag.terminal.context import Context


def say(context: Context, line: str, indent: str = "") -> None:
    """Prose, wrapped. A command is printed whole with `context.say`, so that it can be copied."""
    for row in text.wrap(line, max(context.columns, 40), indent):
        context.say(row)


def saved_line(runs: Sequence[ledger.Entry]) -> str:
    saved = ledger.credited(runs)
    if not saved:
        return t("route_scan.saved_none")
    count = sum(bool(run.rule) for run in runs)
    return t("route_scan.saved", low=costs.estimate(saved.low), net=costs.net(*saved), n=count)


def rule_json(rule: Route) -> dict[str, Any]:
    return {
        "kind": rule.kind,
        "tier": rule.tier,
        "category": rule.category,
        "agent": rule.agent,
        "text": wording.text(rule),
        "scope": rule.scope,
        "project": rule.project or None,
        "cap": {"calls": rule.cap_calls, "output": rule.cap_output} if rule.cap_calls else None,
    }


def usd(amount: float | None) -> float | None:
    return None if amount is None else round(amount, 9)
