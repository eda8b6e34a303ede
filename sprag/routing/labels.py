"""Rules, outcomes and ranges in the user's language, for commands and hooks alike."""

from __future__ import annotations

from sprag import text
from sprag.messages import t
from sprag.routing.routes import Route

NONE = "—"


def work(rule: Route) -> str:
    return t("route_scan.work_built_in" if rule.kind == "explore" else f"route_scan.work_{rule.category}")


def outcome(name: str) -> str:
    return t(f"route_scan.outcome_{name.replace('-', '_')}")


def suspension(rule: Route, wrong: int, runs: int) -> str:
    return t(f"route_scan.because_{rule.reason}", wrong=wrong, runs=runs)


def signed(usd: float) -> str:
    return ("+" if usd > 0 else "") + text.money(usd)


def net(low: float, high: float) -> str:
    return t("route_scan.range", low=signed(low), high=signed(high))


def estimate(usd: float | None) -> str:
    return NONE if usd is None else "~" + text.money(usd)
