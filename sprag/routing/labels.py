"""Rules and outcomes in the user's language, for commands and hooks alike."""

from sprag.messages import t
from sprag.routing.routes import Route


def work(rule: Route) -> str:
    return t("route_scan.work_built_in" if rule.kind == "explore" else f"route_scan.work_{rule.category}")


def outcome(name: str) -> str:
    return t(f"route_scan.outcome_{name.replace('-', '_')}")


def suspension(rule: Route, wrong: int, runs: int) -> str:
    return t(f"route_scan.because_{rule.reason}", wrong=wrong, runs=runs)
