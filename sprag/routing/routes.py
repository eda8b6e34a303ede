"""A delegation rule, and what it applies to. Hooks import this, so it holds no more than that."""

from __future__ import annotations

from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from sprag.routing.judge import Verdict

REQUEST, STRETCH, EXPLORE = "request", "stretch", "explore"
ON, SUSPENDED, REMOVED = "on", "suspended", "removed"
EVERYWHERE = ""

RUNNER, EXPLORER, WORKER = "sprag:haiku-runner", "sprag:haiku-explore", "sprag:sonnet-worker"
BUILT_IN_EXPLORE = "Explore"
# Tool calls and output tokens of a run that no rule gives a cap.
DEFAULT_CAPS = {RUNNER: (8, 1500), EXPLORER: (8, 1500), WORKER: (40, 8000)}
CAP_NOTICE = "Sprag: cap reached"

# The columns of `route_rule`. A candidate's rule has no number yet.
Route = namedtuple(
    "Route",
    "kind tier category project agent after_calls cap_calls cap_output "
    "number state reason periods seen seen_errors candidate",
    defaults=(0, ON, "", (), 0, 0, None),
)


def default_agent(kind: str, tier: str, category: str) -> str:
    if kind == EXPLORE:
        return BUILT_IN_EXPLORE
    if tier == "sonnet":
        return WORKER
    return RUNNER if category in ("run", "check", "checks") else EXPLORER


def same_work(one: Route, other: Route) -> bool:
    return bool(one[:3] == other[:3])


def in_scope(rules: Iterable[Route], project: str) -> list[Route]:
    """A project's own rule replaces a global one for the same work, even while it is suspended."""
    near = [rule for rule in rules if rule.project in (project, EVERYWHERE)]
    own = [rule for rule in near if rule.project and rule.state != REMOVED]
    return [rule for rule in near if rule.project or not any(same_work(rule, each) for each in own)]


def in_force(rules: Iterable[Route], project: str, time: float) -> list[Route]:
    """The rules that held in a project at a past moment."""
    held = [rule for rule in rules if any(start <= time < (end or time + 1) for start, end in rule.periods)]
    return in_scope([rule._replace(state=ON) for rule in held], project)


def matches(rule: Route, verdict: Verdict) -> bool:
    return bool(rule.kind == REQUEST and rule.category == verdict.category and verdict.tier in ("haiku", rule.tier))


def for_prompt(rules: Iterable[Route], verdict: Verdict) -> list[Route]:
    """The matching rules, cheapest first."""
    return sorted((rule for rule in rules if matches(rule, verdict)), key=lambda rule: rule.tier != "haiku")


def keeps_lookups(verdict: Verdict) -> bool:
    """In security work, choosing what to look at is the work, so not even the look-ups leave the main model."""
    return bool(verdict.veto and "security" in verdict.reason)
