"""Whether a rule works, from its chances before and since. A chance is True if the mistake was made."""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt

NO_CHANCE, TOO_EARLY, HOLDING, IMPROVED, RELAPSED = "no chance yet", "too early", "holding", "improved", "relapsed"

# A rule is written because of a bad run. Counting that run would make any rule look good.
PROMPTING_FAILURES = 2
ENOUGH = 9  # clean chances in a row that rule out a 30% failure rate
_Z = 1.96


def fair_baseline(before: Sequence[bool]) -> tuple[int, int, int]:
    """Failures and chances without the failures that prompted the rule, and how many those were."""
    left_out = min(PROMPTING_FAILURES, sum(before))
    return sum(before) - left_out, len(before) - left_out, left_out


def interval(failures: int, chances: int) -> tuple[float, float]:
    """Wilson's 95% interval for the failure rate."""
    if not chances:
        return 0.0, 1.0
    centre = failures + _Z**2 / 2
    spread = _Z * sqrt(failures * (chances - failures) / chances + _Z**2 / 4)
    return max(0.0, (centre - spread) / (chances + _Z**2)), min(1.0, (centre + spread) / (chances + _Z**2))


def judge(before: Sequence[bool], since: Sequence[bool]) -> str:
    """Users look again and again, so `improved` takes two intervals that do not meet, far stricter than one test."""
    if not since:
        return NO_CHANCE
    if any(since[-ENOUGH:]):
        return RELAPSED
    if len(since) < ENOUGH:
        return TOO_EARLY
    better = interval(sum(since), len(since))[1] < interval(*fair_baseline(before)[:2])[0]
    return IMPROVED if better else HOLDING
