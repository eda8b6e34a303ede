import random

import pytest

from sprag.ratchet.tracking import verdict

TRIALS = 1000


def ever_improved(generator, rate_before, rate_since, promoted_at):
    """The rule is made at the nth failure, and the user looks after every one of the next 100 chances."""
    before = []
    while sum(before) < promoted_at:
        before.append(generator.random() < rate_before)
    since = [generator.random() < rate_since for _ in range(100)]
    return any(verdict.judge(before, since[:seen]) == verdict.IMPROVED for seen in range(1, len(since) + 1))


def share_improved(*scenario):
    generator = random.Random(20261225)
    return sum(ever_improved(generator, *scenario) for _ in range(TRIALS)) / TRIALS


@pytest.mark.parametrize("promoted_at", [2, 3, 5, 10])
@pytest.mark.parametrize("rate", [0.02, 0.05, 0.1, 0.3, 0.6])
def test_a_rule_that_changes_nothing_is_seldom_called_improved(rate, promoted_at):
    assert share_improved(rate, rate, promoted_at) <= 0.05


def test_a_rule_that_ends_a_frequent_failure_is_called_improved():
    assert share_improved(0.5, 0.0, 6) >= 0.9


@pytest.mark.parametrize(
    ("before", "since", "expected"),
    [
        ("xx", "", "no chance yet"),
        ("xx", "...", "too early"),
        ("xx", "." * 200, "holding"),
        ("xxxxxx.x", "." * 12, "improved"),
        ("xxxxxx.x", "." * 12 + "x", "relapsed"),
        ("xx", "x" + "." * 9, "holding"),
    ],
)
def test_verdicts(before, since, expected):
    assert verdict.judge(*([mark == "x" for mark in part] for part in (before, since))) == expected
