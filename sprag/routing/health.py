"""Whether a rule still holds, judged by the runs that it caused."""

from __future__ import annotations

from collections.abc import Sequence

from sprag.routing import economics, outcomes, routes
from sprag.routing.economics import Net
from sprag.routing.routes import Route
from sprag.typed import NamedTuple

FEWEST_RUNS = 5
MOST_RUNS = 50  # the latest are judged, or a long good record would hide a rule that has stopped holding
FEWEST_FOR_PROXY = 10
MOST_WRONG = 0.2

ERRORS, LOSS, REFUSED = "errors", "loss", "refused"  # why a rule is suspended


class Run(NamedTuple):
    time: float
    outcome: str
    net: Net | None


class Match(NamedTuple):
    """A request that a rule spoke to."""

    time: float
    followed: bool


class Health:
    """A rule's record in its current trial, which begins when it is promoted or resumed. `saved` is for all time."""

    def __init__(self, rule: Route, runs: Sequence[Run], matches: Sequence[Match]) -> None:
        self.rule = rule
        since = rule.periods[-1][0] if rule.periods else 0
        measured = [run for run in runs if run.time >= since and run.outcome in (outcomes.OK, *outcomes.WRONG)]
        self.runs = len(measured)
        self.wrong = sum(run.outcome != outcomes.OK for run in measured)
        latest = sorted(measured, key=lambda run: run.time)[-MOST_RUNS:]
        self._latest = sum(run.outcome != outcomes.OK for run in latest), len(latest)
        self.matched = sum(match.time >= since for match in matches)
        self.followed = sum(match.followed for match in matches if match.time >= since)
        self.saved = economics.total_known(run.net for run in runs)
        self._net = economics.total_known(run.net for run in latest)
        self._refused = any(run.outcome == outcomes.REFUSED for run in measured)

    @property
    def evidence(self) -> str:
        return "measured" if self.runs >= FEWEST_RUNS else "proxy"

    @property
    def sample(self) -> tuple[int, int]:
        """How many went wrong, of how many, in the evidence that counts."""
        return self._latest if self.evidence == "measured" else (self.rule.seen_errors, self.rule.seen)

    @property
    def error_rate(self) -> float | None:
        wrong, count = self.sample
        return wrong / count if count else None

    @property
    def status(self) -> str:
        """The proxy can only call for a review: no cheaper model ran in it."""
        if self.rule.state == routes.SUSPENDED:
            return "suspended"
        if self.evidence == "measured":
            return "active"
        wrong, count = self.sample
        return "review" if count >= FEWEST_FOR_PROXY and wrong > count * MOST_WRONG else "trial"

    @property
    def breach(self) -> str:
        """Why the rule must be suspended now, or an empty string."""
        if self._refused:
            return REFUSED
        if self.runs < FEWEST_RUNS:
            return ""
        wrong, count = self._latest
        if wrong > count * MOST_WRONG:
            return ERRORS
        return LOSS if self._net and self._net.high < 0 else ""

    @property
    def record(self) -> str:
        """For the model."""
        if not self.runs:
            return "on trial, no runs yet"
        return f"{'on trial, ' if self.runs < FEWEST_RUNS else ''}{self.runs - self.wrong} of {self.runs} runs ok"
