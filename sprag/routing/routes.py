"""A route, which users know as a delegation rule, and what it applies to. Hooks import this, so it stays small."""

from __future__ import annotations

from sprag.typed import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from sprag.routing.judge import Verdict

REQUEST, STRETCH, EXPLORE = "request", "stretch", "explore"
ON, SUSPENDED, REMOVED = "on", "suspended", "removed"
EVERYWHERE = ""

RUNNER, EXPLORER, WORKER = "sprag:haiku-runner", "sprag:haiku-explore", "sprag:sonnet-worker"
BUILT_IN_EXPLORE = "Explore"
# Tool calls and output tokens of a run that no rule gives a cap.
DEFAULT_CAPS = {RUNNER: (8, 1500), EXPLORER: (8, 1500), WORKER: (40, 8000)}
CAP_NOTICE = "Sprag: cap reached"


class Route(NamedTuple):
    """A row of `route_rule`, whose columns the schema explains. A candidate's has no number yet."""

    kind: str
    tier: str
    category: str
    project: str
    agent: str
    after_calls: int
    cap_calls: int
    cap_output: int
    number: int = 0
    state: str = ON
    reason: str = ""
    periods: Sequence[tuple[float, float | None]] = ()
    seen: int = 0
    seen_errors: int = 0
    candidate: int | None = None

    @property
    def work(self) -> tuple[str, str, str]:
        return self.kind, self.tier, self.category

    @property
    def identity(self) -> tuple[str, str, str, str]:
        """There is one rule at most for the same work in the same scope."""
        return (*self.work, self.project)

    @property
    def scope(self) -> str:
        return "project" if self.project else "global"

    def holds_after(self, time: float) -> bool:
        return any(end is None or end > time for _, end in self.periods)

    def periods_until(self, now: float) -> list[tuple[float, float]]:
        return [(start, now if end is None else end) for start, end in self.periods]

    def ended(self, state: str, reason: str, now: float) -> Route:
        return self._replace(state=state, reason=reason, periods=self.periods_until(now))


def default_agent(kind: str, tier: str, category: str) -> str:
    if kind == EXPLORE:
        return BUILT_IN_EXPLORE
    if tier == "sonnet":
        return WORKER
    return RUNNER if category in ("run", "check", "checks") else EXPLORER


def in_scope(rules: Iterable[Route], project: str) -> list[Route]:
    """A project's own rule replaces a global one for the same work, even while it is suspended."""
    near = [rule for rule in rules if rule.project in (project, EVERYWHERE)]
    own = [rule for rule in near if rule.project and rule.state != REMOVED]
    return [rule for rule in near if rule.project or not any(rule.work == each.work for each in own)]


def in_force(rules: Iterable[Route], project: str, time: float) -> list[Route]:
    """The rules that held in a project at a past moment."""
    held = [rule for rule in rules if any(start <= time < (end or time + 1) for start, end in rule.periods)]
    return in_scope([rule._replace(state=ON) for rule in held], project)


def matches(rule: Route, verdict: Verdict) -> bool:
    return rule.kind == REQUEST and rule.category == verdict.category and verdict.tier in ("haiku", rule.tier)


def for_prompt(rules: Iterable[Route], verdict: Verdict) -> list[Route]:
    """The matching rules, cheapest first."""
    return sorted((rule for rule in rules if matches(rule, verdict)), key=lambda rule: rule.tier != "haiku")


def keeps_lookups(verdict: Verdict) -> bool:
    """In security work, choosing what to look at is the work, so not even the look-ups leave the main model."""
    return verdict.reason == "judge.security"
