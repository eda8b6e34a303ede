"""Whether a rule works, from its chances before and since. A chance is True if the mistake was made."""

from __future__ import annotations

from collections.abc import Sequence

from sprag.rates import interval
from sprag.typed import NamedTuple

NO_CHANCE = "no chance yet"
TOO_EARLY = "too early"
HOLDING = "holding"
IMPROVED = "improved"
RELAPSED = "relapsed"

# A rule is written because of a bad run. Counting that run would make any rule look good.
PROMPTING_FAILURES = 2
ENOUGH = 9  # clean chances in a row that rule out a 30% failure rate


class Baseline(NamedTuple):
    """The time before a rule, without the failures that prompted it."""

    failures: int
    chances: int
    left_out: int


def fair_baseline(before: Sequence[bool]) -> Baseline:
    left_out = min(PROMPTING_FAILURES, sum(before))
    return Baseline(sum(before) - left_out, len(before) - left_out, left_out)


def judge(before: Sequence[bool], since: Sequence[bool]) -> str:
    """Users look again and again, so `improved` takes two intervals that do not meet, far stricter than one test."""
    if not since:
        return NO_CHANCE
    if any(since[-ENOUGH:]):
        return RELAPSED
    if len(since) < ENOUGH:
        return TOO_EARLY
    baseline = fair_baseline(before)
    _, at_worst_since = interval(sum(since), len(since))
    at_best_before, _ = interval(baseline.failures, baseline.chances)
    return IMPROVED if at_worst_since < at_best_before else HOLDING
